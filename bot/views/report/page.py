"""Puts a report together, and fills in its templates."""

import base64
import hashlib
import re
from importlib.resources import files
from typing import Any

from bot.blocks import Attachment
from bot.markup import CHANNEL, with_emoji
from bot.requests import Report
from bot.views.audience import Audience
from bot.views.report import charts, decisions, record, standing, surprises
from bot.views.report.accuracy import Calibration, Contest
from bot.views.report.period import ReportPeriod
from bot.views.words.figures import count, local
from core.calibration import ENOUGH_IN_A_BIN


def report(audience: Audience, look: Report) -> Attachment:
    """A channel's report, as a web page."""
    period = ReportPeriod(audience, look)
    channel = audience.store.channels.name(audience.channel)
    heading = f"Forecast report for #{channel}" if channel else "Forecast report"
    title = " · ".join(filter(None, (heading, period.name, period.tag and f"tag {period.tag}")))
    page = _render(audience, title=title, heading=heading, period=period, **_sections(period))
    return Attachment(_file_name(period), title, page.encode())


def _file_name(period: ReportPeriod) -> str:
    days = [f"{local(at, period.zone):%Y-%m-%d}" for at in (period.look.since, period.last) if at is not None]
    return "-".join(["report", *re.findall("[a-z0-9]+", period.tag), "-to-".join(days)]) + ".html"


def _sections(period: ReportPeriod) -> dict[str, Any]:
    groups, more_tags = standing.groups(period)
    decided, surprising = decisions.of_period(period), surprises.surprising(period)
    choices = decided + decisions.from_earlier(period)
    shown_choices, shown_surprises = (
        choices[: decisions.MOST_DECISIONS],
        surprising[: surprises.MOST_SURPRISES],
    )
    listed = [line.story for group in groups for line in group.lines]
    recorded = record.recorded(period, {story.id for story in listed + shown_choices + shown_surprises})
    return {
        "groups": groups,
        "more_tags": more_tags,
        "decided": len(decided),
        "decisions": [decisions.taken(story) for story in shown_choices],
        "more_decisions": len(choices) - len(shown_choices),
        "surprises": [surprises.surprise(story) for story in shown_surprises],
        "more_surprises": len(surprising) - len(shown_surprises),
        "calibration": Calibration(period),
        "contest": Contest(period),
        "records": [record.record(period, story) for story in recorded],
        "recorded": {story.id for story in recorded},
    }


def _render(audience: Audience, **content: Any) -> str:
    import jinja2  # here, so that starting the bot does not pay for it

    def readable(value: object) -> object:
        """Text with names and emoji in place of Slack's codes. It is escaped after this."""
        if type(value) is not str:
            return value
        return with_emoji(CHANNEL.sub("#channel", audience.named(value)))

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=readable,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(
        count=count, WIDTH=charts.WIDTH, HEIGHT=charts.HEIGHT, RIGHT=charts.RIGHT, SOLID=ENOUGH_IN_A_BIN
    )
    style = (files(__package__) / "templates" / "style.css").read_text("utf-8")
    style_hash = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    return templates.get_template("page.html").render(style=style, style_hash=style_hash, **content)
