"""How far the team's numbers can be trusted, and whether its written reasoning did better than its gut."""

import math
from collections import defaultdict
from itertools import pairwise

from bot.store.scores import Scope
from bot.views.report.period import ReportPeriod, Story
from bot.views.report.surprises import foresaw
from bot.views.words.figures import count
from core import calibration
from core.calibration import Bin, Call
from core.kinds.base import Discrete
from core.track_record import ENOUGH_CONTESTS, beyond_luck, range_fault

_BANDS = 5
_LEVEL = 0.05  # points
_VERDICTS = {
    "overconfident": "The team has been too sure of itself.",
    "underconfident": "The team has been more cautious than it needed to be.",
    "too high": "Things happened less often than the team expected.",
    "too low": "Things happened more often than the team expected.",
    "calibrated": "The team’s percentages can be taken at face value.",
}


def _calls(story: Story) -> list[Call]:
    """The team's probabilities on a question, each weighed by how long it stood, as a person's are."""
    kind, outcome = story.question.kind, story.outcome
    if not isinstance(kind, Discrete):
        return []
    calls: list[Call] = []
    steps = [*story.last_word.history(), (story.ended, None, None)]
    for (start, team, _), (end, *_) in pairwise(steps):
        if team is not None and end > start:
            shares = kind.shares(team) if story.question.ask.options else kind.shares(team)[:1]
            calls += [(p, at == kind.position(outcome), end - start) for at, p in enumerate(shares)]
    total = math.fsum(stood for *_, stood in calls)
    return [(p, happened, stood / total) for p, happened, stood in calls]


def bands(calls: list[Call]) -> list[Bin]:
    """Calls in five bands, since a quarter is too short to fill more. An edge goes away from 50%.

    >>> [(b.low, b.high, b.happened) for b in bands([(0.2, False, 1), (0.8, True, 3), (1, False, 1)])]
    [(0.0, 0.2, 0.0), (0.8, 1.0, 0.75)]
    """
    found, middle = defaultdict(list), _BANDS // 2
    for call in calls:
        steps = min(int(round(abs(call[0] - 0.5) * _BANDS, 9) + 0.5), middle)
        found[middle + steps if call[0] > 0.5 else middle - steps].append(call)
    bins = []
    for band, inside in sorted(found.items()):
        weight = math.fsum(w for *_, w in inside)
        said = math.fsum(p * w for p, _, w in inside) / weight
        happened = math.fsum(w for _, true, w in inside if true) / weight
        bins.append(Bin(band / _BANDS, (band + 1) / _BANDS, len(inside), weight, said, happened))
    return bins


class Calibration:
    """The team's record on the questions that ended in a period."""

    def __init__(self, period: ReportPeriod) -> None:
        by_question = [calls for story in period.results if (calls := _calls(story))]
        calls = [call for each in by_question for call in each]
        self.questions, self.bands = len(by_question), bands(calls)
        self._lesson = calibration.lesson(calls)
        self.foreseen: list[bool] = []
        """For each question, whether the team's last forecast favoured what happened, or had it in range."""
        self.held: list[bool] = []
        """For each number or date, whether the team's last range held it."""
        for story in period.results:
            kind, team, outcome = story.question.kind, story.last_word.latest.team, story.outcome
            if team is None or outcome is None:
                continue
            if team != 0.5:  # a toss-up expects neither outcome
                self.foreseen.append(foresaw(kind, team, outcome))
            if (held := kind.holds(team, outcome)) is not None:
                self.held.append(held)

    @property
    def verdict(self) -> str:
        """What the record shows, in one sentence."""
        if self._lesson:
            return _VERDICTS[self._lesson.verdict]
        if self.questions < calibration.ENOUGH_FOR_A_LESSON:
            return "It is too soon to say whether the team’s percentages can be taken at face value."
        return "The team’s percentages show no clear bias so far."

    @property
    def grounds(self) -> str:
        """What the verdict rests on."""
        basis, lesson = count(self.questions, "settled yes/no or multiple-choice question"), self._lesson
        if lesson is None and self.questions < calibration.ENOUGH_FOR_A_LESSON:
            return f"That takes at least {calibration.ENOUGH_FOR_A_LESSON}, and this report has {basis}."
        if lesson is None:
            return f"This rests on {basis}. A longer record could still show one."
        said, happened = f"{lesson.bin.said:.0%}", f"{lesson.bin.happened:.0%}"
        if lesson.verdict == "calibrated":
            return f"Over {basis}, things happened about as often as it said."
        if lesson.either_way:
            return f"When it was {said} sure, either way, it was right {happened} of the time, over {basis}."
        return f"When it said about {said}, that happened {happened} of the time, over {basis}."

    @property
    def ranges(self) -> str:
        """How the ranges for numbers and dates did, if there were any."""
        if not self.held:
            return ""
        fault = range_fault(sum(self.held), len(self.held))
        return (
            f"For numbers and dates, the team’s range held the outcome {sum(self.held):,} of "
            f"{count(len(self.held), 'time')}. It should hold 9 times in 10"
            + (f", so the ranges have been too {fault}." if fault else ".")
        )


class Contest:
    """The trail against the team, by the same scores and the same test as on the board."""

    def __init__(self, period: ReportPeriod) -> None:
        audience, look = period.audience, period.look
        scope = Scope(
            audience.channels, since=look.since, until=look.until, tag=period.tag or None, zone=period.zone
        )
        self._leads = audience.store.scores.trail_leads(scope)
        self.questions = len(self._leads)
        self.reasoning = sum(lead >= _LEVEL for lead in self._leads)
        self.gut = sum(lead <= -_LEVEL for lead in self._leads)
        self.level = self.questions - self.reasoning - self.gut
        self._lead = math.fsum(self._leads) / max(self.questions, 1)
        self._is_clear = abs(self._lead) >= _LEVEL and beyond_luck(self._leads)

    @property
    def verdict(self) -> str:
        """Which did better, in one sentence."""
        if self.questions < ENOUGH_CONTESTS:
            return "It is too soon to say whether written reasoning beats gut feeling."
        if not self._is_clear:
            return "Neither written reasoning nor gut feeling is clearly ahead."
        if self._lead > 0:
            return "Written reasoning beat gut feeling."
        return "Gut feeling beat written reasoning."

    @property
    def grounds(self) -> str:
        """What the verdict rests on."""
        if not self.questions:
            return "That takes settled questions with written reasons, and forecasts from two or more people."
        basis = f"{count(self.questions, 'settled question')} had both."
        if self.questions < ENOUGH_CONTESTS:
            return f"Only {basis} A comparison takes at least {ENOUGH_CONTESTS}."
        if abs(self._lead) < _LEVEL:
            return f"{basis} On average, the two were level."
        ahead = "the reasoning" if self._lead > 0 else "the gut"
        margin = "by more than luck is likely to explain" if self._is_clear else "but that may be luck"
        return f"{basis} Allowing for the size of each miss, {ahead} did better, {margin}."
