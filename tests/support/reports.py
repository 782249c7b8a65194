"""A channel's report, and its words as a reader would find them."""

import html
import re
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.requests import Report
from bot.views.audience import Audience
from bot.views.report.page import report

Q1, Q2 = ("2031-01-01", "2031-04-01"), ("2031-04-01", "2031-07-01")


def midnight(day, zone="UTC"):
    return datetime.fromisoformat(day).replace(tzinfo=ZoneInfo(zone)).timestamp()


def words_in(markup):
    inline = re.sub(r"</?(?:b|bdi|em)>", "", markup)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", inline)).split())


class Page:
    """`page["decisions"]` is the words of a section, and `page["q3"]` those of a question's record."""

    def __init__(self, team, days=(), tag="", clock="UTC"):
        """The period's `days` start at midnight on a `clock`."""
        since, until = [midnight(day, clock) for day in days] or (None, None)
        audience = Audience(team.store, {team.channel.id}, None, "/forecast")
        self.file = report(audience, Report(since=since, until=until, tag=tag, zone=clock))
        self.html = self.file.content.decode()
        self.words = words_in(self.html.partition("<body>")[2])
        self.questions = [int(id) for id in re.findall(r'id="q(\d+)"', self.html)]

    def markup(self, id):
        return re.search(rf'<(section|article)[^>]* id="{id}">.*?</\1>', self.html, re.DOTALL)[0]

    def __getitem__(self, id):
        return words_in(self.markup(id))
