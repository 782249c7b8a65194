"""Questions that build on other questions."""

import pytest

from bot.store.forgetting import forget
from bot.store.jobs import PassOn
from core import limits
from core import statements as s
from core.entry import NOBODY
from core.question import Question
from tests.support.linked import delete, everything_shown, launch


def changes(team, card):
    return [entry for entry in team.question(card).entries if entry.source == "links"]


def test_a_parent_follows_its_parts_and_posts_only_a_large_move(team):
    legal, payments, parent = launch(team)
    assert "Weakest step: Q2 (Will payments be ready?)  50%" in parent.words
    team.talk(legal, "ana: 70%")
    assert (parent.text.endswith("Written reasons 35%"), len(team.receipts(parent))) == (True, 1)
    team.talk(payments, "ana: resolve yes")
    assert "Q2 resolved, so Q3 changed. Written reasons: 35% → 70%" in team.receipts(parent)[-1]
    team.talk(payments, "ana: reopen")
    assert [trail for *_, trail in team.question(parent).history()] == pytest.approx([0.4, 0.35, 0.7, 0.35])
    assert {entry.author for entry in changes(team, parent)} == {NOBODY}
    entries = team.question(parent).entries
    for change in changes(team, parent):
        assert Question(3, "", entries[: change.position + 1]).trail_value() == change.trail


def test_roles_options_and_a_part_named_twice(team):
    *_, parent = launch(team)
    team.ask("Which vendor wins? options: Acme, Globex, Other  forecast: Acme 60%, Globex 30%")
    team.talk(parent, "ben: path Q4 is Acme or Q4 is Globex")
    assert team.trail(parent) == pytest.approx(0.4 * 0.9)
    team.talk(parent, "ben: risk Q1", "cy: step Q2")
    assert team.trail(parent) == pytest.approx(0.2 * 0.5 * 0.9)
    assert "Biggest risk: Q1" in parent.words
    team.talk(parent, "ben: step Q4 is Other")
    assert "all are paths" in team.told(team.ben)


def test_a_part_with_no_number_waits(team):
    part, parent = team.ask("Will legal sign?"), team.ask()
    team.talk(parent, "ana: step Q1")
    assert (team.trail(parent), "no number yet" in parent.words) == (None, True)
    team.talk(part, "ben: 30%")
    assert team.trail(parent) == pytest.approx(0.3)
    team.talk(part, "ben: withdraw")
    assert team.trail(parent) is None


def test_a_part_that_is_nearly_impossible_has_not_failed(team):
    legal, _, parent = launch(team)
    team.talk(
        legal, "ana: withdraw", "ana: prior 1%", "ana: evidence 1e90x against", "ben: evidence 1e90x against"
    )
    assert 0 < team.trail(parent) < 1e-90
    assert "failed" not in parent.words


@pytest.mark.parametrize(("line", "outcome"), [("step Q1", "no"), ("risk Q1", "yes"), ("step not Q1", "yes")])
def test_a_failed_part_takes_the_parent_to_zero_and_asks_its_owner(team, line, outcome):
    part, parent = team.ask("Will legal sign? 50%"), team.ask(by=team.ben)
    team.talk(parent, "cy: base rate 7/10", f"cy: {line}", "cy: evidence 1e9x demo", "cy: 70%")
    team.talk(part, f"ana: resolve {outcome}")
    team.wait()
    assert (team.trail(parent), team.question(parent).headline) == (0, 0)
    asked = team.slack.thread(parent)[-1]
    assert asked.words.startswith("@ben Q2 is down to 0%")
    assert asked.words.index("Resolve: No") < asked.words.index("Resolve: Yes")
    team.talk(part, "ana: reopen")
    assert "reasons: 0% → " in team.receipts(parent)[-1]
    assert team.question(parent).headline == pytest.approx(0.7)
    team.wait(days=1)
    team.ben.click(asked, "Resolve: Yes")  # having been at zero must not break its scoring
    assert "cy said 70%" in team.receipts(parent)[-1]


def test_many_failures_share_one_reminder(team):
    part = team.ask("Will legal sign? 50%")
    team.run(team.ana, "\n".join(f"Will launch {n} happen? depends on Q1" for n in range(6)))
    team.talk(part, "ana: resolve no")
    team.wait()
    assert 1 <= everything_shown(team).count("@ana") <= 2  # a timer's tick may fall among them
    assert "with a part that has failed" in everything_shown(team)


def test_a_diamond_moves_its_top_once(team):
    bottom = team.ask("Will A? 50%")
    top = team.ask("Will D?")
    team.ask("Will B? depends on Q1")
    team.ask("Will C? depends on Q3")
    team.talk(top, "ana: depends on Q1 and Q4")
    team.talk(bottom, "ana: 60%")
    assert [trail for *_, trail in team.question(top).history()] == pytest.approx([0.25, 0.36])


def test_not_yet_leaves_a_linked_part_alone(team):
    *_, parent = launch(team)
    other = team.ask("Will it happen by June 30?")
    for card in parent, other:
        team.talk(card, "ana: step 10% per month")
    team.wait(days=60)
    for card in parent, other:
        assert not team.state(card, team.ana, s.NotYet(closes=team.question(card).closes))
    assert team.trail(parent) == pytest.approx(0.4 * team.trail(other))


@pytest.mark.parametrize("timed", [False, True])
def test_hidden_forecasts_do_not_reach_a_parent_until_they_are_revealed(team, timed):
    part, parent = team.ask("Will legal sign? hidden" + (" until Jan 20" if timed else "")), team.ask()
    team.talk(part, "ana: prior 20%")
    team.run(team.ben, "Q1 93%")
    assert "now 20%" in team.run(team.ben, "Q2 what if step Q1")
    team.talk(parent, "ben: step Q1")
    before = team.question(parent).entries
    team.run(team.ben, "Q1 91%")
    assert team.question(parent).entries == before
    assert "20%  from its written reasons, as its forecasts are hidden" in parent.words
    if timed:
        team.wait(days=20)
    else:
        team.talk(part, "ana: reveal")
    assert team.trail(parent) == pytest.approx(0.91)


def test_a_reveal_that_moves_nothing_still_updates_the_parent(team):
    part, parent = team.ask("Will legal sign? hidden"), team.ask()
    team.talk(part, "ana: prior 20%")
    team.talk(parent, "ben: step Q1")
    team.talk(part, "ana: reveal")
    assert "hidden" not in parent.words


def test_links_stay_within_a_channel(team):
    team.ask("Which secret? options: Okapi, Quokka", channel=team.slack.channel("private"))
    card = team.ask()
    answers = [team.run(team.ben, f"Q2 {line}") for line in ("step Q1", "step Q1 is Okapi", "only if Q1")]
    answers.append(team.state(card, team.ben, s.Parts(role="step", parts=(s.Reference(question=1),))))
    assert all("There is no Q1 in this channel" in each and "Quokka" not in each for each in answers)


def test_only_an_event_can_be_a_part_and_its_kind_stays(team):
    team.ask("How many signups?")
    part, parent = team.ask("Will it?"), team.ask()
    assert "is a number question" in team.run(team.ana, "Q3 step Q1")
    team.talk(parent, "ana: step Q2")
    team.talk(part, "ana: kind: number")
    assert "Other questions follow Q2" in team.told(team.ana)


def test_circles_are_refused_even_through_a_replaced_line(team):
    *_, parent = launch(team)
    team.ask("Will we profit? depends on Q3")
    assert "itself" in team.run(team.ana, "Q3 step Q3")
    assert "circle" in team.run(team.ana, "Q1 risk Q4")
    team.talk(parent, "ana: step Q2 replaces e1")
    assert "circle" in team.run(team.ana, "Q1 risk Q4")
    team.talk(parent, "ana: retract e1")
    assert "Recorded" in team.run(team.ana, "Q1 risk Q4")


def test_limits(team, monkeypatch):
    for name in "PARTS", "DEPENDANTS", "LINK_DEPTH":
        monkeypatch.setattr(limits, name, 2)
    launch(team)
    team.run(team.ana, "Will D? depends on Q3\nWill E? depends on Q2\nWill F?")
    assert "at most 2 others" in team.run(team.ana, "Q3 step Q6")
    assert "followed by 2 questions" in team.run(team.ana, "Q6 step Q2")
    assert "chain of 3 links" in team.run(team.ana, "Q6 step Q4")
    assert "chain of 3 links" in team.run(team.ana, "Q1 step Q6")


def test_edits_deletions_and_undo_take_a_link_back(team):
    legal, _, parent = launch(team)
    team.talk(parent, "ana: undo")
    line = team.ben.reply(parent, "step Q1")
    line.edit("risk Q1")
    assert team.trail(parent) == pytest.approx(0.2)
    assert not team.ben.whispers
    line.delete()
    team.talk(legal, "ana: 10%")
    assert (team.trail(parent), changes(team, parent), "Q1" in parent.words) == (None, [], False)
    assert team.question(parent).latest.author == team.ben.id


def test_a_resolved_parent_stands_still_and_catches_up_when_reopened(team):
    legal, _, parent = launch(team)
    team.talk(parent, "ana: resolve yes")
    team.talk(legal, "ana: 20%")
    assert team.trail(parent) == pytest.approx(0.4)
    team.talk(parent, "ana: reopen")
    assert team.trail(parent) == pytest.approx(0.1)


def test_a_voided_part_keeps_its_last_value(team):
    legal, _, parent = launch(team)
    team.talk(legal, "ana: resolve ambiguous")
    assert team.trail(parent) == pytest.approx(0.4)
    assert "80%  voided, so its last value stays" in parent.words


@pytest.mark.parametrize("resolved", [False, True])
def test_a_deleted_part_keeps_its_last_value_and_none_of_its_words(team, resolved):
    legal, _, parent = launch(team)
    team.talk(legal, "ana: 10%")
    team.talk(parent, "ana: why", *(["ana: resolve no"] if resolved else []))
    delete(team, 1)
    assert team.trail(parent) == pytest.approx(0.05)
    assert "10%  no longer here, so its last value stays" in parent.words
    assert "Zebracorp" not in everything_shown(team)


def test_a_title_that_is_changed_or_erased_leaves_the_parent_too(team):
    legal, _, parent = launch(team)
    retitled = team.ana.reply(legal, "title Will Okapicorp sign?")
    assert "Okapicorp" in parent.words
    retitled.delete()
    assert "Okapicorp" not in everything_shown(team)
    forget(team.store, team.store.people.get(team.ana.id))
    team.settle()
    assert "Zebracorp" not in everything_shown(team)


def test_a_summary_and_a_chart_blame_the_part(team):
    legal, _, parent = launch(team)
    team.talk(parent, "ben: evidence 1.1x demo")
    team.talk(legal, "ana: 20%")
    moved = next(line for line in team.run(team.ana, "digest now").splitlines() if "Written reasons:" in line)
    assert moved.endswith("after Q1 moved")
    assert "thread of Q3" in team.run(team.ana, "Q3 chart")


def test_a_change_is_passed_on_after_its_acknowledgement_and_survives_a_stop(team):
    legal, _, parent = launch(team)
    team.stop()
    team.store, team.settle = type(team.store)(team.path, team.clock), lambda: None
    with team.store:
        for p in 0.3, 0.2:
            team.state(legal, team.ana, s.Forecast(belief=s.Chance(p=p)))
        assert team.store.outbox.waiting(PassOn(question=1), team.channel.id)
        assert team.trail(parent) == pytest.approx(0.4)
    del team.settle
    team.start()
    assert [change.trail for change in changes(team, parent)] == pytest.approx([0.1])


def test_the_form_links_an_option(team):
    team.ask("Which vendor wins? options: Acme, Globex, Other  forecast: Acme 60%, Globex 30%")
    card = team.ask()
    team.ben.click(card, "Link…")
    form = team.ben.modal
    form.fill("Which question", "Q1 Which vendor wins?")
    form.fill("Which outcome", "Globex")
    form.fill("How?", "If it happens, this does not")
    assert "risk Q1 is Globex" in form.words
    form.submit()
    assert team.trail(card) == pytest.approx(0.7)


def test_the_form_says_when_there_is_nothing_to_link_to(team):
    team.ben.click(team.ask(), "Link…")
    assert "no other open" in team.told(team.ben)


def test_a_question_with_the_most_parts_fits_in_slack(team):
    words = "長い " * 150
    for ten in range(limits.PARTS // 10):
        team.run(team.ana, "\n".join(f"Will {words} {ten} {n} happen? 99% hidden" for n in range(10)))
    parent = team.ask(f"Will {words}? only if Q1\nresolves if {words}")
    team.talk(parent, "ana: " + "\n".join(f"step Q{n + 1}: {words[:150]}" for n in range(limits.PARTS)))
    for n in range(7):
        team.slack.person(f"person{n}").reply(parent, f"50% because {words}")
    team.talk(parent, "ana: why")
    assert "42 more under Why?" in parent.words
    assert "42 more on later pages" in team.receipts(parent)[-1]
    assert "Step: Q50" in team.run(team.ana, "Q51 why 7")
