"""Recurring questions. The clock starts on Wednesday 8 January 2031."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from bot.store.forgetting import forget
from bot.store.timers import AskAgain, SendCheckIn
from tests.support.files import Database

WEEKLY = "Will we ship this week? repeat weekly"


def cards(team):
    return team.slack.cards(team.channel)


def clock(at, zone="UTC"):
    return f"{datetime.fromtimestamp(at, ZoneInfo(zone)):%a %b %d %H:%M}"


def run_days(team, days, answering=True):
    """Wakes the bot every few hours. Gives when each new round was asked and closes, on the asker's clock."""
    rounds = []
    for _ in range(days):
        known, before = len(cards(team)), team.clock()
        due = [timer.due for timer in team.store.timers.due(before + 86400) if timer.task.type == "ask again"]
        if due:
            team.clock.offset += due[0] + 1 - before
            team.wait()
        team.clock.offset += before + 86400 - team.clock()
        for card in cards(team)[known:]:
            question = team.question(card)
            rounds.append((clock(question.opened, question.zone), clock(question.closes, question.zone)))
            if answering:
                team.state(card, team.ben, team.question(cards(team)[0]).forecasts[team.ana.id].statement)
    return rounds


@pytest.mark.parametrize(
    ("asked", "days", "rounds"),
    [
        (
            "Will we ship this week? 50% repeat weekly",
            13,
            ["Mon Jan 13 09:00>Mon Jan 20 00:00", "Mon Jan 20 09:00>Mon Jan 27 00:00"],
        ),
        ("Will we deploy by Friday 5pm? 50% every Tuesday", 7, ["Tue Jan 14 09:00>Fri Jan 17 17:00"]),
        ("Will we ship this week? 50%, every Friday 3pm", 10, ["Fri Jan 17 15:00>Mon Jan 20 00:00"]),
        ("Will we ship next week? 50% weekly", 6, ["Mon Jan 13 09:00>Mon Jan 27 00:00"]),
        ("Every Monday: will the standup start on time? 50%", 6, ["Mon Jan 13 09:00>Mon Jan 20 09:00"]),
        (
            "Will the sprint finish? 50% repeat every other Monday",
            27,
            ["Mon Jan 20 09:00>Mon Feb 03 09:00", "Mon Feb 03 09:00>Mon Feb 17 09:00"],
        ),
        (
            "Will the build pass today? 50% repeat every weekday",
            5,
            [
                "Thu Jan 09 09:00>Fri Jan 10 00:00",
                "Fri Jan 10 09:00>Sat Jan 11 00:00",
                "Mon Jan 13 09:00>Tue Jan 14 00:00",
            ],
        ),
        (
            "Will we hit plan this month? 50% repeat: monthly",
            53,
            ["Sat Feb 01 09:00>Sat Mar 01 00:00", "Sat Mar 01 09:00>Tue Apr 01 00:00"],
        ),
        ("Will we hit plan this quarter? 50% recurring quarterly", 85, ["Tue Apr 01 09:00>Tue Jul 01 00:00"]),
    ],
)
def test_each_round_is_asked_on_time_with_its_own_deadline(team, asked, days, rounds):
    team.ask(asked)
    assert [">".join(each) for each in run_days(team, days)] == rounds


@pytest.mark.parametrize(
    ("asked", "days", "last"),
    [
        ("Will we hit plan this month? 50% repeat weekly", 30, "Mon Feb 03 09:00>Sat Mar 01 00:00"),
        ("Will we deploy today? 50% repeat weekly", 6, "Mon Jan 13 09:00>Tue Jan 14 00:00"),
        ("Will we ship this week? 50% every other Monday", 13, "Mon Jan 20 09:00>Mon Jan 27 00:00"),
        ("Will payroll run by the 28th? 50% repeat monthly", 25, "Sat Feb 01 09:00>Sat Mar 01 00:00"),
        ("Will it run? 50% closes: Jan 31 5pm repeat monthly", 53, "Sat Mar 01 09:00>Mon Mar 31 17:00"),
        ("Will it run? 50% closes: Jan 24 repeat Friday at 3", 3, "Fri Jan 17 15:00>Sat Feb 01 00:00"),
    ],
)
def test_a_deadline_follows_the_title_or_else_the_first_one(team, asked, days, last):
    first = team.question(team.ask(asked))
    rounds = run_days(team, days + 7)
    assert last in map(">".join, rounds)
    deadlines = [clock(first.closes), *(closes for _, closes in rounds)]
    assert len(set(deadlines)) == len(deadlines) > 1


@pytest.mark.parametrize(
    ("words", "every", "day"),
    [
        ("repeat Friday", "weekly", 5),
        ("repeat bi-weekly", "fortnightly", 1),
        ("(weekly)", "weekly", 1),
        ("- weekly", "weekly", 1),
        ("#ops weekly", "weekly", 1),
        ("tags: ops every Tuesday", "weekly", 2),
        ("once a week", "weekly", 1),
        ("every morning", "daily", 1),
        ("every business day", "weekdays", 1),
        ("ask me every Friday", "weekly", 5),
        ("please repeat this weekly", "weekly", 1),
        ("on the 1st of every month", "monthly", 1),
        ("repeat at the end of each month", "monthly", 31),
    ],
)
def test_schedules_as_people_type_them(team, words, every, day):
    question = team.question(team.ask(f"Will the build pass? {words}"))
    plan = question.repeat.statement.schedule
    assert (question.title.label, plan.every, plan.day) == ("Will the build pass?", every, day)


def test_a_new_schedule_keeps_rounds_open_until_the_next(team):
    team.ask("Will the build pass? 50% weekly")
    run_days(team, 6)
    team.talk(cards(team)[-1], "ana: repeat every Friday")
    assert run_days(team, 4) == [("Fri Jan 17 09:00", "Fri Jan 24 09:00")]


def test_a_stopped_series_stays_stopped_when_its_last_round_is_deleted(team):
    first = team.ask(WEEKLY)
    team.wait(days=6)
    team.talk(cards(team)[-1], "ana: stop recurring")
    team.run(team.ana, "Q2 delete question")
    team.ana.click(team.ana.whispers[-1], "Delete Q2")
    team.talk(first, "ana: resolve yes")
    assert run_days(team, 10, answering=False) == [] and "no longer repeats" in first.words


def test_a_series_belongs_to_the_owner_of_its_newest_round(team):
    team.ask(WEEKLY)
    team.wait(days=6)
    team.talk(cards(team)[-1], "ana: owner @ben")
    assert "Only the asker" in team.run(team.ana, "Q1 stop repeating")
    assert "stopped this from repeating" in team.run(team.ben, "Q1 stop repeating")


def test_a_new_title_with_a_fixed_date_pauses_it(team):
    card = team.ask(WEEKLY)
    team.talk(card, "ana: title Will we ship by January 12?")
    team.wait(days=6)
    assert len(cards(team)) == 1 and "Its title now names January 12" in "".join(team.receipts(card))


def test_a_round_starts_from_the_record_and_shows_the_last_outcomes(team):
    team.ask(f"{WEEKLY} tags: ops\nresolves if it is in production")
    for outcome in "yes", "no", "ambiguous", "yes":
        team.talk(cards(team)[-1], "ben: 60%", f"ana: resolve {outcome}")
        team.wait(days=7)
    card, question = cards(team)[-1], team.question(cards(team)[-1])
    assert (question.id, question.tags, question.owner) == (5, ("ops",), team.ana.id)
    assert question.latest.trail == pytest.approx(3 / 5)
    assert "Resolves if it is in production" in card.words and "2 of 3" in card.words
    assert "oldest first: ✅ Yes  ·  ❌ No  ·  ✅ Yes" in card.words
    assert "Asked every Monday. Next on Feb 10" in card.words and "seems to ask the same" not in card.words
    assert "Asked again as Q5" in cards(team)[-2].words


def test_numbers_and_choices_start_from_their_record_too(team):
    team.ask("How many bugs this week? repeat weekly\nWho demos this week? options: Red, Blue repeat weekly")
    for number, choice in ("12", "Red"), ("20", "Red"), ("15", "Blue"):
        team.talk(cards(team)[-2], "ben: 5 to 30", f"ana: resolve {number}")
        team.talk(cards(team)[-1], "ben: Red 50%", f"ana: resolve {choice}")
        team.wait(days=7)
    bugs, demo = (team.question(card).trail.starts[0].statement.source for card in cards(team)[-2:])
    assert (bugs.cases, demo.counts) == ((12, 20, 15), (2, 1))


def test_an_outcome_entered_late_reaches_the_newest_card(team):
    first = team.ask(WEEKLY)
    team.wait(days=7)
    team.talk(first, "ana: resolve no")
    assert "oldest first: ❌ No" in cards(team)[-1].words
    assert team.trail(cards(team)[-1]) == pytest.approx(1 / 3)
    team.talk(first, "ana: reopen", "ana: resolve yes")
    assert team.trail(cards(team)[-1]) == pytest.approx(2 / 3)
    assert [line.number for line in team.question(cards(team)[-1]).trail.lines] == [1]


def test_it_is_stopped_from_any_round_by_the_asker_alone(team):
    first = team.ask(WEEKLY)
    team.wait(days=7)
    assert "Only the asker" in team.run(team.ben, "Q2 stop repeating")
    team.talk(first, "ana: stop repeating")
    team.wait(days=30)
    assert len(cards(team)) == 2 and "no longer repeats" in cards(team)[-1].words
    assert "does not repeat" in team.run(team.ana, "Q2 stop repeating")


def test_it_pauses_after_three_unanswered_rounds_and_a_click_starts_it_again(team):
    team.ask(WEEKLY)
    assert len(run_days(team, 40, answering=False)) == 2
    notice = team.slack.thread(cards(team)[-1])[-1]
    assert "Nobody has answered the last three rounds" in notice.words and "Paused" in cards(team)[-1].words
    team.ana.click(notice, "Start it again")
    assert run_days(team, 7, answering=False) == [("Mon Feb 24 09:00", "Mon Mar 03 00:00")]


def test_after_an_outage_it_asks_once(team):
    team.ask(f"{WEEKLY} 50%")
    team.stop()
    team.clock.offset += 36 * 86400
    team.start()
    team.wait()
    assert [clock(team.question(card).closes) for card in cards(team)[1:]] == ["Mon Feb 17 00:00"]
    assert run_days(team, 5) == [("Mon Feb 17 09:00", "Mon Feb 24 00:00")]


def test_a_round_that_is_deleted_is_not_asked_again(team):
    first = team.ask(f"{WEEKLY} 50%")
    team.wait(days=6)
    team.run(team.ana, "Q2 delete question")
    team.ana.click(team.ana.whispers[-1], "Delete Q2")
    team.talk(first, "ana: resolve yes")
    assert run_days(team, 7) == [("Mon Jan 20 09:00", "Mon Jan 27 00:00")]


def test_copies_of_a_title_go_when_its_writer_is_forgotten(team):
    team.ask("Will Quokka ship this week? repeat weekly")
    team.wait(days=7)
    forget(team.store, team.store.people.get(team.ana.id))
    team.wait(days=7)
    assert len(cards(team)) == 2 and not any("Quokka" in card.words for card in cards(team))


def test_the_forms_set_and_stop_it(team):
    team.ana.command(team.channel, "")
    team.ana.modal.fill("Question", "Will we ship this week?").fill("Repeat", "sometimes").submit()
    assert "not a schedule" in team.ana.modal.errors["Repeat"]
    team.ana.modal.fill("Repeat", "every Tuesday").submit()
    (card,) = cards(team)
    assert "Asked every Tuesday" in card.words
    team.ana.click(card, "Edit")
    team.ana.modal.fill("Repeat", "").submit()
    assert "no longer repeats" in card.words


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ("Will v2 ship by March 31? repeat weekly", "names March 31"),
        ("Will we hit plan in Q1? repeat quarterly", "names Q1"),
        ("Will we ship? closes: Dec 1 repeat weekly", "rounds would be open at once"),
        ("Should we build or buy? repeat weekly", "cannot repeat"),
        ("Will we ship? repeat every 5 weeks", "Say how often"),
        ("Will we ship? repeat wekly", "not a schedule"),
        ("Will we ship? each sprint", "not a schedule"),
        ("Will we ship? repeat", "not a schedule"),
    ],
)
def test_what_would_be_wrong_the_next_time_is_refused(team, asked, cause):
    assert cause in team.run(team.ana, asked).replace("`", "")
    assert not cards(team)


@pytest.mark.parametrize(
    "asked",
    [
        "Will we deploy every Monday?",
        "Will we ship? 70% because we deploy every Monday",
        "Will we ship? 70%, since we release weekly",
        "Weekly active users: will they pass 10k?",
        "How often will we bill? options: weekly, monthly",
        "Will we ship? tags: ops, weekly",
        "Will history repeat every year?",
        "Will we ship?\nresolves if it runs every day",
        "We will deploy every Monday",
    ],
)
def test_the_same_words_elsewhere_are_no_schedule(team, asked):
    assert team.question(team.ask(asked)).repeat is None


def test_a_series_and_a_check_in_go_on_after_an_export_and_an_import(team, tmp_path):
    team.talk(team.ask(f"{WEEKLY} tags: okr"), "ana: 50%")
    team.run(team.ana, "check in okr weekly")
    run_days(team, 6)
    moved = Database(tmp_path / "moved", clock=team.clock)
    moved.take(Database(tmp_path / "here", team.store).export())

    def coming(store):
        timers = store.timers.due(team.clock() + 30 * 86400)
        return {timer.task: timer.due for timer in timers if isinstance(timer.task, AskAgain | SendCheckIn)}

    assert len(coming(team.store)) == 2 and coming(moved.store) == coming(team.store)
