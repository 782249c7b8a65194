"""Which way one of a card's numbers has lately moved, and why."""

from itertools import pairwise

from bot.blocks import Row
from bot.views.cards.history import shown_since
from bot.views.words.figures import day
from bot.views.words.lines import Wording
from bot.views.words.links import news_of
from core import statements as s
from core.entry import DAY, AnyEntry, Prospects
from core.moves import Move, Side, cause, moves
from core.question import Question

_LATELY = 7 * DAY
_LONGEST_REASON = 60


def movement(wording: Wording, side: Side) -> Row:
    """The move in the week up to the last change. It names a day, so it stays true on a card left alone."""
    question = wording.question
    if question.resolution or getattr(question.latest, side) is None:
        return []
    since = max(question.history()[-1][0] - _LATELY, _comparable_since(question, side))
    move = next((move for move in moves(question, since) if move.side == side), None)
    if move is None:
        return []
    when = day(since, question.zone, wording.audience.now)
    entry = cause(question, move, since) or _strongest_with(wording, move, since)
    because = f", mostly after {_event(wording, entry)}" if entry else ""
    return [f"{wording.terms.trend(move.before, move.after)} since {when}{because}"]


def _comparable_since(question: Question, side: Side) -> float:
    """Neither a hidden round nor the arrival of a decision's options counts as a move."""
    if side == "team":
        return shown_since(question)
    since, latest = question.opened, question.latest.trail
    if isinstance(latest, Prospects):
        for (*_, earlier), (at, *_) in pairwise([(since, None, None), *question.history()]):
            if not isinstance(earlier, Prospects) or earlier.known.keys() != latest.known.keys():
                since = at
    return since


def _strongest_with(wording: Wording, move: Move, since: float) -> AnyEntry | None:
    """The strongest new evidence in the direction of a move that other evidence has partly undone."""
    was, now = (wording.terms.curves(value).get("") for value in (move.before, move.after))
    if move.side == "team" or was is None or now is None:
        return None
    leans = ((line, wording.lean(line)) for line in wording.question.trail.evidence if line.at > since)
    helping = [(abs(lean.bits), line) for line, lean in leans if lean and lean.bits * (now - was) > 0]
    return max(helping, key=lambda pair: pair[0])[1] if helping else None


def _event(wording: Wording, entry: AnyEntry) -> str:
    """What happened, to follow the word "after"."""
    audience, question, said = wording.audience, wording.question, entry.statement
    if isinstance(said, s.Follow):
        return news_of(said)
    who, words = audience.name(entry.author), audience.label(question, entry, _LONGEST_REASON)
    if isinstance(said, s.Forecast):
        forecast = wording.terms.short(question.kind.value(said.belief))
        return f"{who} said {forecast}" + (f": “{words}”" if words else "")
    if wording.lean(entry) and words:
        return f"“{words}”"
    return f"{who} added e{entry.number}"
