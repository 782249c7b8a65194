"""Exports, and importing our own JSON again."""

import copy
import csv
import io
import itertools
import json
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.files.exports.csv_rows import inert
from bot.files.exports.export import attachment, write_csv
from bot.requests import Export
from bot.views.audience import Audience
from core.refusal import Refusal
from tests.bot.files.test_import import PLAIN
from tests.support.files import Database


@pytest.fixture
def busy(team, tmp_path):
    """A team's database, with a question of each kind."""
    ship = team.ask()
    team.talk(ship, "ana: prior 20%", "ben: evidence 3x load test", "cy: 70%", "dee: 10%", "dee: undo")
    vendor = team.ask("Which vendor wins? options: Acme, Globex")
    team.talk(vendor, "ana: prior even", "ben: Acme 75%", "ana: resolve Acme")
    team.talk(team.ask("How much will churn change?"), "ana: prior -5 to 3", "ben: -4 to -1")
    team.talk(team.ask("When will v3 ship?"), "ana: prior Mar 1 to Jun 1", "ben: Apr 1 to May 1")
    for command in "priors save lift normal mean 0 sd 1", "nudges off", "settings receipts off":
        team.run(team.ben, command)
    return Database(tmp_path, team.store)


@pytest.fixture
def fresh(tmp_path, team):
    numbers = itertools.count()
    return lambda: Database(tmp_path / str(next(numbers)), clock=team.clock)


def test_values_take_the_shape_of_their_kind(busy):
    ship, vendor, churn, launch = busy.questions()
    assert (ship["trail"], ship["team"]) == (pytest.approx(3 / 7), 0.7)
    assert [entry["text"] for entry in ship["entries"] if entry["retracted"]] == ["10%"]
    assert (vendor["outcome"], vendor["team"]) == ("Acme", {"Acme": 0.75, "Globex": 0.25})
    assert churn["team"] == pytest.approx({"q05": -4, "median": -2.5, "q95": -1, "mean": -2.5})
    assert (launch["team"]["q05"], launch["team"]["q95"]) == ("2031-04-01", "2031-05-01")


def test_json_round_trips_whole_with_its_timers(busy, fresh):
    other, text = fresh(), busy.export()
    other.take(text)
    assert other.export() == text
    assert "Nothing new" in other.take(text)
    assert other.export() == text
    for id in 1, 2, 3, 4:
        assert other.store.questions.get(id).entries == busy.store.questions.get(id).entries
    timers = "select task, subject, due from timers where task not in ('nudge', 'check')"
    assert other.store.db.run(timers).fetchall() == busy.store.db.run(timers).fetchall()
    assert other.store.db.column("select distinct json_extract(job, '$.type') from outbox") == ["update card"]


def test_a_restored_bot_catches_up_and_doubles_nothing(busy, fresh, team):
    other, before, card = fresh(), busy.questions(), team.slack.cards(team.channel)[0]
    other.take(busy.export())
    receipts, team.path = team.receipts(card), other.store.db.path
    team.restart()
    assert (other.questions(), team.receipts(card)) == (before, receipts)
    team.talk(card, "ben: 40%")
    assert team.forecasts(card) == {"cy": 0.7, "ben": 0.4}


def test_clashing_numbers_move_and_a_later_export_adds_only_what_is_new(busy, fresh, team):
    other, card = fresh(), team.slack.cards(team.channel)[0]
    other.take(PLAIN)
    assert "Q1 is now Q5" in other.take(older := busy.export())
    assert other.store.questions.in_thread(team.channel.id, card.ts) == 5
    receipts = busy.store.posts.showing(["Q1"])
    moved = [
        post.model_copy(update={"key": post.key.replace("Q1", "Q5"), "question": 5}) for _, post in receipts
    ]
    assert [post for _, post in other.store.posts.showing(["Q5"])] == moved != []
    team.talk(card, "ben: 40%")
    assert "0 questions and 1 entry, and updated 1 question" in other.take(busy.export())
    assert "Nothing new" in other.take(older)
    assert other.questions()[-1]["entries"] == busy.questions()[0]["entries"]


def test_a_channel_export_holds_only_what_the_viewer_may_see(team, fresh):
    card = team.ask("Will we hire by June 1? hidden")
    team.talk(card, "ana: 37.25%", "ben: 60%")
    team.ask("Will we buy Zebracorp by June 1?", by=team.dee, channel=team.slack.channel("CSECRET"))
    audience = Audience(team.store, [team.channel.id], team.ben.id, "/forecast")
    sheet, text = (attachment(audience, Export(format=form)).content.decode() for form in ("csv", "json"))
    for secret in "0.3725", "37.25%", "Zebracorp", "CSECRET", team.dee.id:
        assert secret not in sheet + text
    (other := fresh()).take(text)
    (question,) = other.questions()
    assert (question["forecasts"], question["team"], question["history"]) == ({team.ben.id: 0.6}, None, [])


def test_csv_has_ids_and_a_column_for_each_number(busy, team):
    team.ask("=1+1 by March 31?")
    rows = {row["entry_id"]: row for row in csv.DictReader(io.StringIO(busy.export(write_csv)))}
    assert (rows["Q1.3"]["name"], rows["Q1.3"]["forecast_probability"]) == ("cy", "0.7")
    assert (rows["Q2.2"]["option_1"], rows["Q2.2"]["team_option_1"]) == ("Acme", "0.75")
    assert (rows["Q3.2"]["text"], float(rows["Q3.2"]["forecast_median"])) == (
        "'-4 to -1",
        pytest.approx(-2.5),
    )
    assert rows["Q4.2"]["forecast_q05"] == "2031-04-01"
    assert rows["Q5.0"]["question"] == "'=1+1 by March 31?"


@given(st.text("=+-@ \t\r\n;a\xa0", max_size=8))
def test_no_text_starts_a_formula(text):
    cells = inert(text).replace("\t", ";").replace("\n", ";").split(";")
    assert not any(cell.strip().startswith(tuple("=+-@")) for cell in [inert(text), *cells])


def changed(document, path, value):
    inner = document = copy.deepcopy(document)
    for step in path[:-1]:
        inner = inner[step]
    inner[path[-1]] = value
    return json.dumps(document)


def test_unsound_json_is_refused_by_name(busy, fresh):
    other, document = fresh(), json.loads(busy.export())
    for (question, entry, *path), value, cause in [
        ((0, 0, "statement", "zone"), "Mars/Olympus", "Mars/Olympus"),
        ((0, 0, "statement", "closes"), 1e30, "Years run"),
        ((0, 0, "statement", "kind"), "number", "number question, so it cannot take `start`"),
        ((0, 0, "label"), "x" * 501, "at most 500"),
        ((0, 2, "position"), 1, "positions only go up"),
        ((0, 3, "team"), float("nan"), "damaged"),
        ((0, 3, "team"), 7, "`7` is not a probability"),
        ((0, 3, "at"), "noon", r"questions\[0\].entries\[3\].at` is `noon`"),
        ((1, 2, "statement", "belief", "shares"), [1], "has 2 options, and that has numbers for 1"),
        ((1, 3, "statement", "outcome"), 2, "not an outcome"),
    ]:
        with pytest.raises(Refusal, match=cause):
            other.take(changed(document, ("questions", question, "entries", entry, *path), value))
    assert not other.questions()


def paths(value, path=()):
    steps = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [inner for step in steps for inner in [(*path, step), *paths(value[step], (*path, step))]]


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_any_change_to_json_gives_a_refusal_or_a_record_that_exports(busy, fresh, data):
    document, other = json.loads(busy.export()), fresh()
    values = (
        st.none() | st.integers() | st.floats() | st.text(max_size=3) | st.sampled_from([[], {}, [0], True])
    )
    with suppress(Refusal):
        other.take(changed(document, data.draw(st.sampled_from(paths(document))), data.draw(values)))
    assert len(other.questions()) in (0, 4)
    other.store.db.close()
