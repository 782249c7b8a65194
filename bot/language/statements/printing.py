"""Any statement as the line that would say it. Buttons and forms show this, so they do what they say."""

import re
from collections.abc import Callable, Iterable
from typing import assert_never

from bot import requests
from bot.language.commands import schedules
from bot.language.grammar.values import Duration, with_unit
from bot.language.reading import Context, Line, Meaning, Suggestion
from bot.language.statements import links
from bot.language.statements.dialects import dialect_of, quantity_of
from bot.language.statements.expressions import formula_in, printed
from bot.language.statements.gate import another_event_in, straight_after
from bot.language.statements.parsing import modifiers_after, words_of
from bot.language.statements.strengths import IMPRESSION_BITS
from bot.language.tokens.numbers import digits
from bot.language.tokens.text import TextLine
from core import statements as s
from core.entry import DAY
from core.quantity import half_width

_PERIODS = ("year", "month", "week", "day")


def line_for(meaning: Meaning, label: str, context: Context) -> Line:
    """The line that says a statement, with the writer's words after it, in quotes if they need them."""
    line, words, joint = written(meaning, context), label, " " if isinstance(meaning, s.Criteria) else ": "
    if formula := formula_in(meaning):
        line = line.replace(_formula(formula, context), _formula(formula, context, label))
        words = formula.remark_in(label)
    if not isinstance(meaning, s.Title | s.Criteria | s.Reason) and _could_be_misread(words, context):
        words = '"{}"'.format(re.sub('["“”„‟″＂]', "'", words))
    text = joint.join(filter(None, (line, words)))
    return Line(meaning, text, label, interpreted=True)


def _formula(formula: s.Formula, context: Context, label: str = "") -> str:
    return printed(formula, lambda reference: links.written(reference, context), label)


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
    parts = _request(meaning, context) if isinstance(meaning, requests.Request) else _parts(meaning, context)
    if isinstance(meaning, s.StartingPoint) and meaning.weight != 1:
        parts.append(f"weight {digits(meaning.weight)}")
    if isinstance(meaning, s.TrailLine) and meaning.independent:
        parts.append("independent")
    if isinstance(meaning, s.TrailLine) and meaning.replaces:
        parts.append(f"replaces e{meaning.replaces}")
    return " ".join(filter(None, parts))


def percent(p: float) -> str:
    """A probability, never rounded to 0% or 100%.

    >>> percent(0.705), percent(1 / 3), percent(0.999999)
    ('70.5%', '33.33%', '99.9999%')
    """
    tail = float(digits(100 * min(p, round(1 - p, 15))).replace(",", ""))
    return f"{tail if p < 0.5 else 100 - tail:.12g}%"


def _optional(wording: str, value: float, usual: float | None, show: Callable[[float], str] = digits) -> str:
    return "" if value == usual else wording.format(show(value))


def _duration(days: float) -> str:
    for period in _PERIODS:
        count = days / Duration(None, period).days
        if (2 * count).is_integer() or period == "day":
            break
    return f"{digits(count)} {period}{'' if count == 1 else 's'}"


def _times(ratio: float) -> str:
    return f"{digits(max(ratio, 1 / ratio))}x"


def _parts(statement: s.Statement, context: Context) -> list[str]:
    """The pieces of a statement's line, some of them empty. Every statement needs a case here."""
    dialect, options = dialect_of(context), context.ask.options
    match statement:
        case s.Forecast():
            return _source(statement.belief, context)
        case s.Start():
            adjustments = [f"adjust {digits(each)}x" for each in statement.adjustments]
            exclusive = "exclusive" if statement.exclusive else ""
            return [statement.role, *_source(statement.source, context), *adjustments, exclusive]
        case s.ChoiceStart() | s.NumberStart():
            is_trend = isinstance(statement.source, s.PastCases) and statement.source.trend
            return ["trend" if is_trend else statement.role, *_source(statement.source, context)]
        case s.Parts(role=role, parts=parts):
            opening = "depends on" if role == "step" and len(parts) > 1 else role
            return [opening, ", ".join(links.written(each, context) for each in parts)]
        case s.OnlyIf(condition=condition):
            return ["only if", links.written(condition, context)] if condition else ["unconditional"]
        case s.Evidence():
            return _evidence(statement, context)
        case s.NumberEvidence():
            return _ratio(statement.ratio, context, in_words=True)
        case s.ChoiceEvidence():
            return ["evidence", _likelihoods(statement.likelihoods, options)]
        case s.Rating():
            return [f"e{statement.target}", *_ratio(statement.strength.ratio, context, in_words=False)[1:]]
        case s.Search():
            where = "" if statement.option is None else options[statement.option]
            detection = _optional("detect {}", statement.detection, 1, percent)
            return ["searched", where, percent(statement.share), detection]
        case s.Estimate():
            return _estimate(statement, context)
        case s.Observed():
            return ["observed", f"{digits(statement.successes)} of {digits(statement.trials)}"]
        case s.RuleOutOptions():
            return ["rule out", ", ".join(options[option] for option in statement.options)]
        case s.RuleOutSide():
            return ["rule out", quantity_of(context).written_side(statement.side, statement.bound)]
        case s.Payoff():
            return [options[statement.option], "=", _formula(statement.formula, context)]
        case s.Trust():
            return [f"trust e{statement.target}"]
        case s.Resolve(outcome=outcome, known_at=known_at):
            result = outcome if isinstance(outcome, str) else dialect.written(outcome, context.ask.unit)
            verb = "resolve" if isinstance(outcome, str) or known_at else dialect.resolving
            return [verb, result, f"on {dialect.written_day(known_at / DAY - 0.5)}" if known_at else ""]
        case s.Closes():
            return ["closes", "never" if statement.at is None else _deadline(statement.at / DAY, context)]
        case s.Criteria():
            return ["resolves"]
        case s.Owner():
            return [f"owner @{statement.user}"]
        case s.Tags():
            return ["tags", ", ".join(statement.tags) or "none"]
        case s.AddOption():
            return ["add option", statement.name]
        case s.ChangeKind():
            listed = f"options: {', '.join(statement.options)}" if statement.options else ""
            return [f"kind: {statement.kind}", listed]
        case s.ChangeScale():
            return ["scale", statement.scale]
        case s.NotYet() | s.Title() | s.Withdraw() | s.Reveal() | s.Reopen() | s.Recalculate():
            return [statement.type]
        case s.NextRound() | s.Premortem() | s.RevealRisks():
            return [statement.type]
        case s.Reason():
            return ["premortem" if statement.risk else "reason"]
        case s.Repeat(schedule=plan):
            return ["repeat", schedules.written(plan)] if plan else ["stop repeating"]
        case s.Ask() | s.Retract() | s.Follow():
            raise ValueError(f"No line says `{statement.type}`: the bot writes it for a request.")
        case _:
            assert_never(statement)


def _request(request: requests.Request, context: Context) -> list[str]:
    """A request that has no parts is typed as the words of its name, as `StillMyView` is."""
    match request:
        case requests.ChanceOf():
            return ["chance", quantity_of(context).written_side(request.side, request.bound)]
        case requests.RetractLine():
            return ["retract", "ratings of" if request.ratings else "", f"e{request.number}"]
        case requests.Suppose():
            return [f"Q{request.question}", percent(request.p)]
        case requests.WhatIf():
            return ["what if", request.text]
        case requests.Why():
            return ["why", _optional("{}", request.page, 1)]
        case requests.ShowReasons():
            return ["show reasons", _optional("{}", request.page, 1)]
        case requests.Chart(slide=True):
            return ["chart for a slide"]
        case requests.UsePrecedents():
            return ["base rate like", ", ".join(f"Q{id}" for id in request.questions)]
    return [word.lower() for word in re.findall("[A-Z][a-z]*", type(request).__name__)]


def _source(source: s.Belief | s.Source | s.Tally | s.Shape, context: Context) -> list[str]:
    match source:
        case s.Chance():
            return [percent(source.p)]
        case s.Shares():
            return [_by_option(map(percent, source.shares), context.ask.options)]
        case s.Tally():
            return [_by_option(map(digits, source.counts), context.ask.options)]
        case s.Counts():
            return [
                f"tag {source.tag}"
                if source.tag
                else f"{digits(source.successes)} of {digits(source.trials)}",
                _optional("excluding {}", source.excluding, 0),
                _optional(
                    "first guess {}", source.first_guess, None if source.guess_stated else 0.5, percent
                ),
                _optional("over {} tries", source.tries, 1),
            ]
        case s.Rate():
            period = _duration(source.period_days).removeprefix("1 ")
            return [f"{percent(source.p)} per {period} for {_duration(source.span_days)}"]
        case s.Events():
            observed, ahead = _duration(source.observed_days), _duration(source.span_days)
            return [
                f"{digits(source.count)} in {observed} for {ahead}",
                f"first guess {percent(source.first_guess)}" if source.first_guess else "",
                f"per {_duration(source.guess_days).removeprefix('1 ')}" if source.guess_days else "",
            ]
        case s.Range():
            scale = quantity_of(context)
            shape = "lognormal" if source.log else "normal"
            sign = "+" if not (source.named or source.log) and scale.usually_log(source.low) else ""
            return [
                " to ".join(sign + scale.written(each, source.unit) for each in source.points),
                shape if source.named else "",
                _optional("never {}", source.never, 0, percent),
            ]
        case s.PastCases():
            cases = [_duration(c) if source.origin else with_unit(c, source.unit) for c in source.cases]
            return [("; " if "," in "".join(cases) else ", ").join(cases)]
        case s.Formula():
            return [_formula(source, context)]
        case s.Family():
            parameters = [f"{name} {digits(value)}" for name, value in source.parameters.items()]
            return ["named", source.saved_as] if source.saved_as else [source.name, *parameters]
        case _:
            assert_never(source)


def _evidence(evidence: s.Evidence, context: Context) -> list[str]:
    strength = evidence.strength
    if isinstance(strength, s.Likelihoods):
        absent = "not" if strength.absent else ""
        parts = ["evidence", absent, f"{percent(strength.if_yes)} vs {percent(strength.if_no)}"]
    else:
        parts = _ratio(strength.ratio, context, in_words=strength.impression)
    for keyword, entries in ("given", evidence.given), ("overlaps", evidence.overlaps):
        parts.append(f"{keyword} {', '.join(f'e{each}' for each in entries)}" if entries else "")
    parts.append("" if evidence.overlap is None else percent(evidence.overlap))
    parts.append(_optional("doubt {}", evidence.doubt, 0, percent))
    return parts


def _ratio(ratio: float, context: Context, *, in_words: bool) -> list[str]:
    up, down = dialect_of(context).directions
    direction = down if ratio < 1 else up
    names = {_times(2**bits): name for name, bits in IMPRESSION_BITS.items()}
    if in_words and _times(ratio) in names:
        return [names[_times(ratio)], "evidence", direction or "for"]
    return ["evidence", _times(ratio), direction]


def _likelihoods(likelihoods: tuple[float, ...], options: tuple[str, ...]) -> str:
    singled_out = {ratio for ratio in likelihoods if ratio != 1}
    if len(singled_out) != 1:
        show = percent if max(likelihoods) <= 1 else lambda ratio: f"{digits(ratio)}x"
        return _by_option(map(show, likelihoods), options)
    (ratio,) = singled_out
    names = [name for name, each in zip(options, likelihoods, strict=True) if each == ratio]
    return f"{_times(ratio)} {'for' if ratio > 1 else 'against'} {', '.join(names)}"


def _by_option(figures: Iterable[str], options: tuple[str, ...]) -> str:
    gap = ": " if any(map(str.isdigit, "".join(options))) else " "
    return ", ".join(f"{name}{gap}{each}" for name, each in zip(options, figures, strict=True))


def _estimate(estimate: s.Estimate, context: Context) -> list[str]:
    scale = quantity_of(context)
    width = estimate.spread * (half_width(estimate.level, estimate.df) if estimate.level else 1)
    unit = "days" if scale.dated else estimate.unit
    return [
        f"estimate {scale.written(estimate.value, estimate.unit)} ±",
        f"{digits(width)} oom" if estimate.oom else with_unit(width, unit),
        f"{percent(estimate.level)} CI" if estimate.level else "",
        f"df {digits(estimate.df)}" if estimate.df else "",
        _optional("doubt {}", estimate.doubt, 0.05, percent) if estimate.doubt else "trusted",
    ]


def _deadline(days: float, context: Context) -> str:
    dialect = dialect_of(context)
    clock = f"{dialect.local(days + 1e-6):%H:%M}"
    return dialect.written_day(days - 1e-5) if clock == "00:00" else f"{dialect.written_day(days)} {clock}"
