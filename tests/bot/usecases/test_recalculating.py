"""An open question whose numbers change under a new rule says so once."""

import gzip
import json
from contextlib import contextmanager

import pytest

from bot import requests as r
from bot.delivery import pages
from bot.store.jobs import Post
from bot.usecases import recalculating, routine
from bot.usecases.entries import draft
from bot.views.audience import Audience
from core.kinds import YesNo
from core.recalculation import is_outdated
from tests.support import DATA
from tests.support.files import Database

NOTICE = "Nobody's forecast or evidence has changed"
NEWER_RULES = "This working follows newer rules"


@contextmanager
def older_rules(side):
    """A release in which the `team` or the `trail` of a yes/no question was always 90%."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(YesNo, side, lambda *_: 0.9)
        yield


def notices(team, card):
    return [words for words in team.receipts(card) if NOTICE in words]


def upgrade(team):
    team.restart()
    team.wait()


@pytest.mark.parametrize(
    ("side", "move"), [("team", "Team: 90% → 30%"), ("trail", "Written reasons: 90% → 20%")]
)
def test_it_says_so_once_and_blames_nobody(team, side, move):
    with older_rules(side):
        card = team.ask()
        team.talk(card, "ana: prior 20%", "ben: 30%")
    steady = team.ask("Will v3 ship by March 31?")
    team.talk(steady, "ana: prior 20%", "ben: 30%")
    team.wait(7)
    upgrade(team)
    upgrade(team)
    (notice,) = notices(team, card)
    assert move in notice and "@" not in notice
    assert "Team 30% · Written reasons 20%" in card.text
    assert len(team.question(card).entries) == 4 and len(team.question(steady).entries) == 3
    assert "Biggest moves" not in team.run(team.ana, "digest now")
    team.talk(card, "ben: undo")
    assert not team.forecasts(card)


def test_a_line_that_arrives_first_is_not_blamed_for_the_move(team):
    with older_rules("trail"):
        card = team.ask()
        team.talk(card, "ana: prior 20%")
    with team.store.write():
        recalculating.plan(team.store)
    team.talk(card, "ben: evidence 4x load test passed")
    team.wait()
    assert len(notices(team, card)) == 1
    assert any("20% → 50%" in words for words in team.receipts(card))


def test_a_resolved_question_keeps_its_numbers_until_it_is_reopened(team):
    with older_rules("team"):
        card = team.ask()
        team.talk(card, "ben: 30%", "ana: resolve yes")
    upgrade(team)
    assert "The team said 90%" in card.words and not notices(team, card)
    assert NEWER_RULES in team.run(team.ana, "Q1 why")
    team.talk(card, "ana: reopen\n30%")
    (notice,) = notices(team, card)
    assert "Team: 90% → 30%" in notice
    team.talk(card, "ana: resolve yes")
    assert NEWER_RULES not in team.run(team.ana, "Q1 why")


def test_a_hidden_team_number_changes_without_a_trace(team):
    with older_rules("team"):
        card = team.ask("Will it ship? hidden")
        team.ben.type_in(card, "30%")
    upgrade(team)
    assert not team.receipts(card)
    assert len(team.question(card).seen_by(None, team.clock()).entries) == 1
    team.talk(card, "ana: reveal")
    assert "Team 30%" in card.text and not notices(team, card)


def test_a_change_too_small_to_show_is_stored_in_silence(team):
    with older_rules("team"):
        card = team.ask()
        team.talk(card, "ben: 89.9%")
    upgrade(team)
    assert team.question(card).latest.team == pytest.approx(0.899) and not notices(team, card)


def as_released(monkeypatch):
    """Lines are recorded without being compared with each other."""
    monkeypatch.setattr(draft, "same_as", lambda statement, news: statement)


def test_the_first_releases_repeats_come_to_count_once(team, tmp_path):
    with pytest.MonkeyPatch.context() as patch:
        as_released(patch)
        card = team.ask()
        team.talk(card, "ana: base rate 4/8 launches", "ben: base rate 4/8 launches")
        team.talk(card, *(f"{who}: evidence 4x the pilot went well" for who in ("ana", "ben", "cy")))
        team.talk(card, "dee: evidence 2x the audit passed")
    stored = team.question(card).entries
    assert team.trail(card) == pytest.approx(128 / 129)
    upgrade(team)
    upgrade(team)
    (notice,) = notices(team, card)
    assert "e2 repeats e1, e4 repeats e3, e5 repeats e3" in notice
    assert team.trail(card) == pytest.approx(8 / 9) and team.question(card).entries[:-1] == stored

    copy = Database(tmp_path / "copy", clock=team.clock)
    copy.take(Database(tmp_path, team.store).export())
    routine.run_due(copy.store)
    assert copy.store.questions.get(1).entries == team.question(card).entries
    copy.store.db.close()

    team.ben.click(team.slack.thread(card)[-1], "e4 is different: count it too")
    upgrade(team)
    assert team.trail(card) == pytest.approx(32 / 33) and len(notices(team, card)) == 1


def released(name):
    return gzip.decompress((DATA / "format1" / f"cases.{name}.gz").read_bytes())


@pytest.mark.parametrize("way", ["opened", "imported"])
def test_the_first_releases_questions(tmp_path, way):
    old = json.loads(released("json"))
    if way == "opened":
        (tmp_path / "files.db").write_bytes(released("sqlite"))
    db = Database(tmp_path)
    store = db.store
    if way == "opened":
        with store.write():
            recalculating.plan(store)
    else:
        db.take(released("json"))
    routine.run_due(store)

    changed = set()
    for was, now in zip(old["questions"], db.questions(), strict=True):
        added = [entry["statement"]["type"] for entry in now["entries"][len(was["entries"]) :]]
        if was["status"] == "resolved":
            assert (added, now["team"], now["trail"]) == ([], was["team"], was["trail"])
        else:
            assert added in ([], ["recalculate"]) and not is_outdated(store.questions.get(was["id"]))
            changed |= {was["id"]} if added else set()
    jobs = store.db.column("select job from outbox where key like 'post recalculated %'")
    posts = {post.question: post for post in map(Post.model_validate_json, jobs)}
    assert posts.keys() == changed >= {2, 52, 62}

    def draw(look, id):
        return str(pages.draw(look, Audience(store, [store.questions.get(id).channel], None, "/f"), id))

    assert "Globex 88% · Other 13% · Acme 0%, given what has been ruled out" in draw(posts[52].look, 52)
    assert NEWER_RULES in draw(r.Why(), 1)

    exported = db.export()
    db.take(released("json"))
    routine.run_due(store)
    assert db.questions() == json.loads(exported)["questions"]
    store.db.close()


def test_a_later_export_of_the_old_release_still_merges(tmp_path):
    whole = json.loads(released("json"))
    whole["questions"] = [question for question in whole["questions"] if question["id"] == 2]
    earlier = json.loads(json.dumps(whole))
    earlier["questions"][0]["entries"].pop()
    db = Database(tmp_path)
    for document in earlier, whole:
        db.take(json.dumps(document))
        routine.run_due(db.store)
        types = [entry.statement.type for entry in db.store.questions.get(2).entries]
        assert types[len(document["questions"][0]["entries"]) :] == ["recalculate"]
    db.store.db.close()
