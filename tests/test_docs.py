"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from bot.cli import main
from bot.language.examples import topics
from tests.support import manual

TOP = Path(__file__).parents[1]
PAGES = [TOP / "README.md", *sorted((TOP / "docs").glob("*.md"))]
THREADS = {
    page.name: re.findall(r"```thread\n(.*?)```", page.read_text("utf-8"), re.DOTALL) for page in PAGES
}


@pytest.mark.parametrize("page", [name for name, threads in THREADS.items() if threads])
def test_example_threads_get_the_answers_shown(team, page):
    message = card = None
    for line in "".join(THREADS[page]).splitlines():
        who, _, text = line.partition(": ")
        if line.startswith("→ "):
            assert line[2:] in team.receipts(card)[-1]
            continue
        team.wait(days=0.01)
        name, _, act = who.partition(" ")
        person = team.slack.person(name)
        if act == "clicks":
            person.click(person.whispers[-1], text)
        elif act == "reacts":
            person.react(message, text)
        elif act.startswith("fills in "):
            person.click(card, act.removeprefix("fills in "))
            for field in text.split(" · "):
                person.modal.fill(*field.split(" = "))
            person.modal.submit()
        elif text.startswith("/forecast "):
            asked = len(team.slack.cards(team.channel))
            assert "Try:" not in team.run(person, text.removeprefix("/forecast "))
            card = [card, *team.slack.cards(team.channel)[asked:]][-1]
        else:
            message = person.reply(card, text)
            answered = message.reactions or team.slack.thread(card)[-1].from_bot
            assert answered or "No, leave it" in team.told(person) + team.told(team.ana), team.told(person)


def test_the_language_page_is_up_to_date():
    assert manual.PAGE.read_text("utf-8") == manual.up_to_date(), "run `python -m tests.support.manual`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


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
