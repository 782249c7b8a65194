"""Forecasts, starting points and searches on a yes/no question, from `grammar/yesno.lark`."""

import re
from typing import Any, Literal

from lark import Tree

from bot.language.grammar.values import Duration, Spelled, days_in, span
from bot.language.statements.clause import Built, Clause
from bot.language.statements.modifiers import Modifier
from bot.language.statements.strengths import chance_of_log_odds
from bot.language.tokens.numbers import number
from bot.language.tokens.text import quote
from core.entry import DAY
from core.refusal import Refusal, require
from core.statements import Chance, Counts, Events, Forecast, NotYet, Rate, Search, Source, Start

Role = Literal["prior", "base rate", "path", "risk", "step"]

_NAME = re.compile(r"\s*#?(\w[\w./-]*\w|\w)")
_OF_A_COUNT = ("excluding", "first_guess", "tries")


def forecast(clause: Clause, chance: Spelled) -> Built:
    """`70%`, `0.7`, `1 in 5` or `3:1`."""
    if chance.unmarked and chance.numbers == [1]:
        return clause.in_doubt("Is that 1% or 100%?", [Forecast(belief=Chance(p=p)) for p in (0.01, 1)])
    belief = Chance(p=split_as_odds(chance).p)
    return clause.built(Forecast(belief=belief), inferred=chance.form != "single" or not chance.percent)


def split_as_odds(chance: Spelled) -> Spelled:
    """`70/30` is a split, and not seventy cases out of thirty."""
    return chance._replace(joint=":") if chance.joint == "/" and sum(chance.numbers) == 100 else chance


def prior(clause: Clause, source: Spelled | Tree[Any]) -> Built:
    """`prior 20%`."""
    return decomposed(clause, "prior", source)


def even_prior(clause: Clause) -> Built:
    """`prior even`."""
    return _start(clause, "prior", Chance(p=0.5))


def base_rate(clause: Clause, source: Spelled | Tree[Any]) -> Built:
    """`base rate 49/58`."""
    if isinstance(source, Spelled) and source.joint == "/" and source.numbers == [50, 50]:
        ways = [_start(clause, "base rate", each) for each in (Chance(p=0.5), _counts(clause, 50, 50))]
        meanings = ways[0].meanings + ways[1].meanings
        return Built(meanings, ways[1].used, "Is that an even chance, or 50 cases out of 50?")
    return decomposed(clause, "base rate", source)


def decomposed(clause: Clause, role: Role, source: Spelled | Tree[Any]) -> Built:
    """`path 9%`, `risk 9%` or `step 80%`. Like the others, it takes a chance, a count, a rate or a tag."""
    if isinstance(source, Spelled):
        return _stated(clause, role, source)
    if source.data == "bits":
        built = _start(clause, role, Chance(p=chance_of_log_odds(source)))
        sign, _, unit = map(str, source.children)
        is_clear = sign or unit.startswith("duobel") or not clause.after  # unlike `base rate 3 db outages`
        return built if is_clear else built._replace(doubt="Is that a starting point in log-odds?")
    if source.data == "tagged":
        tag, end = name_after(clause, "Name the tag to count.")
        successes, trials = clause.context.count_tag(tag)
        require(
            trials, f"No yes/no question in this channel with the tag {quote(tag)} has been resolved yet."
        )
        return _start(clause, role, _counts(clause, successes, trials, tag), *_OF_A_COUNT, until=end)
    parts: list[Any] = source.children
    count, counted, whole = parts[0], parts[1], parts[-1]
    if source.data == "counted":
        built = _start(clause, role, _counts(clause, number(count), number(whole)), *_OF_A_COUNT)
    else:
        built = _events(clause, role, number(count), whole.days)
    # What was counted, such as "outages" in `3 outages in 10 years`, is part of the label.
    label = {word for word in built.used if counted and word.start == span(counted)[0]}
    return built._replace(used=built.used - label)


def _events(clause: Clause, role: Role, count: float, observed_days: float) -> Built:
    """`0 in 10 years`. A first guess is for the span ahead, unless a period follows it: `5% per year`."""
    guess = clause.one("first_guess")
    following = [word for word in clause.words if guess and word.start >= guess.words[-1].end][:1]
    period = next((each for each in clause.every("per", "every") if each.words[0] in following), None)
    events = Events(
        count=count,
        observed_days=observed_days,
        span_days=_span_days(clause),
        first_guess=guess.values[0].p if guess else None,
        guess_days=_days(period) if period else None,
    )
    built = _start(clause, role, events, "ahead", "first_guess")
    return built._replace(used=built.used.union(period.words if period else ()))


def _days(period: Modifier) -> float:
    """The length of `per year` or `monthly`."""
    length = period.values[0]
    return (Duration(None, length) if isinstance(length, str) else length).days


def name_after(clause: Clause, cause: str) -> tuple[str, int]:
    """The name that follows a rule's words, such as a tag's, and where it ends."""
    found = _NAME.match(clause.said.mask, clause.end)
    if found is None:
        raise Refusal(cause)
    return found[1].casefold(), found.end()


def _stated(clause: Clause, role: Role, chance: Spelled) -> Built:
    """Deep in a label, as in "of teams ship once per week", a period may be only words."""
    period = next(iter(clause.every("per", "every")), None)
    is_clear = period is not None and (period.first or bool(clause.every("ahead")))
    if period is None or (chance.form == "fraction" and not is_clear):
        if _is_count(clause, chance, role):
            return _start(clause, role, _counts(clause, chance.numbers[0], chance.numbers[1]), *_OF_A_COUNT)
        return _start(clause, role, Chance(p=split_as_odds(chance).p))
    require(
        not chance.unmarked,
        "A rate is a chance in each period, like `5% per year`. For a count, give the time it covers.",
        "base rate 3 in 10 years for 1 year",
    )
    rate = Rate(p=chance.p, period_days=_days(period), span_days=_span_days(clause))
    built = _start(clause, role, rate, "ahead")
    built = built._replace(used=built.used.union(period.words))
    if is_clear:
        return built
    meanings = built.meanings + _start(clause, role, Chance(p=chance.p)).meanings
    return Built(meanings, clause.used(), f"Is that a chance {clause.typed(period.words)}?")


def _is_count(clause: Clause, chance: Spelled, role: Role) -> bool:
    """`1/5` is five cases, except as a prior. `1 in 5` is, only as a base rate."""
    if chance.form != "fraction":
        return False
    if clause.every(*_OF_A_COUNT):
        return True
    first, second = chance.numbers
    if chance.joint == "/" and first + second == 100 and first >= second:
        return False
    return role == "base rate" or (role != "prior" and chance.joint not in ("in", "per"))


def _counts(clause: Clause, successes: float, trials: float, tag: str = "") -> Counts:
    return Counts(
        successes=successes,
        trials=trials,
        excluding=clause.number("excluding", 0),
        first_guess=clause.chance("first_guess", 0.5),
        guess_stated=clause.one("first_guess") is not None,
        tries=clause.number("tries", 1),
        tag=tag,
    )


def _span_days(clause: Clause) -> float:
    """The time that a rate is to cover: as stated, or else from now to the deadline."""
    if ahead := clause.one("ahead"):
        following = [word.text for word in clause.words if word.start >= ahead.words[-1].end][:3]
        runs_on = following[:1] == ["and"] and any(each == "half" or days_in(each) for each in following)
        require(not runs_on, "Give the span as one number.", "base rate 5% per year for 1.5 years")
        return float(ahead.values[0].days)
    closes, now = clause.context.closes, clause.context.moment.now
    if closes is None or closes <= now:
        raise Refusal(
            "A rate needs a span, and this question has no deadline ahead. Add one with `for`.",
            "base rate 5% per year for 3 years",
        )
    return (closes - now) / DAY


def _start(clause: Clause, role: Role, source: Source, *modifiers: str, until: int = 0) -> Built:
    require(
        not clause.every("adjust_by_percent"),
        "`adjust` takes a factor: `adjust 0.6x` is 40% less, and `adjust 1.2x` is 20% more.",
        "base rate 15% adjust 0.6x",
    )
    if role in ("path", "risk"):
        modifiers += ("exclusive",)
    start = Start(
        role=str(role),
        source=source,
        adjustments=tuple(number(each.values[0]) for each in clause.every("adjust")),
        exclusive="exclusive" in modifiers and clause.one("exclusive") is not None,
        weight=clause.number("weight", 1),
    )
    return clause.built(start, "adjust", "weight", *modifiers, until=until)


def searched(clause: Clause, share: Spelled) -> Built:
    """`searched 6/8` or `searched 75% detect 90%`."""
    return clause.built(Search(share=share.p, detection=clause.chance("detect", 1)), "detect")


def not_yet(clause: Clause) -> Built:
    """`not yet`."""
    require(not clause.dialect.numeric, "`not yet` is for a yes/no or a date question.")
    return clause.built(NotYet(closes=clause.context.closes))
