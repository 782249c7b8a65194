"""`me`: one person's record, their calibration, and the one thing most worth learning from it."""

import math
from collections.abc import Sequence

from bot.blocks import Json, Message, Row, bold, grid, message, note
from bot.store.scores import Scope
from bot.views.audience import Audience
from bot.views.words.figures import count, signed
from core import calibration
from core.calibration import Bin, Lesson, Strength
from core.track_record import ENOUGH_RANGES, range_fault

_FEWEST_CHART_BINS = 3
_ADVICE = {
    "overconfident": "Try staying closer to 50%.",
    "underconfident": "You can afford to be bolder.",
    "too high": "You expect things to happen more often than they do.",
    "too low": "Things happen more often than you expect.",
}
_KEY = (
    "┃ is what you said and ● is how often it happened; ◉ is both. The line is the 90% interval, also in "
    "brackets. n counts forecasts, but a question weighs the same however often you updated."
)


def _said_and_happened(lesson: Lesson) -> Row:
    said, happened = lesson.bin.said, lesson.bin.happened
    if lesson.either_way:
        finding = f"When you are {said:.0%} sure, either way, you are right {happened:.0%} of the time."
    else:
        about = "about " if lesson.bin.high - lesson.bin.low > 0.11 else ""
        finding = f"When you say {about}{said:.0%} it happens {happened:.0%} of the time."
    return [bold(finding), f" {_ADVICE[lesson.verdict]}"]


def _evidence_worth(strength: Strength) -> Row:
    k, (low, high) = strength.multiplier, strength.interval
    if low <= 1 <= high:
        return []
    if k < 0.15:
        way = "pointed the wrong way more often than not" if high < 0 else "told you almost nothing"
        return [bold(f"Your evidence has {way}."), " Ask how likely you were to see it if you were wrong."]
    share = "half" if 0.45 <= k < 0.55 else f"{round(k, 1):.0%}" if k < 1 else f"{k:.1f} times"
    return [bold(f"Your evidence is {share} as strong as you rate it."), f" Your 4× is worth {4**k:.1f}×."]


class Record:
    """The viewer's results in the audience's channels."""

    def __init__(self, audience: Audience) -> None:
        assert audience.viewer
        scores, who = audience.store.scores, audience.viewer
        results = [row.result for row in scores.find(audience.channels, who=who)]
        self.total = scores.totals(Scope(audience.channels, who=who)).get(who)
        self._calls = [call for result in results for call in result.calls]
        self.bins = calibration.bins(self._calls)
        self._rated = [result.rated for result in results if result.rated]

    def summary(self) -> Row:
        """The record in one line."""
        if not (total := self.total):
            return ["None of your forecasts has been scored yet. That happens when its question resolves."]
        parts = [count(total.questions, "resolved question")]
        if total.standing is not None:
            parts.append(f"score {signed(total.standing)}")
        if total.brier is not None:
            parts.append(f"Brier {total.brier:.3f}")
        if total.ranges:
            parts.append(f"{total.held} of {count(total.ranges, 'range')} held")
        return [" · ".join(parts)]

    def _ranges(self) -> Row:
        if not self.total or not (fault := range_fault(self.total.held, self.total.ranges)):
            return []
        held = f" {self.total.held} of {self.total.ranges} held the outcome, and 9 in 10 should."
        return [bold(f"Your 90% ranges are too {fault}."), held]

    def _too_soon(self) -> Row:
        have = round(sum(b.weight for b in self.bins), 6)
        if self.total and not have and (short := ENOUGH_RANGES - self.total.ranges) > 0:
            return [f"A first lesson needs at least {count(short, 'more resolved range')}."]
        if (short := math.ceil(calibration.ENOUGH_FOR_A_LESSON - have)) > 0:
            return [
                f"A first lesson needs at least {count(short, 'more resolved yes/no or choice question')}."
            ]
        if (short := math.ceil(calibration.ENOUGH_FOR_PRAISE - have)) > 0:
            more = count(short, "more yes/no or choice question")
            return [f"No clear bias so far. It takes at least {more} to call you well calibrated."]
        return ["No clear bias so far, though a longer record could still show one."]

    def lesson(self) -> Row:
        """A fault that the record bears out, or else praise, or else how much more it would take."""
        lesson, strength = calibration.lesson(self._calls), calibration.evidence_strength(self._rated)
        if lesson and lesson.verdict != "calibrated":
            return ["💡 ", *_said_and_happened(lesson)]
        if fault := self._ranges() or (strength and _evidence_worth(strength)):
            return ["💡 ", *fault]
        if lesson:
            return ["🎯 ", bold("You are well calibrated."), " Things happen about as often as you say."]
        return self._too_soon()


def _strip(b: Bin) -> str:
    """A scale from 0% to 100%, a character to each tenth."""
    low, high, said, happened = (round(10 * p) for p in (*b.interval, (b.low + b.high) / 2, b.happened))
    marks = {said: "┃", happened: "◉" if said == happened else "●"}
    return "".join(marks.get(n, "─" if low <= n <= high else "·") for n in range(11))


def _table(bins: Sequence[Bin]) -> Json:
    table = [["You said", "n", "Happened", "", "0%     100%"]]
    for b in bins:
        low, high = (round(100 * end) for end in b.interval)
        edges = f"{100 * b.low:.0f}–{b.high:.0%}"
        table.append([edges, f"{b.count:,}", f"{b.happened:.0%}", f"({low}–{high})", _strip(b)])
    return grid(table, ">>><<")


def _chart(bins: Sequence[Bin]) -> list[Json]:
    """Slack's chart cannot show intervals, so it gets only the bins with enough in them to mean something."""
    solid = {f"{100 * b.low:.0f}–{b.high:.0%}": b for b in bins if b.weight >= calibration.ENOUGH_IN_A_BIN}
    if len(solid) < _FEWEST_CHART_BINS:
        return []
    series = [
        {"name": name, "data": [{"label": x, "value": round(100 * getattr(b, y))} for x, b in solid.items()]}
        for name, y in (("You said", "said"), ("It happened", "happened"))
    ]
    drawing = {"type": "bar", "series": series, "axis_config": {"categories": list(solid), "y_label": "%"}}
    return [{"type": "data_visualization", "title": "Calibration", "chart": drawing}]


def me(audience: Audience) -> Message:
    """The viewer's record, across the channels that they are in."""
    record = Record(audience)
    drawn = [_table(record.bins), note(_KEY), *_chart(record.bins)] if record.bins else []
    return message([bold("Your record")], record.summary(), record.lesson(), then=drawn)
