"""Whatever is accepted can be drawn, scored, exported and imported, however extreme its figures."""

import random
import sqlite3
from contextlib import closing

import pytest
import sqlite_utils

from bot import requests as r
from bot.blocks import escape
from bot.delivery import pages
from bot.store import schema
from bot.store.jobs import Route
from bot.store.people import Person
from bot.usecases.commands import command
from bot.usecases.turn import Turn
from bot.views.audience import Audience
from core.refusal import Refusal
from core.results import results
from tests.support.fake_slack import block_kit
from tests.support.files import NOW, Database

SIZES = ["1e-100", "1e-30", "0.000001", "0.5", "1", "3", "20", "100", "500", "1000", "1e9", "1e30", "1e100"]
FIGURES = {
    "n": SIZES,
    "x": [*SIZES, "0", "-1", "-1000", "-1e100"],
    "k": ["0", "1", "7", "20", "1000000", "1e15", "1e100"],
    "p": ["0%", "0.0000000001%", "1%", "30%", "50%", "99%", "99.9999999999%", "100%"],
    "e": ["e1", "e2", "e3"],
    "day": ["Jan 9 2031", "Mar 1 2031", "Jan 1 2040", "Dec 31 2099", "Jan 1 2200"],
    "scale": ["plain", "share", "count"],
    "option": ["Acme", "Globex", "Other"],
}
OF_AMOUNTS = ["evidence {n}x {up}", "evidence {n}x {down}", "{e} {n}x {up}", "trust {e}"]
KINDS = {
    "Will it ship by March 31?": (
        ["prior {p}", "base rate {k}/{k}", "base rate {p} per day", "base rate {k} in {n} years", "path {p}"],
        [
            "{p}",
            "evidence {n}x",
            "evidence {n}x against",
            "evidence {p} vs {p}",
            "{e} {n}x",
            "not yet",
            "evidence {n}x doubt {p}",
            "evidence {n}x overlaps {e}",
            "searched {p} detect {p}",
            "step {p}",
        ],
        ["yes", "no"],
    ),
    "Who wins? options: Acme, Globex, Other": (
        ["prior even", "prior {option} {p}", "base rate Acme {k}, Globex {k}, Other {k}"],
        [
            "{option} {p}",
            "evidence {n}x for {option}",
            "evidence {n}x against {option}",
            "rule out {option}",
            "searched {option} {p}",
            "add option Initech",
            "evidence Acme {p}, Globex {p}, Other {p}",
        ],
        ["{option}"],
    ),
    "How much will it be?": (
        [
            "prior {x} to {x}",
            "prior {x} to {x} to {x}",
            "prior lognormal median {n} sigma {n}",
            "prior normal mean {x} sd {n}",
            "prior pareto median {n} alpha {n}",
            "prior uniform {x} to {x}",
            "prior beta {n} {n}",
            "prior lomax median {n} alpha {n}",
            "base rate {x}, {x}, {x}",
            "prior student df {n} loc {x} scale {n}",
            "trend {x}, {x}, {x}",
            "prior 10 to 500",
        ],
        [
            "{x} to {x}",
            "{x} to {x} to {x}",
            "rule out above {x}",
            "rule out below {x}",
            *(
                "estimate {x} ± {n}",
                "estimate {n} ± {n} oom",
                "estimate {x} ± {n} df {n}",
                "observed {k}/{k}",
                "scale {scale}",
            ),
            *(line.replace("{up}", "higher").replace("{down}", "lower") for line in OF_AMOUNTS),
        ],
        ["{x}"],
    ),
    "What share of trials will convert?": (
        [
            "prior {p} to {p}",
            "prior {p} to {p} to {p}",
            "prior beta {n} {n}",
            "prior normal mean {x} sd {n}",
            "base rate {p}, {p}, {p}",
            "trend {p}, {p}, {p}",
            "prior 90% to 100%",
        ],
        [
            *(
                "{p} to {p}",
                "{p} to {p} to {p}",
                "{p} to {p}, 60% sure",
                "{p} to {p} normal",
                "observed {k}/{k}",
            ),
            *("rule out above {p}", "rule out below {p}", "estimate {p} ± {n}%", "estimate {n} ± {n} oom"),
            "scale {scale}",
            *(line.replace("{up}", "higher").replace("{down}", "lower") for line in OF_AMOUNTS),
        ],
        ["{p}", "0", "100"],
    ),
    "How many incidents will we have?": (
        [
            "prior {k} to {k}",
            "prior {k} to {k} to {k}",
            "prior lomax median {n} alpha {n}",
            "prior normal mean {x} sd {n}",
            "base rate {k}, {k}, {k}",
            "trend {k}, {k}, {x}",
            "prior 0 to 0 to 3",
        ],
        [
            *("{k} to {k}", "{k} to {k} to {k}", "{x} to {x}", "{k} to {k}, 60% sure", "observed {k}/{k}"),
            *("rule out above {x}", "rule out below {x}", "estimate {x} ± {n}", "estimate {n} ± {n} oom"),
            "scale {scale}",
            *(line.replace("{up}", "higher").replace("{down}", "lower") for line in OF_AMOUNTS),
        ],
        ["{k}", "0", "1"],
    ),
    "When will it ship?": (
        [
            "prior {n} to {n} days",
            "prior {day} to {day}",
            "base rate {n}, {n}, {n} days",
            "prior 2 to 6 weeks",
        ],
        [
            *(
                "{n} to {n} days",
                "{day} to {day}, never {p}",
                "rule out before {day}",
                "rule out after {day}",
            ),
            "not yet",
            "estimate {day} ± {n} days",
            "prior {day} to {day}, never {p}",
            *(line.replace("{up}", "later").replace("{down}", "sooner") for line in OF_AMOUNTS),
        ],
        ["today", "never"],
    ),
}
LOOKS = [r.Card(), r.Why(), r.Table(), r.Sensitivity(), r.ChanceOf(side="above", bound=30)]
OF_THE_CHANNEL = [r.ListQuestions(which="all"), r.DigestNow(), r.Home(), r.Scores(), r.Me()]


class Thread:
    """One question, to which people say things a day apart."""

    def __init__(self, folder, ask, seed=0):
        self.now, self.said, self.random = NOW, [], random.Random(seed)
        self.folder, self.database = folder, Database(folder / "first", clock=lambda: self.now)
        self.store = self.database.store
        self.command("ana", ask)

    def __getitem__(self, figure):
        return self.random.choice(FIGURES[figure])

    def command(self, who, text):
        self.now += 86400
        self.said.append(f"{who}: {text}")
        person, key = Person(who, who, fetched=1, guest=False), str(self.now)
        command(
            Turn(self.store, person, "C0", key, self.now, Route(person=who), confirmed=True), escape(text)
        )
        return key

    def say(self, who, line):
        """Says a line. If it is accepted, its receipt and the card must be drawn."""
        key = self.command(who, f"Q1 {line}")
        if accepted := self.store.questions.get(1).latest.source == key:
            self.draw(r.Receipt(source=key))
            self.draw(r.Card())
            self.draw(r.Why())
        return accepted

    def say_one_of(self, lines, who=None):
        who = who or self.random.choice(["ana", "ben", "cy"])
        return any(self.say(who, self.random.choice(lines).format_map(self)) for _ in range(6))

    def draw(self, look, question=1):
        page = pages.draw(look, Audience(self.store, {"C0"}, "ana", "/forecast"), question)
        if hasattr(page, "blocks"):
            block_kit.check_message({"blocks": page.blocks})
        return page

    def draw_all(self, *more):
        question = self.store.questions.get(1)
        for look in *LOOKS, *more:
            try:
                self.draw(look)
            except Refusal as refusal:  # only where there is nothing of that kind to draw
                inapplicable = " is for " in refusal.cause or "no evidence" in refusal.cause
                assert inapplicable or question.latest.trail is None, (look, refusal.cause)
        for look in OF_THE_CHANNEL:
            self.draw(look, None)

    def export_and_import(self):
        copy = Database(self.folder / f"copy{len(self.said)}", clock=lambda: self.now)
        copy.take(self.database.export())
        assert copy.questions() == self.database.questions()

    def finish(self, outcomes):
        self.draw_all()
        self.export_and_import()
        assert self.say_one_of([f"resolve {outcome}" for outcome in outcomes], "ana")
        question = self.store.questions.get(1)
        self.draw(r.Verdict(position=question.resolution.position))
        assert all(abs(result.score.points) < 1e6 for result in results(question).values() if result.score)
        self.draw_all(r.Chart())
        self.export_and_import()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("ask", KINDS)
def test_whatever_is_accepted_can_be_drawn_scored_and_carried(tmp_path, no_model, caplog, ask, seed):
    starts, lines, outcomes = KINDS[ask]
    thread = Thread(tmp_path, ask, seed)
    try:
        thread.say_one_of(starts)
        for _ in range(8):
            thread.say_one_of(thread.random.choice([lines, lines, lines, starts, ["undo", "retract {e}"]]))
        thread.finish(outcomes)
        assert not caplog.records
    finally:
        print(*thread.said, sep="\n")


@pytest.mark.parametrize("sigma", [20, 200])
@pytest.mark.parametrize("then", ["200 to 800", "retract e2"])
def test_a_start_that_only_a_bound_makes_finite(tmp_path, no_model, sigma, then):
    thread = Thread(tmp_path, "How much will it be?")
    for line in "prior 10 to 500", "rule out above 1000", f"prior lognormal median 100 sigma {sigma}", then:
        thread.say("ana", line)
    thread.finish(["300"])


def test_a_chart_of_a_tail_that_passes_the_largest_number(tmp_path, no_model):
    thread = Thread(tmp_path, "When will it ship?")
    for line in "prior 2 to 6 weeks", "base rate 1, 1e30, 1e-30 days", "rule out before Jan 1 2200":
        assert thread.say("ana", line)
    thread.finish(["today"])


def test_a_released_database_with_such_a_start_opens_whole(tmp_path, no_model):
    thread = Thread(tmp_path, "How much will it be?")
    for line in "prior 10 to 500", "rule out above 1000", "prior lognormal median 100 sigma 20":
        assert thread.say("ana", line)
    (tmp_path / "released").mkdir()
    with closing(sqlite3.connect(tmp_path / "released" / "files.db")) as connection:
        schema.migrations.apply(sqlite_utils.Database(connection), stop_before="m002_talk")
        connection.execute("attach ? as new", [str(tmp_path / "first" / "files.db")])
        for table in "questions", "entries", "words":
            columns = ", ".join(row[1] for row in connection.execute(f"pragma main.table_info({table})"))
            connection.execute(f"insert into main.{table} select {columns} from new.{table}")
        wide = '{"type": "family", "name": "lognormal", "parameters": {"median": 100, "sigma": 20}}'
        connection.execute("insert into main.priors values ('C0', 'wide', ?)", [wide])
        connection.commit()
    thread.database = Database(tmp_path / "released", clock=lambda: thread.now)
    thread.store = thread.database.store
    assert thread.say("ben", "200 to 800")
    assert "Team 400 (200 to 800)" in thread.draw(r.Card()).text
    thread.finish(["300"])
