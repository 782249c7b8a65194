"""What every kind of question has to do."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, NamedTuple

from core import statements as s
from core.entry import AnyEntry, Value
from core.odds import to_bits
from core.refusal import Refusal, require
from core.scales import SCALES
from core.scores import TEAM, TRAIL, ForecastMark, HeldForecast, brier
from core.trail import Trail
from core.units import CHANCE

History = Sequence[tuple[float, float, Value | None, Value | None]]
"""From when and until when each pair of numbers was shown: the team's, and the trail's."""


class Past(NamedTuple):
    """An earlier question of the same kind, and how it came out."""

    ask: s.Ask
    unit: str
    opened: float
    outcome: s.Outcome


class Kind(ABC):
    """The mathematics of one kind of question. Beliefs and values are of that kind's own shape."""

    name: ClassVar[str]
    takes: ClassVar[tuple[type, ...]]
    """Its belief, and the statements that not every kind takes."""
    outcome_words: ClassVar[tuple[str, ...]] = ("ambiguous",)
    is_forecast: ClassVar[bool] = True
    """Whether people forecast it, give it evidence and are scored on it."""

    def __init__(self, ask: s.Ask) -> None:
        self.ask = ask
        self.scale = SCALES[ask.scale]

    def require_fit(self, statement: s.Statement) -> None:
        """Refuse a statement that was made for another kind of question, or for other options."""
        said = statement.belief if isinstance(statement, s.Forecast) else statement
        require(
            said.fits_any_kind or isinstance(said, self.takes),
            f"This is a {self.name} question, so it cannot take `{said.type}`.",
        )
        said.require_options(self.ask.options)
        if isinstance(said, s.Resolve):
            require(
                said.outcome in self.outcome_words or self.is_outcome(said.outcome),
                f"`{said.outcome}` is not an outcome of this {self.name} question.",
            )

    def require_ready(self, trail: Trail, line: s.TrailLine) -> None:  # noqa: B027
        """Refuse a line that needs something which the trail does not have yet."""

    def is_outcome(self, outcome: s.Outcome) -> bool:
        """Whether a number, or an option's position, is a way for this question to end."""
        return False

    def known_by(self, outcome: s.Outcome) -> float:
        """The time by which an outcome was known, as far as the outcome itself tells."""
        return math.inf

    def can_happen_any_day(self, starts: Iterable[object]) -> bool:
        """Whether, with these starting points, time passing is news in itself."""
        return False

    def unit_of(self, statement: s.Statement) -> str:
        """The unit that a statement gives to a question which has none yet."""
        return ""

    def case(self, past: Past, unit: str) -> Any:
        """An earlier outcome as a case for a base rate, or None if it could not be this question's."""
        return None

    def base_rate(self, cases: Sequence[Any], unit: str, now: float) -> s.Statement | None:
        """The starting point that some cases give."""
        return None

    def untraceable(self, belief: Any, noon: float) -> s.Belief:
        """A forecast with nothing in it that tells who wrote it, or when.

        `noon` is that of a day before the question was asked, in its time zone, and is in days.
        """
        plain: s.Belief = belief
        return plain

    @abstractmethod
    def value(self, belief: Any) -> Value:
        """One forecast as an answer."""

    def widened(self, value: Any) -> Any:
        """An answer from earlier in the question's life, in the shape that its answers have now."""
        return value

    def overrules(self, trail: Trail, beliefs: Sequence[Any]) -> bool:
        """Whether the trail has ruled out something that these forecasts allow, so that the team's is cut."""
        return bool(self.eliminations(trail))

    def eliminations(self, trail: Trail) -> list[AnyEntry]:
        """The lines that rule out some outcomes altogether."""
        return []

    def chance_left(self, belief: Any, trail: Trail) -> float:
        """The chance that a forecast gave to the outcomes which a trail has not ruled out."""
        return 1

    @abstractmethod
    def team(self, beliefs: Sequence[Any], weights: Sequence[float], trail: Trail) -> Value | None:
        """One or more people's forecasts, pooled, given what a trail has ruled out.

        `weights` say how recent each is. None if no answer can be made of what is left.
        """

    @abstractmethod
    def trail(self, trail: Trail) -> Value | None:
        """What the lines add up to: None with no starting point, a `Refusal` if they cannot all hold."""

    def trail_if_sound(self, trail: Trail) -> Value | None:
        """The same, but None if the lines cannot all hold."""
        try:
            return self.trail(trail)
        except Refusal:
            return None

    def outlook(self, headline: Any, pooled: Sequence[Any], trail: Trail) -> s.Outlook:
        """The headline for other questions to use. It is from the `pooled` beliefs, or else the trail."""
        return s.Outlook()

    def unit_in_formulas(self, unit: str) -> str:
        """What its answer is measured in when another question uses it, given the unit on its own card."""
        return CHANCE

    @abstractmethod
    def arrowed(self, ratio: float, option: int | None) -> s.Statement:
        """The evidence that a message becomes when it gets its first arrow."""

    @abstractmethod
    def distance(self, a: Any, b: Any) -> float:
        """How far apart two answers are. Beyond 1, they disagree: for a probability, odds of over 2×."""

    def move_size(self, a: Any, b: Any) -> float:
        """How much a move from one answer to another deserves to be mentioned."""
        return self.distance(a, b)

    @property
    def outcome_count(self) -> int | None:
        """In how many ways the question can end, or None if its forecasts are densities."""
        return None

    @abstractmethod
    def mark(self, belief: Any, outcome: s.Outcome) -> ForecastMark:
        """How one forecast fared."""

    @abstractmethod
    def support(self, trail: Trail, outcome: s.Outcome) -> float | None:
        """The probability, or the density, that a trail gives to what happened, if it has a number."""

    def supports(self, trails: Iterable[Trail], outcome: s.Outcome) -> list[float | None]:
        """The same for each of several trails."""
        return [self.support(trail, outcome) for trail in trails]

    @abstractmethod
    def rivals(
        self, people: list[HeldForecast], history: History, lines: Callable[[Any], Trail], outcome: s.Outcome
    ) -> list[HeldForecast]:
        """How the team and the trail fared. `lines` gives the trail that one of its numbers came from."""

    def calls(self, belief: Any, outcome: s.Outcome) -> list[tuple[float, bool]]:
        """Each probability that a forecast stated, and whether that came true."""
        return []

    def holds(self, value: Any, outcome: s.Outcome) -> bool | None:
        """Whether an answer's interval holds the outcome, if that can be asked."""
        return None

    def rated(self, trail: Trail, value: Any, outcome: s.Outcome) -> dict[str, tuple[float, float, bool]]:
        """For each rater: the trail's bits without what they rated, the bits they gave, and whether yes."""
        return {}


class Discrete(Kind):
    """A question that ends in one of a few ways, each of which has a probability."""

    @abstractmethod
    def shares(self, value: Any) -> tuple[float, ...]:
        """An answer as the probability of each outcome."""

    @abstractmethod
    def position(self, outcome: Any) -> int:
        """Where an outcome is among the shares."""

    def outlook(self, headline: Any, pooled: Sequence[Any], trail: Trail) -> s.Outlook:
        """The probability of each outcome."""
        return s.Outlook(shares=self.shares(headline))

    def move_size(self, a: Any, b: Any) -> float:
        """6 |asin √a − asin √b|, on the outcome that moved most. Near 50% that is close to bits.

        Bits alone would rank 98% to 99.5% above 40% to 70%, and points alone would ignore 1% to 5%.
        """
        pairs = zip(self.shares(a), self.shares(b), strict=True)
        return max(6 * abs(math.asin(math.sqrt(p)) - math.asin(math.sqrt(q))) for p, q in pairs)

    def _mark(self, value: Value, outcome: s.Outcome) -> ForecastMark:
        shares, happened = self.shares(value), self.position(outcome)
        return ForecastMark(shares[happened], brier(shares, happened))

    def mark(self, belief: Any, outcome: s.Outcome) -> ForecastMark:
        """The probability that it gave to what happened, and its Brier score."""
        return self._mark(self.value(belief), outcome)

    def support(self, trail: Trail, outcome: s.Outcome) -> float | None:
        """The probability that a trail gives to what happened."""
        value = self.trail_if_sound(trail)
        return None if value is None else self._mark(value, outcome).p

    def rivals(
        self, people: list[HeldForecast], history: History, lines: Callable[[Any], Trail], outcome: s.Outcome
    ) -> list[HeldForecast]:
        """Both are scored on the numbers that were shown."""
        return [
            HeldForecast(who, start, end, *self._mark(value, outcome))
            for start, end, team, trail in history
            for who, value in ((TEAM, team), (TRAIL, trail))
            if value is not None
        ]


def bits_apart(p: float, q: float) -> float:
    """The gap between two probabilities in bits. Differences among near-certainties do not count."""
    return abs(to_bits(min(max(p, 0.001), 0.999)) - to_bits(min(max(q, 0.001), 0.999)))
