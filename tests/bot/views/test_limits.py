"""At each limit everything still fits in Slack, and past it there is a refusal that names it."""

import pytest

from core import limits

OPTIONS = [f"{letter}é" + "ü" * (limits.OPTION_LENGTH - 2) for letter in "ABCDEFGHIJKLMNOPQRST"]
TITLE = "Wïll " + "日本 " * 164 + "x?"
LONG = "長い" * 150
QUESTIONS = {
    "yesno": (TITLE, "prior 50%", "evidence 1.01x", "{n}%", limits.TRAIL_ENTRIES - 1, "yes"),
    "choice": (
        f"{TITLE} options: {', '.join(OPTIONS)}",
        "prior even",
        f"evidence 1.01x for {OPTIONS[0]}:",
        OPTIONS[1] + " {n}%",
        limits.TRAIL_ENTRIES - 1,
        OPTIONS[0],
    ),
    "number": (
        f"{TITLE} kind: number",
        "prior 1 to 90",
        "estimate 30 ± 9",
        "{n} to 900",
        limits.ESTIMATES,
        "30",
    ),
}


@pytest.mark.parametrize("kind", QUESTIONS)
def test_a_full_question_fits_in_slack_and_takes_no_more(team, kind):
    question, start, evidence, forecast, most, outcome = QUESTIONS[kind]
    card = team.ask(f"{question}\nresolves if {LONG * 5}")
    team.patient = False
    team.ana.reply(card, start)
    for done in range(0, most, 50):
        different_news = (f"{evidence} {LONG} report {n}" for n in range(done, min(done + 50, most)))
        team.ana.reply(card, "\n".join(different_news))
    for n in range(200):
        team.slack.person(f"person{n}").reply(card, forecast.format(n=n % 90 + 5))
    team.patient = True
    team.ben.reply(card, evidence)
    assert f"at most {limits.ESTIMATES if kind == 'number' else '1,000'}" in team.told(team.ben)
    assert "200 people" in card.words
    team.ben.reply(card, "why")
    assert "Page 1 of" in team.receipts(card)[-1]
    team.ana.reply(card, f"resolve {outcome}")
    assert "and 190 others" in team.receipts(card)[-1]
    assert not [call.error for call in team.slack.calls if call.error]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Will " + "x" * limits.TITLE_LENGTH + "?", "500"),
        ("Which? options: " + ", ".join(f"o{n}" for n in range(21)), "20"),
        ("\n".join(f"Will {n} happen?" for n in range(21)), "20"),
        ("Will it? tags: " + ", ".join(f"t{n}" for n in range(11)), "10"),
        ("Q1 evidence 2x " + "word " * 800, "4,000"),
        ("Q1 " + "evidence 2x\n" * 101, "100"),
        ("Q1 evidence 1e101x", "1e+100"),
    ],
    ids=lambda value: value[:12],
)
def test_past_a_limit_the_refusal_names_it(team, text, named):
    card = team.ask()
    assert named in team.run(team.ana, text)
    assert (len(team.slack.cards(team.channel)), len(team.question(card).entries)) == (1, 1)


def test_long_talk_is_just_talk(team):
    card = team.ask()
    team.ben.reply(card, "well, 20% of them " * 2000)
    assert (team.ben.whispers, len(team.question(card).entries)) == ([], 1)
