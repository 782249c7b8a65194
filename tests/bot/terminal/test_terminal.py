"""The terminal chat, through a pipe."""

import time
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from bot.cli import main
from bot.store import Store
from bot.store.jobs import PostCard, Route
from bot.store.outbox import TERMINAL
from bot.store.timers import PostDigest, Remind, SendNudge, Timer
from bot.terminal import drawing
from bot.usecases.threads import arrows
from bot.usecases.turn import Turn

ASK = "/forecast Will v2 ship by March 31?"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("bot.terminal.session.start_logging", lambda: None)
    for name in "ODDSMITH_DB", "ODDSMITH_COMMAND":
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def store():
    store = Store(Path("oddsmith.db"))
    with closing(store.db):
        yield store


def chat(*lines):
    done = CliRunner().invoke(main, ["chat", "--as", "ana"], input="\n".join(lines), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


def answer(*lines):
    """What follows the last line."""
    return chat(*lines).rpartition(f"> {lines[-1]}\n")[2]


def forecasts(store, id=1):
    return {who: entry.statement.belief.p for who, entry in store.questions.get(id).forecasts.items()}


def test_the_greeting_leads_to_a_full_trail_with_no_syntax(store):
    tries = [line.strip() for line in chat().splitlines() if line.startswith("    ")]
    assert "Q1 │ The team says 60% likely" in answer(*tries)
    assert store.questions.get(1).latest.trail == pytest.approx(2**0.5 / (2 + 2**0.5))
    assert forecasts(store) == {"ana": 0.6}


def test_the_bot_answers_when_it_is_addressed_with_or_without_a_thread(store):
    assert "Post this as a question?" in answer("@Oddsmith Will it rain?")
    assert "Q1 · Will it rain?" in answer("@Oddsmith Will it rain?", "/click 1")
    assert "written reasons add up to 20%" in answer("prior 20%", "@oddsmith why")
    assert "Q1 · Will it rain?" in answer("@oddsmith")


def test_someone_elses_report_of_the_outcome_is_the_owners_to_confirm(store):
    output = chat(ASK, "/as ben", "v2 shipped this morning!", "/click 1", "/as ana", "/click 1")
    assert "For ana alone, who can answer after /as ana" in output
    assert "That button is for ana alone" in output
    resolution = store.questions.get(1).resolution
    assert (resolution.author, resolution.statement.outcome) == ("ana", "yes")


CATCH_UP = (
    *(ASK, "/as ben", "3 of our last 10 launches shipped on time", "The load test passed this morning"),
    *("/as cy", "@oddsmith catch up", "/click 1"),
)


def test_catching_up_lists_this_sittings_replies_and_records_those_picked(store):
    output = chat(*CATCH_UP, "/pick 1, 3")
    assert "ben: “The load test passed this morning”\n    3  News that points to yes" in output
    question = store.questions.get(1)
    assert [line.author for line in question.trail.lines] == ["ben", "ben"]
    assert question.latest.trail == pytest.approx(2**0.5 / (2 + 2**0.5))
    assert "since this chat began" in answer("@oddsmith catch up", "/click 1")


@pytest.mark.parametrize(
    ("lines", "says"),
    [
        (["/pick 1 2"], "one reading of each"),
        (["/pick 1 9"], "from 1 to 4"),
        (["/pick"], "from 1 to 4"),
        (["/as ben", "/pick 1"], "for cy alone"),
        (["/as ben", "/delete", "/as cy", "/pick 1 3"], "edited or deleted"),
    ],
)
def test_a_mistaken_pick_records_nothing(store, lines, says):
    assert says in answer(*CATCH_UP, *lines)
    assert not store.questions.get(1).trail.lines


def test_a_reply_shows_its_receipt_and_the_new_numbers_but_not_the_whole_card():
    shown = answer(ASK, "base rate 4/23", "evidence 3x load test passed")
    assert "e2" in shown and "Will v2" not in shown
    assert len(shown.splitlines()) <= 4


def test_people_and_threads(store):
    chat(ASK, "70%", "/forecast Will it rain?", "/as Ben", "20%", "/thread q1", "40%")
    assert (forecasts(store, 1), forecasts(store, 2)) == ({"ana": 0.7, "ben": 0.4}, {"ben": 0.2})


def test_a_question_is_handed_over_by_name(store):
    chat(ASK, "owner @Ben", "/as ben", "resolve yes")
    assert store.questions.get(1).resolution.author == "ben"


def test_a_later_chat_takes_up_the_newest_question(store):
    chat(ASK)
    assert "Welcome back" in chat("70%")
    assert forecasts(store) == {"ana": 0.7}


def test_talk_is_not_recorded(store):
    assert "Not recorded" in answer(ASK, "lunch anyone?")
    assert len(store.questions.get(1).entries) == 1


def test_editing_and_deleting(store):
    chat(ASK, "prior 20%", "evidence 3x marmalade", "/edit evidence 4x marmalade")
    assert store.questions.get(1).latest.trail == pytest.approx(0.5)
    chat("evidence 2x porcupine", "/delete")
    assert store.questions.get(1).latest.trail == pytest.approx(0.5)
    assert not any(b"porcupine" in path.read_bytes() for path in Path().iterdir())


def test_an_offer_is_its_authors_to_take(store):
    lines = (
        ASK,
        "prior 20%",
        "evidence 3x",
        "/as ben",
        "prior 60%",
        "/as cy",
        "/click 1",
        "/as ben",
        "/click 1",
    )
    assert "for ben alone" in chat(*lines)
    assert forecasts(store) == {"ben": 0.6}


def test_a_confirmation_that_was_declined_cannot_be_pressed(store):
    assert "no buttons" in answer(ASK, "delete question", "/click 2", "/click 1")
    assert store.questions.get(1)
    assert "Ask a question first" in answer("delete question", "/click 1", "70%")
    assert store.questions.get(1) is None


@pytest.mark.parametrize(
    "ask",
    [ASK, "/forecast Who wins? options: Red, Blue", "/forecast How many users?", "/forecast When is v2?"],
)
def test_a_form_button_gives_a_line_that_works(store, ask):
    line = answer(ask, "/click 1").splitlines()[-1].strip()
    chat(line)
    assert line.startswith("/forecast Q1") and store.questions.get(1).line(1)


def test_a_backslash_continues_a_message(store):
    chat(ASK, "prior 20% \\ ", "evidence 4x")
    first, second = store.questions.get(1).entries[1:]
    assert first.source == second.source


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("/nonsense", "no command"),
        ("/as", "one word"),
        ("/thread Q9", "no Q9"),
        ("/thread", "which question"),
        ("/click 99", "numbered 1 to"),
        ("/pick 1", "no list"),
        ("/edit 5%", "not replied"),
        ("/help", "/thread Q2"),
        ("/home", "Will v2 ship"),
        ("170%", "didn't record"),
    ],
)
def test_each_command_answers(line, says):
    assert says in answer(ASK, line)


def test_nothing_after_quit_is_read(store):
    chat(ASK, "/quit", "70%")
    assert forecasts(store) == {}


def test_peoples_text_is_inert():
    shown = chat("/forecast Will [red]x[/red] \x1b[2J\x07 :smile: <b> & ship?")
    assert "\x1b" not in shown and "\x07" not in shown
    assert shown.count("[red]x[/red]") == shown.count("<b> &") == 2


def test_files_never_overwrite():
    Path("oddsmith-terminal.csv").write_text("mine")
    assert "Saved oddsmith-terminal-2.csv" in answer(ASK, "70%", "/forecast export")
    assert Path("oddsmith-terminal.csv").read_text() == "mine"
    assert "Will v2 ship" in Path("oddsmith-terminal-2.csv").read_text("utf-8")


def test_a_reminder_appears_when_due(monkeypatch):
    chat("/forecast Will it rain by tomorrow?")
    later = time.time() + 3 * 86400
    monkeypatch.setattr("bot.terminal.session.Store", lambda path: Store(path, lambda: later))
    assert "How did it turn out?" in chat()
    assert "Q1 closed on" not in chat()


def test_slacks_questions_timers_and_jobs_are_left_alone(store):
    chat(ASK)
    timers = [
        Timer(Remind(question=1), 1),
        Timer(PostDigest(channel="C1"), 2),
        Timer(SendNudge(person="U1"), 3),
    ]
    with store.write():
        store.channels.move(TERMINAL, "C1")
        store.outbox.add("C1", PostCard(question=1))
        for timer in timers:
            store.timers.set(timer)
    assert "no Q1" in answer("/thread Q1")
    assert store.timers.due(10) == timers
    assert store.outbox.backlog()[0] == 1


def test_the_chart_block_is_a_sparkline():
    data = [{"label": f"May {day}", "value": value} for day, value in enumerate([10, 40, 80], 1)]
    block = {
        "type": "data_visualization",
        "chart": {"type": "line", "series": [{"name": "Team", "data": data}]},
    }
    assert [line.plain for line in drawing.lines(block, id)] == ["Team ▁▄█  10 on May 1 → 80 on May 3"]


def test_arrows_count_a_reply_by_its_number_or_the_last_one(store):
    talk = ASK, "prior 50%", "/as ben", "morning all", "lunch anyone", "/as cy"
    output = chat(
        *talk, "/arrow 2 strong up", "/arrow down", "/replies", "/arrow 3 off", "/arrow 9 up", "/arrow"
    )
    assert "Strong evidence for yes (4×): morning all · cy's arrow · written reasons 50% → 80%" in output
    assert "2  ben: morning all  ⏫ cy" in output
    assert "There is no reply 9" in output
    assert "An arrow is one of: up, down" in output
    assert store.questions.get(1).latest.trail == pytest.approx(0.8)
    assert "/arrow up" in answer("/help")


def test_an_arrow_on_a_choice_question_asks_which_option_and_follows_edits(store):
    ask = "/forecast Which vendor wins? options: Acme, Globex"
    output = chat(ask, "prior even", "morning all", "/arrow strong up", "/click 2", "/edit good morning all")
    assert "[1] Acme  [2] Globex" in output
    question = store.questions.get(1)
    assert (question.latest.trail, question.line(2).label) == (pytest.approx((0.2, 0.8)), "good morning all")


def test_the_bots_own_arrows_say_how_to_answer_them(monkeypatch):
    def looks_like_news(store, profiles, reply):
        with store.write():
            arrows.suggest(Turn(store, profiles(reply.author), TERMINAL, reply.ts, 0, Route(person="ana")))

    monkeypatch.setattr("bot.usecases.threads.replies.replied", looks_like_news)
    assert answer(ASK, "the load test passed").count("/arrow 1 up or /arrow 1 down") == 1


def test_a_decisions_forms_say_what_to_type_and_those_lines_work():
    said = answer("/forecast Should we build or buy?", "/click 1")
    lines = [line.strip().replace("Q…", "Q2") for line in said.splitlines() if "/forecast" in line]
    assert lines[0] == "/forecast If we build, will we launch by June 30? only if Q1 is Build"
    card = answer(*lines, "/forecast Q2 40%", "/thread Q1")
    assert "$291,000" in card and "Buy has no payoff yet" in card
    assert "Q1 choose Buy because" in answer("/thread Q1", "/click 3")
