"""`me`: one person's record, their calibration, and the one thing most worth learning from it."""

import math
from collections.abc import Sequence
from functools import cached_property

from bot.blocks import Json, Message, Row, actions, bold, command_button, message, note, text_of
from bot.store.scores import Scope
from bot.views.audience import Audience
from bot.views.words.figures import count, percent, signed
from core import calibration
from core.calibration import Bin, Lesson, Strength
from core.track_record import ENOUGH_RANGES, range_fault

_MOST_GROUPS = 5
_ADVICE = {
    "overconfident": "Try staying closer to 50%.",
    "underconfident": "You can afford to be bolder.",
    "too high": "You expect things to happen more often than they do.",
    "too low": "Things happen more often than you expect.",
}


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
        rows = scores.find(audience.channels, who=who)
        results = [row.result for row in rows]
        self.total = scores.totals(Scope(audience.channels, who=who)).get(who)
        self._has_private = any(row.private for row in rows)
        self._calls = [call for result in results for call in result.calls]
        self.bins = calibration.bins(self._calls)
        self.can_be_drawn = bool(self.total and (self.bins or self.total.ranges))
        self._leanings = calibration.leanings(result.calls for result in results)
        self._rated = [result.rated for result in results if result.rated]

    def summary(self) -> Row:
        """The record in one line."""
        if not (total := self.total):
            return ["None of your forecasts has been scored yet. That happens when its question resolves."]
        parts = [count(total.questions, "resolved question")]
        if total.standing is not None:
            parts.append(f"score {signed(total.standing)} (above 0 beats your teammates)")
            parts += ["this includes anonymous questions, unlike the board"] if self._has_private else []
        if total.ranges:
            parts.append(f"{total.held} of {count(total.ranges, 'range')} held the outcome")
        return [" · ".join(parts)]

    def _ranges(self) -> Row:
        if not self.total or not (fault := range_fault(self.total.held, self.total.ranges)):
            return []
        held = f" {self.total.held} of {self.total.ranges} held the outcome, and 9 in 10 should."
        return [bold(f"Your 90% ranges are too {fault}."), held]

    def too_soon(self) -> str:
        """How much more it would take to learn something."""
        have, early = (
            round(sum(b.weight for b in self.bins), 6),
            "It is early days: a first lesson needs at least",
        )
        if self.total and not have and (short := ENOUGH_RANGES - self.total.ranges) > 0:
            return f"{early} {count(short, 'more resolved range')}."
        if (short := math.ceil(calibration.ENOUGH_FOR_A_LESSON - have)) > 0:
            return f"{early} {count(short, 'more resolved yes/no or choice question')}."
        if (short := math.ceil(calibration.ENOUGH_FOR_PRAISE - have)) > 0:
            more = count(short, "more yes/no or choice question")
            return f"No clear bias so far. It takes at least {more} to call you well calibrated."
        return "No clear bias so far, though a longer record could still show one."

    @cached_property
    def learned(self) -> Row:
        """A fault that the record bears out, or else praise, or else nothing."""
        lesson, strength = calibration.lesson(self._calls), calibration.evidence_strength(self._rated)
        if lesson and lesson.verdict != "calibrated":
            return ["💡 ", *_said_and_happened(lesson)]
        if fault := self._ranges() or (strength and _evidence_worth(strength)):
            return ["💡 ", *fault]
        if lesson:
            return ["🎯 ", bold("You are well calibrated."), " Things happen about as often as you say."]
        return []

    def _so_far(self) -> Row:
        """What has happened, for a record that teaches nothing yet."""
        if self._leanings:
            sure, right = _roughly(self._leanings.said), _often(self._leanings.happened)
            return [bold(f"So far you have been {sure} sure on average, and right {right}.")]
        if self.total and self.total.ranges:
            held = f"{self.total.held} of your {count(self.total.ranges, 'range')} held the outcome"
            return [bold(f"So far {held}."), " Aim for 9 in 10."]
        return []

    def finding(self) -> Row:
        """The one thing most worth knowing."""
        return self.learned or self._so_far()

    def lesson(self) -> Row:
        """What the record teaches, or else how much more that would take."""
        return self.learned or [self.too_soon()]


def _roughly(share: float) -> str:
    """To a whole percent, unless that would make it certain."""
    return percent(round(share, 2) if 0.01 <= share <= 0.99 else share, certain=True)


def _often(share: float) -> str:
    return "every time" if share == 1 else f"{_roughly(share)} of the time"


def _in_words(group: Bin) -> str:
    said = _roughly(group.said)
    if group.count == 1:
        return f"You said {said} once, and it {'happened' if group.happened else 'did not happen'}."
    happened = f"happened {_often(group.happened)}" if group.happened else "never happened"
    return f"When you said about {said}, it {happened} ({count(group.count, 'forecast')})."


def _chart(groups: Sequence[Bin]) -> list[Json]:
    """Slack's chart cannot show intervals, so it gets only the groups that are full enough to trust."""
    solid = {
        f"{100 * b.low:.0f}–{b.high:.0%}": b
        for b in groups
        if round(b.weight, 6) >= calibration.ENOUGH_IN_A_BIN
    }
    if not solid:
        return []
    series = [
        {"name": name, "data": [{"label": x, "value": round(100 * getattr(b, y))} for x, b in solid.items()]}
        for name, y in (("You said", "said"), ("It happened", "happened"))
    ]
    axes = {"categories": list(solid), "x_label": "Your forecasts", "y_label": "%"}
    drawing = {"type": "bar", "series": series, "axis_config": axes}
    return [
        {"type": "data_visualization", "title": "What you said, and how often it happened", "chart": drawing}
    ]


def me(audience: Audience) -> Message:
    """The viewer's record, across the channels that they are in. Its words stand without the chart."""
    record, heading = Record(audience), [bold("Your record")]
    if not record.total:
        return message(heading, record.summary())
    groups = calibration.grouped(record.bins, _MOST_GROUPS)
    lines = list(map(_in_words, groups))
    if any(abs(group.weight - group.count) > 1e-6 for group in groups):
        lines.append("Each question counts once, shared among its options and your changes of mind.")
    blocks = [*_chart(groups), note("\n".join(lines))] if groups else []
    blocks.append(note(text_of(record.summary())))
    if record.can_be_drawn:
        blocks.append(actions([command_button("Draw my calibration chart", "me chart")]))
    return message(heading, record.finding(), [] if record.learned else [record.too_soon()], then=blocks)
