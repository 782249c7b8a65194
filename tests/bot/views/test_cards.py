"""What a newcomer reads first: the card, a receipt, `why` and the verdict."""

import re

import pytest

JARGON = re.compile(
    r"\bbits?\b|normal|Student|Beta|prior|median|deviation|trail|Brier|baseline", re.IGNORECASE
)
BUSY = (
    "ana: base rate 4/10 launches were on time",
    "ben: evidence 4x the load test passed",
    "cy: evidence 3x against: QA found 14 bugs",
    "dee: evidence 2x design is signed off",
    "ben: evidence 1.2x against: Priya is away",
    "dee: evidence 1.1x the icons are drawn",
)


def over_days(team, card, *lines):
    for line in lines:
        team.wait(days=1)
        team.talk(card, line)


def newest(team, card):
    return team.slack.thread(card)[-1]


def test_a_card_labels_both_numbers_and_gives_the_strongest_reason_on_each_side(team):
    card = team.ask()
    team.talk(card, *BUSY, "ana: 60%")
    assert card.words.splitlines()[1] == "The team says 60% likely · ana's forecast alone"
    assert "The written reasons add up to 64%" in card.words
    assert (
        "Similar cases suggest 42% (4 of 10): launches were on time · ana · e1\n"
        "▲ For yes (strong): the load test passed · ben · e2\n"
        "▲ For yes (moderate): design is signed off · dee · e4\n"
        "▼ Against (strong): QA found 14 bugs · cy · e3\n"
        "and 2 more under Why?"
    ) in card.words


def test_a_lone_weak_reason_against_is_not_crowded_out(team):
    card = team.ask("Who wins? options: Acme, Globex, Initech")
    team.talk(card, "ana: prior even", "cy: evidence 1.2x for Globex: a new sales lead")
    team.talk(card, *(f"ben: evidence {n}x for Acme: report {n}" for n in range(2, 7)))
    assert "▲ For Globex (weak): a new sales lead" in card.words
    assert "report 6" in card.words and "report 2" not in card.words


@pytest.mark.parametrize(
    ("question", "lines", "move"),
    [
        (
            "Will it ship?",
            ["ben: 70%", "ben: 30% because the vendor is late"],
            "📉 Down from 70% since Jan 8, mostly after ben said 30%: “because the vendor is late”",
        ),
        (
            "Will it ship?",
            ["ana: 50%", "ben: prior 20%", "cy: evidence 4x the demo worked"],
            "add up to 50%\n📈 Up from 20% since Jan 8, mostly after “the demo worked”",
        ),
        (
            "Will it ship?",
            ["ben: prior 40%", "cy: evidence 4x a demo", "dee: evidence 2.5x against: bugs"],
            "📈 Up from 40% since Jan 8, mostly after “a demo”",
        ),
        ("Who? options: Acme, Globex", ["ben: Acme 70%", "ben: Acme 20%"], "📈 Globex is up from 30%"),
        (
            "How much?",
            ["ben: 10 to 40", "ben: 40 to 160"],
            "📈 Up from 20 since Jan 8, mostly after ben said 80",
        ),
        ("When is v2?", ["ben: Mar 1 to Mar 21", "ben: Apr 1 to Apr 21"], "📅 Moved 4.4 weeks later"),
        (
            "Should we build or buy?",
            ["ben: Build = $5k", "ben: Buy = $3k", "ben: Buy = $9k"],
            "🔁 Buy has overtaken Build since Jan 10",
        ),
    ],
)
def test_a_card_says_which_way_it_moved_and_why(team, question, lines, move):
    card = team.ask(question)
    over_days(team, card, *lines)
    assert move in card.words


def test_an_option_that_gets_its_first_number_has_overtaken_nothing(team):
    card = team.ask("Should we build or buy?")
    over_days(team, card, "ben: Build = $5k", "ben: Buy = $9k")
    assert "Buy leads Build" in card.words and "since" not in card.words


def test_a_hidden_round_does_not_tell_in_what_order_people_typed(team):
    card = team.ask("Will it ship? hidden")
    for person, forecast in (team.ben, 10), (team.ben, 15), (team.cy, 90), (team.dee, 95), (team.ana, 80):
        team.wait(days=1)
        person.type_in(card, f"{forecast}%")
    team.ana.click(card, "Reveal")
    assert "4 people" in card.words and "since" not in card.words
    assert "History" not in team.run(team.ben, "Q1 why")


@pytest.mark.parametrize(
    ("question", "line", "workings"),
    [
        ("Will it ship?", "evidence 3x the demo worked", "+1.6 bits"),
        ("How much?", "prior lognormal median 10 sigma 0.5", "lognormal median 10 sigma 0.5"),
        ("How much?", "estimate 20 ± 5 df 3", "Student-t noise with 3 df"),
        ("How much?", "evidence 3x higher", "75% chance of higher than the starting median"),
        ("When is v2?", "estimate 10 ± 2 weeks 95% CI", "the standard error is"),
    ],
)
def test_the_workings_are_one_click_from_a_receipt(team, question, line, workings):
    card = team.ask(question)
    start = {
        "Will it ship?": "prior 20%",
        "How much?": "prior 10 to 50",
        "When is v2?": "prior 4 to 16 weeks",
    }
    team.talk(card, f"ana: {start[question]}", f"ben: {line}")
    assert not JARGON.search(card.words + "".join(team.receipts(card)))
    team.cy.click(newest(team, card), "Why?")
    plain, _, small_print = team.told(team.cy).partition("The workings")
    assert workings in small_print and not JARGON.search(plain)


def test_a_receipt_leads_to_the_page_that_has_its_line(team):
    card = team.ask()
    team.talk(card, "ana: prior 20%", *(f"ben: evidence 1.1x report {n}" for n in range(2, 11)))
    team.cy.click(newest(team, card), "Why?")
    assert "report 10" in team.told(team.cy) and "Page 2 of 2" in team.told(team.cy)


def test_why_draws_for_and_against_differently(team):
    card = team.ask()
    team.talk(card, *BUSY[:3])
    why = team.run(team.ana, "Q1 why")
    assert "🟦🟦🟦 42% → 74%" in why and "🔻🔻🔻 74% → 49%" in why


def test_a_verdict_gives_one_score_each_and_says_that_time_counted(team):
    card = team.ask("Will it ship by January 28?")
    team.talk(card, "ana: 90%", "ben: 30%")
    team.wait(days=18)
    team.talk(card, "cy: 5%", "ana: 4%")
    team.wait(days=3)
    team.talk(card, "ana: resolve no")
    verdict = newest(team, card)
    ben, cy, ana = verdict.words.splitlines()[1:4]
    assert re.fullmatch(r"🏆 ben said 30% · score \+[\d.]+", ben)
    assert re.fullmatch(r"cy said 5% · score \+[\d.]+ \(in for 12% of the time\)", cy)
    assert re.fullmatch(r"ana said 90%, later 4% · score −[\d.]+", ana)
    assert "Time counts" in verdict.words and not JARGON.search(verdict.words)
    team.dee.click(verdict, "All the scores")
    assert re.search(r"ben +\+[\d.]+ +100% +\+48.5 +0.090", team.told(team.dee))


def test_nobody_is_blamed_for_news_that_pointed_the_other_way(team):
    card = team.ask()
    team.talk(card, *BUSY)
    team.wait(days=1)
    team.talk(card, "ana: resolve yes")
    verdict = newest(team, card).words
    assert "Helped most: ▲ For yes (strong): the load test passed · ben" in verdict
    assert "QA" not in verdict and "cy" not in verdict


def test_with_the_board_off_no_page_of_scores_names_anyone(team):
    team.run(team.ana, "settings board off")
    card = team.ask()
    team.talk(card, "ben: 30%", "cy: 80%")
    team.wait(days=1)
    team.talk(card, "ana: resolve yes")
    team.dee.click(newest(team, card), "All the scores")
    assert "Team" in team.told(team.dee)
    assert not re.search(r"\b(ben|cy)\b", team.told(team.dee) + newest(team, card).words)
