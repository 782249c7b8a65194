"""Plays each example on the fake Slack, and saves its picture in docs/."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from bot import model
from bot.model.base import find
from bot.settings import Settings
from tests.support import ROOT, quarter
from tests.support.browser import CHROMIUM, chromium
from tests.support.fake_slack import FakeSlack
from tests.support.manual import Cast, threads
from tests.support.pictures.camera import Camera, Panel
from tests.support.reports import Q1, Page
from tests.support.team import Clock, Team

DOCS = ROOT / "docs"
# Each key result, with ben's and cy's forecasts at the first check-in and at the second.
KEY_RESULTS = {
    "Will we sign ten new customers?": [("50%", "60%"), ("80%", "75%")],
    "Will uptime stay above 99.9%?": [("85%", "90%"), ("85%", "90%")],
    "Will the mobile app ship?": [("60%", "65%"), ("50%", "45%")],
    "Will we hire two engineers?": [("45%", "40%"), ("55%", "50%")],
}


def readme(team, camera):
    """The README's first thread, beside its card."""
    cast = Cast(team)
    cast.play(threads(ROOT / "README.md")[0])
    said = {message: message.blocks for message in team.slack.thread(cast.card)} | cast.offers
    card = Panel("#forecasts", {cast.card: cast.card.blocks}, width=450)
    return camera.slack(card, Panel("Thread", said, width=650))


def decision(team, camera):
    """The guide's decision, just before the choice."""
    cast = Cast(team)
    cast.play("".join(threads(DOCS / "guide.md")).partition("ana: choose")[0])
    card = next(card for card in team.slack.cards(team.channel) if "build or buy" in card.text)
    return camera.slack(Panel("#forecasts", {card: card.blocks}))


def check_in(team, camera):
    """The table that the second weekly check-in on four key results ends in."""
    for title, ((ben, cy), _) in KEY_RESULTS.items():
        team.talk(team.ask(f"{title} closes: March 31 tags: okr"), f"ben: {ben}", f"cy: {cy}")
    team.run(team.ana, "check in okr weekly")
    for week, monday in enumerate(["2031-01-13", "2031-01-20"]):
        team.wait(until=f"{monday}T09:30:00+00:00")
        for seat, person in enumerate([team.ben, team.cy]):
            person.click([dm for dm in person.dms if "check in" in dm.words][-1], "Check in")
            for title, forecasts in KEY_RESULTS.items():
                person.modal.fill(title, forecasts[week][seat])
            person.modal.submit()
    table = [post for post in team.slack.messages(team.channel) if post.text.startswith("Check-in")][-1]
    return camera.slack(Panel("#forecasts", {table: table.blocks}))


def report(team, camera):
    """The top of the report on a simulated quarter."""
    payoffs = ["ben: Build = $100k to $400k", "cy: Buy = $200k to $500k"]
    team.talk(team.ask("Should we build or buy?"), *payoffs, "ana: choose Buy because it is ready now")
    quarter.play(team, questions=36)
    return camera.web(Page(team, Q1).html, down_to="#standing li:nth-child(2)")


@contextmanager
def new_team(database):
    with FakeSlack(Clock()) as slack:
        team = Team(slack, database)
        team.start()
        try:
            yield team
        finally:
            team.stop()


def main():
    fonts = subprocess.getoutput("fc-list : family")
    if not (CHROMIUM and shutil.which("npm") and "Lato" in fonts and "Noto Color Emoji" in fonts):
        sys.exit("The pictures need Node.js with npm, Chromium, and the fonts Lato and Noto Color Emoji.")
    model.load(find(Settings().oddsmith_model))
    scenes = {"thread": readme, "decision": decision, "check-in": check_in, "report": report}
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder, chromium(Path(folder, "profile")) as tab:
        camera = Camera(tab, Path(folder))
        for proxy in "http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY":
            os.environ.pop(proxy, None)  # npm has finished, and the fake Slack is on this machine
        for name, scene in scenes.items():
            with new_team(Path(folder, f"{name}.db")) as team:
                scene(team, camera).save(DOCS / f"{name}.png", optimize=True)
            print(f"Wrote docs/{name}.png")


if __name__ == "__main__":
    main()
