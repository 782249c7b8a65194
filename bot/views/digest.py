"""A channel's periodic summary: a few lines under each heading, however many questions there are."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from bot.requests import Digest
from bot.store.scores import Scope
from bot.views.audience import Audience
from bot.views.blocks import (
    Json,
    Message,
    Row,
    actions,
    bold,
    clip,
    command_button,
    italic,
    link,
    message,
    note,
    rows,
)
from bot.views.board import places
from bot.views.figures import count, day, last_day
from bot.views.lines import Wording
from bot.views.lists import listed, schedule
from bot.views.news import News
from bot.views.nudge import shift
from bot.views.values import terms
from core.entry import DAY
from core.moves import Move, as_of, cause, moves
from core.question import Question
from core.results import TEAM, TRAIL, known_at

_SHOWN = 3
_ALSO_NUMBERED = 8
_TITLE = 70
_INDENT = "      "


def _question(news: News, question: Question, *facts: str) -> Row:
    aside = clip(" · ".join(filter(None, facts)), 130)
    return [*listed(news.audience, question, title=_TITLE), italic(aside and f"  {aside}")]


def _standing(news: News, question: Question) -> str:
    if question.hidden(news.until):
        return "forecasts hidden"
    value = question.headline
    return "no forecasts yet" if value is None else terms(question, news.until).brief(value)


def _deadline(news: News, question: Question) -> str:
    if question.closes is None or question.closes > news.horizon:
        return ""
    verb = "closes" if question.closes > news.until else "closed"
    return f"{verb} {last_day(question.closes, question.zone, news.until)}"


def _cause(news: News, question: Question, found: Sequence[Move]) -> Row:
    """The evidence behind a move. Failing that, whose forecast it was and what they said."""
    audience = news.audience
    entry = next(filter(None, (cause(question, move, news.since) for move in reversed(found))), None)
    if entry is None:
        return [italic("after an entry was withdrawn or rated again")]
    if entry.number:
        return Wording(question, audience).row(entry, linked=True)
    said = terms(question, news.until).brief(question.kind.value(getattr(entry.statement, "belief", None)))
    reason = audience.label(question, entry)
    return [
        link(audience.name(entry.author), audience.url(question, entry)),
        f" said {said}{reason and ': '}{reason}",
    ]


def _moved(news: News, question: Question) -> list[Row]:
    found, words = moves(question, news.since), terms(question, news.until)
    changes = " · ".join(f"{m.side.capitalize()} {shift(words, m.before, m.after)}" for m in found)
    return [
        _question(news, question, "new" * (question.opened > news.since), _deadline(news, question)),
        [_INDENT, bold(changes)],
        [_INDENT, *_cause(news, question, found)],
    ]


def _resolved(news: News, question: Question) -> list[Row]:
    assert question.resolution
    outcome, words = question.resolution.statement.outcome, terms(question, news.until)
    team = as_of(question, known_at(question)).latest.team
    said = f"the team said {words.brief(team)}" if team is not None and outcome != "ambiguous" else ""
    title = listed(news.audience, question, title=_TITLE)
    return [[*title, "  ", bold(clip(words.outcome(outcome), 40)), italic(said and f" · {said}")]]


def _open(news: News, question: Question) -> list[Row]:
    return [_question(news, question, _standing(news, question), _deadline(news, question))]


def _overdue(news: News, question: Question) -> list[Row]:
    return [
        _question(news, question, _deadline(news, question), f"asked by {news.audience.name(question.owner)}")
    ]


def _section(
    news: News, heading: str, ids: Sequence[int], draw: Callable[[News, Question], list[Row]]
) -> list[Json]:
    """The first few in full, the next few by number, and a count of the rest."""
    if not ids:
        return []
    lines = [line for question in news.questions(ids[:_SHOWN]) for line in draw(news, question)]
    if rest := ids[_SHOWN:]:
        numbers = ", ".join(f"Q{id}" for id in rest[:_ALSO_NUMBERED]) + "…" * (len(rest) > _ALSO_NUMBERED)
        lines.append([italic(f"and {len(rest):,} more: {numbers}")])
    return [rows([bold(heading)], *lines)]


def _board(news: News) -> list[Json]:
    """Who leads, and who climbed furthest."""
    audience = news.audience
    if not news.resolved or not audience.store.channels.settings(audience.channel).board:
        return []
    before, after = (
        places(audience.store.scores.totals(Scope(audience.channels, entered_by=at)))
        for at in (news.since, news.until)
    )
    if before == after or not after.keys() - {TEAM, TRAIL}:
        return []
    top = list(after)[:_SHOWN]
    climber = max(after, key=lambda who: before.get(who, after[who]) - after[who])
    top += [climber] * (climber not in top and before.get(climber, 0) > after[climber])

    def place(who: str) -> str:
        rise = before.get(who, after[who]) - after[who]
        return f"{after[who]}. {audience.name(who)}" + f" {'▲' if rise > 0 else '▼'}{abs(rise)}" * bool(rise)

    return [rows([bold("🏆 The board"), "  " + "  ·  ".join(map(place, top))])]


def _summary(news: News) -> Message:
    sections = (
        ("📈 Biggest moves", "moved", news.moved, _moved),
        ("✅ Resolved", "resolved", news.resolved, _resolved),
        ("⏳ Closing soon", "closing soon", news.closing, _open),
        ("⏰ Waiting to be resolved", "overdue", news.overdue, _overdue),
        ("✨ New", "new", news.new, _open),
        ("💤 Gone quiet for two weeks", "gone quiet", news.quiet, _open),
    )
    title = f"Forecasts since {_start(news)}"
    blocks = [block for heading, _, ids, draw in sections for block in _section(news, heading, ids, draw)]
    buttons = [("Open questions", "list"), ("Scores", "scores"), ("My record", "me")]
    return Message(
        f"{title}: " + ", ".join(f"{len(ids):,} {what}" for _, what, ids, _ in sections if ids),
        [rows([bold(title)]), *blocks, *_board(news), actions(command_button(*b) for b in buttons)],
    )


def _start(news: News) -> str:
    plan = news.audience.store.channels.settings(news.audience.channel).digest
    return day(news.since, (plan and plan.zone) or "UTC", news.until)


def digest(audience: Audience, look: Digest) -> Message | None:
    """The summary, or None if it would only repeat the last one."""
    news = News(audience, look)
    return _summary(news) if news.fresh else None


def digest_now(audience: Audience) -> Message:
    """A private preview of what has happened since the last summary."""
    timer = audience.store.timers.get("digest", audience.channel)
    since = timer.last if timer and timer.last else audience.now - 7 * DAY
    news = News(audience, Digest(since=since, until=audience.now))
    when = note(
        f"This channel's summary: {schedule(audience.store.channels.settings(audience.channel).digest)}."
    )
    if news.fresh:
        summary = _summary(news)
        return replace(summary, blocks=[*summary.blocks, when])
    waiting = _section(
        news, f"⏰ {count(len(news.overdue), 'question')} still to resolve", news.overdue, _overdue
    )
    return message([f"Nothing new to report since {_start(news)}."], then=[*waiting, when])
