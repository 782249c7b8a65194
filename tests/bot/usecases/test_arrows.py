"""Counting replies as evidence by reacting to them."""

import json
import random
import statistics
from statistics import NormalDist

import pytest

from bot.store.forgetting import forget
from bot.store.jobs import Route
from bot.usecases import routine
from bot.usecases.threads import arrows
from bot.usecases.threads.arrows import DOWN, RATIOS, STRONG_DOWN, STRONG_UP, UP
from bot.usecases.turn import Turn
from tests.support.files import Database

WORDS = "morning all, see the dashboard"
VENDOR = "Which vendor wins? options: Acme, Globex, Other"
WEAK = 2**0.5


@pytest.fixture
def card(team):
    card = team.ask()
    team.talk(card, "ana: prior 50%")
    return card


@pytest.fixture
def news(team, card):
    return team.ben.reply(card, WORDS)


def odds(team, card):
    p = team.trail(card)
    return pytest.approx(p / (1 - p), rel=1e-12)


def lines(team, card):
    return [(line.author, line.label) for line in team.question(card).trail.evidence]


def as_if_heard(team, card, message, act):
    """Calls a use case as the reading of a reply does."""
    route = Route(person=message.data["user"], channel=card.channel.id, thread=card.ts)
    person, version = team.store.people.get(route.person), float(message.ts) + 1e-6
    turn = Turn(
        team.store, person, route.channel, message.ts, version, route, thread=card.ts, version=version
    )
    turn.question = team.question(card).id
    turn.take(lambda: act(turn))
    team.settle()


def catch_up(team):
    routine.catch_up(team.store)
    team.settle()


@pytest.mark.parametrize(
    ("emoji", "ratio"),
    [(UP, WEAK), (DOWN, 1 / WEAK), (STRONG_UP, 4), (STRONG_DOWN, 1 / 4), (f"{UP}::skin-tone-3", WEAK)],
)
def test_an_arrow_makes_a_reply_its_writers_evidence(team, card, news, emoji, ratio):
    team.cy.react(news, emoji)
    (entry,) = [entry for entry in team.question(card).entries if entry.source == news.ts]
    assert (entry.author, entry.label, entry.number) == (team.ben.id, WORDS, 2)
    assert entry.statement.strength.ratio == pytest.approx(ratio)
    assert odds(team, card) == ratio
    assert f"{WORDS} · ben" in card.words


def test_the_median_of_the_arrows_counts_under_one_receipt(team, card, news):
    team.cy.react(news, DOWN)
    assert team.receipts(card)[-1] == (
        f"e2 · ▼ Weak evidence against (1.41×): {WORDS} · cy's arrow · written reasons 50% → 41%\nWhy?"
    )
    team.dee.react(news, STRONG_UP)
    team.ana.react(news, STRONG_UP)
    assert odds(team, card) == 4
    assert team.receipts(card)[1:] == [
        f"e2 · ▲ Strong evidence for yes (4×): {WORDS} · 3 arrows · written reasons 50% → 80%\nWhy?"
    ]


def test_the_last_arrow_off_withdraws_it_and_its_receipt(team, card, news):
    team.cy.react(news, UP)
    team.dee.react(news, STRONG_UP)
    team.cy.react(news, UP, on=False)
    assert odds(team, card) == 4
    team.dee.react(news, STRONG_UP, on=False)
    assert (team.trail(card), lines(team, card), len(team.receipts(card))) == (0.5, [], 1)
    team.cy.react(news, DOWN)
    assert odds(team, card) == 1 / WEAK


def test_two_messages_multiply_unless_they_cite_the_same_link(team, card):
    for text in WORDS, "see https://example.com/report", "also https://example.com/report":
        team.cy.react(team.ben.reply(card, text), STRONG_UP)
    assert odds(team, card) == 4 * 4


def test_of_one_persons_arrows_the_latest_counts(team, card, news):
    team.cy.react(news, STRONG_UP)
    team.cy.react(news, DOWN)
    assert odds(team, card) == 1 / WEAK
    team.cy.react(news, DOWN, on=False)
    assert (odds(team, card), team.question(card).last_number) == (4, 2)


def test_the_bots_arrows_and_other_emoji_count_for_nothing(team, card, news):
    team.slack.echo = True
    as_if_heard(team, card, news, arrows.suggest)
    team.cy.react(news, "+1")
    catch_up(team)
    assert (news.reactions, lines(team, card), len(team.receipts(card))) == ([UP, DOWN], [], 1)
    assert "reactions.get" not in [call.method for call in team.slack.calls]
    team.cy.react(news, UP)
    assert odds(team, card) == WEAK


def test_an_arrow_on_the_card_or_a_bots_post_is_explained_once(team, card):
    for message in card, team.slack.thread(card)[-1], team.slack.other_bot(team.channel, "build ok", card):
        before = len(team.cy.whispers)
        team.cy.react(message, UP).deliver()
        assert len(team.cy.whispers) == before + 1
        assert "arrows count people's replies" in team.told(team.cy)
    assert lines(team, card) == []


def test_an_arrow_outside_a_cards_thread_is_none_of_the_bots_business(team, card):
    chat = team.ben.post(team.channel, WORDS)
    team.cy.react(chat, UP)
    team.cy.react(team.ben.reply(chat, WORDS), UP)
    assert (team.cy.whispers, lines(team, card), team.store.db.column("select ts from arrows")) == (
        [],
        [],
        [],
    )


def test_a_forecast_keeps_standing_beside_its_arrow_through_edits(team, card):
    message = team.ben.reply(card, "70%")
    team.cy.react(message, STRONG_UP)
    message.edit("60%")
    assert (team.forecasts(card), odds(team, card)) == ({"ben": 0.6}, 4)
    assert lines(team, card) == [(team.ben.id, "60%")]
    team.cy.react(message, STRONG_UP, on=False)
    assert (team.forecasts(card), team.trail(card)) == ({"ben": 0.6}, 0.5)


def test_typed_evidence_is_rated_and_not_doubled(team, card):
    message = team.ben.reply(card, "evidence 16x load test")
    team.cy.react(message, STRONG_UP)
    assert (odds(team, card), len(lines(team, card)), len(team.receipts(card))) == (8, 1, 2)
    team.cy.react(message, STRONG_UP, on=False)
    assert odds(team, card) == 16


@pytest.mark.parametrize(
    ("text", "why"),
    [("base rate 3/10", "already in the trail as e2"), ("evidence 2x\nevidence 3x", "several")],
)
def test_a_message_that_cannot_be_one_piece_of_evidence_says_why(team, card, text, why):
    message = team.ben.reply(card, text)
    before = team.question(card).entries
    team.cy.react(message, UP)
    assert why in team.told(team.cy)
    assert team.question(card).entries == before


def test_an_edit_changes_the_words_and_keeps_the_entry(team, card, news):
    team.cy.react(news, UP)
    before = [entry.position for entry in team.question(card).entries]
    news.edit("hello again")
    assert [entry.position for entry in team.question(card).entries] == before
    for shown in card.words, team.receipts(card)[-1], str(team.store.db.column("select text from words")):
        assert "hello again" in shown
        assert WORDS not in shown


def test_arrows_follow_a_message_into_typed_evidence_and_out_again(team, card, news):
    team.cy.react(news, STRONG_UP)
    news.edit("evidence 16x load test")
    assert (odds(team, card), lines(team, card)) == (8, [(team.ben.id, "load test")])
    news.edit(WORDS)
    assert (odds(team, card), lines(team, card)) == (4, [(team.ben.id, WORDS)])


def test_deleting_the_message_withdraws_it_and_erases_its_words(team, card, news, tmp_path):
    event = team.cy.react(news, UP)
    news.delete()
    event.deliver()
    assert team.trail(card) == 0.5
    assert "withdrawn with its message" in team.receipts(card)[-1]
    assert WORDS not in card.words + team.receipts(card)[-1] + Database(tmp_path, team.store).export()


def test_undo_takes_back_ones_own_arrow_for_good(team, card, news):
    team.cy.react(news, UP)
    team.ben.reply(card, "undo")
    assert "nothing to undo" in team.told(team.ben)
    team.cy.reply(card, "undo")
    catch_up(team)
    assert (team.trail(card), lines(team, card)) == (0.5, [])
    assert WORDS not in str(team.receipts(card))
    team.dee.react(news, STRONG_UP)
    assert odds(team, card) == 4


def test_what_its_writer_retracts_stays_out(team, card, news):
    team.cy.react(news, UP)
    team.ben.reply(card, "retract e2")
    team.dee.react(news, UP)
    news.edit("hello again")
    assert (team.trail(card), team.cy.whispers) == (0.5, [])
    assert "has been retracted" in team.told(team.dee)


def test_forgetting_a_giver_or_the_writer_moves_no_number_and_is_not_undone(team, card, news, tmp_path):
    team.cy.react(news, STRONG_UP)
    for person in team.cy, team.ben:
        forget(team.store, team.store.people.get(person.id))
    catch_up(team)
    team.dee.react(news, UP)
    assert odds(team, card) == (4 * WEAK) ** 0.5
    questions = json.dumps(Database(tmp_path, team.store).questions())
    assert not any(trace in questions for trace in (WORDS, team.cy.id, team.ben.id))
    team.cy.react(news, STRONG_UP, on=False)
    assert odds(team, card) == WEAK


def test_a_new_arrow_does_not_bring_back_the_name_of_someone_forgotten(team, card):
    team.talk(card, "dee: 70%")
    news = team.ben.reply(card, "good morning @dee")
    team.cy.react(news, UP)
    forget(team.store, team.store.people.get(team.dee.id))
    team.ana.react(news, UP)
    assert lines(team, card)[0][1].startswith("good morning @former-")


def test_a_resolved_question_does_not_move_and_says_so(team, card, news):
    team.cy.react(news, STRONG_UP)
    team.ana.reply(card, "resolve yes")
    team.dee.react(news, DOWN)
    team.cy.react(news, STRONG_UP, on=False)
    assert odds(team, card) == 4
    assert all("is resolved" in team.told(person) for person in (team.cy, team.dee))
    team.ana.reply(card, "reopen")
    assert team.trail(card) == 0.5


def test_a_hidden_question_shows_arrowed_words_but_no_forecast(team):
    card = team.ask("Will v2 ship by March 31? hidden")
    team.talk(card, "ana: prior 50%")
    team.dee.type_in(card, "13%")
    team.cy.react(team.ben.reply(card, WORDS), STRONG_UP)
    assert WORDS in card.words
    assert "13%" not in card.words + str(team.receipts(card))


def test_a_full_trail_refuses_an_arrow(team, card, news, monkeypatch):
    monkeypatch.setattr("core.limits.TRAIL_ENTRIES", 1)
    team.cy.react(news, UP)
    assert "at most 1 trail entries" in team.told(team.cy)


def test_with_receipts_off_only_the_card_changes(team, card, news):
    team.run(team.ana, "settings receipts off")
    team.cy.react(news, UP)
    assert (len(team.receipts(card)), WORDS in card.words) == (1, True)


def test_without_a_starting_point_the_card_shows_it_and_what_is_missing(team):
    card = team.ask()
    team.cy.react(team.ben.reply(card, WORDS), UP)
    assert WORDS in card.words
    assert "The evidence needs a starting point" in card.words
    assert "once someone says how similar cases turned out" in team.receipts(card)[-1]


def test_an_arrow_that_comes_before_its_message_finds_it(team, card):
    message = team.ben.reply(card, "evidence 16x load test", deliver=False)
    team.cy.react(message, STRONG_UP)
    message.redeliver()
    assert (odds(team, card), len(lines(team, card))) == (8, 1)


@pytest.mark.parametrize("seed", range(4))
def test_lost_late_and_repeated_events_end_as_slack_has_it(team, card, seed):
    dice, people = random.Random(seed), [team.ana, team.ben, team.cy, team.dee]
    messages, held, events = [team.ben.reply(card, f"{WORDS} {n}") for n in range(2)], {}, []
    for _ in range(25):
        person, message = dice.choice(people), dice.choice(messages)
        if emoji := held.pop((message, person), None):
            events.append(person.react(message, emoji, on=False, deliver=False))
        if dice.random() < 0.7:
            held[message, person] = dice.choice(list(RATIOS))
            events.append(person.react(message, held[message, person], deliver=False))
        if events and dice.random() < 0.5:
            dice.choice(events).deliver()
    team.restart()
    wanted = 1
    for message in messages:
        ratios = sorted(RATIOS[emoji] for (on, _), emoji in held.items() if on is message)
        if ratios:
            wanted *= (statistics.median_low(ratios) * statistics.median_high(ratios)) ** 0.5
    assert odds(team, card) == wanted
    assert len(team.receipts(card)) == 1 + len({message for message, _ in held})


def test_without_the_scope_nothing_is_withdrawn(team, card, news):
    team.cy.react(news, STRONG_UP)
    team.slack.scopes.remove("reactions:read")
    news.reactors.clear()
    team.restart()
    assert odds(team, card) == 4
    assert "missing_scope" in [call.error for call in team.slack.calls]


def test_a_failed_reading_is_tried_again(team, card, news):
    team.slack.fail("reactions.get", 500)
    team.cy.react(news, STRONG_UP)
    assert odds(team, card) == 4


def test_on_a_number_up_is_higher(team):
    card = team.ask("How much will churn change?")
    team.talk(card, "ana: prior normal mean 0 sd 1")
    team.cy.react(team.ben.reply(card, WORDS), STRONG_UP)
    assert team.trail(card).median == pytest.approx(NormalDist().inv_cdf(0.8), rel=1e-10)
    assert f"▲ For higher (strong): {WORDS}" in card.words


def test_on_a_choice_each_giver_is_asked_which_option(team):
    card = team.ask(VENDOR)
    team.talk(card, "ana: prior even")
    news = team.ben.reply(card, WORDS)
    team.cy.react(news, UP)
    assert lines(team, card) == []
    team.cy.click(team.cy.whispers[-1], "Globex")
    assert lines(team, card) == [(team.ben.id, WORDS)]
    team.cy.react(news, STRONG_UP)
    assert team.trail(card) == pytest.approx((1 / 6, 4 / 6, 1 / 6))
    team.dee.react(news, STRONG_DOWN)
    assert "count against" in team.told(team.dee)
    team.dee.click(team.dee.whispers[-1], "Acme")
    assert team.trail(card) == pytest.approx((1 / 7, 4 / 7, 2 / 7))
    assert "Possible worlds" in team.run(team.ana, "Q1 table")
    assert len(team.receipts(card)) == 2


def test_the_button_of_an_arrow_that_was_taken_off_records_nothing(team):
    card = team.ask(VENDOR)
    news = team.ben.reply(card, WORDS)
    team.cy.react(news, UP)
    team.cy.react(news, UP, on=False)
    team.cy.click(team.cy.whispers[-1], "Acme")
    assert ("taken it off" in team.told(team.cy), lines(team, card)) == (True, [])


def test_the_writer_of_news_on_a_choice_counts_it_with_one_click(team):
    card = team.ask(VENDOR)
    news = team.ben.reply(card, WORDS)
    as_if_heard(team, card, news, arrows.ask_which_option)
    captions = [element["text"]["text"] for _, element in team.ben.whispers[-1].controls()]
    assert captions[:3] == ["Acme", "Globex", "Other"]
    team.ben.click(team.ben.whispers[-1], "Globex")
    catch_up(team)
    (entry,) = [entry for entry in team.question(card).entries if entry.source == news.ts]
    assert (entry.statement.likelihoods, entry.label) == ((1, WEAK, 1), WORDS)
    assert lines(team, card) == [(team.ben.id, WORDS)]
    team.ben.reply(card, "undo")
    assert lines(team, card) == []


def test_arrows_are_exported_and_imported(team, card, news, tmp_path):
    team.cy.react(news, UP)
    team.dee.react(news, STRONG_UP)
    team.cy.react(news, UP, on=False)
    here, there = Database(tmp_path, team.store), Database(tmp_path / "other", clock=team.clock)
    there.take(here.export())
    assert there.export() == here.export()
    assert there.store.arrows.on(1, news.ts) == [(team.dee.id, STRONG_UP)]
