"""Anonymous rounds and premortems: what they take, what they show, and that no name gets out."""

import itertools
import json
import re

import pytest

from bot.files.exports import records
from tests.support.team import ASK

ANSWERS = {"quentin": "20% because Quokka", "rosalind": "50% because Raccoon", "sigrid": "85% because Stoat"}


def answer(team, card, answers=ANSWERS):
    for name, text in answers.items():
        team.slack.person(name).type_in(card, text)


def bot_said(team):
    """Every block that the bot has shown to the channel, or to ana or dee, who give no forecast."""
    public = [message for message in team.channel.messages.values() if message.from_bot]
    private = [
        each for p in (team.ana, team.dee) for each in (*p.whispers, *p.dms, p.home, *p.modals) if each
    ]
    return json.dumps([[each.data.get("text"), each.blocks] for each in public + private])


def look_everywhere(team, card):
    """Everything that ana and dee can get out of the bot, files included."""
    looks = [
        "Q1",
        "Q1 why",
        "Q1 why 2",
        "Q1 show reasons",
        "Q1 my score",
        "Q1 what if 50%",
        "Q1 what if reveal",
    ]
    looks += [
        "Q1 table",
        "Q1 chart",
        "Q1 chart for a slide",
        "Q1 similar questions",
        "compare Q1 Q2",
        "Q2",
        "Q2 why",
    ]
    looks += ["list all", "list mine", "search Quokka", "search vendor", "scores", "scores tag okr", "me"]
    looks += ["digest now", "export", "export json", "report", "check in okr", "settings"]
    for look in looks:
        team.run(team.ana, look)
    team.run(team.dee, "export json")
    team.talk(card, "dee: why", "dee: show reasons")
    team.ana.open_home()
    files = [file.content.decode("utf-8-sig") for file in team.slack.files if file.content[1:4] != b"PNG"]
    return bot_said(team) + "".join(files)


def assert_nobody_named(text):
    assert not re.findall("(?i)" + "|".join(ANSWERS), text)


def test_no_name_can_be_read_anywhere_before_or_after_the_resolution(team):
    card = team.ask(f"{ASK} anonymous tags: okr")
    team.ask("Will the quarter go well? tags: okr\ndepends on Q1")
    team.run(team.ana, "check in okr weekly")
    quentin, rosalind, sigrid = map(team.slack.person, ANSWERS)
    answer(team, card)
    quentin.type_in(card, "base rate 3/10 past launches")
    rosalind.type_in(card, "evidence 3x against the vendor is late")
    sigrid.type_in(card, "evidence 2x against the vendor is late")
    quentin.type_in(card, "e2 4x against")
    sigrid.type_in(card, "prior 40%")
    sigrid.type_in(card, "undo")
    team.run(team.ana, "Q1 premortem")
    for person in quentin, rosalind, sigrid:
        person.type_in(card, f"premortem: risk number {len(person.name)} strikes")
    hidden = look_everywhere(team, card)
    assert_nobody_named(hidden)
    assert not re.search(r"Raccoon|Stoat|85%|0\.85[,}]|strikes", hidden)
    assert "Someone" in card.words + "".join(team.receipts(card))

    team.run(team.ana, "Q1 reveal")
    team.run(team.ana, "Q1 reveal risks")
    team.wait(days=8)
    team.wait(days=20)
    revealed = look_everywhere(team, card)
    assert_nobody_named(revealed)
    assert all(words in revealed for words in ("Raccoon", "Stoat", "85%", "strikes", "Check-in: #okr"))

    team.run(team.ana, "Q1 next round")
    answer(team, card, {"quentin": "30%", "rosalind": "still my view", "sigrid": "60%"})
    team.run(team.ana, "Q1 resolve yes")
    team.wait(days=7)
    assert_nobody_named(look_everywhere(team, card))
    assert "Round 2" in card.words and "60%" in card.words


@pytest.mark.parametrize(
    ("title", "texts"),
    [
        ("Will it ship?", ["20% as it is late", "50% it is unclear", "85% it is ready"]),
        ("How many seats?", ["10 to 50", "20 to 30 seats", "(2 to 4) * (10 to 20)"]),
        ("When will it ship?", ["2 to 6 weeks", "March 3 to April 9", "10 to 20 days"]),
        ("Who wins? options: Acme, Globex", ["Acme 20%", "Acme 50%", "Globex 10%"]),
    ],
)
def test_what_the_channel_sees_is_the_same_whoever_said_what_and_when(team, title, texts):
    people = [team.ben, team.cy, team.dee]
    team.cy.zone, team.dee.zone = "Asia/Tokyo", "America/Los_Angeles"
    seen = []
    for order in itertools.islice(itertools.permutations(texts), 0, 6, 2):
        card = team.ask(f"{title} anonymous")
        for person, text in zip(people, order, strict=True):
            team.clock.offset += 600
            person.type_in(card, text)
        team.run(team.ana, f"{card.text.split()[0]} reveal")
        question = team.question(card).seen_by(None, team.clock())
        entries = records.whole(question, team.clock())["entries"]
        assert [entry["statement"]["type"] for entry in entries] == ["ask", "reveal"]
        shown = [
            line for line in card.words.splitlines() if "🎭" in line or "•" in line or "team says" in line
        ]
        seen.append((entries[-1]["statement"], entries[-1]["team"], shown))
    assert len(seen[0][0]["shown"]) == 3
    assert seen[0] == seen[1] == seen[2]


def test_a_reveal_needs_three_people_in_each_round(team):
    card = team.ask(f"{ASK} anonymous")
    answer(team, card, {"ben": "20%", "cy": "50%"})
    team.ben.type_in(card, "25%")
    assert "2 answers so far" in card.words and "at least 1 more person" in card.words
    assert "So far 2 people have given a forecast" in team.run(team.ana, "Q1 reveal")
    team.dee.type_in(card, "80%")
    team.ana.click(card, "Reveal the answers")
    assert "25%  ·  50%  ·  80%" in card.words
    first = card.text

    team.ben.type_in(card, "99%")
    assert card.text == first and "99%" not in card.words
    assert "1 answer since then" in card.words
    assert "So far 1 person has" in team.run(team.ana, "Q1 reveal")
    team.run(team.ana, "Q1 resolve yes")
    assert "99%" not in bot_said(team)


def test_the_next_round_hides_them_again_and_then_shows_how_views_moved(team):
    card = team.ask(f"{ASK} anonymous")
    assert "has not been revealed" in team.run(team.ana, "Q1 next round")
    answer(team, card)
    team.run(team.ana, "Q1 reveal")
    assert "Only the asker" in team.run(team.ben, "Q1 next round")
    team.ana.click(card, "Next round")
    assert "Anonymous round 2" in card.words and not re.search("[0-9]%.*·|Quokka", card.words)
    answer(team, card, {"quentin": "45%", "rosalind": "still my view", "sigrid": "60% because Tapir"})
    team.run(team.ana, "Q1 reveal")
    assert re.search(r"Round 1: \d+% +from 20%  ·  50%  ·  85%", card.words)
    assert re.search(r"Round 2: \d+% +from 45%  ·  50%  ·  60%", card.words)
    assert "Tapir" in card.words and "Quokka" not in card.words
    assert "Quokka" in team.run(team.dee, "Q1 show reasons")


def test_the_thread_and_its_arrows_record_nothing(team):
    card = team.ask(f"{ASK} anonymous")
    for text in "70%", "I'd say about 70%", "evidence 3x QA passed", "3 of our last 10 launches slipped":
        team.ben.whispers.clear()
        team.ben.reply(card, text)
        assert "everyone can see who wrote in this thread" in team.told(team.ben), text
    news = team.ben.reply(card, "the load test passed this morning with room to spare")
    assert not news.reactions
    team.cy.react(news, "arrow_up_small")
    assert "is anonymous" in team.told(team.cy)
    assert "is anonymous" in team.run(team.cy, "Q1 catch up")
    assert len(team.question(card).entries) == 1


def test_the_form_and_plain_words_in_the_box_give_reasons(team):
    card = team.ask(f"{ASK} anonymous")
    team.ben.click(card, "Answer with reasons")
    team.ben.modal.fill("Your forecast", "30%").fill(
        "Why?", "- QA is behind\n\n70% of the team is new"
    ).submit()
    team.cy.type_in(card, "nobody has looked at the billing code")
    team.cy.click(team.cy.whispers[-1], "An unnamed reason")
    answer(team, card, {"cy": "40%", "dee": "50%"})
    assert not team.receipts(card)
    team.run(team.ana, "Q1 reveal")
    for words in "• QA is behind", "• 70% of the team is new", "• nobody has looked at the billing code":
        assert words in card.words


def test_a_reason_that_is_undone_leaves_every_post(team):
    card = team.ask(f"{ASK} anonymous")
    answer(team, card)
    team.run(team.ana, "Q1 reveal")
    team.talk(card, "dee: show reasons")
    team.run(team.slack.person("sigrid"), "Q1 undo")
    assert "Stoat" not in card.words + "".join(team.receipts(card))
    assert "Quokka" in team.receipts(card)[-1] and "85%" in card.words


def test_each_person_sees_their_own_score_and_the_board_has_none(team):
    card = team.ask(f"{ASK} anonymous")
    answer(team, card)
    team.wait(days=30)
    team.run(team.ana, "Q1 resolve yes")
    quentin, _, sigrid = map(team.slack.person, ANSWERS)
    sigrid.click(card, "My score")
    assert re.search(r"said 85% · score \+", team.told(sigrid))
    assert re.search(r"said 20% · score −", team.run(quentin, "Q1 my score"))
    assert re.search("1 resolved question.*includes anonymous questions", team.run(sigrid, "me"))
    assert "Scores appear when" in team.run(sigrid, "scores")
    assert "no score" in team.run(team.dee, "Q1 my score")


def test_with_too_few_people_nothing_is_ever_shown_even_through_a_score(team):
    card = team.ask(f"{ASK} anonymous")
    answer(team, card, {"ben": "23%", "cy": "81%"})
    team.wait(days=30)
    team.run(team.ana, "Q1 resolve yes")
    assert "Fewer than 3 people answered" in card.words
    assert not re.search("23%|81%", bot_said(team))
    (own,) = team.store.scores.find([team.channel.id], who=team.ben.id)
    assert (own.result.score.points, own.result.score.peer) == (0, 0) and own.result.score.brier > 0


@pytest.mark.parametrize(("people", "shown"), [(3, True), (2, False)])
def test_a_round_that_is_hidden_until_a_day_is_revealed_then_only_if_enough_answered(team, people, shown):
    card = team.ask(f"{ASK} anonymous until Friday")
    answer(team, card, dict(list(ANSWERS.items())[:people]))
    team.wait(days=5)
    assert ("Quokka" in card.words) == shown
    (notice,) = team.receipts(card)
    assert "revealed" in notice and ("stay hidden" in notice) != shown


def test_a_named_line_is_not_posted_together_with_an_unnamed_one(team):
    card = team.ask(f"{ASK} anonymous")
    assert "send it by itself" in team.run(team.ana, "Q1 tags launch\nevidence 3x I hear it is late")
    assert len(team.question(card).entries) == 1


@pytest.mark.parametrize("question", [f"{ASK} premortem", "Should we build or buy? premortem"])
def test_a_premortem_collects_unnamed_risks_on_any_question(team, question):
    card = team.ask(question)
    assert "Imagine that this has gone badly wrong" in card.words and "runs this bot's server" in card.words
    people = list(map(team.slack.person, ANSWERS))
    people[0].click(card, "Add risks")
    people[0].modal.fill("What caused it?", "Quokka leaves\nLegal says no").submit()
    people[1].type_in(card, "nobody wanted Raccoon after all")
    people[1].click(people[1].whispers[-1], "An unnamed risk")
    people[2].reply(card, "premortem: Stoat")
    assert "everyone can see who wrote" in team.told(people[2])
    assert "So far 2 people have given a risk" in team.run(team.ana, "Q1 reveal")
    team.run(people[2], "Q1 premortem: Stoat sues us")
    team.run(team.ana, "export json")
    assert not re.search("Quokka|Raccoon|sues", bot_said(team) + team.slack.files[-1].content.decode())
    team.ana.click(card, "Reveal the risks")
    assert all(
        words in team.run(team.dee, "Q1 show risks") for words in ("Quokka", "Legal", "Raccoon", "sues")
    )
    team.run(team.ana, "export json")
    people[2].whispers.clear()
    assert_nobody_named(bot_said(team) + team.slack.files[-1].content.decode())
    assert "has no premortem" in team.run(people[0], "Q1 premortem: too late")


def test_the_form_asks_an_anonymous_question(team):
    team.ana.command(team.channel, "")
    team.ana.modal.fill("Question", ASK).fill("People's forecasts are", "Anonymous").submit()
    assert team.question(team.slack.cards(team.channel)[0]).ask.anonymous
    assert f"{ASK} anonymous" in team.told(team.ana)


def test_a_preview_reveals_nothing_between_rounds(team):
    card = team.ask(f"{ASK} anonymous")
    answer(team, card)
    team.run(team.ana, "Q1 reveal")
    answer(team, card, dict.fromkeys(ANSWERS, "5%"))
    assert "cannot be previewed" in team.run(team.ana, "Q1 what if reveal")
    team.wait(days=100)
    assert "cannot be previewed" in team.run(team.dee, "Q1 what if resolve yes")


def test_the_shortcut_carries_neither_the_words_nor_the_link_of_its_message(team):
    card = team.ask(f"{ASK} anonymous")
    team.cy.shortcut("use_as_evidence", team.cy.post(team.channel, "Quokka is out of money"))
    assert "Quokka" not in team.cy.modal.fill("question", "Q1").words
    team.cy.modal.fill("What did you see", "money trouble").fill("answer is yes", "20%").fill(
        "answer is no", "60%"
    ).submit()
    assert "money trouble" in team.receipts(card)[-1] and "archives" not in team.receipts(card)[-1]


@pytest.mark.parametrize("text", ["undo", "retract e1"])
def test_nothing_unnamed_is_taken_back_in_the_thread(team, text):
    card = team.ask(f"{ASK} anonymous")
    team.cy.type_in(card, "evidence 3x against the lead is quitting")
    team.cy.reply(card, text)
    assert "everyone can see who wrote" in team.told(team.cy) and team.question(card).trail.lines


def test_a_reason_goes_with_a_withdrawn_or_restated_forecast(team):
    card = team.ask(f"{ASK} anonymous")
    for text in "10% because Tapir is useless", "withdraw":
        team.ben.type_in(card, text)
    answer(team, card, {"sigrid": "1% because Urchin is late"})
    answer(team, card)
    team.run(team.slack.person("quentin"), "Q1 still my view")
    team.talk(card, "ana: reveal the answers")
    assert sorted(re.findall("• because (.*)", card.words)) == ["Quokka", "Raccoon", "Stoat"]


def test_a_choice_shows_everyones_chance_of_one_option(team):
    card = team.ask("Who wins? options: Acme, Globex, Other anonymous")
    answer(team, card, {"ben": "Acme 20%", "cy": "Acme 70%", "dee": "Acme 90%"})
    team.run(team.ana, "Q1 reveal")
    assert "unnamed: Acme 20%  ·  70%  ·  90%" in card.words


def test_the_scale_cannot_change_under_unnamed_answers(team):
    card = team.ask("What will the margin be? anonymous")
    team.ben.type_in(card, "-50 to -20")
    assert "Ask it again" in team.run(team.ana, "Q1 scale count")


@pytest.mark.parametrize(
    "asked",
    [
        "Will it ship? anon",
        "Will it ship? no names",
        "Anonymous: will it ship?",
        "Will it ship? Answers are anonymous",
    ],
)
def test_other_ways_to_ask_for_it(team, asked):
    card = team.ask(asked)
    assert team.question(card).ask.anonymous and card.text.startswith("Q1 · Will it ship? ·")
    assert "in the thread:" not in card.words


def test_a_question_that_was_asked_with_names_keeps_them(team):
    team.ask(ASK)
    assert "Ask it again" in team.run(team.ana, "Q1 make this anonymous")
