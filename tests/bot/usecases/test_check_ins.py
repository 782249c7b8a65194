"""Check-ins: one form for all of a tag's questions, by command and on a schedule, and Home's boxes."""

import pytest

from bot.language.commands.slash import read_command
from bot.requests import AskQuestions, CheckIn, ScheduleCheckIn
from core.statements import Schedule
from tests.bot.language.speaking import MOMENT


@pytest.fixture
def okrs(team):
    titles = ["Will we sign ten customers?", "Will uptime hold?", "How many seats will we sell?"]
    cards = [team.ask(f"{title} closes: March 31 tags: okr") for title in titles]
    team.ask("Will it snow? 10%")
    for card, ben, cy in zip(cards, ("1 in 3", "90%", "10 to 50"), ("50%", "70%", "20 to 40"), strict=True):
        team.talk(card, f"ben: {ben}", f"cy: {cy}")
    return cards


def boxes(modal):
    return [b["element"].get("initial_value") for b in modal.blocks if b["type"] == "input"]


def tables(team):
    return [m for m in team.channel.messages.values() if m.from_bot and m.text.startswith("Check-in")]


def test_one_form_updates_or_confirms_them_all(team, okrs):
    team.wait(days=1)
    team.ben.whispers.clear()
    team.ben.command(team.channel, "check in okr")
    assert boxes(team.ben.modal) == ["33.33%", "90%", "10 to 50"]
    team.ben.modal.fill("Q2", "60% because the database is wobbling").submit()
    assert [each.words for each in team.ben.whispers] == ["Checked in: 1 forecast updated, and 2 confirmed."]
    assert [team.forecasts(card)["ben"] for card in okrs[:2]] == [pytest.approx(1 / 3), 0.6]
    assert all(team.clock() - team.question(card).forecasts[team.ben.id].at < 60 for card in okrs)
    assert "the database is wobbling" in team.receipts(okrs[1])[-1]


@pytest.mark.parametrize(
    ("text", "cause"), [("170%", "between 0% and 100%"), ("evidence 3x", "just your forecast")]
)
def test_a_mistake_is_shown_by_its_box_and_nothing_is_recorded(team, okrs, text, cause):
    team.ben.command(team.channel, "check in #OKR")
    team.ben.modal.fill("Q1", "40%").fill("Q2", text).submit()
    ((label, error),) = team.ben.modal.errors.items()
    assert label.startswith("Q2") and cause in error
    assert team.forecasts(okrs[0])["ben"] == pytest.approx(1 / 3)


def test_questions_that_come_and_go_while_the_form_is_open_lose_nothing(team, okrs):
    team.ben.command(team.channel, "check in okr")
    team.talk(okrs[1], "ana: resolve yes")
    team.ask("Will we hire? tags: okr")
    team.ben.modal.fill("Q1", "40%").submit()
    assert team.told(team.ben) == "Checked in: 1 forecast updated, and 1 confirmed. It is too late for Q2."


def test_a_newcomer_fills_in_only_what_they_like(team, okrs):
    team.dee.command(team.channel, "check in okr")
    assert boxes(team.dee.modal) == [None] * 3
    team.dee.modal.submit()
    assert "at least one forecast" in str(team.dee.modal.errors)
    team.dee.modal.fill("Q3", "5 to 25").submit()
    assert ["dee" in team.forecasts(card) for card in okrs] == [False, False, True]


def test_with_nothing_to_check_in_on_it_says_so(team):
    for text in "check in okr", "check in okr weekly":
        assert "no questions tagged okr that are open" in team.run(team.ana, text)
    assert "no regular check-in" in team.run(team.ana, "check in okr off")
    assert "not a schedule" in team.run(team.ana, "check in okr tomorrow")


def test_a_weekly_check_in_takes_one_click_and_one_form_and_ends_in_one_table(team, okrs):
    assert "every Monday at 09:00" in team.run(team.ana, "check in okr weekly")
    team.wait(until="2031-01-13T09:00:01+00:00")
    assert not team.ana.dms and not team.dee.dms
    team.ben.click(team.ben.dms[-1], "Check in")
    team.ben.modal.fill("Q1", "80%").submit()
    assert not tables(team)
    team.wait(days=1)
    (first,) = tables(team)
    assert "1 of 2 people answered" in first.words and "Will it snow" not in first.words
    before, after = team.question(okrs[0]).entries[2].team, team.question(okrs[0]).latest.team
    row = next(line for line in first.words.splitlines() if line.startswith("Q1"))
    assert row.split()[-3:] == [f"{before:.0%}", f"{after:.0%}", "▲"]
    total = after + team.question(okrs[1]).latest.team
    assert f"About {total:.1f} of 2 yes/no questions are expected to come true, against" in first.words

    team.talk(okrs[1], "ana: resolve yes")
    team.wait(until="2031-01-20T09:00:01+00:00")
    for person in team.ben, team.cy:
        person.click([dm for dm in person.dms if "check in" in dm.words][-1], "Check in")
        person.modal.submit()
    second = tables(team)[1]
    assert "2 of 2 people answered" in second.words and "Jan 14" in second.words
    assert f"About {1 + team.question(okrs[0]).latest.team:.1f} of 2" in second.words
    team.wait(days=2)
    assert len(tables(team)) == 2


def test_it_skips_those_who_left_or_turned_nudges_off_and_can_be_stopped(team, okrs):
    team.talk(okrs[0], "dee: 5%")
    team.run(team.cy, "nudges off")
    team.run(team.ana, "check in okr every friday 3pm")
    team.channel.members.discard(team.dee.id)
    team.wait(days=2.5)
    assert [len(person.dms) for person in (team.ben, team.cy, team.dee)] == [1, 0, 0]
    team.run(team.ana, "settings")
    team.ana.click(team.ana.whispers[-1], "Stop the check-in on #okr")
    team.wait(days=8)
    assert len(team.ben.dms) == 1 and not tables(team)


def test_someone_who_has_left_the_channel_cannot_use_an_old_button(team, okrs):
    team.run(team.ana, "check in okr weekly")
    team.wait(days=5)
    team.channel.members.discard(team.ben.id)
    team.ben.click(team.ben.dms[-1], "Check in")
    assert team.ben.modal is None and "Join the channel" in team.told(team.ben)


def test_hidden_forecasts_stay_out_of_the_form_and_the_table(team):
    card = team.ask("Will we sign ten customers? hidden tags: okr")
    team.ben.type_in(card, "37%")
    team.cy.type_in(card, "91%")
    team.run(team.ana, "check in okr weekly")
    team.wait(days=5)
    team.cy.click(team.cy.dms[-1], "Check in")
    assert "team says" not in team.cy.modal.words
    team.wait(days=1)
    assert "%" not in tables(team)[0].words and "hidden" in tables(team)[0].words


def test_a_box_left_alone_never_undoes_a_newer_forecast(team, okrs):
    team.ben.command(team.channel, "check in okr")
    team.talk(okrs[1], "ben: 20%")
    team.ben.modal.fill("Q1", "no change").submit()
    assert team.forecasts(okrs[1])["ben"] == 0.2 and "0 forecasts updated" in team.told(team.ben)


def test_one_figure_of_a_choice_can_be_changed_alone(team):
    card = team.ask("Who wins? options: Red, Blue, Green tags: okr")
    team.talk(card, "ben: Red 40%")
    team.ben.command(team.channel, "check in okr")
    (shown,) = boxes(team.ben.modal)
    team.ben.modal.fill("Q1", shown.replace("40", "60")).submit()
    assert team.forecasts(card)["ben"] == pytest.approx((0.6, 0.2, 0.2))


def test_people_count_though_the_question_closes_first_but_not_if_they_have_left(team):
    team.talk(team.ask("Will we deploy by Friday 5pm? tags: okr"), "ben: 50%", "cy: 60%", "dee: 70%")
    team.run(team.ana, "check in okr every Friday")
    team.channel.members.discard(team.dee.id)
    team.wait(days=2)
    team.ben.click(team.ben.dms[-1], "Check in")
    team.ben.modal.submit()
    team.wait(days=1)
    assert "1 of 2 people answered" in tables(team)[0].words


def test_a_recurring_question_is_sent_to_those_who_forecast_its_last_round(team):
    team.talk(team.ask("Will we ship this week? repeat weekly tags: ops"), "ben: 50%")
    team.run(team.ana, "check in ops weekly")
    team.wait(days=5)
    assert "Q2 Will we ship this week?" in team.ben.dms[-1].words


def test_home_updates_a_forecast_in_place(team, okrs):
    team.run(team.ana, "check in okr weekly")
    team.ben.open_home()
    block = next(b for b in team.ben.home.blocks if b["type"] == "input" and "Q2" in b["label"]["text"])
    team.ben.use(team.ben.home, block, block["element"], "75%")
    assert team.forecasts(okrs[1])["ben"] == 0.75 and "You 75%" in team.ben.home.words
    assert block["block_id"] not in [each["block_id"] for each in team.ben.home.blocks]
    team.ben.click(team.ben.home, "Check in: okr")
    team.ben.modal.fill("Q1", "45%").submit()
    assert team.forecasts(okrs[0])["ben"] == 0.45


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("check in", CheckIn()),
        ("Check-in on #OKR.", CheckIn(tag="okr")),
        ("checkin q1-okrs", CheckIn(tag="q1-okrs")),
        ("check in 2031", CheckIn(tag="2031")),
        ("check in #weekly", CheckIn(tag="weekly")),
        ("check in weekly", ScheduleCheckIn(tag="", schedule=Schedule(every="weekly"))),
        (
            "check in okr, every Friday at 3pm",
            ScheduleCheckIn(tag="okr", schedule=Schedule(every="weekly", day=5, hour=15)),
        ),
        ("check in okr please", CheckIn(tag="okr")),
        ("check in weekly okr?", ScheduleCheckIn(tag="okr", schedule=Schedule(every="weekly"))),
        ("stop check in okr", ScheduleCheckIn(tag="okr", schedule=None)),
        ("check in okr off", ScheduleCheckIn(tag="okr", schedule=None)),
        ("Check in rate above 80% by March?", AskQuestions(text="Check in rate above 80% by March?")),
    ],
)
def test_the_command_as_people_type_it(text, meant):
    assert read_command(text, MOMENT) == meant
