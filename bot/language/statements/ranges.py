"""Ranges on a number or a date question, and telling one that is a forecast from one that is talk."""

import re
from typing import Any, NoReturn

from lark import Tree

from bot.language.grammar.values import Amount, Spelled, days_in, number
from bot.language.reading import Choice, Unsure
from bot.language.statements.clause import Builders, Clause
from bot.language.statements.points import (
    Point,
    ask_about_shared_scale,
    is_weekday,
    measure,
)
from bot.language.tokens.vocabulary import any_of, has
from bot.language.tokens.words import REASONS
from core.refusal import Refusal, require
from core.statements import (
    Forecast,
    Range,
)

builders = Builders()

RANGE_LEVEL = 0.9
_CLOCK = re.compile(r"\d ?[ap]m\b|\d:\d\d|\bnoon", re.IGNORECASE)
_DIARY = any_of(r"""
    pto ooo vacation holidays? leave offsite conference travel\w* works?_for works$ busy free available
    (?:i'm|im|i_am|i'll_be|we're)_(?:out|off|away|in)
""")
_SHORT_STAY_DAYS = 14


@builders.add
def forecast(clause: Clause, tree: Tree[Any]) -> Forecast:
    """`10 to 50` or `Mar 1 to Jun 1`, but not "10 to 15 people came" or a score of 3-1."""
    points: list[Any] = tree.children
    clause.take_all("normal", "lognormal", "never", "never_after", "level", "lone_level", "median")
    if all(isinstance(point, Amount) for point in points):
        dashed = "to" not in (word.text for word in clause.words[: clause.stop])
        clause.talk_if(dashed and points[0].value >= points[-1].value)
        lengths = [days for point in points if (days := days_in(point.unit))]
        if about_a_date(clause):
            clause.talk_if(not lengths and (dashed or not clause.alone) and not clause.lead_in)
            clause.talk_if(not lengths and not clause.set_off)
            if (lengths and max(lengths) < 1) or _is_diary(clause):
                clause.lead_in = "hedged"
    else:
        _doubt_diary(clause, points)
    clause.confirm_forecast()
    belief = stated_range(clause, points)
    remark = not (clause.alone or clause.lead_in or _gives_reason(clause))
    if remark and not isinstance(points[0], Amount) and belief.high - belief.low < _SHORT_STAY_DAYS:
        clause.confirm()
    return Forecast(belief=belief)


def _gives_reason(clause: Clause) -> bool:
    return clause.next_word == ":" or any(word.text in REASONS for word in clause.rest[:2])


def _is_diary(clause: Clause) -> bool:
    return has(_DIARY, clause.after.lower()) and not _gives_reason(clause)


def _doubt_diary(clause: Clause, points: list[Point]) -> None:
    """People also give dates and times to say when they are away or can meet."""
    weekly = all(map(is_weekday, points))
    if not clause.lead_in:
        clause.talk_if(_CLOCK.search(clause.said.mask, 0, clause.end))
        clause.talk_if(weekly and (clause.questioned or not (clause.alone or _gives_reason(clause))))
        if weekly or _is_diary(clause):
            clause.lead_in = "hedged"


@builders.add
def point_forecast(clause: Clause, point: Point, spread: Tree[Any] | None) -> NoReturn:
    """`30` or `30 ± 5`, where a range is needed."""
    clause.talk_if(not (clause.alone or (spread and clause.set_off)))
    if spread:
        start = clause.words[1 if clause.lead_in == "hedged" else 0].start
        require(clause.lead_in != "clear", "A forecast is a range that you are 90% sure of, not a ±.")
        line = clause.said.text[start:]
        raise Unsure("Is that a measurement?", Choice("Yes, record an estimate", f"estimate {line}"))
    if isinstance(point, Amount):
        agreeing = point.sign or point.digits == "100"
        clause.talk_if(not clause.lead_in and (agreeing or (about_a_date(clause) and point.unit != "%")))
    else:
        named = any(map(str.isdigit, point)) and (any(map(str.isalpha, point)) or len(point) > len("12/31"))
        clause.talk_if(not (clause.lead_in or named))
    what = "date" if about_a_date(clause) else "number"
    raise Refusal(f"This is a {what} question, so a forecast is a range of {what}s that you are 90% sure of.")


def about_a_date(clause: Clause) -> bool:
    """Whether this is a date question."""
    return clause.context.ask.kind == "date"


def stated_range(clause: Clause, points: list[Point]) -> Range:
    """A 90% interval, with any median and chance of never that follow it."""
    require(stated_level(clause) in (None, RANGE_LEVEL), "A range here is one that you are 90% sure of.")
    if median := clause.take("median"):
        if not median.first:
            clause.ask_which(median, "Is that the median of this range?", "Yes, the median", "No, a label")
        require(len(points) == 2, "That range has its median twice.")
        points, clause.interpreted = with_middle(clause, points, median.values[0]), True
    never = clause.take("never", "never_after")
    if about_a_date(clause):
        clause.refuse_unread(
            {"never", "chance", "cancel", "cancelled", "canceled"}, lambda word: word.text == "%", "never 10%"
        )
    if never is None:
        return interval(clause, points)
    require(about_a_date(clause), "`never` is for a date question.")
    chance = never.values[-1] if never.name == "never" else Spelled(never.values[0], percent=True)
    return interval(clause, points, never=clause.probability(chance))


def with_middle(clause: Clause, ends: list[Point], middle: Point) -> list[Point]:
    """In `1 to 4 weeks, median 14 days`, the low end has the high end's unit and not the middle's."""
    low, high = ends
    if isinstance(low, Amount) and isinstance(high, Amount):
        asked = clause.context.ask.unit
        high = high._replace(unit=high.unit or low.unit or (asked if days_in(asked) else ""))
        low = low._replace(unit=low.unit or high.unit)
    return [low, middle, high]


def interval(clause: Clause, points: list[Point], never: float = 0) -> Range:
    """Lognormal when both ends are positive, unless a sign, the question or a last word says otherwise."""
    ask_about_shared_scale(clause, points)
    (low, *median, high), unit, origin = measure(clause, points)
    require(not about_a_date(clause) or low > origin or low > high, "A range of dates must start after now.")
    signed = clause.context.ask.signed or any(isinstance(point, Amount) and point.sign for point in points)
    shape = clause.take("normal", "lognormal")
    log = shape.name == "lognormal" if shape else about_a_date(clause) or (low > 0 and not signed)
    middle = median[0] if median else None
    return Range(low=low, median=middle, high=high, log=log, origin=origin, never=never, unit=unit)


def stated_level(clause: Clause) -> float | None:
    """The confidence level that the line gives, if any."""
    found = clause.take("level", "lone_level")
    return checked_level(found.values[0]) if found else None


def checked_level(digits: str) -> float:
    """A confidence level from its percentage."""
    level = number(digits, -2)
    require(0.01 <= level < 0.99999999, "A confidence level must be from 1% to just under 100%.")
    return level
