"""A decision from question to choice, and every page that meets one on the way."""

import csv
import io
import json

import pytest

from bot.files.exports.export import write_csv
from bot.store.forgetting import forget
from core.recalculation import is_outdated
from core.refusal import Refusal
from tests.support.files import Database

ASK = "Should we build or buy?"
SET_UP = {
    "What do you want": "launch by June 30",
    "What is that worth": "$1M",
    "What does Build": "$300k",
    "What does Buy": "$50k to $200k",
}


def set_up(team, card, **changes):
    team.ben.click(card, "Set up")
    form = team.ben.modal
    for label, value in (SET_UP | changes).items():
        form.fill(label, value)
    form.submit()
    return form


def means(team, card):
    return {option: round(each.mean, -3) for option, each in team.trail(card).known.items()}


@pytest.fixture
def cards(team):
    """The decision, and its goal under Build and under Buy, at 40% and 70%."""
    assert not set_up(team, team.ask(ASK)).errors
    decision, build, buy = team.slack.cards(team.channel)
    team.talk(build, "cy: 40%")
    team.talk(buy, "cy: 70%")
    return decision, build, buy


def test_the_form_asks_the_questions_and_the_card_says_what_is_next(team):
    card = team.ask(f"{ASK} tags: billing")
    assert "no payoff" in card.words and "Click “Set up”" in card.words
    set_up(team, card)
    _, build, buy = map(team.question, team.slack.cards(team.channel))
    assert buy.title.label == "If we buy, will we launch by June 30?"
    assert (build.condition.option, buy.condition.option, buy.tags) == (0, 1, ("billing",))
    assert buy.closes
    assert "Payoff of Buy: Q3 × $1M - ($50k to $200k)" in team.run(team.ana, "Q1 why")
    assert "Next, forecast Q2 and Q3" in card.words
    assert team.trail(card) is None


def test_the_card_compares_the_options_and_follows_their_questions(team, cards):
    card, _, buy = cards
    assert card.text == "Q1 · Should we build or buy? · Expected value Buy $591,000 · Build $100,000"
    assert "Buy leads Build by $491,000" in card.words
    assert "Build leads if the chance of Q3 falls below 21%" in card.words
    assert "Settle first: Q3. Knowing it beforehand is worth up to $62,800" in card.words
    team.talk(buy, "cy: 15%")
    assert "Build leads Buy by $59,300" in card.words
    assert "Q3 moved, so Q1 changed. Expected value: Buy $591,000 →" in team.receipts(card)[-1]
    assert not is_outdated(team.question(card))


def test_setting_up_again_keeps_the_questions_and_shares_a_range_of_worth(team, cards):
    set_up(team, cards[0], **{"What is that worth": "$500k to $2M", "What does Build": ""})
    assert len(team.slack.cards(team.channel)) == 3
    assert "Build: Q2 × $500k to $2M worth" in team.run(team.ana, "Q1 why")
    for card in cards[1:]:
        team.talk(card, "cy: 99.99%")
    assert team.trail(cards[0]).options[0].best > 0.999


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"What is that worth": "a lot"}, "Give just an amount"),
        ({"What does Buy": "5 * 3"}, "Give just an amount"),
        ({"What does Buy": "$200k to $50k"}, "backwards"),
        ({"What does Buy": "€50k"}, "Use one unit"),
    ],
)
def test_a_mistake_in_the_form_asks_nothing(team, change, cause):
    form = set_up(team, team.ask(ASK), **change)
    assert cause in str(form.errors)
    assert team.store.catalogue.find(None) == [1]


def test_a_hidden_decision_hides_its_questions_and_waits_for_them(team):
    card = team.ask(f"{ASK} hidden")
    set_up(team, card)
    team.run(team.cy, "Q2 40%")
    assert team.trail(card) is None
    assert "Forecasts on Q2 and Q3 are hidden" in card.words and "hidden" not in card.text
    team.run(team.ben, "Q2 reveal")
    assert means(team, card) == {0: 100_000}


def test_choosing_keeps_who_why_and_the_numbers_and_reopening_undoes_it(team, cards):
    card, build, buy = cards
    team.talk(card, "ben: choose Build")
    assert "Only the asker" in team.told(team.ben)
    team.talk(card, "ana: choose Buy because it is ready now")
    verdict = team.slack.thread(card)[-1]
    for words in card.words, verdict.words:
        assert "Chosen: Buy" in words and "ana chose Buy: “because it is ready now”" in words
        assert "At that moment, Buy led Build by $491,000" in words and "score" not in words
    assert team.question(build).resolution.statement.outcome == "ambiguous"
    team.talk(buy, "cy: 10%")
    assert means(team, card) == {0: 100_000, 1: 591_000}
    team.talk(card, "ana: reopen")
    assert not team.question(build).resolution
    assert means(team, card) == {0: 100_000, 1: -9_000}
    assert "has since been reopened" in verdict.words


def test_the_button_asks_for_the_reason(team, cards):
    card = cards[0]
    team.ben.click(card, "Choose Buy")
    assert team.ben.modal is None and "Only the asker" in team.told(team.ben)
    team.ana.click(card, "Choose Build")
    team.ana.modal.fill("Why?", "We want to own it")
    team.ana.modal.submit()
    assert "ana chose Build: “We want to own it”" in card.words


def test_the_latest_payoff_stands_through_edits_and_undo(team):
    card = team.ask(ASK)
    team.ben.type_in(card, "Build = $10k")
    assert "Buy has no payoff yet" in card.words
    reply = team.talk(card, "ben: Buy = $5k", "cy: Build = $4k")
    assert "replaces e1" in team.receipts(card)[-1] and "Buy leads Build by $1,000" in card.words
    reply.edit("Build = $5k")
    assert "Build and Buy are level" in card.words
    team.talk(card, "cy: undo", "ana: add option Wait", "dee: Wait = 0")
    assert means(team, card) == {0: 10_000, 1: 5_000, 2: 0}
    assert "No single uncertainty is worth settling" in card.words


def test_a_payoff_that_cannot_be_worked_out_is_refused(team):
    team.ask("Should we go left or right?")
    team.ask("Will it rain?")
    card = team.ask(ASK)
    faults = {
        "Buy = Q1 * 5": "Q1 has several options",
        "Buy = 5 / (-1 to 1)": "may be zero",
        "Buy = 5 / Q2": "may be zero",
    }
    for line, cause in faults.items():
        team.talk(card, f"ben: {line}")
        assert cause in team.told(team.ben)
    assert team.question(card).line_count == 0


def test_a_deleted_question_keeps_its_last_value_unless_it_never_had_one(team):
    card = team.ask(ASK)
    set_up(team, card)
    team.run(team.cy, "Q2 40%")
    for id in 2, 3:
        team.run(team.ben, f"Q{id} delete question")
        team.ben.click(team.ben.whispers[-1], f"Delete Q{id}")
    assert means(team, card) == {0: 100_000}
    assert "No number can now come from Q3" in card.words and "launch" not in card.words


def test_a_number_question_counts_as_its_distribution_and_erased_names_change_nothing(team):
    team.ask("How many seats will we sell? 100 to 400")
    card = team.ask(ASK)
    team.talk(card, "ben: Buy = Q1 * $50", "ana: choose Buy", "ana: reopen")
    reply = team.talk(card, "ben: Build = $2k to $30k grant")
    assert "“grant” ($2k to $30k)" in card.words and "Q1 turns out" in team.run(team.cy, "Q2 why")
    choice = team.talk(card, "ana: choose Buy because Zebra said so")
    before = team.trail(card)
    reply.delete()
    choice.delete()
    said = card.words + "".join(team.receipts(card))
    assert "grant" not in said and "Zebra" not in said
    assert "Chosen: Buy" in card.words and team.trail(card) == before


@pytest.mark.parametrize(
    ("asked", "payoff", "flip"),
    [
        ("How many deals? 1 to 9", "Q1 * $3k", "turns out below 4,"),
        ("What share renews? 50% to 90%", "Q1 * $15k", "turns out below 66.7%,"),
        ("What will it cost? $1k to $9k", "$16k - Q1", "turns out above $6,000,"),
    ],
)
def test_a_flip_is_told_in_its_own_questions_terms(team, asked, payoff, flip):
    team.ask(asked)
    card = team.ask(ASK)
    team.talk(card, f"ben: Buy = {payoff}\nBuild = $10k")
    assert f"Build leads if Q1 {flip}" in card.words


@pytest.mark.parametrize("options", ["Q2, Q3", "Close, Reveal", "10, 20", ":tada:, A & B <3", "Yes, No"])
def test_options_may_look_like_anything(team, options):
    card = team.ask(f"Which should we take? options: {options}")
    assert not set_up_all(team, card).errors
    first, second = team.question(card).ask.options
    team.talk(card, f"ben: {first} = 5")
    team.run(team.ben, f"Q1 {second} = 7")
    assert [each.mean for each in team.trail(card).options] == [5, 7]
    team.talk(card, f"ana: choose {second}")
    assert team.question(card).resolution.statement.outcome == 1


def test_an_import_that_renumbers_keeps_the_payoffs_and_the_conditions(team, cards, tmp_path):
    other = Database(tmp_path / "other", clock=team.clock)
    other.take(
        "channel,question,opened,closes,resolved_at,outcome,forecaster,at,probability\nC1,Old?,2030-01-01,,,,,,\n"
    )
    other.take(Database(tmp_path / "own", team.store).export())
    decision = next(q for q in map(other.store.questions.get, range(1, 5)) if q.ask.kind == "decision")
    assert decision.id != 1 and not is_outdated(decision)
    assert {other.store.questions.get(id).condition.question for id in decision.parts} == {decision.id}


def test_forgetting_whoever_chose_keeps_the_choice_and_the_numbers(team, cards):
    card = cards[0]
    team.talk(card, "ana: Build = $2k to $30k grant", "ana: choose Buy because Zebra said so")
    before = team.trail(card)
    forget(team.store, team.store.people.get(team.ana.id))
    team.restart()
    said = "\n".join([card.words, *team.receipts(card), team.run(team.cy, "Q1 why")])
    assert not any(word in said for word in ("grant", "Zebra", "ana "))
    assert "Chosen: Buy" in card.words and team.trail(card) == before


def test_why_and_what_if(team, cards):
    card = cards[0]
    why = team.run(team.dee, "Q1 why")
    assert "Buy leads" in why and "the chance of Q2 rises above 89%" in why and "independent" in why
    assert "Build $100,000 → $650,000 · Build leads Buy" in team.run(team.dee, "Q1 what if Build = $650k")
    team.talk(card, "dee: what if Q3 falls to 20%?")
    assert "With Q3 at 20%: Buy $591,000 → $90,700 · Build leads Buy by $9," in team.told(team.dee)
    assert "Build $100,000 → $700,000" in team.run(team.dee, "Q1 what if Q2 yes")
    assert "not a yes/no question that Q1 builds on" in team.run(team.dee, "Q1 what if Q9 20%")
    team.talk(card, "dee: Q3 20%")
    assert "Forecast Q3 on its own card" in team.told(team.dee)
    assert means(team, card) == {0: 100_000, 1: 591_000}


def test_a_yes_or_no_should_stays_a_forecast_until_it_is_made_a_decision(team):
    card = team.ask("Should we hire a designer?")
    assert "kind: decision" in card.words
    team.talk(card, "ana: kind: decision", "ben: Yes = -$20k to $90k", "ben: No = 0")
    assert "Yes leads No by $35,000" in card.words
    assert "No leads if the -$20k to $90k in Yes turns out below $0, which is 15% likely" in card.words


def test_nobody_forecasts_it_or_is_asked_to(team, cards):
    card = cards[0]
    news = team.talk(card, "ben: The vendor cut its price this morning")
    assert not news.reactions and not team.told(team.ben).startswith("Which")
    team.cy.react(news, "arrow_up_small")
    assert "Nobody forecasts a decision" in team.told(team.cy)
    assert "Nobody forecasts a decision" in team.run(team.cy, "Q1 catch up")
    for page in "table", "sensitivity":
        assert f"{page} is for" in team.run(team.cy, f"Q1 {page}")
    team.dee.open_home()
    assert "2 open questions without your forecast" in team.dee.home.words
    assert team.question(card).line_count == 2


def test_lists_and_boards(team, cards):
    team.talk(team.ask("Should we go left or right?"), "ana: Left = $9M")
    for command in "list", "search build", "compare Q1 Q4":
        assert "value Buy $591,000 · Build $100,000" in team.run(team.dee, command)
    before = [team.run(team.ana, page) for page in ("scores", "me")]
    team.talk(cards[0], "ana: choose Buy")
    assert "Chosen: Buy" in team.run(team.dee, "list resolved")
    assert [team.run(team.ana, page) for page in ("scores", "me")] == before


def test_summaries_tell_of_a_move_and_of_the_choice(team, cards):
    team.wait(7)
    team.talk(cards[2], "cy: 15%")
    assert "Expected value: Buy $591,000 → $40,700 · Build leads Buy" in team.run(team.dee, "digest now")
    team.talk(cards[0], "ana: choose Build")
    assert f"Q1 {ASK}  Build" in team.run(team.dee, "digest now")


def test_its_deadline_asks_for_a_choice_which_anyone_may_then_make(team):
    card = team.ask(f"{ASK} closes: Friday")
    team.wait(4)
    reminder = team.slack.thread(card)[-1]
    assert "Which option do you choose?" in reminder.words
    team.ben.click(reminder, "Choose Buy")
    team.ben.modal.submit()
    assert "ben chose Buy." in card.words


def test_a_history_in_which_options_come_and_go_can_be_drawn(team):
    card = team.ask(ASK)
    assert "nothing to draw yet" in team.run(team.ana, "Q1 chart")
    for line in "Build = 1 to 5", "Buy = 9", "Build = 2 to 6", "undo", "Buy = 8", "chart":
        team.wait(1)
        team.talk(card, f"ben: {line}")
    team.run(team.ana, "Q1 why")
    (chart,) = [block["chart"] for block in team.ana.whispers[-1].blocks if "chart" in block]
    assert chart["series"][0]["name"] == "Build"
    assert team.slack.files[-1].content.startswith(b"\x89PNG")


def test_the_largest_decision_fits_in_slack(team):
    names = [f"{letter * 5} {'long ' * 13}".strip() for letter in "abcdefghijklmnopqrst"]
    card = team.ask(f"Which should we take? options: {', '.join(names)}")
    assert not set_up_all(team, card).errors
    team.run(team.cy, "\n".join(f"Q{id} {4 * id}%" for id in range(2, 22)))
    assert len(team.trail(card).known) == 20
    assert "Page 1 of 3" in team.run(team.cy, "Q1 why")


def set_up_all(team, card):
    team.ben.click(card, "Set up")
    form = team.ben.modal
    form.fill("What do you want", "win " * 45)
    form.fill("What is that worth", "1M to 2M")
    form.submit()
    return form


def test_exports_hold_the_expected_values_and_the_choice_and_import_whole(team, cards, tmp_path):
    team.talk(cards[0], "ana: add option Wait", "ana: choose Buy")
    own = Database(tmp_path / "own", team.store)
    decision = own.questions()[0]
    assert (decision["kind"], decision["outcome"], decision["team"]) == ("decision", "Buy", None)
    assert decision["trail"] == {
        "Build": pytest.approx(100_000, 1e-3),
        "Buy": pytest.approx(590_714, 1e-3),
        "Wait": None,
    }
    row = next(row for row in csv.DictReader(io.StringIO(own.export(write_csv))) if row["type"] == "resolve")
    assert (row["outcome"], float(row["trail_option_2"])) == ("Buy", decision["trail"]["Buy"])
    other = Database(tmp_path / "other", clock=team.clock)
    other.take(own.export())
    assert other.questions() == own.questions()
    assert other.store.questions.get(1).latest.trail == team.trail(cards[0])
    damaged = json.loads(own.export())
    damaged["questions"][0]["entries"][-1]["trail"]["Buy"]["best"] = 7
    with pytest.raises(Refusal, match="not a probability"):
        Database(tmp_path / "third", clock=team.clock).take(json.dumps(damaged))


def test_a_payoff_can_rest_on_one_option_of_a_choice(team):
    team.ask("Which wins? options: Acme, Globex, Other  forecast: Acme 50%, Globex 30%")
    card = team.ask(ASK)
    team.talk(card, "ana: Build = Q1 is Globex * $1M", "ana: Buy = Q1 is not Acme * $200k + $100k")
    assert means(team, card) == {0: 300_000, 1: 200_000}
    why = team.run(team.ana, "Q2 why")
    assert "the chance that Q1 is Globex falls below 18%" in why  # 1000p = 100 + 200(p + 2(1 − p)/7)
    assert "the chance that Q1 is Acme rises above 75%" in why  # 600(1 − p) = 100 + 200(1 − p)
    assert "Q1. Knowing it beforehand is worth up to $110,000" in why


def test_a_date_in_an_option_is_no_deadline(team):
    titles = "launch in Q2 or Q3", "renew in March or wait until June", "build or buy by March 31"
    closes = [team.question(team.ask(f"Should we {title}?")).closes for title in titles]
    assert [each is not None for each in closes] == [False, False, True]


@pytest.mark.parametrize(
    ("other", "asked"),
    [("Should we stay or go", "2 decisions to make. Which"), ("Will it rain", "or choose an option")],
)
def test_a_shared_reminder_asks_for_a_choice(team, other, asked):
    for title in "Should we build or buy", other:
        team.ask(f"{title}? closes: Friday")
    team.wait(days=4)
    assert any(asked in message.words for message in team.channel.messages.values() if message.from_bot)


def test_reopening_does_not_report_the_voiding_that_it_undoes(team, cards):
    decision, build, _ = cards
    team.talk(decision, "ana: choose Build")
    team.talk(build, "ben: resolve yes")
    team.talk(decision, "ana: reopen")
    posts = "\n".join(team.receipts(decision))
    assert "Q2 resolved" in posts and "voided" not in posts
