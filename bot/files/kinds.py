"""How each kind of question's answers and outcomes are written in an export, and read back."""

import math
from dataclasses import asdict
from itertools import takewhile
from typing import Any

from bot.files.spreadsheets.table import shown
from bot.views.words.figures import local
from core.entry import DAY, Interval, Prospect, Prospects, Value
from core.refusal import require
from core.statements import Ask, KindName

PERCENTILES = ("q05", "median", "q95")


def finite(value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    """A number from a file, within some bounds."""
    require(
        type(value) in (int, float) and math.isfinite(value) and low <= value <= high,
        f"{shown(str(value))} is not a {'probability' if high < math.inf else 'finite number'}.",
    )
    return float(value)


def _share(value: Any) -> float:
    return finite(value, -1e-9, 1 + 1e-9)


class Format:
    """A probability is written as it is. The other kinds replace what differs."""

    def __init__(self, ask: Ask, zone: str = "UTC") -> None:
        self.ask, self.zone = ask, zone

    def written(self, answer: Any, *, exact: bool) -> Any:
        """An answer as plain data. If it is to be `exact`, it can be read back."""
        return answer

    def read(self, stored: Any) -> Value:
        """The answer that was written, or a refusal."""
        return finite(stored, 0, 1)

    def outcome(self, happened: float) -> str | float:
        """An outcome that is not a word."""
        return happened

    def _require_keys(self, stored: Any, keys: tuple[str, ...]) -> None:
        require(
            isinstance(stored, dict) and stored.keys() >= set(keys),
            f"{shown(str(stored))} is not the answer to a {self.ask.kind} question.",
        )


class _Choice(Format):
    """Shares by the names of the options. An answer from before an option was added lacks that option."""

    def written(self, answer: tuple[float, ...], *, exact: bool) -> Any:
        return dict(zip(self.ask.options[: len(answer)], answer, strict=True))

    def read(self, stored: Any) -> Value:
        self._require_keys(stored, self.ask.options[:2])
        shares = tuple(_share(stored[option]) for option in takewhile(stored.__contains__, self.ask.options))
        require(math.isclose(math.fsum(shares), 1, abs_tol=1e-6), "Its options do not add up to 100%.")
        return shares

    def outcome(self, happened: float) -> str:
        return self.ask.options[int(happened)]


class _Decision(_Choice):
    """Each option's expected value, or null. An exact answer has its range and chance of being best too."""

    def written(self, answer: Any, *, exact: bool) -> Any:
        known = {self.ask.options[option]: each for option, each in answer.known.items()}
        numbers = {name: asdict(each) if exact else each.mean for name, each in known.items()}
        return dict.fromkeys(self.ask.options) | numbers

    def read(self, stored: Any) -> Prospects:
        self._require_keys(stored, self.ask.options[:2])
        options = [None if stored.get(name) is None else self._one(stored[name]) for name in self.ask.options]
        require(any(options), "None of its options has a number.")
        while options[-1] is None:
            options.pop()
        return Prospects(tuple(options))

    def _one(self, stored: Any) -> Prospect:
        self._require_keys(stored, ("mean", "q05", "q95", "best"))
        mean, low, high = (finite(stored[name]) for name in ("mean", "q05", "q95"))
        require(low <= high and math.isfinite(high - low), "Its percentiles are not in order.")
        return Prospect(mean, low, high, _share(stored["best"]))


class _Number(Format):
    def written(self, answer: Interval, *, exact: bool) -> Any:
        mean = answer.mean if answer.mean is not None and math.isfinite(answer.mean) else None
        numbers = {"q05": answer.q05, "median": answer.median, "q95": answer.q95, "mean": mean}
        return numbers | {"never": float(answer.never)} if answer.never else numbers

    def read(self, stored: Any) -> Interval:
        self._require_keys(stored, PERCENTILES)
        low, median, high = (finite(stored[name]) for name in PERCENTILES)
        require(low <= high and math.isfinite(high - low), "Its percentiles are not in order.")
        mean = None if stored.get("mean") is None else finite(stored["mean"])
        return Interval(low, median, high, mean, _share(stored.get("never", 0)))


class _Date(_Number):
    """Calendar days. An exact answer also carries the numbers of `days` that they stand for."""

    def written(self, answer: Interval, *, exact: bool) -> Any:
        days = super().written(answer, exact=exact)
        dates = {name: self.outcome(days[name]) for name in PERCENTILES} | {"never": days.pop("never", 0.0)}
        return dates | {"days": days} if exact else dates

    def read(self, stored: Any) -> Interval:
        self._require_keys(stored, ("days",))
        self._require_keys(stored["days"], PERCENTILES)
        return super().read(stored["days"] | {"never": stored.get("never", 0)})

    def outcome(self, happened: float) -> str:
        return local(happened * DAY, self.zone).date().isoformat()


FORMATS: dict[KindName, type[Format]] = {
    "yesno": Format,
    "choice": _Choice,
    "number": _Number,
    "date": _Date,
    "decision": _Decision,
}
