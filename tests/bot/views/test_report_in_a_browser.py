"""The report in a real Chromium, with the worst words that people could put in it."""

import os
import re

import pytest

from core import statements as s
from tests.support.browser import CHROMIUM, chromium
from tests.support.reports import Page

pytestmark = pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="Chromium is not on PATH")

TITLE = "</title></style><script>document.title='run'</script><img src=title.png> {{ 7*7 }}"
LABEL = '"><iframe src=label.html></iframe><a href="javascript:run()">here</a>'
NAME = "<img src=n onerror=run()>"
OPTION = "</svg><img src=option.png>"
TAG = "<img/src=tag.png>"
UNIT = "</text><img src=u>"
LONG = "W" * 70
PHONE = 390


@pytest.fixture
def page(team, tmp_path):
    """A report with every section filled, and the file that holds it."""
    eve = team.slack.person("eve")
    eve.name = NAME
    yesno = team.ask(f"Will {TITLE} {LONG * 3} ship?")
    other = team.ask(f"Will {LONG} sell?")
    choice = team.ask(f"Who wins? options: {OPTION}, {LONG}")
    number = team.ask("How many will come?")
    decision = team.ask(f"Which should we take? kind: decision options: {OPTION}, {LONG}")
    for card in yesno, other, choice, number:
        assert not team.state(card, team.ana, s.Tags(tags=("okr", TAG, LONG[:40].lower())))
    assert not team.state(number, team.ana, s.ChangeKind(kind="number", unit=UNIT))
    team.talk(yesno, "ana: prior 50%", "ben: 90%", "cy: 95%")
    eve.reply(yesno, f"evidence 3x {LABEL} {LONG * 2}")
    team.talk(other, "ben: 40%")
    team.talk(choice, f"ben: {LONG} 90%", "cy: prior even")
    team.talk(number, "ben: 1e9 to 9e12", "cy: prior 10 to 20")
    team.talk(decision, f"ben: {LONG} = Q1 * $1M - ($50k to $200k)")
    team.wait(days=2)
    team.talk(decision, f"ana: choose {LONG} because {LABEL}")
    team.talk(yesno, "ana: resolve no")
    assert not team.state(choice, team.ana, s.Resolve(outcome=0))
    path = tmp_path / "report.html"
    path.write_bytes(Page(team).file.content)
    return path


def test_it_renders_safely_fits_a_phone_and_prints(page, tmp_path):
    assert CHROMIUM, "CI needs Chromium on PATH."
    with chromium(tmp_path / "profile") as tab:
        for width in 1100, PHONE:
            tab.open(page, width)
            assert tab.value("document.documentElement.scrollWidth") == width
            past_the_edge = (
                "[...document.querySelectorAll('body *')].filter(each => {"
                " const box = each.getBoundingClientRect(); return box.left < 0 || box.right > innerWidth"
                " }).map(each => each.outerHTML)"
            )
            assert tab.value(past_the_edge) == []

        # It is styled, asks for nothing, and breaks no rule of its own policy.
        assert tab.value("getComputedStyle(document.querySelector('.line')).display") == "flex"
        requests = [event["request"]["url"] for event in tab.reported("Network.requestWillBeSent")]
        assert requests == [page.as_uri()]
        assert tab.reported("Log.entryAdded") == []

        # People's words are text.
        shown = tab.value("document.body.innerText")
        assert [words for words in (TITLE, LABEL, NAME, OPTION, TAG, UNIT) if words not in shown] == []
        assert tab.value("document.querySelectorAll('script, img, iframe, [onerror]').length") == 0
        assert tab.value("document.title").startswith("Forecast report")

        # Every link leads somewhere, and every picture has a name.
        links = tab.value("[...document.links].map(link => link.getAttribute('href'))")
        ids = tab.value("[...document.querySelectorAll('[id]')].map(each => '#' + each.id)")
        assert all(link in ids or link.startswith("https://") for link in links)
        pictures = "[...document.querySelectorAll('svg:not([aria-hidden])')]"
        names = tab.value(f"{pictures}.map(svg => svg.querySelector('title')?.textContent)")
        assert len(names) > 5 and all(names)

        pdf = tab.pdf()
        assert pdf.startswith(b"%PDF") and 3 <= len(re.findall(rb"/Type /Page\b", pdf)) <= 10

        # Even if a script got in, the policy would not let it run.
        page.write_bytes(page.read_bytes().replace(b"<main>", b"<script>document.title='run'</script><main>"))
        tab.open(page, PHONE)
        assert tab.value("document.title") != "run"
