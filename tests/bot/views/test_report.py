"""What a report says, of which period, and what it keeps back."""

import re
import subprocess
import sys

import pytest

from bot.store.forgetting import forget
from bot.store.scores import Scope
from bot.views.report import decisions, record, standing, surprises
from tests.support.reports import Q1, Q2, Page, midnight


def asked(team, title, *lines):
    card = team.ask(title)
    if lines:
        team.talk(card, *lines)
    return card


def settle(team, *stories):
    """Each story is its outcome, and then what was said. They are all resolved a day later."""
    cards = [asked(team, f"Will launch {n} succeed?", *lines) for n, (_, *lines) in enumerate(stories)]
    team.wait(days=1)
    for card, (outcome, *_) in zip(cards, stories, strict=True):
        team.talk(card, f"ana: resolve {outcome}")


@pytest.fixture
def decision(team):
    """Q1 chose Buy, which rests on Q3. Q2 was voided by that. Returns the card of Q3."""
    card = team.ask("Should we build or buy?")
    asked(team, "If we build, will we launch? only if Q1 is Build", "cy: 40%")
    launch = asked(team, "If we buy, will we launch? only if Q1 is Buy", "cy: 70%")
    team.talk(card, "ben: Build = Q2 * $1M - $300k", "ben: Buy = Q3 * $1M - $100k")
    team.wait(days=1)
    team.talk(card, "ana: choose Buy because it is ready now")
    return launch


def test_an_empty_period_says_so(team):
    assert "No question was open or settled in this period" in Page(team).words
    team.ask()
    assert Page(team, ("2030-10-01", "2031-01-01")).questions == Page(team, Q2).questions == []
    assert "No question tagged #okr was" in Page(team, tag="okr").words
    assert "No number yet" in Page(team)["standing"]


def test_the_file_is_named_for_its_dates_and_tag(team):
    file = Page(team, Q1, tag="OKR").file
    assert file.name == "report-okr-2031-01-01-to-2031-03-31.html"
    assert file.title == "Forecast report · January 1 to March 31, 2031 · tag okr"
    assert "December 1, 2030 to March 31, 2031" in Page(team, ("2030-12-01", "2031-04-01")).words
    assert "All time, up to January 8, 2031" in Page(team).words


def test_a_report_names_its_channel_as_it_is_now_called(team):
    for name in "growth", "growth-and-pricing":
        team.channel.name = name
        team.ask()
        page = Page(team)
        assert f"Forecast report for #{name} " in page.words and f"#{name} ·" in page.file.title


def test_key_results_add_up_as_count_of_tag_does(team):
    for n, line in enumerate(("resolve yes", "resolve no", "80%", "prior 30%", "resolve ambiguous")):
        asked(team, f"Will goal {n} be met? tags: okr", f"ana: {line}")
    asked(team, "Will the coffee last?", "ben: 5%")
    total = asked(team, "How many goals will we meet?", "ana: prior count of tag okr")
    assert team.trail(total).mean == pytest.approx(2.1, abs=0.02)
    asked(team, "Will the last goal be met? tags: okr")
    page = Page(team)
    assert "2.1 of 4 expected to come true under #okr. That leaves out 1 with no number" in page["summary"]
    assert "The most doubtful, at 30%, is “Will goal 3 be met?”" in page["summary"]
    assert "1 came true and 1 did not" in page["standing"] and "likely to be 1 to 3" in page["standing"]
    assert "Other open questions Q6 Will the coffee last? 5%" in page["standing"]
    assert Page(team, tag="okr").questions == [1, 2, 3, 4, 5, 8]


def test_a_past_period_shows_open_questions_as_they_stood_at_its_end(team):
    card = asked(team, "Will v2 ship by June 30?", "ben: 30%", "ben: prior 20%")
    team.wait(until="2031-04-10T12:00:00+00:00")
    team.talk(card, "ben: 90%", "cy: evidence 4x the beta went well")
    team.ask("Will v3 ship?")
    page = Page(team, Q1)
    assert "as they stood on March 31, 2031" in page.words and page.questions == [1]
    assert "Closes Jun 30 30%" in page["standing"] and "the beta" not in page.words
    assert "Up from 30% · Closes Jun 30 90%" in Page(team, Q2)["standing"]
    team.talk(card, "ana: resolve yes")
    assert "Settled since: Yes 30%" in Page(team, Q1)["standing"]
    assert "0 questions settled 1 still open" in Page(team, Q1)["summary"]
    assert "1 question settled 1 still open" in Page(team, Q2)["summary"]


@pytest.mark.parametrize("asker", ["Asia/Tokyo", "America/Los_Angeles"])
@pytest.mark.parametrize("reader", [None, "Asia/Tokyo", "America/Los_Angeles"])
def test_an_outcome_entered_late_counts_where_the_board_counts_it(team, asker, reader):
    team.slack.person("ana", zone=asker)
    card = asked(team, "Will v2 ship by March 31?", "ben: 80%", "cy: 60%")
    team.wait(until="2031-04-05T12:00:00+00:00")
    team.talk(card, "ana: resolve yes")
    zone = reader or asker
    for days, expected in (Q1, 1), (Q2, 0):
        since, until = (midnight(day, zone) for day in days)
        board = team.store.scores.questions(Scope({team.channel.id}, since=since, until=until, zone=zone))
        page = Page(team, days, clock=zone)
        assert len(page.questions) == board == expected
    assert "January 1 to March 31, 2031" in Page(team, Q1, clock=zone).words


def test_an_outcome_that_was_taken_back_is_not_reported(team):
    card = asked(team, "Will v2 ship by June 30?", "ben: 30%", "ana: resolve yes")
    team.wait(until="2031-04-10T12:00:00+00:00")
    team.talk(card, "ana: reopen")
    assert "0 questions settled 1 still open" in Page(team, Q1)["summary"]


def test_a_decision_shows_its_numbers_and_how_it_turned_out(team, decision):
    words = Page(team)["decisions"]
    assert "Decided Jan 9 by ana The choice was Buy: “because it is ready now”" in words
    assert "$600,000" in words and "$100,000" in words and "If we build" not in words
    assert "Forecast at the time: 70% Still open, at 70%" in words and "known now" not in words
    team.talk(decision, "ana: resolve no")
    page = Page(team)
    assert "expected to bring $600,000. With what is known now, that comes to -$100,000." in page["decisions"]
    assert "Void" in page["q2"] and "That did not happen, so it is void" in page["q2"]
    assert "1 question settled 0 still open 1 decision taken" in page["summary"]


def test_an_earlier_decision_returns_when_its_result_comes_in(team, decision):
    team.wait(until="2031-04-10T12:00:00+00:00")
    assert "No decision was recorded" in Page(team, Q2)["decisions"]
    team.talk(decision, "ana: resolve yes")
    page = Page(team, Q2)
    assert "before this period" in page["decisions"] and "comes to $900,000" in page["decisions"]
    assert "0 decisions taken" in page["summary"] and 'href="#q1"' not in page.html


def test_a_decision_needs_no_numbers(team):
    asked(team, "Should we build or buy?", "ana: choose Build")
    asked(team, "Should we stay or move?", "ana: resolve ambiguous")
    page = Page(team)
    assert "No question tracks the result" in page["decisions"] and "stay or move" not in page["decisions"]
    assert "Ended with no choice" in page["q2"]


def test_surprises_say_what_was_missed_and_name_nobody(team):
    signs = "ben: prior 50%", "cy: evidence 8x the demo went well", "dee: evidence 2x against QA found bugs"
    settle(
        team,
        ("yes", "ben: 30%"),
        ("no because the vendor folded", *signs, "ben: 99%", "cy: 99%", "dee: 40%"),
        ("no", "ben: 55%"),
        ("ambiguous", "ben: 99%"),
    )
    words = Page(team)["surprises"]
    assert re.findall(r"Q\d", words) == ["Q2", "Q1"]
    assert "Signs that were there QA found bugs Pointed the other way the demo went well" in words
    assert "1 of the 3 forecasters saw it coming" in words and "the vendor folded" in words
    assert "put the chance of that at 30%. No reasons were written down" in words
    assert not re.search(r"\b(ana|ben|cy|dee)\b", words)


def test_every_kind_can_surprise_and_has_a_chart(team):
    endings = {
        asked(team, "Who wins? options: Acme, Globex", "ben: Acme 90%", "ana: add option Initech"): "Globex",
        asked(team, "How many signups?", "ben: 10 to 20", "cy: prior 50 to 500"): "100",
        asked(team, "When will we launch?", "ben: 2 to 4 weeks"): "never",
        asked(team, "When will we hire?", "ben: 6 to 9 weeks"): "today",
        asked(team, "How many outages? scale: count", "ben: 0 to 3"): "0",
    }
    assert "(10 to 20)" in Page(team)["standing"]
    team.wait(days=1)
    for card, outcome in endings.items():
        team.talk(card, f"ana: resolve {outcome}")
    page = Page(team)
    assert sorted(re.findall(r"Q\d", page["surprises"])) == ["Q1", "Q2", "Q3", "Q4"]
    assert "But the written reasoning expected 158 (50 to 500)" in page["surprises"]
    assert "held the outcome 1 of 3 times" in page["calibration"]
    assert "1 of 5 went as the team expected" in page["summary"]
    assert all('class="curve' in page.markup(f"q{id}") for id in range(1, 6))


def test_a_chart_draws_each_number_at_its_time_and_height(team):
    card = asked(team, "Will v2 ship?", "ben: 50%")
    team.wait(days=10)
    team.talk(card, "ben: 75%")
    team.wait(days=10)
    assert 'class="curve team" d="M38 69H193V40H348"' in Page(team).markup("q1")


@pytest.mark.parametrize("line", ["1e-90 to 1e-80", "1e20 to 1e60", "-5 to 5", "1000000.1 to 1000000.2"])
def test_any_size_of_number_stays_inside_its_chart(team, line):
    card = asked(team, "How much will it change? scale: plain", f"ben: {line}")
    assert team.forecasts(card)
    path = re.search(r'class="curve team" d="M\d+ (\d+)H', Page(team).markup("q1"))
    assert 10 <= int(path[1]) <= 128


def test_a_short_record_claims_nothing(team):
    settle(team, *[("yes", "ben: prior 90%", "ben: 20%", "cy: 30%")] * 2)
    page = Page(team)
    assert page["summary"].count("It is too soon to say") == 2
    assert "Only 2 settled questions had both" in page["reasoning"]


def test_a_long_record_gets_verdicts(team):
    outcomes = ["yes", "no"] * 6
    priors = {"yes": "dee: prior 97%", "no": "dee: prior 20%"}
    settle(team, *[(outcome, priors[outcome], "ben: 90%", "cy: 90%") for outcome in outcomes])
    page = Page(team)
    assert "too sure of itself. When it said about 90%, that happened 50% of the time" in page["calibration"]
    assert "80% to 100% 90% 50% 12.0" in page["calibration"]
    assert "Written reasoning beat gut feeling. 12 settled questions had both" in page["reasoning"]


def test_hidden_forecasts_leave_no_trace(team):
    card = asked(team, "Will v2 ship? hidden tags: okr", "cy: prior 20%")
    asked(team, "Will v3 ship? tags: okr", "cy: 50%")
    team.wait(days=5)
    team.talk(card, "ben: 83% since I saw the secret roadmap")
    team.wait(until="2031-04-10T12:00:00+00:00")
    pages = [Page(team, days).html for days in (Q1, Q2)]
    team.talk(card, "ben: 11%", "dee: 7%")
    assert [Page(team, days).html for days in (Q1, Q2)] == pages
    assert not re.search(r"83%|roadmap|\bben\b", "".join(pages))
    assert "Forecasts are hidden · From the written reasoning 20%" in Page(team, Q1)["standing"]
    assert "0.7 of 2 expected" in Page(team, Q1)["summary"]
    team.talk(card, "ana: reveal")
    assert "83%" in Page(team, Q1)["standing"]


def test_no_forecaster_is_named_and_other_channels_are_left_out(team):
    team.run(team.ana, "settings board off")
    team.ask("Will the merger close?", channel=team.slack.channel("secrets", private=True))
    settle(team, ("yes", "ben: 90%", "cy: 10%"))
    assert not re.search(r"\b(ben|cy|merger)\b", Page(team).words)


def test_erased_words_and_forgotten_people_are_gone(team):
    card = team.ask("Will the zeppelin fly?", by=team.ben)
    team.talk(card, "ben: prior 20% from my diary", "cy: evidence 2x @ben found helium")
    team.talk(card, "dee: evidence 3x the hangar is ready").delete()
    assert "@ben found helium" in Page(team)["q1"]
    forget(team.store, team.store.people.get(team.ben.id))
    page = Page(team)
    assert not re.search(rf"zeppelin|diary|hangar|\bben\b|{team.ben.id}", page.html)
    assert "(title erased)" in page["q1"] and "found helium" in page["q1"]


def test_slack_markup_reads_as_text(team):
    card = team.ask("Will @ben ship :rocket:?")
    team.ben.reply(card, "evidence 2x <https://example.com/a|the memo> in <#C0123456> is good", raw=True)
    page = Page(team)
    assert "Will @ben ship 🚀?" in page["q1"]
    assert "the memo (https://example.com/a) in #channel is good" in page["q1"]
    assert 'href="https://example.com' not in page.html


def test_past_each_limit_it_says_what_was_left_out(team, monkeypatch):
    monkeypatch.setattr(record, "MOST_QUESTIONS", 4)
    monkeypatch.setattr(record, "MOST_LINES", 2)
    monkeypatch.setattr(standing, "MOST_ROWS", 1)
    monkeypatch.setattr(standing, "MOST_TAGS", 1)
    monkeypatch.setattr(surprises, "MOST_SURPRISES", 1)
    monkeypatch.setattr(decisions, "MOST_DECISIONS", 1)
    lines = "ben: prior 20%", "ben: evidence 9x legal signed", "cy: evidence 1.5x the sun is out"
    asked(team, "Will v2 ship? tags: alpha, beta", *lines)
    asked(team, "Will v3 ship? tags: alpha, beta", "ben: 50%")
    settle(team, ("yes", "ben: 5%"), ("yes", "ben: 10%"))
    for title in "Should we build or buy?", "Should we rent or buy?":
        asked(team, title, "ana: choose Buy")
    page = Page(team)
    assert page.questions == [1, 3, 5, 6] and "leaves out 2 questions" in page["record"]
    assert "legal signed" in page["q1"] and "Not listed: 1 reason" in page["q1"]
    for left_out in "1 open question", "1 smaller tag", "1 smaller surprise", "1 earlier decision":
        assert f": {left_out}." in page.words
    assert "2 questions settled 2 still open 2 decisions taken" in page["summary"]


def test_jinja_is_not_imported_until_a_report_is_made():
    check = "import sys, bot.views.report.page; sys.exit('jinja2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_reasons_given_with_forecasts_are_looked_back_on_without_names(team):
    said = "ben: 90% because the buyer loves us", "cy: 95%", "dee: 20% because their CFO prefers Globex"
    settle(team, ("no", *said))
    card = team.ask("Will the migration finish? anonymous")
    for person, text in (team.ben, "90% because the plan is sound"), (team.cy, "85%"), (team.dee, "80%"):
        person.type_in(card, text)
    team.talk(card, "ana: reveal", "ana: next round")
    team.cy.type_in(card, "5% because the lead is leaving")
    team.wait(days=1)
    team.talk(card, "ana: resolve no")
    page = Page(team)
    surprises = page["surprises"]
    assert "Signs that were there because their CFO prefers Globex Pointed the other way because" in surprises
    assert "Said anonymously because the plan is sound" in surprises and "prefers Globex" in page["record"]
    assert not re.search(r"No reasons|leaving|\b(ben|cy|dee)\b", page.words)


def test_a_recurring_question_is_one_surprise_at_most(team):
    card = team.ask("Will we deploy this week? repeat weekly")
    for chance in 80, 95, 90:
        team.talk(card, f"ben: {chance}%")
        team.wait(days=7)
        team.talk(card, "ana: resolve no")
        card = team.slack.cards(team.channel)[-1]
    assert re.findall(r"Q\d", Page(team)["surprises"]) == ["Q2"]
