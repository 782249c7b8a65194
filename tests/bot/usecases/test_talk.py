"""Ordinary talk in a thread, and what is said to the bot itself."""

import json
import threading

import pytest

from bot import model
from bot.usecases.threads.arrows import DOWN, UP
from bot.views.words.values import TERMS

LAUNCH = "Will we launch on time, by March 31?"
ASKS = {
    "yesno": LAUNCH,
    "choice": "Which vendor wins? options: Acme, Globex, Other",
    "number": "How many signups will we get?",
    "date": "When will v2 ship?",
}
NEWS = "the load test passed this morning with room to spare"


@pytest.fixture
def card(team):
    return team.ask(LAUNCH)


def buttons(person):
    return [e["text"]["text"] for _, e in person.whispers[-1].controls() if e["type"] == "button"]


def mention(team, card, text):
    before = len(team.ben.whispers)
    team.ben.reply(card, text.replace("@bot", "<@U0BOT>"), raw=True)
    return "\n".join(message.words for message in team.ben.whispers[before:])


def test_a_plain_forecast_is_recorded_and_shown_back(team, card):
    team.talk(card, "ben: the demo went well, so put me at 65% for now")
    assert team.forecasts(card) == {"ben": 0.65}
    assert "65%" in team.receipts(card)[-1]


def test_a_class_of_failures_is_offered_both_ways_and_belongs_to_its_message(team, card):
    message = team.talk(card, "ben: 3 of our last 10 launches slipped")
    assert team.trail(card) is None
    assert buttons(team.ben)[:2] == ["base rate 7 of 10: launch on time", "base rate 3 of 10: launch on time"]
    team.ben.click(team.ben.whispers[-1], "7 of 10")
    assert team.trail(card) == pytest.approx(8 / 12)
    assert team.question(card).latest.source == message.ts
    message.delete()
    assert team.trail(card) is None
    assert "slipped" not in json.dumps([entry.text + entry.label for entry in team.question(card).entries])


def test_the_opposite_event_is_offered_turned_round_first(team, card):
    team.talk(card, "ben: 20% chance we slip")
    assert buttons(team.ben)[:2] == ["80%: launch on time", "20%: launch on time"]
    team.ben.click(team.ben.whispers[-1], "80%").redeliver()
    assert team.forecasts(card) == {"ben": 0.8}
    assert len(team.question(card).entries) == 2


def test_news_gets_arrows_and_no_words(team, card):
    message = team.talk(card, f"ben: {NEWS}")
    assert message.reactions == [UP, DOWN]
    assert not team.ben.whispers and not team.receipts(card)


def test_news_on_a_choice_question_asks_its_writer_which_option(team):
    card = team.ask(ASKS["choice"])
    team.talk(card, "ben: Globex just cut their quote by a third and threw in free onboarding")
    assert buttons(team.ben)[:3] == ["Acme", "Globex", "Other"]


def test_talk_leaves_no_words_in_the_database(team, card):
    team.talk(
        card,
        "ben: who has the quokka slides?",
        "cy: 3 of our last 10 quokka launches slipped",
        f"dee: {NEWS}",
    )
    assert "quokka" not in "".join(team.store.db.run("select text from words").fetchall()[0])
    assert not team.store.db.run("select job from outbox where job like '%quokka%'").fetchall()


def test_the_answer_to_a_side_question_is_not_a_forecast(team, card):
    team.talk(card, "ben: unrelated, but what are the odds that it rains at the offsite?", "cy: 10%")
    assert team.forecasts(card) == {}
    assert "message above" in team.told(team.cy)
    team.talk(card, "dee: 40%")
    assert team.forecasts(card) == {"dee": 0.4}


def test_a_report_of_the_outcome_offers_the_owner_a_button(team, card):
    team.talk(card, "ben: It shipped! We launched this morning, right on schedule")
    assert not team.ben.whispers and not team.question(card).resolution
    team.ana.click(team.ana.whispers[-1], "resolve yes")
    assert team.question(card).resolution.author == team.ana.id


def test_sentences_under_a_resolved_question_are_talk(team, card):
    team.talk(card, "ana: resolve yes")
    before = len(team.ben.whispers)
    message = team.talk(card, "ben: well, put me at 65% for the next one", f"ben: {NEWS}")
    assert len(team.ben.whispers) == before and not message.reactions


def test_an_edit_that_is_only_offered_says_what_still_stands(team, card):
    team.talk(card, "ben: 70%").edit("70% * 0.5")
    assert team.forecasts(card) == {"ben": 0.7}
    assert "still stands" in team.told(team.ben)


@pytest.mark.parametrize("kind", ASKS)
def test_the_sentences_that_a_card_teaches_work(team, kind):
    card = team.ask(ASKS[kind])
    forecast, past_cases, _ = TERMS[kind].way_in
    team.talk(card, f"ben: {forecast}", f"cy: {past_cases}")
    team.cy.click(team.cy.whispers[-1], buttons(team.cy)[0])
    assert list(team.forecasts(card)) == ["ben"]
    assert team.trail(card) is not None


def test_a_mention_makes_anything_a_statement_or_gets_an_answer(team, card):
    mention(team, card, "@bot 60")
    assert team.forecasts(card) == {"ben": 0.6}
    assert "60%" in mention(team, card, "@bot what's the current number?")
    assert "60%" in mention(team, card, "@bot")
    assert "nothing to record" in mention(team, card, "thanks @bot")
    assert "All" in mention(team, card, "@bot: help evidence")
    assert mention(team, card, "&gt; @bot 10\nhe typed that earlier") == ""


def test_news_told_to_the_bot_is_offered_as_evidence(team, card):
    team.talk(card, "ana: prior 50%")
    mention(team, card, f"@bot {NEWS}")
    team.ben.click(team.ben.whispers[-1], "strong evidence for")
    assert team.trail(card) == pytest.approx(0.8)


def test_a_mention_in_the_channel_is_a_command_but_asks_nothing_unasked(team, card):
    team.ben.post(team.channel, "<@U0BOT> Q1 30%", raw=True)
    assert team.forecasts(card) == {"ben": 0.3}
    team.ben.post(team.channel, "<@U0BOT> list", raw=True)
    assert "launch on time" in team.told(team.ben)
    team.ben.post(team.channel, "<@U0BOT> Will it rain by Friday?", raw=True)
    assert len(team.slack.cards(team.channel)) == 1
    team.ben.click(team.ben.whispers[-1], "Ask it")
    assert len(team.slack.cards(team.channel)) == 2


def test_the_dm_takes_commands_on_questions_that_the_person_may_see(team, card):
    secret = team.ask(
        "Will we buy Quokka?", channel=team.slack.channel("deals", private=True, members=[team.ana])
    )
    team.ben.post(team.ben.dm, "q1 45%")
    team.ben.post(team.ben.dm, "Q2 45%")
    assert (team.forecasts(card), team.forecasts(secret)) == ({"ben": 0.45}, {})
    assert "Quokka" not in "".join(message.words for message in team.ben.whispers + team.ben.dms)


def test_each_line_of_a_command_goes_to_its_own_question(team, card):
    other = team.ask("Will it rain?")
    team.run(team.ben, "Q1 70%\nQ2 80%")
    assert (team.forecasts(card), team.forecasts(other)) == ({"ben": 0.7}, {"ben": 0.8})
    team.run(team.ben, "Q1 10%\nQ2 150%")
    assert team.forecasts(card) == {"ben": 0.7}


def test_the_model_runs_outside_the_write_lock(team, card, monkeypatch):
    sort, wrote = model.sort, []

    def write_meanwhile():
        with team.store.write():
            wrote.append(True)

    def sort_while_another_writes(*arguments, **named):
        other = threading.Thread(target=write_meanwhile)
        other.start()
        other.join(2)
        assert not other.is_alive()
        return sort(*arguments, **named)

    monkeypatch.setattr(model, "sort", sort_while_another_writes)
    team.talk(card, "ben: honestly more like 65% for me")
    team.run(team.cy, "Q1 honestly more like 35% for me")
    team.dee.type_in(card, "honestly more like 45% for me")
    assert len(wrote) == 3


def test_with_no_model_exact_lines_still_work(team, card, no_model):
    team.talk(
        card, "ana: base rate 3/10 launches", "ben: I'd say 70%", f"cy: {NEWS}", "dee: more like 20% for me"
    )
    assert (team.trail(card), team.forecasts(card)) == (pytest.approx(1 / 3), {"ben": 0.7})
    team.run(team.dee, "Q1 20% chance we slip")
    assert buttons(team.dee)[:2] == ["20%: launch on time", "80%: launch on time"]


def test_an_offer_about_the_talk_does_not_hold_back_an_exact_line(team, card):
    team.talk(card, "ben: evidence 3x demo\nalso, 3 of our last 10 launches slipped")
    assert team.question(card).line_count == 1
    team.ben.click(team.ben.whispers[-1], "7 of 10")
    assert team.trail(card) == pytest.approx(6 / 7)


def test_a_command_with_a_part_in_doubt_records_none_and_says_which(team, card):
    team.ask("Will it rain?")
    assert "part for Q2" in team.run(team.ben, "Q1 70%\nQ2 20% if legal signs")
    assert team.forecasts(card) == {}


@pytest.mark.parametrize("edited", ["30", "hmm"])
def test_an_offer_for_an_earlier_version_says_that_it_has_lapsed(team, card, edited):
    message = team.talk(card, "ben: 70")
    offer = team.ben.whispers[-1]
    message.edit(edited)
    team.ben.click(offer, "70%")
    assert team.forecasts(card) == {} and "edited or deleted" in team.told(team.ben)


@pytest.mark.parametrize(
    "text", ["4 customers complained so I'm at 35%", "3 of our last 10 slipped so I'm at 35%"]
)
def test_a_count_that_opens_a_sentence_to_the_bot_is_not_the_forecast(team, card, text):
    mention(team, card, f"@bot {text}")
    assert team.forecasts(card) == {}
    assert buttons(team.ben)[0].startswith("35%")


def test_past_cases_said_to_the_bot_are_offered_as_a_base_rate(team, card):
    mention(team, card, "@bot 3 of our last 10 launches slipped")
    assert buttons(team.ben)[0].startswith("base rate 7 of 10")


def test_a_button_lapses_when_the_options_change(team):
    card = team.ask(ASKS["choice"])
    team.talk(card, "ana: It's official, we signed with Acme today")
    offer = team.ana.whispers[-1]
    team.talk(card, "ana: kind: choice options: Red, Green, Acme")
    team.ana.click(offer, "resolve Acme")
    assert team.question(card).resolution is None
    assert "options have changed" in team.ana.whispers[-1].words


def test_an_old_offer_does_not_claim_to_replace_a_later_forecast(team, card):
    team.talk(card, "ben: 20% chance we slip")
    offer = team.ben.whispers[-1]
    team.talk(card, "ben: 30%")
    team.ben.click(offer, "80%")
    assert [e.statement.belief.p for e in team.question(card).entries[1:]] == [0.3]
    assert "forecast since" in team.ben.whispers[-1].words


def test_an_edit_keeps_a_base_rate_that_was_clicked_beside_an_exact_line(team, card):
    text = "evidence 3x demo\nalso, 3 of our last 10 launches slipped"
    message = team.ben.reply(card, text)
    team.ben.click(team.ben.whispers[-1], "7 of 10")
    message.edit(f"{text}, fwiw")
    assert team.trail(card) == pytest.approx(6 / 7)


def test_the_owners_button_lapses_with_the_report(team, card):
    message = team.talk(card, "ben: It shipped! We launched this morning, right on schedule")
    offer = team.ana.whispers[-1]
    message.delete()
    team.ana.click(offer, "resolve yes")
    assert team.question(card).resolution is None
