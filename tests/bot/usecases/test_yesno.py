"""A yes/no question, argued in its thread."""

import pytest

both_transports = pytest.mark.parametrize("team", ["http", "socket"], indirect=True)


@both_transports
def test_a_question_from_asking_to_resolving(team):
    card = team.ask("Will v2 ship by March 31? 70%\nresolves if it is generally available")
    assert card.text.startswith("Q1 · Will v2 ship by March 31? · Team 70%")
    assert "Resolves if it is generally available" in card.words
    assert "Closes Mar 31" in card.words

    team.talk(card, "ben: base rate 4/23 releases were on time", "ana: evidence 3x load test passed")
    first, second = team.receipts(card)
    assert "e1 · Base rate 20% (4 of 23)" in first
    assert "the raw rate, 17%," in first
    assert second == "e2 · ▲ Strong evidence for yes (3×) · written reasons 20% → 43%\nWhy?"
    assert "The written reasons add up to 43%" in card.words
    assert "load test passed" in card.words

    forecast = team.ben.reply(card, "40%")
    assert forecast.reactions == ["white_check_mark"]
    assert "2 people, from 40% to 70%" in card.words

    team.wait(days=10)
    team.ana.reply(card, "resolve yes")
    assert "Resolved: Yes" in card.words
    assert "🏆 ana said 70%" in team.receipts(card)[-1]
    assert "Helped most: ▲ For yes (strong): load test passed" in team.receipts(card)[-1]
    team.cy.click(team.slack.thread(card)[-1], "All the scores")
    assert "+5.9  0.090" in team.told(team.cy)  # a baseline of 100 log2(2 × 0.7), for 10 of its 82.5 days


@both_transports
def test_a_mistake_is_private_and_stores_nothing(team):
    card = team.ask()
    team.ben.reply(card, "prior 150%")
    assert "150%" in team.told(team.ben)
    assert "Try:" in team.told(team.ben)
    assert len(team.question(card).entries) == 1
    assert team.receipts(card) == []


@both_transports
def test_a_command_is_confirmed_privately_and_quoted_in_the_thread(team):
    card = team.ask()
    assert "Recorded on Q1: prior 20% gut feeling" in team.run(team.ben, "Q1 prior 20% gut feeling")
    assert "ben: prior 20% gut feeling" in team.receipts(card)[0]


def test_a_repeated_command_asks_once(team):
    team.ana.command(team.channel, "Will it rain?").redeliver()
    assert len(team.slack.cards(team.channel)) == 1


def test_several_questions_are_posted_in_order(team):
    team.ask("Will A happen? 10%\nWill B happen? 20%\nHow many C?")
    assert [card.text[:11] for card in team.slack.cards(team.channel)] == [
        "Q1 · Will A",
        "Q2 · Will B",
        "Q3 · How ma",
    ]


def test_one_bad_question_stops_them_all(team):
    assert "150%" in team.run(team.ana, "Will A happen? 10%\nWill B happen? 150%")
    assert team.slack.cards(team.channel) == []
    assert team.ask().text.startswith("Q1")


def test_an_unjoined_channel_keeps_the_question_until_the_invitation(team):
    elsewhere = team.slack.channel("elsewhere", bot=False)
    answer = team.run(team.ana, "Will it rain by Friday? 30%", elsewhere)
    assert "/invite" in answer
    assert "Will it rain by Friday?" in answer
    team.slack.invite(elsewhere)
    (card,) = team.slack.cards(elsewhere)
    assert "30%" in card.text


def test_asking_again_before_the_invitation_makes_one_question(team):
    elsewhere = team.slack.channel("elsewhere", bot=False)
    team.run(team.ana, "Will it rain?", elsewhere)
    team.run(team.ana, "Will it rain?", elsewhere)
    team.slack.invite(elsewhere)
    assert len(team.slack.cards(elsewhere)) == 1


def test_why_shows_each_step_and_the_answer_without_it(team):
    card = team.ask()
    team.talk(card, "ana: evidence 3x demo", "ana: prior 20%", "ben: evidence 2x against QA", "cy: 50% hunch")
    evidence = team.slack.thread(card)[0]
    team.ben.reply(card, "why")
    why = team.slack.thread(card)[-1]
    assert why.words.index("e2") < why.words.index("e1") < why.words.index("e3")
    assert "add up to 27%" in why.words
    assert "20% → 43%" in why.words
    assert "e1: +1.6 bits, as it is 3× likelier if yes; without it, the answer is 11%" in why.words
    assert f"/p{evidence.ts.replace('.', '')}?thread_ts={card.ts}" in str(why.blocks)


def test_why_is_paged(team):
    card = team.ask()
    team.ana.reply(card, "prior 50%\n" + "\n".join(f"evidence 1.1x note{n}" for n in range(12)))
    team.ben.click(card, "Why?")
    assert "note6" in team.told(team.ben)
    assert "note7" not in team.told(team.ben)
    first = team.ben.whispers[-1]
    team.ben.click(first, "Next")
    assert "note11" in team.told(team.ben)
    assert first.gone


def test_the_table_of_possible_worlds(team):
    card = team.ask()
    team.talk(card, "ana: prior 20%", "ana: evidence 90% vs 30% strip turned black", "ben: table")
    rows = [row.split() for row in team.receipts(card)[-1].splitlines()]
    assert ["Yes", "18%", "2%"] in rows
    assert ["No", "24%", "56%"] in rows


def test_what_if_is_a_private_preview(team):
    card = team.ask()
    team.talk(card, "ana: prior 20%", "ben: what if evidence 3x")
    assert "20% → 43%" in team.told(team.ben)
    assert len(team.receipts(card)) == 1
    assert team.trail(card) == 0.2


def test_a_rate_runs_to_the_deadline_and_not_yet_shrinks_it(team):
    team.wait(until="2031-01-01T00:00:00+00:00")
    card = team.ask("Will there be an outage? closes: Apr 10")  # 100 days
    team.ana.reply(card, "base rate 1% per day")
    assert team.trail(card) == pytest.approx(1 - 0.99**100, rel=1e-4)
    assert "as of Jan 1" in card.words
    team.wait(days=60)
    team.ana.command(team.channel, "Q1 not yet")
    assert team.trail(card) == pytest.approx(1 - 0.99**40, rel=1e-4)
    team.wait(days=30)
    team.ben.command(team.channel, "Q1 not yet")
    assert team.trail(card) == pytest.approx(1 - 0.99**10, rel=1e-3)
    team.ben.reply(card, "undo")
    assert team.trail(card) == pytest.approx(1 - 0.99**40, rel=1e-4)


def test_not_yet_asks_first_unless_the_start_is_a_rate(team):
    card = team.ask("Will v2 ship? closes: in 100 days")
    team.ana.reply(card, "prior 75%")
    team.wait(days=50.25)
    assert "any day" in team.run(team.ana, "Q1 not yet")
    assert team.trail(card) == 0.75
    team.ana.click(team.ana.whispers[-1], "It could happen any day")
    assert team.trail(card) == pytest.approx(0.5, rel=1e-4)


@pytest.mark.parametrize(
    ("choice", "forecasts", "trail"),
    [("my forecast", {"ben": 0.4}, 3 / 7), ("add it as a prior", {}, 0.5625)],
)
def test_a_latecomer_says_what_their_prior_is(team, choice, forecasts, trail):
    card = team.ask()
    team.talk(card, "ana: prior 20%", "ana: evidence 3x", "ben: prior 40%")
    team.ben.click(team.ben.whispers[-1], choice)
    assert team.forecasts(card) == forecasts
    assert team.trail(card) == pytest.approx(trail)


def test_a_tag_is_counted_once_and_in_this_channel_only(team):
    other = team.slack.channel("other")
    for outcome, channel in ("yes", None), ("no", None), ("no", None), ("ambiguous", None), ("yes", other):
        team.ana.reply(team.ask("Will it launch? tags: launch", channel=channel), f"resolve {outcome}")
    card = team.ask()
    team.ana.reply(card, "base rate tag launch")
    team.ana.reply(team.ask("Will it launch? tags: launch"), "resolve yes")
    team.ana.reply(card, "evidence 1x")
    assert team.trail(card) == pytest.approx(2 / 5)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["prior 0%"], "no evidence could ever move it"),
        (["base rate 60% adjust 2x"], "120%"),
        (["path 60% exclusive", "path 40%"], "come to 100%"),
        (["prior 50%", "searched 100%"], "resolve it"),
        (["evidence 2x given e7"], "no entry e7"),
        (["prior 50%", "e1 2x"], "not evidence"),
        (["undo"], "nothing to undo"),
        (["withdraw"], "no forecast"),
        (["reopen"], "not resolved"),
        (["resolve yes", "resolve no"], "reopen"),
        (["resolve yes", "evidence 2x"], "is resolved"),
    ],
)
def test_what_cannot_hold_is_refused_with_its_cause(team, lines, cause):
    card = team.ask()
    for line in lines[:-1]:
        team.ana.reply(card, line)
    before = team.question(card).entries
    team.ana.reply(card, lines[-1])
    assert cause in team.told(team.ana)
    assert team.question(card).entries == before


@pytest.mark.parametrize(
    ("lines", "hint"),
    [
        ([], "How did similar cases turn out?"),
        (["base rate 1/2"], "only 2 cases"),
        (["base rate 20% adjust 2x adjust 0.5x adjust 1.5x"], "adjusted again and again"),
        (["prior 1%"], "one extreme starting point"),
        (["base rate 5%", "base rate 80%"], "starting points disagree"),
        (["prior 30%", "evidence 20x", "evidence 1.2x against"], "e2 carries nearly the whole answer"),
        (["prior 30%", "evidence 2x", "evidence 2x", "evidence 2x"], "points one way"),
        (["prior 30%", "80%"], "far from its own written reasons"),
        (["prior 30%", "evidence 2x", "evidence 2x given e2", "retract e2"], "given e2, which is gone"),
    ],
)
def test_the_card_gives_one_hint(team, lines, hint):
    card = team.ask()
    for line in lines:
        team.ana.reply(card, line)
    assert hint in card.words
    assert card.words.count("💡") == 1


def test_nothing_uncertain_reads_as_certain(team):
    card = team.ask()
    team.talk(card, "ana: prior 50%", "ana: +300 bits", "ana: +300 bits")
    team.ben.type_in(card, "0%")
    assert "Team <0.01%" in card.text.replace("&lt;", "<")
    assert ">99.99%" in card.words
    assert "100%" not in card.words
