"""What a line would be recorded as, in a few words, for an offer that could otherwise only repeat it."""

from datetime import datetime

from bot.language.grammar.values import SECONDS_PER_DAY
from bot.language.reading import Context
from bot.language.statements.clause import Meaning, rounded
from core.statements import (
    Chance,
    Estimate,
    Evidence,
    Forecast,
    NumberStart,
    Range,
    Rating,
    Ratio,
    RuleOutSide,
    Search,
    Start,
)


def read_back(meaning: Meaning, context: Context) -> str:
    """The words that complete "Record that as …?", or nothing if the line says it best."""
    match meaning:
        case Forecast(belief=Chance(p=p)):
            return f"your forecast of {rounded(p)}"
        case Forecast(belief=Range(low=low, high=high, unit=unit)):
            ends = " and ".join(_point(end, unit, context) for end in (low, high))
            return f"your forecast, 90% sure that it is between {ends}"
        case Start(source=Chance(p=p)):
            return f"a {meaning.role} of {rounded(p)} in the trail"
        case Start() | NumberStart():
            return f"a {meaning.role} in the trail"
        case Evidence() | Rating():
            what = f"your rating of e{meaning.target}" if isinstance(meaning, Rating) else "evidence"
            return f"{what}{_strength(meaning)}"
        case Search(share=share):
            return f"a search of {rounded(share)} that found nothing"
        case Estimate(value=value, unit=unit):
            return f"an estimate of {_point(value, unit, context)}"
        case RuleOutSide(side=side, bound=bound) if context.ask.kind == "number":
            return f"ruling out everything {side} {_point(bound, context.unit, context)}"
    return ""


def _strength(meaning: Evidence | Rating) -> str:
    if not isinstance(meaning.strength, Ratio):
        return ""
    ratio = meaning.strength.ratio
    return f", {max(ratio, 1 / ratio):.3g}× likelier if {'yes' if ratio >= 1 else 'no'}"


def _point(value: float, unit: str, context: Context) -> str:
    if context.ask.kind == "date":
        day = datetime.fromtimestamp(value * SECONDS_PER_DAY, context.moment.zone())
        return f"{day:%b} {day.day} {day.year}"
    digits = f"{float(f'{value:.4g}'):,.12g}"
    return f"{unit}{digits}" if unit in ("$", "€", "£") else f"{digits}{' ' * unit.isalpha()}{unit}"
