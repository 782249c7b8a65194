"""Plays the manual's example threads, and writes the tables of docs/language.md.

Run `python -m tests.support.manual` to write the tables.
"""

import re

from bot.language.examples import topics
from bot.views.pages.help import spelled
from tests.support import ROOT

PAGE = ROOT / "docs" / "language.md"
MARK = "<!-- The rest is written from bot/language/examples.toml by `python -m tests.support.manual`. -->"


def threads(page):
    """The text of each `thread` example on a page."""
    return re.findall(r"```thread\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


class Cast:
    """A team that acts out example threads, and checks that the bot answers as they show.

    `card` is the newest question's card. `offers` has each private message that someone clicked in, with the
    blocks that it had before the click.
    """

    def __init__(self, team):
        self.team, self.card, self.message, self.offers = team, None, None, {}

    def play(self, thread):
        for line in thread.splitlines():
            if line.startswith("→ "):
                assert line[2:] in self.team.receipts(self.card)[-1]
            else:
                who, _, text = line.partition(": ")
                name, _, act = who.partition(" ")
                self.team.wait(days=0.01)
                self._act(self.team.slack.person(name), act, text)

    def _act(self, person, act, text):
        team = self.team
        if act == "clicks":
            offer = person.whispers[-1]
            self.offers[offer] = offer.blocks
            person.click(offer, text)
        elif act == "reacts":
            person.react(self.message, text)
        elif act.startswith("fills in "):
            person.click(self.card, act.removeprefix("fills in "))
            for field in text.split(" · "):
                person.modal.fill(*field.split(" = "))
            person.modal.submit()
        elif text.startswith("/forecast "):
            asked = len(team.slack.cards(team.channel))
            assert "Try:" not in team.run(person, text.removeprefix("/forecast "))
            self.card = [self.card, *team.slack.cards(team.channel)[asked:]][-1]
        else:
            self.message = person.reply(self.card, text)
            answered = self.message.reactions or team.slack.thread(self.card)[-1].from_bot
            assert answered or "No, leave it" in team.told(person) + team.told(team.ana), team.told(person)


def up_to_date():
    sections = [
        f"## {topic.title}\n\n{topic.summary}\n\n| Line | Means |\n|---|---|\n"
        + "".join(f"| `{spelled(example, '/forecast')}` | {example.means} |\n" for example in topic.examples)
        for topic in topics()
    ]
    return PAGE.read_text("utf-8").partition(MARK)[0] + "\n".join([MARK + "\n", *sections])


if __name__ == "__main__":
    PAGE.write_text(up_to_date(), "utf-8")
