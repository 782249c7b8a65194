"""The same news counts once, and different news in full."""

import hashlib
import random

import pytest

from bot import model
from bot.store.forgetting import forget
from bot.usecases import routine
from bot.usecases.threads.arrows import STRONG_UP, UP
from tests.support.files import Database
from tests.support.team import ASK

VENDOR = "Which vendor wins? options: Acme, Globex, Other"
NUMBER = "How many signups?"
DATE = "When will v2 ship?"
DEMO = "the CEO liked the demo"
PARAPHRASE = "our demo impressed the CEO"


@pytest.fixture
def card(team):
    card = team.ask()
    team.talk(card, "ana: prior 50%")
    return card


def odds(team, card):
    p = team.trail(card)
    return pytest.approx(p / (1 - p))


def receipt(team, card):
    return [message for message in team.slack.thread(card) if message.from_bot][-1]


def repeated(team, card):
    return {number: first.number for number, first in team.question(card).trail.repeated.items()}


def permalink(message):
    return f"https://example.slack.com/archives/{message.channel.id}/p{message.ts.replace('.', '')}"


def test_replacing_a_line_that_was_edited_still_retires_its_repeats(team):
    card = team.ask()
    team.talk(card, "ana: prior 50%")
    first = team.talk(card, "ben: evidence 2x the pilot went well")
    team.talk(card, "cy: evidence 4x the pilot went well")
    first.edit("evidence 4x the pilot went well")
    team.talk(card, "ben: evidence 9x replaces e2 the full results are in")
    assert team.trail(card) == pytest.approx(0.9)


def test_a_plain_repeat_is_a_rating_and_only_its_writer_can_object(team, card):
    team.talk(card, f"ana: evidence 2x {DEMO}", "ben: evidence 8x CEO liked the demo! :tada:")
    shown = receipt(team, card)
    assert odds(team, card) == 4
    assert f"the same news as e2 (ana: “{DEMO}”), so it counts as ben's rating of that" in shown.words
    assert "ana, repeated in e3" in card.words
    team.ana.click(shown, "count it too")
    assert "Only whoever wrote e3" in team.told(team.ana) and odds(team, card) == 4
    team.ben.click(shown, "count it too")
    assert odds(team, card) == 16 and "same news" not in shown.words and "count it too" not in shown.words


@pytest.mark.parametrize(
    ("ask", "start", "line"),
    [
        (ASK, "prior 20%", "strong evidence for: good interview"),
        (ASK, "prior 20%", "base rate 8/10 past pilots"),
        (ASK, "prior 20%", "base rate 5% per month past outages"),
        (ASK, "prior 20%", "base rate 3 in 10 years past outages"),
        (ASK, "step 80% build", "risk 10% legal blocks it"),
        (VENDOR, "prior even", "evidence Acme 80%, Globex 40%, Other 20% the CFO's memo"),
        (VENDOR, "prior even", "base rate Acme 5, Globex 2 past tenders"),
        (NUMBER, "prior 10 to 50", "evidence 3x higher the campaign launched"),
        (NUMBER, "prior 10 to 50", "estimate 30 ± 5 billing count"),
        (NUMBER, "prior 10 to 50", "base rate 12, 15, 31 past months"),
        ("What is the ratio?", "prior beta a 1 b 1", "observed 7/20 the pilot"),
        (DATE, "prior Mar 1 to Jun 1", "evidence 3x later QA is behind"),
        (DATE, "prior Mar 1 to Jun 1", "estimate Apr 15 ± 2 weeks burndown model"),
        (DATE, "prior Mar 1 to Jun 1", "base rate 3 weeks, 5 weeks, 12 weeks past releases"),
    ],
)
def test_every_sort_of_line_counts_once_unless_it_is_independent(team, ask, start, line):
    card = team.ask(ask)
    team.talk(card, f"ana: {start}", f"ana: {line}")
    once = team.trail(card)
    team.talk(card, f"ben: {line}")
    assert repeated(team, card) == {3: 2} and team.trail(card) == pytest.approx(once)
    team.talk(card, f"cy: {line}, independent")
    assert team.question(card).trail.line(4) and team.trail(card) != pytest.approx(once)


def test_a_tag_names_its_class(team, card):
    team.talk(team.ask("Will v1 ship by March 31? tags: launch"), "ana: resolve yes")
    team.talk(card, "ana: base rate tag launch", "ben: base rate tag launch")
    assert repeated(team, card) == {3: 2}


def test_different_impressions_count_in_full(team, card):
    team.talk(
        card, "ana: strong evidence for: load test passed", "ben: strong evidence for: legal signed off"
    )
    assert odds(team, card) == 16 and not team.ben.whispers


def test_a_repeat_can_disagree_and_each_person_has_one_rating(team, card):
    team.talk(card, f"ana: evidence 4x {DEMO}", f"ben: evidence 4x against: {DEMO}")
    assert odds(team, card) == 1
    team.talk(card, f"ana: evidence 16x {DEMO}")
    assert odds(team, card) == 2
    team.talk(card, "ben: e3 4x")
    assert odds(team, card) == 8
    team.talk(card, "ana: retract ratings of e2")
    assert odds(team, card) == 4


def test_a_repeat_cannot_overwhelm_the_first(team, card):
    team.talk(card, f"ana: evidence 4x {DEMO}", f"ben: evidence 1000000x {DEMO}")
    assert odds(team, card) == 20 and "at most 100×" in receipt(team, card).words
    vendor = team.ask(VENDOR)
    team.talk(vendor, "ana: prior even", "ana: 4x for Acme price cut", "ben: 1000000x for Acme price cut")
    assert team.trail(vendor)[0] == pytest.approx(20 / 22)


def test_lines_of_one_message_are_compared_with_each_other(team, card):
    team.talk(card, f"ben: evidence 2x {DEMO}\nevidence 3x legal signed off\nevidence 2x {DEMO}")
    assert odds(team, card) == 6
    team.ben.click(receipt(team, card), "e4 is different")
    assert odds(team, card) == 12


@pytest.mark.parametrize(
    "remove",
    [
        lambda team, card, first: team.talk(card, "ana: retract e2"),
        lambda team, card, first: team.talk(card, "ana: undo"),
        lambda team, card, first: first.delete(),
        lambda team, card, first: first.edit("evidence 1x the office has moved"),
    ],
)
def test_a_repeat_takes_the_place_of_a_first_entry_that_goes(team, card, remove):
    first = team.ana.reply(card, f"evidence 2x {DEMO}")
    team.talk(card, f"ben: evidence 4x {DEMO}")
    bens = receipt(team, card)
    team.talk(card, f"cy: evidence 16x {DEMO}")
    remove(team, card, first)
    assert odds(team, card) == 8 and repeated(team, card) == {4: 3}
    assert "so it now counts by itself" in bens.words and "count it too" not in bens.words


def test_replacing_the_first_entry_replaces_its_repeats_and_says_so(team, card):
    team.talk(card, "ana: base rate 8/10 past pilots", "ben: base rate 8/10 past pilots")
    team.talk(card, "ana: base rate 9/11 past pilots replaces e2")
    assert "replaces e2, e3" in receipt(team, card).words
    assert [line.number for line in team.question(card).trail.with_repeats] == [1, 4]


def test_forgetting_the_first_writer_moves_no_number_and_leaves_no_hash(team, card):
    team.talk(card, f"dee: evidence 2x {DEMO} https://example.com/secret", f"ben: evidence 8x {DEMO}")
    forget(team.store, team.store.people.get(team.dee.id))
    team.settle()
    assert team.question(card).trail_value() == pytest.approx(0.8) and DEMO in card.words
    stored = repr(team.question(card).entries)
    assert "secret" not in stored and hashlib.sha256(b"example.com/secret?").hexdigest()[:16] not in stored
    team.talk(card, f"cy: evidence 4x {DEMO}")
    assert odds(team, card) == 4


def test_edits_keep_what_was_decided_while_the_news_is_the_same(team, card):
    first, second = (person.reply(card, f"evidence 2x {DEMO}") for person in (team.ana, team.ben))
    shown = receipt(team, card)
    first.edit(f"evidence 8x {DEMO}")
    assert odds(team, card) == 4 and repeated(team, card) == {3: 2}
    second.edit("evidence 2x legal signed off")
    assert odds(team, card) == 16
    second.edit(f"evidence 32x {DEMO}")
    assert odds(team, card) == 16 and repeated(team, card) == {3: 2}
    team.ben.click(shown, "count it too")
    second.edit(f"evidence 3x {DEMO}.")
    assert odds(team, card) == 24


def test_correcting_an_estimate_keeps_its_repeats(team):
    card = team.ask(NUMBER)
    team.talk(card, "ana: prior 10 to 50", "ana: estimate 30 ± 5 billing count")
    first = receipt(team, card)
    team.talk(card, "ben: estimate 30 ± 5 billing count")
    team.ana.click(first, "95% interval")
    assert repeated(team, card) == {3: 2}


def test_repeats_are_found_after_an_outage(team, card):
    for person in team.ana, team.ben, team.cy:
        person.reply(card, f"evidence 3x {DEMO}", deliver=False)
    routine.catch_up(team.store)
    team.settle()
    assert odds(team, card) == 3


def test_with_receipts_off_the_writer_is_told_privately(team, card):
    team.run(team.ana, "settings receipts off")
    team.talk(card, f"ana: evidence 3x {DEMO}", f"ben: evidence 3x {DEMO}")
    team.ben.click(team.ben.whispers[-1], "count it too")
    assert odds(team, card) == 9
    team.cy.react(team.dee.reply(card, DEMO), UP)
    assert "the same news as e2" in team.told(team.cy)


def test_what_if_previews_a_repeat(team, card):
    team.talk(card, f"ana: evidence 3x {DEMO}")
    assert "the same news as e2" in team.run(team.ben, f"Q1 what if evidence 3x {DEMO}")


def test_two_arrowed_messages_that_say_the_same_are_one(team, card):
    first, second = team.ana.reply(card, DEMO), team.ben.reply(card, "CEO liked the demo!")
    team.cy.react(first, STRONG_UP)
    team.cy.react(second, STRONG_UP)
    team.dee.react(second, UP)
    shown = receipt(team, card)
    assert odds(team, card) == 2**1.25 and "the same news as e2" in shown.words
    team.dee.click(shown, "count it too")
    assert odds(team, card) == 4 * 2**1.25 and "same news" not in shown.words
    team.cy.react(second, STRONG_UP, on=False)
    team.dee.react(second, UP, on=False)
    assert odds(team, card) == 4


def test_an_arrowed_message_is_judged_again_when_it_is_edited(team, card):
    team.talk(card, f"ana: evidence 4x {DEMO}")
    message = team.ben.reply(card, DEMO)
    team.cy.react(message, STRONG_UP)
    assert odds(team, card) == 4
    message.edit("legal signed off")
    assert odds(team, card) == 16
    message.edit(DEMO)
    assert odds(team, card) == 4
    message.delete()
    assert not repeated(team, card) and "legal" not in repr(team.question(card).entries)


def test_an_arrow_on_a_choice_is_judged_once_its_words_are_fetched(team):
    card = team.ask(VENDOR)
    team.talk(card, "ana: prior even", f"ana: 4x for Acme: {DEMO}")
    team.cy.react(team.ben.reply(card, DEMO), STRONG_UP)
    team.cy.click(team.cy.whispers[-1], "Acme")
    assert team.trail(card)[0] == pytest.approx(4 / 6)


def test_a_permalink_is_the_same_news_as_its_message_whichever_comes_first(team, card):
    message = team.ben.reply(card, "spoke to them this morning and it went very well")
    team.talk(card, f"ana: evidence 4x warm call {permalink(message)}?thread_ts={card.ts}")
    team.cy.react(message, STRONG_UP)
    team.talk(card, f"dee: evidence 4x {permalink(message)}")
    assert odds(team, card) == 4 and repeated(team, card) == {3: 2, 4: 2}


def test_a_shortcut_on_one_message_counts_once(team):
    card = team.ask(NUMBER)
    team.talk(card, "ana: prior 10 to 50")
    message = team.cy.post(team.channel, "The campaign launched")
    for person, words in (team.ana, "The campaign launched"), (team.ben, "Ads"):
        person.shortcut("use_as_evidence", message)
        form = person.modal.fill("Which question", "Q1").fill("What did you see", words)
        form.fill("Which way", "Moderate sign of higher").submit()
    assert repeated(team, card) == {3: 2}


def test_a_likely_repeat_counts_until_its_writer_says_that_it_is_the_same(team, card):
    team.talk(card, f"ana: evidence 2x {DEMO}")
    message = team.ben.reply(card, f"evidence 2x {PARAPHRASE}")
    team.talk(card, f"cy: evidence 2x {PARAPHRASE}")
    assert odds(team, card) == 4 and f"e3 sounds like e2 (ana: “{DEMO}”)" in team.told(team.ben)
    team.ben.click(team.ben.whispers[-1], "Same news")
    assert odds(team, card) == 2 and repeated(team, card) == {3: 2, 4: 2}
    message.edit(f"evidence 3x {PARAPHRASE}")
    assert repeated(team, card) == {3: 2, 4: 2}


def test_an_offer_lapses_when_either_line_changes(team, card):
    first = team.ana.reply(card, f"evidence 2x {DEMO}")
    team.talk(card, f"ben: evidence 2x {PARAPHRASE}")
    first.edit("evidence 2x legal signed off")
    team.ben.click(team.ben.whispers[-1], "Same news")
    assert odds(team, card) == 4 and "no longer applies" in team.told(team.ben)


def test_without_the_model_only_plain_repeats_are_noticed(team, card, no_model):
    team.talk(card, f"ana: evidence 2x {DEMO}", f"ben: evidence 2x {PARAPHRASE}", f"cy: evidence 2x {DEMO}")
    assert odds(team, card) == 4 and not team.ben.whispers


def test_the_model_reads_only_a_shortlist(team, card, monkeypatch):
    team.talk(card, f"ana: evidence 2x {DEMO}")
    team.talk(card, "ana: " + "\n".join(f"evidence 1.01x ticket {n} closed" for n in range(90)))
    asked, likeness = [], model.likeness
    monkeypatch.setattr(model, "likeness", lambda text, all: asked.append(len(all)) or likeness(text, all))
    team.talk(card, f"ben: evidence 2x {PARAPHRASE}")
    assert asked == [40] and "sounds like e2" in team.told(team.ben)


def test_classes_with_the_same_figures_both_count(team, card):
    team.talk(card, "ana: base rate 8/10 past pilots", "ben: base rate 8/10 mobile releases")
    assert not repeated(team, card) and not team.ben.whispers
    team.talk(card, "cy: base rate 8/10")
    assert not repeated(team, card)
    team.cy.click(team.cy.whispers[-1], "Same news")
    assert repeated(team, card) == {4: 2}


@pytest.mark.parametrize("seed", range(2))
def test_whatever_is_said_edited_or_deleted_each_piece_of_news_counts_once(team, card, tmp_path, seed):
    dice, said = random.Random(seed), {}
    for _ in range(25):
        news, act = dice.choice(("alpha passed", "bravo signed", "charlie hired")), dice.random()
        text = f"evidence 2x {news}{dice.choice(('', '!', ' :tada:'))}"
        if act < 0.5 or not said:
            said[dice.choice((team.ana, team.ben, team.cy)).reply(card, text)] = news
        elif act < 0.8:
            message = dice.choice(list(said))
            team.clock.offset += 2
            message.edit(text)
            said[message] = news
        else:
            message = dice.choice(list(said))
            message.delete()
            del said[message]
        assert odds(team, card) == 2 ** len(set(said.values()))
    here, there = Database(tmp_path, team.store), Database(tmp_path / "other", clock=team.clock)
    there.take(here.export())
    assert there.store.questions.get(1).trail_value() == team.trail(card)
