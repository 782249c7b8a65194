"""Lists of a channel's questions, saved priors and settings."""

import math
from collections.abc import Sequence

from bot.blocks import (
    Message,
    Row,
    actions,
    bold,
    clip,
    code,
    command_button,
    form_button,
    italic,
    link,
    message,
    pager,
    say,
    tip,
)
from bot.language.commands import schedules
from bot.requests import ListQuestions, ScheduleDigest, SearchQuestions
from bot.views.audience import Audience
from bot.views.cards.card import deadline, summary
from bot.views.words.figures import count, number
from bot.views.words.shapes import shape_name
from bot.views.words.values import terms_for
from core import statements as s
from core.question import Question
from core.scales import PLAIN

PAGE = 12


def listed(audience: Audience, question: Question, *, title: int = 90) -> Row:
    """A question's number, linked to its card, and its title."""
    return [link(f"Q{question.id}", audience.url(question)), f" {audience.title(question, title)}"]


def _rows(audience: Audience, ids: Sequence[int]) -> list[Row]:
    lines: list[Row] = []
    for question in audience.questions(ids):
        state, status = clip(summary(terms_for(question, audience.now)), 140), question.status(audience.now)
        if question.closes and status != "resolved":
            state += f" · {deadline(question, audience.now)}"
        lines += [listed(audience, question), [italic(f"      {state}")]]
    return lines


def questions(audience: Audience, look: ListQuestions) -> Message:
    """One page of the channel's questions, newest first."""
    ids = audience.store.catalogue.find(
        audience.channels,
        resolved={"resolved": True, "all": None}.get(look.which, False),
        tag=look.tag,
        involving=(audience.viewer or "") if look.which == "mine" else "",
    )
    which = {"all": "", "mine": "open ", "open": "open ", "resolved": "resolved "}[look.which]
    suffix = (" of yours" if look.which == "mine" else "") + (f" tagged {look.tag}" if look.tag else "")
    if not ids:
        return say(
            f"No {which}questions{suffix} here. Ask one: `{audience.command} Will v2 ship by March 31?`"
        )
    pages = math.ceil(len(ids) / PAGE)
    page = min(max(look.page, 1), pages)
    again = f"list {look.which}{f' tag {look.tag}' if look.tag else ''} page"
    heading = [bold(count(len(ids), f"{which}question") + suffix)]
    return message(
        heading, *_rows(audience, ids[(page - 1) * PAGE : page * PAGE]), then=pager(page, pages, again)
    )


def search(audience: Audience, look: SearchQuestions) -> Message:
    """The newest questions whose title, tags, criteria or trail hold some words."""
    ids = audience.store.catalogue.search(audience.channel, look.words)
    heading = f"{count(len(ids), 'question')} in this channel {'matches' if len(ids) == 1 else 'match'}"
    more = f". Here are the newest {PAGE}; add a word to narrow it" if len(ids) > PAGE else ""
    return message([bold(f"{heading} “{clip(look.words, 60)}”"), more], *_rows(audience, ids[:PAGE]))


def spelled(shape: s.Family | s.Range) -> str:
    """A saved prior's figures."""
    if isinstance(shape, s.Family):
        return shape_name(shape, PLAIN)
    return " to ".join(number(end, 6) for end in shape.points) + f" ({shape_name(shape, PLAIN)})"


def priors(audience: Audience) -> Message:
    """The channel's saved priors."""
    saved = audience.store.channels.priors(audience.channel)
    lines: list[Row] = [[code(clip(name, 40)), f"  {spelled(shape)}"] for name, shape in saved.items()]
    how = f"Save one with `{audience.command} priors save health lognormal median 1 sigma 0.5`"
    heading = [bold("Saved priors" if saved else "This channel has no saved priors.")]
    return message(
        heading, *lines, then=[tip(f"{how}, then reply `prior named health` on a number question.")]
    )


def schedule(plan: ScheduleDigest | None) -> str:
    """When a channel's summary is posted."""
    if plan is None:
        return "every Monday at 09:00, from when the first question is asked"
    return schedules.written(plan.schedule) if plan.schedule else "off"


def _tagged(tag: str) -> str:
    return f"#{tag}" if tag else "all questions"


def settings(audience: Audience) -> Message:
    """The channel's settings, each with a button that flips it."""
    now = audience.store.channels.settings(audience.channel)
    lines: list[Row] = [
        ["Forecasts on new questions: ", bold("hidden until revealed" if now.hidden else "visible")],
        ["Evidence gets: ", bold("a reply with the arithmetic" if now.receipts else "a reaction")],
        ["The scoreboard: ", bold("on" if now.board else "off")],
    ]
    lines.append(["Summary: ", bold(schedule(now.digest))])
    for tag, plan in now.check_ins.items():
        lines.append([f"Check-in on {_tagged(tag)}: ", bold(schedules.written(plan))])
    switches = (
        ("hidden", now.hidden, "Show forecasts" if now.hidden else "Hide forecasts"),
        ("receipts", now.receipts, "Use reactions" if now.receipts else "Use replies"),
        ("board", now.board, "Turn off the board" if now.board else "Turn on the board"),
    )
    buttons = [
        command_button(text, f"settings {name} {'off' if on else 'on'}") for name, on, text in switches
    ]
    stops = [
        command_button(f"Stop the check-in on {_tagged(tag)}", f"check in {tag and f'#{tag}'} off")
        for tag in now.check_ins
    ]
    return message(
        [bold("This channel's settings")],
        *lines,
        then=[actions([*buttons, form_button("Change the summary…", "digest"), *stops])],
    )
