"""Nobody can fix their own score, and what affects everyone is done in the open."""

import json

import pytest

from bot.store import forgetting
from core.results import results
from tests.support.files import Database


def contested(team, ask="Will v2 ship by March 31?"):
    card = team.ask(ask)
    team.talk(card, "ana: 90%", "ben: 20%")
    return card


def score(team, card, who="U0ANA"):
    return results(team.question(card))[who].score


def announcements(team):
    return [m.words for m in team.slack.messages(team.channel) if m.from_bot and m.words.startswith("@")]


@pytest.mark.parametrize("line", ["resolve no on Jan 9", "resolve ambiguous"])
def test_only_the_asker_or_an_admin_can_backdate_or_void(team, line):
    card = contested(team)
    team.wait(until="2031-04-03T12:00:00Z")
    assert "Only the asker or a workspace admin" in team.run(team.ben, f"Q1 {line}")
    assert not team.question(card).resolution
    team.run(team.slack.person("dee", admin=True), f"Q1 {line}")
    assert "Resolved by dee" in team.receipts(card)[-1]
    assert "Resolved by dee" in card.words


@pytest.mark.parametrize("line", ["resolve no", "resolve no on Mar 31"])
def test_anyone_can_resolve_as_of_the_deadline(team, line):
    card = contested(team)
    team.wait(until="2031-04-03T12:00:00Z")
    team.talk(card, f"cy: {line}")
    assert "Resolved by cy" in team.receipts(card)[-1]
    assert score(team, card).coverage == pytest.approx(1, abs=1e-3)


def test_a_resolution_that_was_undone_still_says_who_made_it(team):
    card = contested(team)
    team.talk(card, "ana: resolve yes", "ana: reopen")
    assert any("was resolved here by ana" in words for words in team.receipts(card))


def test_editing_the_words_after_a_resolution_changes_nothing(team):
    card = contested(team)
    team.talk(card, "ana: resolve yes").edit("resolve yes, it shipped")
    assert not team.ana.whispers


@pytest.mark.parametrize("ask", ["Will v2 ship by March 31?", "Will v2 ship?"])
@pytest.mark.parametrize("days", [40, 100])
@pytest.mark.parametrize("move", ["closes Dec 31 2099", "closes none"])
def test_moving_the_deadline_does_not_shrink_a_loss(team, ask, days, move):
    honest, moved = contested(team, ask), contested(team, ask)
    team.wait(days)
    team.talk(moved, f"ana: {move}", "ana: 91%", "ana: resolve no")
    team.talk(honest, "ana: resolve no")
    assert score(team, honest).points < -90
    assert score(team, moved).points == pytest.approx(score(team, honest).points, rel=1e-3)


@pytest.mark.parametrize("joined", [False, True])
@pytest.mark.parametrize("days", [0, 80])
def test_an_extension_never_erases_a_loss(team, joined, days):
    honest, moved = (contested(team, "Will v2 ship by Jan 17?") for _ in range(2))
    team.wait(10)
    team.talk(moved, "ana: closes Dec 31 2099", "ana: 1%")
    if joined:
        team.talk(moved, "ben: 1%")
    team.wait(days)
    for card in honest, moved:
        team.talk(card, "ana: resolve no")
    assert score(team, moved).points == pytest.approx(-207.9, abs=0.1)
    if not joined:
        assert score(team, moved, "U0BEN").points == pytest.approx(207.9, abs=0.1)
    assert score(team, moved, "U0BEN").weight == pytest.approx(1, abs=0.06)


@pytest.mark.parametrize("outcome", ["yes", "no"])
def test_bringing_the_deadline_forward_does_not_improve_a_score(team, outcome):
    honest, moved = contested(team), contested(team)
    team.talk(moved, "ana: closes Jan 10")
    team.wait(40)
    for card in honest, moved:
        team.talk(card, f"ana: resolve {outcome}")
    assert score(team, moved).points <= score(team, honest).points + 0.01


@pytest.mark.parametrize(
    ("shut", "opened"),
    [("closes Jan 18 12:01", "hello"), ("closes Jan 18 12:01", "closes Mar 31"), ("resolve yes", "reopen")],
)
def test_time_in_which_nobody_could_forecast_is_not_scored(team, shut, opened):
    fair, frozen = contested(team), contested(team)
    team.wait(10)
    team.talk(fair, "ana: 1%", "ben: 1%")
    team.talk(frozen, "ana: 1%", f"ana: {shut}")
    team.wait(60)
    team.talk(frozen, f"ana: {opened}")
    for card in fair, frozen:
        team.talk(card, "ana: resolve no")
    for who in "U0ANA", "U0BEN":
        assert score(team, frozen, who).points == pytest.approx(score(team, fair, who).points, rel=1e-3)


@pytest.mark.parametrize(("who", "coverage"), [("ben", 1), ("ana", 2.5 / 82.5)])
def test_only_the_askers_date_outcome_backdates(team, who, coverage):
    card = team.ask("When will v2 ship? closes: Mar 31")
    team.talk(card, "ana: Jan 20 to Feb 20", "ben: Mar 1 to Mar 20")
    team.wait(90)
    team.talk(card, f"{who}: resolve Jan 10")
    assert score(team, card).coverage == pytest.approx(coverage, rel=1e-2)


def test_an_extension_that_others_forecast_under_counts_once_the_first_deadline_is_outlasted(team):
    card = contested(team, "Will v2 ship by Jan 17?")
    team.wait(5)
    team.talk(card, "ana: closes Feb 16", "ben: 25%")
    team.wait(15)
    team.talk(card, "ana: closes Dec 31 2099", "ben: 30%", "ana: resolve no")
    assert score(team, card, "U0BEN").coverage == pytest.approx(20 / 39.5, rel=1e-3)


def test_a_deadline_corrected_before_any_forecast_is_forgotten(team):
    card = team.ask("Will v2 ship by Dec 31 2099?")
    team.talk(card, "ana: closes Jan 17", "ana: 90%", "ben: 20%")
    team.wait(20)
    team.talk(card, "ana: resolve no")
    assert score(team, card).coverage == pytest.approx(1, abs=1e-3)


def test_a_resolution_from_the_first_release_keeps_its_score(team, tmp_path):
    card = contested(team)
    team.wait(40)
    team.talk(card, "ana: closes Dec 31 2099", "ana: resolve no")
    export = json.loads(Database(tmp_path, team.store).export())
    new, old = Database(tmp_path / "new"), Database(tmp_path / "old")
    new.take(json.dumps(export))
    for field in "scored_until", "first_until", "pauses":
        del export["questions"][0]["entries"][-1]["statement"][field]
    old.take(json.dumps(export))
    assert results(new.store.questions.get(1))["U0ANA"].score.coverage == pytest.approx(40 / 82.5, rel=1e-3)
    assert results(old.store.questions.get(1))["U0ANA"].score.coverage == pytest.approx(40 / 25194, rel=1e-3)


@pytest.mark.parametrize(
    ("lines", "told"),
    [
        (["ana: 90%", "ana: resolve no"], ["@ana deleted Q1, with its forecasts and scores."]),
        (["ana: 90%", "ana: resolve no", "ana: reopen"], ["@ana deleted Q1, with its forecasts and scores."]),
        (["ana: 90%", "ben: 20%"], ["@ana deleted Q1, with its forecasts."]),
        (["ana: 90%"], []),
    ],
)
def test_deleting_what_counts_for_a_score_is_announced(team, lines, told):
    team.talk(team.ask(), *lines)
    team.run(team.ana, "Q1 delete question")
    team.ana.click(team.ana.whispers[-1], "Delete Q1")
    assert announcements(team) == told


CHANGES = {
    "settings hidden on": "hid the forecasts on new questions",
    "settings board off": "turned the scoreboard off",
    "digest weekly fri 16:00": "changed this channel's summary: every Friday at 16:00",
    "priors save cost 10 to 50": "saved the prior cost: 10 to 50",
    "priors save dear health x10": "saved the prior dear",
    "priors delete health": "deleted the saved prior health",
}


@pytest.mark.parametrize("command", CHANGES)
def test_a_change_to_the_channel_is_announced_once_and_is_not_for_guests(team, command):
    team.run(team.ana, "priors save health lognormal median 1 sigma 0.5")
    assert "Guests cannot" in team.run(team.slack.person("gus", guest=True), command)
    for _ in range(2):
        team.run(team.ben, command)
    (_, told) = announcements(team)
    assert told.startswith(f"@ben {CHANGES[command]}")


def test_a_guest_keeps_their_own_choices(team):
    assert "No more nudges" in team.run(team.slack.person("gus", guest=True), "nudges off")


def test_an_announcement_loses_the_name_of_someone_forgotten(team):
    team.run(team.ben, "settings board off")
    forgetting.forget(team.store, team.store.people.get("U0BEN"))
    team.settle()
    assert announcements(team)[0].startswith("@former-")


@pytest.mark.parametrize(
    ("ask", "prior", "evidence", "rating"),
    [
        ("Will v2 ship?", "prior 20%", "evidence 3x", "e2 1e50x against"),
        ("How many users?", "prior 10 to 50", "evidence 3x higher", "e2 1e50x lower"),
    ],
)
def test_a_wild_rating_is_refused(team, ask, prior, evidence, rating):
    card = team.ask(ask)
    team.talk(card, f"ana: {prior}", f"ben: {evidence}")
    before = team.trail(card)
    team.talk(card, f"cy: {rating}")
    assert "at most 100× either way" in team.told(team.cy)
    assert team.trail(card) == before


def test_the_writer_of_an_arrowed_message_cannot_rate_it_wildly(team):
    card = team.ask()
    team.ben.react(team.talk(card, "ana: prior 20%", "cy: Lemur"), "arrow_up_small")
    team.talk(card, "cy: e2 1e50x against")
    assert "at most 100× either way" in team.told(team.cy)


def test_an_edit_leaves_no_wild_rating_behind(team):
    card = team.ask()
    evidence = team.talk(card, "ana: prior 50%", "cy: evidence 1e50x")
    team.talk(card, "ben: e2 1e50x against")
    evidence.edit("evidence 2x")
    assert team.trail(card) == pytest.approx(2 / 3)


@pytest.mark.parametrize("line", ["retract ratings of e2", "remove e2 ratings"])
def test_the_asker_can_take_ratings_away_in_the_open(team, line):
    card = team.ask()
    team.talk(card, "ana: prior 20%", "ben: evidence 3x", "cy: e2 100x against", f"ben: {line}")
    assert "Only the asker" in team.told(team.ben)
    team.talk(card, f"ana: {line}")
    assert team.trail(card) == pytest.approx(3 / 7)
    assert "ana took away cy's rating" in team.receipts(card)[-1]
