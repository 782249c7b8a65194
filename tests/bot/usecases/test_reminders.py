"""Deadlines, reminders to resolve, and nudges."""

import pytest

SOON, LATER = "closes: Jan 10 2031", "closes: Dec 31 2031"


def reminders(team, card):
    return [message for message in team.slack.thread(card) if "How did it turn out?" in message.words]


def nudges(person):
    return [message for message in person.dms if "another look" in message.text]


def pass_days(team, days):
    for _ in range(days):
        team.wait(1)


def test_forecasts_stop_and_the_asker_is_asked_at_the_deadline_in_their_zone(team):
    team.ana.zone = "America/New_York"
    card = team.ask("Will it ship? closes: Mar 9 2031")  # the clocks go forward that morning
    team.wait(until="2031-03-09T23:59:00-04:00")
    team.talk(card, "ben: 70%")
    assert not reminders(team, card)
    team.wait(until="2031-03-10T00:00:01-04:00")
    team.talk(card, "ben: 99%", "cy: 99%")
    assert team.forecasts(card) == {"ben": 0.7} and "closed on Mar 9" in team.told(team.cy)
    (reminder,) = reminders(team, card)
    assert reminder.words.startswith("@ana Q1 closed on Mar 9")


@pytest.mark.parametrize(
    ("ask", "caption", "outcome"),
    [("Will it ship?", "Resolve: No", "no"), ("Who wins? options: A & B, <C>, Other", "Resolve: <C>", 1)],
)
def test_the_reminder_repeats_less_and_less_until_a_button_resolves(team, ask, caption, outcome):
    card = team.ask(f"{ask} {SOON}")
    counts = []
    for _ in range(17):
        team.wait(1)
        counts.append(len(reminders(team, card)))
    assert counts == [0, 0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3]
    team.ana.click(reminders(team, card)[-1], caption)
    assert team.question(card).resolution.statement.outcome == outcome
    team.wait(100)
    assert len(reminders(team, card)) == 3


def test_one_reminder_across_an_outage_a_lost_reply_and_a_restart(team):
    card = team.ask(f"Will it ship? {SOON}")
    team.stop()
    team.clock.set("2031-01-12T12:00:00+00:00")
    team.slack.fail("chat.postMessage", "drop")
    team.start()
    team.wait()
    team.restart()
    team.wait()
    assert len(reminders(team, card)) == 1


def test_the_reminder_follows_the_deadline_and_a_reopening(team):
    card = team.ask(f"Will it ship? {SOON}")
    team.talk(card, "ana: closes Jan 20")
    team.wait(5)
    assert not reminders(team, card)
    team.wait(until="2031-01-21T00:00:01+00:00")
    team.talk(card, "ana: resolve yes", "ana: reopen")
    team.wait()
    assert len(reminders(team, card)) == 2


def test_stale_forecasts_get_one_batched_nudge_on_a_weekday_morning(team):
    team.ben.zone = "Asia/Tokyo"
    for name in "AB":
        team.talk(team.ask(f"Will {name} ship? {LATER}"), "ben: 70%")
    team.wait(until="2031-01-22T10:00:01+09:00")
    team.wait(until="2031-01-23T09:59:00+09:00")
    assert not nudges(team.ben)
    team.wait(until="2031-01-23T10:00:01+09:00")
    team.restart()
    pass_days(team, 30)
    (nudge,) = nudges(team.ben)
    assert nudge.text.endswith("Q1, Q2") and nudge.words.count("You said 70% on Jan 8.") == 2
    assert "Not yet" not in nudge.words and not nudges(team.ana)


@pytest.mark.parametrize("start", ["2031-03-06T12:00:00-05:00", "2031-10-30T12:00:00-04:00"])
def test_one_nudge_across_a_daylight_saving_change(team, start):
    team.ben.zone = "America/New_York"
    team.wait(until=start)
    card = team.ask(f"Will it ship? {LATER}")
    team.talk(card, "ana: prior 20%", "ben: 20%")
    team.wait(1)
    team.talk(card, "ana: evidence 9x it works")
    hours = next(hours for hours in range(1, 100) if team.wait(1 / 24) or nudges(team.ben))
    assert hours == 70 + (-1 if "-03-" in start else 1)  # from Friday noon to Monday at ten
    pass_days(team, 7)
    assert len(nudges(team.ben)) == 1


def test_a_moved_trail_is_a_reason_and_still_my_view_answers_it(team):
    card = team.ask(f"Will it ship? {LATER}")
    team.talk(card, "ana: prior 20%", "ben: 25%", "ana: evidence 9x it works", "cy: 70%")
    team.wait(1)
    (nudge,) = nudges(team.ben)
    assert "You said 25%. Since then the written reasons have moved: 20% → 69%" in nudge.words
    assert not nudges(team.cy)
    team.ben.click(nudge, "Still my view")
    assert team.question(card).forecasts["U0BEN"].at == pytest.approx(team.clock(), abs=60)
    team.ben.click(nudge, "Update…")
    team.ben.type_in(team.ben.whispers[-1], "60")
    assert team.forecasts(card)["ben"] == 0.6
    pass_days(team, 10)
    assert len(nudges(team.ben)) == 1
    pass_days(team, 7)
    assert len(nudges(team.ben)) == 2


@pytest.mark.parametrize(
    ("ask", "start", "forecast"),
    [
        (f"Will we have an outage? {LATER}", "base rate 5% per month", "40%"),
        ("When will it ship?", "prior Jan 15 to Jun 1", "Feb 1 to Jun 1"),
    ],
)
def test_not_yet_is_offered_where_waiting_is_news(team, ask, start, forecast):
    card = team.ask(ask)
    team.talk(card, f"ana: {start}", f"ben: {forecast}")
    before = team.trail(card)
    team.wait(15)
    team.ben.click(nudges(team.ben)[0], "Not yet")
    assert team.trail(card) != before


def test_nudges_can_be_turned_off_and_on(team):
    card = team.ask(f"Will it ship? {LATER}")
    team.talk(card, "ben: 70%")
    team.wait(15)
    team.ben.click(nudges(team.ben)[0], "Turn nudges off")
    team.talk(card, "ben: 60%")
    team.wait(20)
    assert len(nudges(team.ben)) == 1
    team.run(team.ben, "nudges on")
    pass_days(team, 3)
    assert len(nudges(team.ben)) == 2


def test_only_standing_forecasts_on_open_questions_are_nudged(team):
    team.talk(team.ask(f"Will it ship? {SOON}"), "ben: 70%")
    team.talk(team.ask(), "ben: 70%", "ben: withdraw")
    team.talk(team.ask(), "ben: 70%", "ben: undo")
    team.talk(team.ask(), "ben: 70%", "ana: resolve yes")
    card = team.ask()
    team.talk(card, "ben: 70%")
    team.wait(13)
    team.talk(card, "ben: 7%", "ben: undo")
    team.wait(2)
    assert nudges(team.ben)[0].text.endswith("look: Q5")


def test_a_nudge_shows_no_hidden_forecast(team):
    team.talk(team.ask(f"Will it ship? {LATER} hidden"), "ben: 70%", "cy: 11%")
    team.wait(15)
    assert "You said 70%" in nudges(team.ben)[0].words and nudges(team.ben)[0].words.count("%") == 1


def test_someone_who_left_hears_nothing_of_the_channel_and_cannot_act_in_it(team):
    secret = team.slack.channel("secret", private=True, members=["ana", "ben", "cy", "dee"])
    card = team.ask(f"Will we buy Initech? {LATER}", channel=secret)
    team.talk(card, "ben: 70%", "cy: 70%", "dee: 70%")
    team.talk(team.ask(), "ben: 70%")
    team.slack.remove(secret, "ben")
    team.slack.remove(secret, "cy")
    team.wait(15)
    assert "Initech" not in nudges(team.ben)[0].words and not nudges(team.cy)
    team.slack.remove(secret, "dee")
    entries = len(team.question(card).entries)
    team.dee.click(nudges(team.dee)[0], "Still my view")
    assert len(team.question(card).entries) == entries
