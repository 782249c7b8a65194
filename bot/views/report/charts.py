"""Where everything goes in the chart of a question's history. A template turns that into SVG."""

import math
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from bot.views.report.period import Story
from bot.views.words.figures import day, digits_for, number
from bot.views.words.values import Amounts
from core.entry import Interval, Value

WIDTH, HEIGHT, RIGHT = 360, 150, 348
_TOP, _BOTTOM = 10, 128
_LETTER = 7  # pixels, at the size of an axis's labels
_TICKS = 4
_ROOM_AT_THE_END = 1.04
_SUBJECTS = ("The team’s forecast", "The written reasoning")

Steps = Sequence[tuple[float, float | None]]
"""Each time at which a height changed, and the height from then on, if there was one."""


class Curve(NamedTuple):
    """A line of a chart. `style` names its colour and its dashes."""

    name: str
    style: str
    path: str


class SvgChart(NamedTuple):
    """A history, in pixels. `dots` mark the trail's lines, and `outcome` is the height of what happened."""

    caption: str
    left: int
    ticks: list[tuple[int, str]]
    days: tuple[str, str]
    curves: list[Curve]
    band: str = ""
    dots: str = ""
    outcome: int | None = None


def _round_numbers(low: float, high: float, least_step: float) -> list[float]:
    """A few evenly spaced round numbers, from at most `low` to at least `high`.

    >>> _round_numbers(130, 870, 0), _round_numbers(3, 3, 1)
    ([0, 200, 400, 600, 800, 1000], [2, 3, 4])
    """
    if math.isclose(low, high):
        margin = least_step or abs(low) / 10 or 1
        low, high = low - margin if low else 0, high + margin
    rough = max((high - low) / _TICKS, least_step)
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return [step * n for n in range(math.floor(low / step), math.ceil(high / step) + 1)]


class _Frame:
    """Turns times and heights into pixels. Heights beyond the axis stop at its ends."""

    def __init__(self, story: Story, times: Sequence[float], end: float, ticks: dict[float, str]) -> None:
        self._ticks, self._low, self._high = ticks, min(ticks), max(ticks)
        self._start, end = times[0], max(end, times[-1])
        self._length = max(end - self._start, _ROOM_AT_THE_END * (times[-1] - self._start)) or 1
        self._left = round(10 + _LETTER * max(map(len, ticks.values())))
        first, last = (day(at, story.question.zone, story.audience.now) for at in (self._start, end))
        self._days = first, "" if last == first else last

    def x(self, at: float) -> int:
        share = (at - self._start) / self._length
        return round(self._left + (RIGHT - self._left) * min(max(share, 0), 1))

    def y(self, height: float) -> int:
        share = (height - self._low) / (self._high - self._low)
        return round(_BOTTOM - (_BOTTOM - _TOP) * min(max(share, 0), 1))

    def _stretches(self, steps: Steps) -> list[tuple[int, int, int]]:
        """The left, right and height of each level stretch. Of the changes in a pixel, the last is kept."""
        columns = {self.x(at): None if height is None else self.y(height) for at, height in steps}
        changes = [next(same) for _, same in groupby(columns.items(), key=lambda column: column[1])]
        rights = [x for x, _ in changes[1:]] + [RIGHT]
        return [(x, right, y) for (x, y), right in zip(changes, rights, strict=True) if y is not None]

    def path(self, steps: Steps) -> str:
        """A stepped line, with a gap wherever there was no number."""
        path, reached = "", None
        for left, right, y in self._stretches(steps):
            path += f"V{y}H{right}" if left == reached else f"M{left} {y}H{right}"
            reached = right
        return path

    def band(self, lows: Steps, highs: Steps) -> str:
        """The area between two lines. It is filled by the even-odd rule, so their areas below cancel."""
        stretches = self._stretches(lows) + self._stretches(highs)
        return "".join(f"M{left} {HEIGHT}V{y}H{right}V{HEIGHT}z" for left, right, y in stretches)

    def dots(self, points: Steps) -> str:
        """A path of lines with no length, which round ends turn into dots."""
        places = (f"M{self.x(at)} {self.y(height)}h0" for at, height in points if height is not None)
        return "".join(dict.fromkeys(places))

    def chart(self, caption: str, curves: list[Curve]) -> SvgChart:
        ticks = [(self.y(height), label) for height, label in self._ticks.items()]
        return SvgChart(caption, self._left, ticks, self._days, [curve for curve in curves if curve.path])


def _ticks(story: Story, heights: Sequence[float]) -> dict[float, str]:
    """The heights to label. A unit that is a word goes in the caption, where there is room for it."""
    question, terms = story.question, story.terms
    if question.kind.outcome_count:
        return {0: "0%", 50: "50%", 100: "100%"}
    if isinstance(terms, Amounts) and terms.on_calendar:
        return {x: terms.amount(x + 0.5) for x in _round_numbers(min(heights), max(heights), 1)}
    marks = _round_numbers(min(heights), max(heights), question.kind.scale.grain)
    symbol = question.unit if len(question.unit) == 1 else ""
    return {x: number(x, digits_for(x, 10 * (marks[1] - marks[0])), symbol) for x in marks}


def _caption(story: Story, subject: str) -> str:
    unit = story.question.unit
    return f"{subject}, in {unit}" if len(unit) > 1 else subject


def _of_options(story: Story, end: float) -> list[SvgChart]:
    """A line for each leading option: one chart for the team, and one for the trail."""
    history, charts = story.question.history(), []
    for side, subject in enumerate(_SUBJECTS):
        steps = [(at, story.terms.curves(both[side])) for at, *both in history if both[side] is not None]
        heights = [height for _, curves in steps for height in curves.values()]
        if not heights:
            continue
        frame = _Frame(story, [at for at, *_ in history], end, _ticks(story, heights))
        by_time = {at: dict[str, float]() for at, *_ in history} | dict(steps)
        curves = [
            Curve(name, f"option{n}", frame.path([(at, each.get(name)) for at, each in by_time.items()]))
            for n, name in enumerate(steps[-1][1])
        ]
        is_forecast = story.question.kind.is_forecast
        charts.append(frame.chart(subject if is_forecast else _caption(story, "Expected value"), curves))
    return charts


def _middle(value: Value) -> float:
    if isinstance(value, Interval):
        return value.median
    assert isinstance(value, float | int)
    return 100 * value


def _of_one_answer(story: Story, end: float) -> SvgChart:
    """The team and the trail together. A number or a date also has the headline's range."""
    question, history, headline = story.question, story.question.history(), story.question.headline

    def steps(side: int, height: Callable[[Any], float]) -> Steps:
        return [(at, None if both[side] is None else height(both[side])) for at, *both in history]

    team, trail = steps(0, _middle), steps(1, _middle)
    outcome = {"yes": 100, "no": 0}.get(story.outcome) if isinstance(story.outcome, str) else story.outcome
    heights = [height for _, height in (*team, *trail)] + [outcome]
    if isinstance(headline, Interval):
        heights += [headline.q05, headline.q95]
    ticks = _ticks(story, [height for height in heights if height is not None])
    frame = _Frame(story, [at for at, *_ in history], end, ticks)
    curves = [Curve("Team", "team", frame.path(team)), Curve("Reasoning", "trail", frame.path(trail))]
    subject = "Chance of yes" if question.kind.outcome_count else _caption(story, "Best guess")
    band = ""
    if isinstance(headline, Interval):
        side = 1 if question.latest.team is None else 0
        band = frame.band(steps(side, lambda value: value.q05), steps(side, lambda value: value.q95))
    lines = [(line.at, _middle(line.trail)) for line in question.trail.lines if line.trail is not None]
    return frame.chart(subject, curves)._replace(
        band=band, dots=frame.dots(lines), outcome=None if outcome is None else frame.y(outcome)
    )


def history(story: Story, end: float) -> list[SvgChart]:
    """How a question's numbers moved until it ended or, if it is open, until `end`."""
    question = story.question
    if not question.history():
        return []
    end = story.ended - 1 if question.resolution else end
    return _of_options(story, end) if question.ask.options else [_of_one_answer(story, end)]
