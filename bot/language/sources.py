"""Where a yes/no starting point gets its number: a chance, a count, a rate, events in time, or a tag."""

import re
from typing import Any

from lark import Tree

from bot.language.clause import Clause, quote
from bot.language.reading import Choice, Unsure
from bot.language.values import SECONDS_PER_DAY, Duration, Spelled, number, span
from core.refusal import require
from core.statements import Chance, Counts, Events, Rate, Source

_NAME = re.compile(r"\s*#?(\w[\w./-]*\w|\w)")


def source(clause: Clause, tree: Spelled | Tree[Any], *, counted: bool) -> Source:
    """The source, frozen as it stands now. Unless `counted`, `1/5` is a chance and not five cases."""
    if isinstance(tree, Spelled):
        return _stated(clause, tree, counted=counted)
    if tree.data == "tagged":
        tag = name(clause, "Name the tag to count.").lower()
        successes, trials = clause.context.count_tag(tag)
        require(
            trials, f"No yes/no question in this channel with the tag {quote(tag)} has been resolved yet."
        )
        return _counts(clause, successes, trials, tag)
    parts: list[Any] = tree.children
    if parts[1]:
        clause.named = clause.said.text[slice(*span(parts[1]))]
    if tree.data == "counted":
        return _counts(clause, number(parts[0]), number(parts[-1]))
    return Events(count=number(parts[0]), observed_days=parts[-1].days, span_days=_span_days(clause))


def name(clause: Clause, cause: str) -> str:
    """Read the name that follows the opening, such as a tag's."""
    found = _NAME.match(clause.said.mask, clause.end)
    require(found, cause)
    assert found
    clause.stop = sum(word.start < found.end() for word in clause.words)
    clause.__dict__.pop("modifiers", None)
    return found[1]


def _stated(clause: Clause, chance: Spelled, *, counted: bool) -> Source:
    period_days = _period_days(clause, chance)
    if period_days is not None:
        require(
            not chance.unmarked,
            "A rate is a chance in each period, like `5% per year`. For a count, give the time it covers.",
            "base rate 3 in 10 years for 1 year",
        )
        return Rate(p=chance.p, period_days=period_days, span_days=_span_days(clause))
    if chance.form == "fraction":
        if counted or any(each.name in ("excluding", "first_guess", "tries") for each in clause.modifiers):
            return _counts(clause, *chance.numbers)  # type: ignore[arg-type]
        if chance.joint == "/" and sum(chance.numbers) == 100:
            chance = chance._replace(joint=":")
    return Chance(p=clause.probability(chance))


def _counts(clause: Clause, successes: float, trials: float, tag: str = "") -> Counts:
    return Counts(
        successes=successes,
        trials=trials,
        excluding=clause.number("excluding", 0),
        first_guess=clause.chance("first_guess", 0.5),
        tries=clause.number("tries", 1),
        tag=tag,
    )


def _period_days(clause: Clause, chance: Spelled) -> float | None:
    """The period of a rate. Deep in a label, as in "of teams ship once per week", it may be only words."""
    found = next((each for each in clause.modifiers if each.name in ("per", "every")), None)
    if found is None:
        return None
    if not (found.first or any(each.name == "ahead" for each in clause.modifiers)):
        if chance.form == "fraction":
            return None
        raise Unsure(
            f"Is that a chance {clause.typed(found)}?",
            Choice("Yes, it is a rate", clause.moved_up(found)),
            Choice("No, as it stands", clause.as_words(found.at, found.stop)),
        )
    found.taken = True
    period = found.values[0]
    return float(Duration(None, period).days if isinstance(period, str) else period.days)


def _span_days(clause: Clause) -> float:
    if ahead := clause.take("ahead"):
        return float(ahead.values[0].days)
    closes, now = clause.context.closes, clause.context.moment.now
    require(
        closes is not None and closes > now,
        "A rate needs a span, and this question has no deadline ahead. Add one with `for`.",
        "base rate 5% per year for 3 years",
    )
    assert closes
    return (closes - now) / SECONDS_PER_DAY
