import calendar
from contextlib import suppress
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.language.dates import day, deadline, period, zone_named
from bot.language.reading import Moment
from core.refusal import Refusal


def at(clock, zone="America/New_York"):
    return datetime.fromisoformat(clock).replace(tzinfo=ZoneInfo(zone)).timestamp()


def moment(clock, zone="America/New_York"):
    return Moment(at(clock, zone), lambda: ZoneInfo(zone))


WEDNESDAY = moment("2031-01-15 10:00")

LAST_DAYS = {
    "2031-01-15": "today|tonight|EOD|by end of day|midnight|Wednesday|this evening",
    "2031-01-16": "tomorrow|EOD tomorrow|tomorrow night|before Friday",
    "2031-01-17": "Friday|this Fri|on Friday|Friday EOD|this coming Friday|the day after tomorrow",
    "2031-01-19": "EOW|this week|the end of the week|this weekend|before next week",
    "2031-01-21": "before Wednesday",
    "2031-01-22": "in a week|within 7 days|5 business days|next Wednesday|a week today|Wednesday week",
    "2031-01-24": "next Friday|Friday next week|a week from Friday|Friday week|a week Friday"
    "|two Fridays from now",
    "2031-01-27": "Monday week|a week on Monday",
    "2031-01-26": "next week|end of next week",
    "2031-01-29": "in two weeks|in 2 weeks' time|a fortnight|a couple of weeks|2w|2 weeks from now",
    "2031-01-31": "EOM|this month|month-end|January|the 31st|Friday fortnight|Friday in two weeks"
    "|the Friday after next|a week from next Friday|Friday the week after next|the last Friday of the month",
    "2031-02-01": "in 2 weeks and 3 days|within two weeks, three days|2 weeks plus 1 day from Friday",
    "2032-07-15": "in 1 year and 6 months|a year and a half",
    "2031-02-05": "the 3rd business day of February|the first Wednesday of next month",
    "2031-02-14": "within 30 days|in the next 30 days",
    "2031-02-15": "in a month|in the next month|the first half of February|February fifteenth",
    "2031-02-28": "next month|before March|the last day of February|prior to Mar 1",
    "2031-03-07": "Fri, Mar 7|the first Friday of March|the first week of March|the week ending March 7",
    "2031-03-15": "mid-March|the middle of March|March 1-15|on or before March 15",
    "2031-03-31": "March 31|31st of March|Mar. 31st, 2031|2031-03-31|3/31|31.3.2031|31-Mar-2031|3/31/31"
    "|end of March|before the end of March|late March|EOQ|Q1|this quarter|2031-03|MARCH",
    "2031-03-21": "the twenty-first of March|the second to last Friday in March|two weeks after March 7",
    "2031-04-13": "Easter",
    "2031-04-14": "the Monday after Easter|the day after Easter",
    "2031-06-30": "H1|the first half of the year|next quarter|the second quarter|mid 2031",
    "2031-10-31": "the 5th Friday in October|the fifth Friday of October",
    "2031-11-27": "Thanksgiving",
    "2031-12-31": "EOY|this year|year's end|2031|New Year's Eve|before 2032",
    "2032-01-14": "Jan 14",
    "2032-02-29": "Feb 29",
    "2032-09-30": "Q3 next year",
    "2039-12-31": "the end of the decade|the 2030s",
    "2040-09-30": "in Q3 2040|2040-Q3|Q3 '40|3Q40|the third quarter of 2040",
    "2050-12-31": "by 2050|EOY 2050|the end of the year 2050",
}


@pytest.mark.parametrize(
    ("text", "last"), [(text, last) for last, texts in LAST_DAYS.items() for text in texts.split("|")]
)
def test_a_deadline_runs_to_the_end_of_its_last_day(text, last):
    assert deadline(text, WEDNESDAY) == at(str(datetime.fromisoformat(last) + timedelta(days=1)))


@pytest.mark.parametrize(
    ("text", "instant"),
    [
        ("Friday 5pm", "2031-01-17 17:00"),
        ("5:30 p.m. on Friday", "2031-01-17 17:30"),
        ("COB Friday", "2031-01-17 17:00"),
        ("Friday at 5pm PT", "2031-01-17 20:00"),
        ("Friday 17:00 London time", "2031-01-17 12:00"),
        ("noon tomorrow", "2031-01-16 12:00"),
        ("9am", "2031-01-16 09:00"),
        ("Wednesday 9am", "2031-01-22 09:00"),
        ("in 2 hours", "2031-01-15 12:00"),
        ("2031-03-31T17:00Z", "2031-03-31 13:00"),
        ("2031-03-31T17:00:00+05:30", "2031-03-31 07:30"),
    ],
)
def test_a_time_of_day_is_exact(text, instant):
    assert deadline(text, WEDNESDAY) == at(instant)


def test_today_is_the_writers_day():
    in_auckland = Moment(WEDNESDAY.now, lambda: ZoneInfo("Pacific/Auckland"))
    assert deadline("today", in_auckland) == at("2031-01-17", "Pacific/Auckland")


@pytest.mark.parametrize(
    ("text", "zone", "hours"),
    [
        ("March 9", "America/New_York", 23),
        ("November 2", "America/New_York", 25),
        ("March 9", "America/Havana", 23),  # has no midnight
        ("November 2", "America/Havana", 25),  # has two
    ],
)
def test_days_on_which_the_clocks_change(text, zone, hours):
    start, end = period(text, moment("2031-01-15", zone))
    assert end - start == hours * 3600


def test_hours_are_elapsed_time_across_a_clock_change():
    eve = moment("2031-03-08 22:00")
    assert deadline("in 12 hours", eve) == eve.now + 12 * 3600


def test_a_month_from_the_31st_stops_at_the_months_end():
    assert deadline("in a month", moment("2031-01-31 09:00")) == at("2031-03-01")


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("on Mar 3", "2030-03-03", "2030-03-04"),
        ("Jan 15", "2031-01-15", "2031-01-16"),
        ("Friday", "2031-01-10", "2031-01-11"),
        ("last Wednesday", "2031-01-08", "2031-01-09"),
        ("3 days ago", "2031-01-12", "2031-01-13"),
        ("last quarter", "2030-10-01", "2031-01-01"),
        ("Q2", "2030-04-01", "2030-07-01"),
        ("this month", "2031-01-01", "2031-02-01"),
        ("90 days", "2030-10-17 10:00", "2031-01-16"),
        ("the past week", "2031-01-08 10:00", "2031-01-16"),
        ("Feb 29", "2028-02-29", "2028-03-01"),
    ],
)
def test_looking_back(text, start, end):
    assert period(text, WEDNESDAY, past=True) == (at(start), at(end))


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("Mar 1", "2031-03-01"),
        ("mid March", "2031-03-15"),
        ("March", "2031-03-15"),
        ("end of March", "2031-03-31"),
        ("by March", "2031-03-31"),
        ("before April", "2031-03-31"),
        ("in forty-five days", "2031-03-01"),
        ("start of Q3", "2031-07-01"),
        ("in 3 weeks", "2031-02-05"),
    ],
)
def test_a_day_is_its_noon(text, date):
    assert day(text, WEDNESDAY) == at(f"{date} 12:00") / 86400


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("3/4/2031", "March 4 2031 or April 3 2031"),
        ("Feb 30", "not a day on the calendar"),
        ("Feb 29 2031", "not a day on the calendar"),
        ("2031-13-01", "not a day on the calendar"),
        ("in 999999999 years", "not a day on the calendar"),
        ("the 5th Tuesday in October", "no such day"),
        ("the 6th Friday of next month", "no such day"),
        ("Friday 25:00", "not a time"),
        ("Friday March 8", "is a Saturday"),
        ("FY32", "Fiscal years differ"),
    ],
)
def test_what_is_ambiguous_or_impossible_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        deadline(text, WEDNESDAY)


@pytest.mark.parametrize(
    "text",
    ["", "by", "soon", "70", "70%", "0.7", "3:1", "2 seconds", "Friday is fine", "2030 users", "1 " * 5000],
)
def test_other_text_is_no_date_and_needs_no_zone(text):
    zoneless = Moment(0, lambda: pytest.fail("the zone was looked up"))
    assert (deadline(text, zoneless), period(text, zoneless), day(text, zoneless)) == (None, None, None)


PIECES = (
    "by before end of mid next last in 0 1 31 2031 9999 1.5 Feb Fri Q4 H1 week hours years 5pm 3/4 PT ago é"
    " after 5th day"
)


@given(st.lists(st.sampled_from(PIECES.split()), max_size=5).map(" ".join), st.booleans())
def test_any_jumble_is_a_period_or_nothing_or_refused(text, past):
    with suppress(Refusal):
        span = period(text, WEDNESDAY, past=past)
        assert span is None or span[0] <= span[1]


@given(st.integers(1, 12), st.integers(1, 5), st.integers(0, 6))
def test_the_nth_weekday_is_the_calendars_or_is_refused(month, nth, weekday):
    days = [week[weekday] for week in calendar.monthcalendar(2040, month) if week[weekday]]
    text = f"the {nth}th {calendar.day_name[weekday]} in {calendar.month_name[month]} 2040"
    if nth > len(days):
        with pytest.raises(Refusal, match="no such day"):
            period(text, WEDNESDAY)
    else:
        assert period(text, WEDNESDAY)[0] == at(f"2040-{month:02}-{days[nth - 1]:02}")


@pytest.mark.parametrize(
    ("name", "key"),
    [("asia/TOKYO", "Asia/Tokyo"), ("utc", "UTC"), ("EST", "America/New_York"), ("GMT-5", "Etc/GMT+5")],
)
def test_zone_names(name, key):
    assert zone_named(name).key == key


@pytest.mark.parametrize("name", ["", "Mars/Olympus", "America", "../zones", "UTC+99"])
def test_unknown_zones(name):
    assert zone_named(name) is None


@pytest.mark.parametrize("text", ["a week later", "2 days earlier", "one more week", "1 month and 6 weeks"])
def test_a_shift_or_a_range_of_lengths_is_no_date(text):
    assert deadline(text, WEDNESDAY) is None


@pytest.mark.parametrize("text", ["March 30-2", "28-3 March"])
def test_a_run_of_days_into_another_month_is_not_turned_round(text):
    with pytest.raises(Refusal, match="month"):
        deadline(text, WEDNESDAY)


@pytest.mark.parametrize("text", ["Friday 15am", "tomorrow 13:30 am", "Friday 25pm"])
def test_an_hour_that_its_half_of_the_day_does_not_have_is_refused(text):
    with pytest.raises(Refusal, match="not a time on the clock"):
        deadline(text, WEDNESDAY)
