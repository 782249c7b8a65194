"""A channel's periodic summary: a few lines under each heading, however many questions there are."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import timedelta

from bot.blocks import (
    Json,
    Message,
    Row,
    actions,
    bold,
    clip,
    command_button,
    divider,
    header,
    italic,
    message,
    note,
    rows,
    text_of,
)
from bot.requests import Digest
from bot.store.scores import Scope
from bot.store.timers import PostDigest
from bot.views.audience import Audience
from bot.views.pages.board import places
from bot.views.pages.lists import listed, schedule
from bot.views.routine.news import News
from bot.views.routine.nudge import shift
from bot.views.words.figures import count, day, last_day, local
from bot.views.words.lines import Wording
from bot.views.words.links import news_of
from bot.views.words.standing import given, gone_by, is_overdue
from bot.views.words.values import terms_for
from core.entry import DAY, Value
from core.moves import Move, as_of, cause, moves
from core.question import Question
from core.results import known_at
from core.scores import TEAM, TRAIL
from core.statements import Follow, Forecast

_SHOWN = 3
_ALSO_NUMBERED = 8
_TITLE = 70
_INDENT = "      "


def _question(news: News, question: Question, *facts: str) -> Row:
    aside = clip(" · ".join(filter(None, facts)), 130)
    return [*listed(news.audience, question, title=_TITLE), italic(aside and f"  {aside}")]


def _headline(news: News, question: Question, value: Value) -> str:
    """A value's boldest part: the probability, the leading option or the median."""
    words = terms_for(question, news.until)
    return words.brief(value) if getattr(value, "never", 0) else text_of(words.headline(value)[:1])


def _standing(news: News, question: Question) -> str:
    if question.hidden(news.until):
        return "forecasts hidden"
    value = question.headline
    if value is None:
        nothing = terms_for(question, news.until).no_answer.lower()
        return "every forecast is ruled out" if question.pooled else nothing
    lead = "overdue, expected " if is_overdue(question, news.until) else ""
    return lead + _headline(news, question, value) + given(question)


def _deadline(news: News, question: Question) -> str:
    if question.closes is None or question.closes > news.horizon:
        return ""
    verb = "closes" if question.closes > news.until else "closed"
    return f"{verb} {last_day(question.closes, question.zone, news.until)}"


def _cause(news: News, question: Question, move: Move) -> Row:
    """The evidence behind the trail's move, or what is behind the team's, with its author's reason."""
    audience, entry = news.audience, cause(question, move, news.since)
    if entry is None:
        return [
            italic("after a withdrawal or a new rating" if move.side == "trail" else "after a withdrawal")
        ]
    if isinstance(entry.statement, Follow):
        return [italic(f"after {news_of(entry.statement)}")]
    if not isinstance(entry.statement, Forecast):
        return Wording(question, audience).reason(entry, linked=True)
    said = _headline(news, question, question.kind.value(entry.statement.belief))
    reason = audience.label(question, entry)
    return [f"{audience.name(entry.author)} said {said}{reason and ': '}{reason}"]


def _moved(news: News, question: Question) -> list[Row]:
    words = terms_for(question, news.until)
    new = "new" if question.opened > news.since else ""
    lines = [_question(news, question, new, _deadline(news, question))]
    for move in moves(question, news.since):
        change = bold(clip(shift(words, move.before, move.after), 120))
        label = (given(question) if move.side == "team" else "") + gone_by(words, move.after)
        side = "Team" if move.side == "team" else words.trail_name
        lines.append([f"{_INDENT}{side}: ", change, f"{label} · ", *_cause(news, question, move)])
    return lines


def _resolved(news: News, question: Question) -> list[Row]:
    assert question.resolution
    outcome, words = question.resolution.statement.outcome, terms_for(question, news.until)
    then = as_of(question, known_at(question))
    team = then.latest.team
    said = (
        f"the team said {_headline(news, question, team)}{given(then)}"
        if team is not None and outcome != "ambiguous"
        else ""
    )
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
        numbers = ", ".join(f"Q{id}" for id in rest[:_ALSO_NUMBERED]) + ("…" if rest[_ALSO_NUMBERED:] else "")
        lines.append([italic(f"and {len(rest):,} more: {numbers}")])
    return [divider(), rows([bold(heading)], *lines)]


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
    people = [who for who in after if who not in (TEAM, TRAIL)]
    top = list(after)[: list(after).index(people[:_SHOWN][-1]) + 1]
    climber = max(after, key=lambda who: before.get(who, after[who]) - after[who])
    if climber not in top and before.get(climber, 0) > after[climber]:
        top.append(climber)

    def place(who: str) -> str:
        rise = before.get(who, after[who]) - after[who]
        moved = f" {'▲' if rise > 0 else '▼'}{abs(rise)}" if rise else ""
        return f"{after[who]}. {audience.name(who)}{moved}"

    return [divider(), rows([bold("🏆 The board")], ["  ·  ".join(map(place, top))])]


def _zone(news: News) -> str:
    plan = news.audience.store.channels.settings(news.audience.channel).digest
    return (plan and plan.zone) or "UTC"


def _report_on_offer(news: News, span: tuple[float, float] | None) -> list[tuple[str, str]]:
    """A button for the report, on a month's last summary. One on the 1st is the last of the month before."""
    if span is None:
        return []
    due, coming = (local(at - DAY, _zone(news)) for at in span)
    covered = coming - timedelta(days=coming.day)
    if due.date() > covered.date():
        return []
    period, first = f"{covered:%B %Y}", covered.month
    if covered.month % 3 == 0:
        period, first = f"Q{covered.month // 3} {covered.year}", covered.month - 2
    start = covered.replace(month=first, day=1, hour=0, minute=0, second=0).timestamp()
    listings = news.audience.store.catalogue.listings(news.audience.channels, start)
    was_used = any(each.touched >= start for each in listings)
    return [(f"📄 Report on {period}", f"report {period}")] if was_used else []


def _summary(news: News, span: tuple[float, float] | None = None) -> Message:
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
    buttons = [
        ("Open questions", "list"),
        ("Scores", "scores"),
        ("My record", "me"),
        *_report_on_offer(news, span),
    ]
    return Message(
        f"{title}: " + ", ".join(f"{len(ids):,} {what}" for _, what, ids, _ in sections if ids),
        [header(title), *blocks[1:], *_board(news), actions(command_button(*b) for b in buttons)],
    )


def _start(news: News) -> str:
    return day(news.since, _zone(news), news.until)


def digest(audience: Audience, look: Digest) -> Message | None:
    """The summary. If it would only repeat the last one, there is at most the offer of a report."""
    news = News(audience, look)
    if news.fresh:
        return _summary(news, look.span)
    buttons = [command_button(*each) for each in _report_on_offer(news, look.span)]
    lead = [f"Nothing new since {_start(news)}, but it is a good time to look back."]
    return message(lead, then=[actions(buttons)]) if buttons else None


def digest_now(audience: Audience) -> Message:
    """A private preview of what has happened since the last summary."""
    timer = audience.store.timers.get(PostDigest(channel=audience.channel))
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
