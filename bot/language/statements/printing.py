"""Any statement as the line that would say it. Buttons and forms show this, so they do what they say."""

import re
from collections.abc import Callable
from datetime import datetime

from bot import requests
from bot.language.grammar.values import Duration, days_in
from bot.language.reading import Context, Line, Meaning, Suggestion
from bot.language.statements.gate import another_event_in, straight_after
from bot.language.statements.managing import WORDS_ALONE
from bot.language.statements.parsing import modifiers_after, words_of
from bot.language.statements.strengths import IMPRESSION_BITS
from bot.language.tokens.text import TextLine
from core import statements as s
from core.entry import DAY
from core.quantity import half_width

_PERIODS = ("year", "month", "week", "day")
_DIRECTIONS = {"number": ("higher", "lower"), "date": ("later", "sooner")}
_CURRENCIES = ("$", "€", "£")


def line_for(meaning: Meaning, label: str, context: Context) -> Line:
    """The line that says a statement, with the writer's words after it, in quotes if they need them."""
    words, joint = label, " " if isinstance(meaning, s.Criteria) else ": "
    if not isinstance(meaning, s.Title | s.Criteria) and _could_be_misread(label, context):
        words = '"{}"'.format(re.sub('["“”„‟″＂]', "'", label))
    text = joint.join(filter(None, (written(meaning, context), words)))
    return Line(meaning, text, label, interpreted=True)


def _could_be_misread(label: str, context: Context) -> bool:
    said = TextLine.of(label)
    words = words_of(said, context)
    has_figure = any(word.kind == "NUMBER" for word in words)
    is_held = straight_after(words) or another_event_in(words)
    return bool(has_figure or is_held or "*" in label or modifiers_after(said, words, 0, context))


def suggestion(meaning: Meaning, label: str, context: Context) -> Suggestion:
    """A button for one statement."""
    line = line_for(meaning, label, context)
    return Suggestion(
        line.text if isinstance(meaning, s.Title | s.Criteria) else written(meaning, context), (line,)
    )


def written(meaning: Meaning, context: Context) -> str:
    """A statement in the exact language. Figures that were worked out, and not typed, are rounded."""
    parts = _Printer(context).parts(meaning)
    if isinstance(meaning, s.StartingPoint) and meaning.weight != 1:
        parts.append(f"weight {digits(meaning.weight)}")
    if isinstance(meaning, s.TrailLine) and meaning.replaces:
        parts.append(f"replaces e{meaning.replaces}")
    return " ".join(filter(None, parts))


def digits(value: float) -> str:
    """A number in full if it could have been typed, and else to four figures.

    >>> digits(1234567), digits(0.705), digits(2 / 3), digits(1e40)
    ('1,234,567', '0.705', '0.6667', '1e40')
    """
    is_typed = f"{value:.10g}" == f"{value:.14g}"
    return f"{float(f'{value:.{10 if is_typed else 4}g}'):,.15g}".replace("e+", "e")


def percent(p: float) -> str:
    """A probability, never rounded to 0% or 100%.

    >>> percent(0.705), percent(1 / 3), percent(0.999999)
    ('70.5%', '33.33%', '99.9999%')
    """
    tail = float(digits(100 * min(p, round(1 - p, 15))).replace(",", ""))
    return f"{tail if p < 0.5 else 100 - tail:.12g}%"


def _optional(wording: str, value: float, usual: float, show: Callable[[float], str] = digits) -> str:
    return "" if value == usual else wording.format(show(value))


def _duration(days: float) -> str:
    for period in _PERIODS:
        count = days / Duration(None, period).days
        if (2 * count).is_integer() or period == "day":
            break
    return f"{digits(count)} {period}{'' if count == 1 else 's'}"


def _times(ratio: float) -> str:
    return f"{digits(max(ratio, 1 / ratio))}x"


class _Printer:
    def __init__(self, context: Context) -> None:
        self._context, self._ask = context, context.ask

    def parts(self, meaning: Meaning) -> list[str]:
        match meaning:
            case s.Forecast():
                return self._source(meaning.belief)
            case s.Start():
                adjustments = [f"adjust {digits(each)}x" for each in meaning.adjustments]
                exclusive = "exclusive" if meaning.exclusive else ""
                return [meaning.role, *self._source(meaning.source), *adjustments, exclusive]
            case s.NumberStart(source=s.PastCases(trend=True)):
                return ["trend", *self._source(meaning.source)]
            case s.ChoiceStart() | s.NumberStart():
                return [meaning.role, *self._source(meaning.source)]
            case s.Evidence():
                return self._evidence(meaning)
            case s.NumberEvidence():
                return self._ratio(meaning.ratio, in_words=True)
            case s.ChoiceEvidence():
                return ["evidence", self._likelihoods(meaning.likelihoods)]
            case s.Rating(strength=s.Ratio(ratio=ratio)):
                return [f"e{meaning.target}", _times(ratio), self._direction(ratio)]
            case s.Search():
                where = "" if meaning.option is None else self._ask.options[meaning.option]
                detection = _optional("detect {}", meaning.detection, 1, percent)
                return ["searched", where, percent(meaning.share), detection]
            case s.Estimate():
                return self._estimate(meaning)
            case s.Observed():
                return ["observed", f"{digits(meaning.successes)} of {digits(meaning.trials)}"]
            case s.RuleOutOptions():
                return ["rule out", ", ".join(self._ask.options[option] for option in meaning.options)]
            case s.RuleOutSide():
                return ["rule out", self._side(meaning.side, meaning.bound)]
            case requests.ChanceOf():
                return ["chance", self._side(meaning.side, meaning.bound)]
            case s.NotYet():
                return ["not yet"]
            case s.Trust():
                return [f"trust e{meaning.target}"]
        return self._managing(meaning)

    def _managing(self, meaning: Meaning) -> list[str]:
        match meaning:
            case s.Resolve():
                known = f"on {self._day(meaning.known_at / DAY - 0.5)}" if meaning.known_at else ""
                return ["resolve", self._outcome(meaning.outcome), known]
            case s.Closes(at=at):
                return ["closes", "never" if at is None else self._deadline(at)]
            case s.Title():
                return ["title"]
            case s.Criteria():
                return ["resolves"]
            case s.Owner():
                return [f"owner @{meaning.user}"]
            case s.Tags():
                return ["tags", ", ".join(meaning.tags) or "none"]
            case s.AddOption():
                return ["add option", meaning.name]
            case s.ChangeKind():
                options = f"options: {', '.join(meaning.options)}" if meaning.options else ""
                return [f"kind: {meaning.kind}", options]
            case requests.RetractLine(ratings=True):
                return [f"retract ratings of e{meaning.number}"]
            case requests.RetractLine():
                return [f"retract e{meaning.number}"]
            case requests.WhatIf():
                return ["what if", meaning.text]
            case requests.Why():
                return ["why", _optional("{}", meaning.page, 1)]
        return [{each: rule for rule, each in WORDS_ALONE.items()}[meaning].replace("_", " ")]

    def _source(self, source: s.Belief | s.Source | s.Tally | s.Shape) -> list[str]:
        match source:
            case s.Chance():
                return [percent(source.p)]
            case s.Shares():
                return [self._by_option([percent(p) for p in source.shares])]
            case s.Tally():
                return [self._by_option([digits(count) for count in source.counts])]
            case s.Counts():
                counts = f"{digits(source.successes)} of {digits(source.trials)}"
                return [
                    f"tag {source.tag}" if source.tag else counts,
                    _optional("excluding {}", source.excluding, 0),
                    _optional("first guess {}", source.first_guess, 0.5, percent),
                    _optional("over {} tries", source.tries, 1),
                ]
            case s.Rate():
                period = _duration(source.period_days).removeprefix("1 ")
                return [f"{percent(source.p)} per {period} for {_duration(source.span_days)}"]
            case s.Events():
                observed, ahead = _duration(source.observed_days), _duration(source.span_days)
                return [f"{digits(source.count)} in {observed} for {ahead}"]
            case s.Range():
                return self._range(source)
            case s.PastCases():
                cases = [
                    _duration(c) if source.origin else self._amount(c, source.unit) for c in source.cases
                ]
                return [("; " if "," in "".join(cases) else ", ").join(cases)]
            case s.Family() if source.saved_as:
                return ["named", source.saved_as]
            case s.Family():
                parameters = [f"{name} {digits(value)}" for name, value in source.parameters.items()]
                return [source.name, *parameters]

    def _range(self, range: s.Range) -> list[str]:
        points = [each for each in (range.low, range.median, range.high) if each is not None]
        usually_log = self._ask.kind == "date" or (range.low > 0 and not self._ask.signed)
        return [
            " to ".join(self._point(each, range.unit) for each in points),
            "" if range.log == usually_log else "lognormal" if range.log else "normal",
            _optional("never {}", range.never, 0, percent),
        ]

    def _evidence(self, evidence: s.Evidence) -> list[str]:
        strength = evidence.strength
        if isinstance(strength, s.Likelihoods):
            absent = "not" if strength.absent else ""
            parts = ["evidence", absent, f"{percent(strength.if_yes)} vs {percent(strength.if_no)}"]
        else:
            parts = self._ratio(strength.ratio, in_words=strength.impression)
        for keyword, entries in ("given", evidence.given), ("overlaps", evidence.overlaps):
            parts.append(f"{keyword} {', '.join(f'e{each}' for each in entries)}" if entries else "")
        parts.append("" if evidence.overlap is None else percent(evidence.overlap))
        parts.append(_optional("doubt {}", evidence.doubt, 0, percent))
        return [*parts, "independent" if evidence.independent else ""]

    def _ratio(self, ratio: float, *, in_words: bool) -> list[str]:
        names = {_times(2**bits): name for name, bits in IMPRESSION_BITS.items()}
        if in_words and _times(ratio) in names:
            return [names[_times(ratio)], "evidence", self._direction(ratio) or "for"]
        return ["evidence", _times(ratio), self._direction(ratio)]

    def _direction(self, ratio: float) -> str:
        up, down = _DIRECTIONS.get(self._ask.kind, ("", "against"))
        return down if ratio < 1 else up

    def _likelihoods(self, likelihoods: tuple[float, ...]) -> str:
        singled_out = {ratio for ratio in likelihoods if ratio != 1}
        if len(singled_out) != 1:
            show = percent if max(likelihoods) <= 1 else lambda ratio: f"{digits(ratio)}x"
            return self._by_option([show(each) for each in likelihoods])
        (ratio,) = singled_out
        names = [name for name, each in zip(self._ask.options, likelihoods, strict=True) if each == ratio]
        return f"{_times(ratio)} {'for' if ratio > 1 else 'against'} {', '.join(names)}"

    def _by_option(self, figures: list[str]) -> str:
        gap = ": " if any(map(str.isdigit, "".join(self._ask.options))) else " "
        return ", ".join(f"{name}{gap}{each}" for name, each in zip(self._ask.options, figures, strict=True))

    def _estimate(self, estimate: s.Estimate) -> list[str]:
        width = estimate.spread * (half_width(estimate.level, estimate.df) if estimate.level else 1)
        unit = "days" if self._ask.kind == "date" else estimate.unit
        return [
            f"estimate {self._point(estimate.value, estimate.unit)} ±",
            f"{digits(width)} oom" if estimate.oom else self._amount(width, unit),
            f"{percent(estimate.level)} CI" if estimate.level else "",
            f"df {digits(estimate.df)}" if estimate.df else "",
            _optional("doubt {}", estimate.doubt, 0.05, percent) if estimate.doubt else "trusted",
        ]

    def _outcome(self, outcome: s.Outcome) -> str:
        if isinstance(outcome, str):
            return outcome
        return self._ask.options[int(outcome)] if self._ask.options else self._point(outcome, self._ask.unit)

    def _side(self, side: str, bound: float) -> str:
        if self._ask.kind == "number":
            return f"{side} {self._amount(bound, self._ask.unit)}"
        return f"before {self._day(bound + 1e-5)}" if side == "below" else f"after {self._day(bound - 1e-5)}"

    def _point(self, value: float, unit: str) -> str:
        """On a date question, a day that was named is its noon. Anything else was a length of time."""
        if self._ask.kind != "date":
            return self._amount(value, unit)
        ahead = value - self._context.moment.now / DAY
        is_named = f"{self._local(value + 1e-6):%H:%M:%S}" == "12:00:00"
        return self._day(value) if is_named or ahead > 2 or ahead < 0 else f"{digits(24 * ahead)} hours"

    def _amount(self, value: float, unit: str) -> str:
        sign, size = "-" if value < 0 else "", digits(abs(value))
        if unit in _CURRENCIES:
            return f"{sign}{unit}{size}"
        suffix = unit if unit == "%" else f" {unit}" if days_in(unit) else ""
        return f"{sign}{size}{suffix}"

    def _local(self, days: float) -> datetime:
        return datetime.fromtimestamp(days * DAY, self._context.moment.zone())

    def _day(self, days: float) -> str:
        day = self._local(days)
        return f"{day:%b} {day.day} {day.year}"

    def _deadline(self, at: float) -> str:
        clock = f"{self._local(at / DAY + 1e-6):%H:%M}"
        return self._day(at / DAY - 1e-5) if clock == "00:00" else f"{self._day(at / DAY)} {clock}"
