"""Which of several options to take."""

from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from core import decisions
from core import statements as s
from core.entry import Entry, Prospects
from core.formulas.inputs import awaited
from core.kinds.base import History, Kind
from core.refusal import Refusal, require
from core.scores import HeldForecast
from core.trail import Trail

NOT_FORECAST = "Nobody forecasts a decision, or gives it evidence. Do that on the questions in its payoffs."
_NEW_LEADER = 2.0
"""How far apart two answers are at least, if they favour different options."""


def _refuse(*_args: Any, **_named: Any) -> NoReturn:
    raise Refusal(NOT_FORECAST)


class Decision(Kind):
    """An answer is what each option may bring, and an outcome is the position of the one that was chosen."""

    name = "decision"
    takes = s.Payoff, s.AddOption
    is_forecast = False

    def is_outcome(self, outcome: s.Outcome) -> bool:
        """Whether it is an option's position."""
        return isinstance(outcome, int) and 0 <= outcome < len(self.ask.options)

    def unit_of(self, statement: s.Statement) -> str:
        """The first payoff that has a unit gives it to the rest."""
        return statement.formula.unit if isinstance(statement, s.Payoff) else ""

    def lines(self, trail: Trail) -> dict[int, Entry[s.Payoff]]:
        """Each option's standing payoff, in the question's order."""
        return dict(sorted((line.statement.option, line) for line in trail.having(s.Payoff)))

    def payoffs(self, trail: Trail) -> decisions.Payoffs:
        """The payoffs that can be worked out, with what their questions say filled in."""
        standing = [line.statement for line in self.lines(trail).values()]
        units = sorted({payoff.formula.unit for payoff in standing} - {""})
        require(len(units) < 2, f"The payoffs mix `{'` and `'.join(units)}`. Use one unit.")
        given = [each.model_copy(update={"formula": each.formula.given(trail.followed)}) for each in standing]
        for payoff in given:
            if awaited(payoff.formula):
                decisions.try_out(payoff.formula)
        return tuple(payoff for payoff in given if not awaited(payoff.formula))

    def trail(self, trail: Trail) -> Prospects | None:
        """An option is left out while it has no payoff, or a question in its payoff has no number."""
        if not (payoffs := self.payoffs(trail)):
            return None
        found = decisions.prospects(payoffs)
        return Prospects(tuple(found.get(option) for option in range(max(found) + 1)))

    def distance(self, a: Prospects, b: Prospects) -> float:
        """The largest change in an expected value, in quarters of the widest range. A new leader is big."""
        both = [*a.known.values(), *b.known.values()]
        width = max(each.q95 - each.q05 for each in both) or max(abs(each.mean) for each in both) or 1
        sizes = [4 * abs(b.known[k].mean - a.known[k].mean) / width for k in a.known.keys() & b.known.keys()]
        was, now = a.ranked[0], b.ranked[0]
        if was in b.known and not decisions.are_level(b.known[was], b.known[now]):
            sizes.append(_NEW_LEADER)
        return max(sizes, default=0)

    value = team = arrowed = mark = _refuse

    def support(self, trail: Trail, outcome: s.Outcome) -> None:
        """A choice does not show that the trail was right or wrong."""

    def rivals(
        self,
        people: Sequence[HeldForecast],
        history: History,
        lines: Callable[[Any], Trail],
        outcome: s.Outcome,
    ) -> list[HeldForecast]:
        """Nobody is scored."""
        return []
