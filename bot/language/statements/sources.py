"""Where a yes/no starting point gets its number: a chance, a count, a rate, events in time, or a tag."""

import re
from typing import Any

from lark import Tree

from bot.language.grammar.values import SECONDS_PER_DAY, Duration, Spelled, days_in, number, span
from bot.language.reading import Choice, Unsure
from bot.language.statements.clause import Clause, quote
from bot.language.tokens.vocabulary import NUMBER_WORDS
from bot.language.tokens.words import Word
from core.refusal import require
from core.statements import Chance, Counts, Events, Rate, Source

_AHEAD = frozenset({"for", "over", "next"})
_OF_THE_RECORD = frozenset({"last", "past", "data", "history", "records", "since", "ago", "old"})
_NAME = re.compile(r"\s*#?(\w[\w./-]*\w|\w)")


def source(clause: Clause, tree: Spelled | Tree[Any], role: str) -> Source:
    """The source, frozen as it stands now."""
    if isinstance(tree, Spelled):
        return _stated(clause, tree, role)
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


def _stated(clause: Clause, chance: Spelled, role: str) -> Source:
    period_days = _period_days(clause, chance)
    if period_days is not None:
        require(
            not chance.unmarked,
            "A rate is a chance in each period, like `5% per year`. For a count, give the time it covers.",
            "base rate 3 in 10 years for 1 year",
        )
        return Rate(p=chance.p, period_days=period_days, span_days=_span_days(clause))
    if chance.form == "fraction":
        if _is_count(clause, chance, role):
            return _counts(clause, *chance.numbers)  # type: ignore[arg-type]
        if chance.joint == "/" and sum(chance.numbers) == 100:
            chance = chance._replace(joint=":")
    return Chance(p=clause.probability(chance))


def _is_count(clause: Clause, fraction: Spelled, role: str) -> bool:
    """`1/5` is five cases, except as a prior. `1 in 5` is, only as a base rate. `70/30` is a split."""
    if any(each.name in ("excluding", "first_guess", "tries") for each in clause.modifiers):
        return True
    first, second = fraction.numbers
    if fraction.joint == "/" and first + second == 100 and first >= second:
        if role == "base rate" and first == second:
            start = span(fraction.first)[0]
            raise Unsure(
                "Is that an even chance, or 50 cases out of 50?",
                *(Choice(each, clause.rewritten(start, clause.end, each)) for each in ("50%", "50 of 50")),
            )
        return False
    return role == "base rate" or (role != "prior" and fraction.joint != "in")


def _counts(clause: Clause, successes: float, trials: float, tag: str = "") -> Counts:
    counts = Counts(
        successes=successes,
        trials=trials,
        excluding=clause.number("excluding", 0),
        first_guess=clause.chance("first_guess", 0.5),
        tries=clause.number("tries", 1),
        tag=tag,
    )
    if not clause.take("tries"):
        clause.refuse_unread({"tries", "attempts"} - {clause.next_word}, _is_number, "over 3 tries")
    return counts


def _is_number(word: Word) -> bool:
    return word.kind == "NUMBER" or word.text in NUMBER_WORDS


def _period_days(clause: Clause, chance: Spelled) -> float | None:
    """The period of a rate. Deep in a label, as in "of teams ship once per week", it may be only words."""
    found = next((each for each in clause.modifiers if each.name in ("per", "every")), None)
    if found is None:
        return None
    if not (found.first or any(each.name == "ahead" for each in clause.modifiers)):
        if chance.form == "fraction":
            return None
        clause.ask_which(
            found, f"Is that a chance {clause.typed(found)}?", "Yes, it is a rate", "No, as it stands"
        )
    found.taken = True
    period = found.values[0]
    return float(Duration(None, period).days if isinstance(period, str) else period.days)


def _span_days(clause: Clause) -> float:
    if ahead := clause.take("ahead"):
        following = [word.text for word in clause.words[ahead.stop : ahead.stop + 3]]
        runs_on = following[:1] == ["and"] and any(each == "half" or days_in(each) for each in following)
        require(not runs_on, "Give the span as one number.", "base rate 5% per year for 1.5 years")
        return float(ahead.values[0].days)
    label = {word.text for word in clause.rest}
    if label.isdisjoint(_OF_THE_RECORD):
        spans = {word for word in label if days_in(word) or word in ("until", "through")}
        clause.refuse_unread(spans, lambda word: _is_number(word) or word.text in _AHEAD, "for 3 years")
    closes, now = clause.context.closes, clause.context.moment.now
    require(
        closes is not None and closes > now,
        "A rate needs a span, and this question has no deadline ahead. Add one with `for`.",
        "base rate 5% per year for 3 years",
    )
    assert closes
    return (closes - now) / SECONDS_PER_DAY
