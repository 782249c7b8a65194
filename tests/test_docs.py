"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from bot.cli import main
from bot.language.examples import topics
from tests.support import manual

TOP = Path(__file__).parents[1]
PAGES = [TOP / "README.md", *sorted((TOP / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", [page for page in PAGES if manual.threads(page)], ids=lambda page: page.name)
def test_example_threads_get_the_answers_shown(team, page):
    manual.Cast(team).play("".join(manual.threads(page)))


def test_a_quarter_can_be_run_with_the_readmes_commands(team):
    quarter = PAGES[0].read_text("utf-8").partition("## Run a quarter")[2].partition("\n## ")[0]
    for command in re.findall(r"`/forecast (.+?)`", quarter):
        assert "Try:" not in team.run(team.ana, command)
    launch, _, key_result, recurring, anonymous = team.slack.cards(team.channel)
    assert "#okr" in key_result.words and "Asked every Monday" in recurring.words
    for person in team.ben, team.cy:
        person.type_in(anonymous, "30%")
    team.talk(anonymous, "ana: reveal")
    assert "The team says 30%" in anonymous.words
    team.talk(launch, "ben: I'd say 70%", "ana: resolve yes")
    assert "ben" in team.run(team.ana, "scores")
    assert len(team.slack.files) == 1
    team.wait(days=5)
    assert any("check in" in message.words for message in team.ana.dms)


def test_the_language_page_is_up_to_date():
    assert manual.PAGE.read_text("utf-8") == manual.up_to_date(), "run `python -m tests.support.manual`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", [*PAGES, TOP / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_to_headings_find_them(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)\)", page.read_text("utf-8")):
        text = (page.parent / (target or page.name)).read_text("utf-8")
        headings = re.findall(r"^#+ (.+)", text.lower(), re.MULTILINE)
        assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


def test_every_page_and_command_is_in_the_manual():
    readme, everything = PAGES[0].read_text("utf-8"), "".join(page.read_text("utf-8") for page in PAGES)
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
    assert [name for name in main.commands if f"oddsmith {name}" not in everything] == []


def test_help_fits_one_screen_and_leads_to_every_topic(team):
    team.run(team.ana, "help")
    assert len(team.ana.whispers[-1].text) < 700
    for topic in topics():
        team.ana.click(team.ana.whispers[-1], topic.title)
        assert topic.examples[-1].line in team.told(team.ana)
        team.ana.click(team.ana.whispers[-1], "All topics")
    assert "no help on that" in team.run(team.ana, "help quokka")
