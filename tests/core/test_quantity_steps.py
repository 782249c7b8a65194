"""A long trail is scored by short cuts, which must give what working out each step afresh gives."""

import random
from contextlib import suppress
from itertools import pairwise

import pytest

from core import quantity, quantity_steps
from core import statements as s
from core.entry import DAY, Entry
from core.question import Question
from core.refusal import Refusal


def prior(source):
    return s.NumberStart(role="base rate", source=source)


def between(low, high, **more):
    return prior(s.Range(low=low, high=high, **{"log": True, "heavy": True} | more))


def family(name, **parameters):
    return prior(s.Family(name=name, parameters=parameters))


def number(scale="plain"):
    return s.Ask(kind="number", scale=scale)


DATE, SOON = s.Ask(kind="date"), between(20, 80, origin=1, never=0.1)
CASES = {
    "a range": (number(), [between(10, 90)], [40, 1e4, -1]),
    "a range of the first release": (number(), [between(10, 90, heavy=False)], [40, 900]),
    "two far apart": (number(), [between(10, 20), between(60, 90)], [15, 40]),
    "two in conflict with an estimate": (
        number(),
        [
            family("normal", mean=0, sd=1),
            family("normal", mean=900, sd=1),
            s.Estimate(value=450, spread=1, doubt=0),
        ],
        [225, 675],
    ),
    "a power law": (number(), [family("pareto", alpha=1, median=20)], [10, 40]),
    "past cases": (number(), [prior(s.PastCases(cases=(12, 20, 31, 39), weighed=True))], [45]),
    "bounded": (number(), [between(10, 90), s.RuleOutSide(side="above", bound=60)], [40, 60, 70]),
    "a count": (number("count"), [between(10, 90)], [0, 40, 5000]),
    "a share": (number("share"), [between(0, 90, log=False)], [0, 40, 100]),
    "a date": (DATE, [SOON], [40.5, "never"]),
    "a date that is late": (DATE, [SOON, s.RuleOutSide(side="below", bound=45)], [50.5, "never"]),
}


def said_next(question, dice, *, usual):
    """Mostly evidence and estimates. Unless `usual`, also whatever changes a trail other than at its end."""
    news = s.NumberEvidence(ratio=dice.uniform(0.6, 1.6))
    estimate = s.Estimate(value=dice.uniform(20, 70), spread=dice.uniform(5, 30))
    choices = [news] * 6 + [s.Observed(successes=dice.randint(0, 5), trials=5)] * (
        question.ask.scale == "share"
    )
    choices += [estimate, s.Withdraw()]
    if lines := question.trail.having(s.NumberEvidence):
        line = dice.choice(lines)
        rated = dice.choice([line, *question.trail.repeats.get(line.number, ())])
        choices += [s.Rating(target=rated.number, strength=s.Ratio(ratio=dice.uniform(0.5, 2)))] * 2
        if not usual:
            replacing = news.model_copy(update={"replaces": line.number})
            choices += [news.giving(line.news), replacing, s.Retract(position=line.position)]
    if not usual and (estimates := question.trail.having(s.Estimate)):
        choices += [s.Trust(target=dice.choice(estimates).number), between(20, 60)]
    return dice.choice(choices)


def after(question, statement, dice):
    """The question with one more message, which may have been written before the last few."""
    at, line = DAY + len(question.entries), question.last_number + 1
    number = line if isinstance(statement, s.TrailLine) else None
    written = at - dice.choice([0] * 20 + [5])
    return question.after(
        Entry(len(question.entries), dice.choice("abc"), at, written, "", statement, number)
    )


def stages(ask, opening, steps, *, usual=True):
    dice = random.Random(repr(opening))
    found = [Question(1, "C", [Entry(0, "a", DAY, DAY, "", ask)])]
    for statement in opening:
        found.append(after(found[-1], statement, dice))
    for _ in range(steps):
        found.append(after(found[-1], said_next(found[-1], dice, usual=usual), dice))
    return found


def afresh(question, outcome):
    with suppress(Refusal):
        if (found := quantity.infer(question.trail, question.kind.scale)) and found.interval:
            never = found.never
            return never if outcome == "never" else (1 - never) * found.scale.weight(found.posterior, outcome)
    return None


@pytest.mark.parametrize("usual", [True, False])
@pytest.mark.parametrize(("ask", "opening", "outcomes"), CASES.values(), ids=CASES)
def test_steps_weighed_together_get_what_each_gets_alone(ask, opening, outcomes, usual):
    steps = stages(ask, opening, 28, usual=usual)[1:]
    for outcome in outcomes:
        together = steps[-1].kind.supports([step.trail for step in steps], outcome)
        assert together == pytest.approx([afresh(step, outcome) for step in steps], rel=1e-9, abs=1e-290)


def test_a_step_whose_lines_cannot_all_hold_has_no_weight():
    steps = stages(number(), [family("uniform", lo=10, hi=90), s.RuleOutSide(side="below", bound=95)], 20)
    weights = steps[-1].kind.supports([step.trail for step in steps], 50)
    assert weights == [None, pytest.approx(1 / 80), *[None] * 21]


@pytest.mark.parametrize("case", ["a range", "two far apart", "a count", "a share", "a date that is late"])
def test_a_long_trail_needs_few_posteriors_of_its_own(case, monkeypatch):
    ask, opening, outcomes = CASES[case]
    steps, alone = stages(ask, opening, 300), []
    monkeypatch.setattr(quantity_steps, "_alone", lambda step, weigh: alone.append(step))
    steps[-1].kind.supports([step.trail for step in steps], outcomes[0])
    assert len(alone) < 16


@pytest.mark.parametrize("usual", [True, False])
@pytest.mark.parametrize(("at_once", "fewest"), [(1, 150), (3, 26)])
def test_a_trail_that_is_extended_is_the_one_that_would_be_made_afresh(usual, at_once, fewest):
    steps, extended = stages(number(), [between(10, 90)], 300, usual=usual)[::at_once], 0
    for earlier, later in pairwise(steps):
        added, expected = later.entries[len(earlier.entries) :], Question(1, "C", later.entries).trail
        extended += earlier.trail.extended(added, earlier.last_number) is not None
        assert earlier.after(*added).trail == later.trail == expected
    assert extended > fewest


def test_a_repeat_joins_the_trail_without_its_being_made_afresh():
    dice, news = random.Random(1), s.NumberEvidence(ratio=2)
    first = after(stages(number(), [between(10, 90)], 0)[-1], news, dice)
    repeat = after(first, news.giving(first.latest.news), dice).latest
    trail = first.trail.extended([repeat], first.last_number)
    assert (trail.lines, trail.repeats) == (first.trail.lines, {first.latest.number: [repeat]})
    assert not first.trail.repeats
