"""The outcomes that were least expected, and what had pointed to them. Nobody is named."""

from typing import NamedTuple

from bot.views.report.period import ReportPeriod, Story
from bot.views.report.record import forecast_reasons, unnamed_reasons, words_of
from bot.views.words.figures import count, percent
from bot.views.words.lines import Wording
from core.entry import AnyEntry, Interval, Value
from core.kinds.base import Discrete, Kind
from core.results import contributions
from core.statements import Outcome

MOST_SURPRISES = 5
_JUDGED_LINES = 15
_SHOWN_LINES = 2
_NOTICEABLE = 0.1  # bits
_UNLIKELY = 0.7
"""An outcome is a surprise if it was given no more than this much of an even share: 35% on a yes/no."""
_OUTSIDE_A_RANGE = 0.1


class Surprise(NamedTuple):
    """An outcome, what was `said`, and the written reasons that pointed `toward` it and `away` from it."""

    story: Story
    outcome: str
    said: str
    remark: str
    toward: list[str]
    away: list[str]
    unnamed: list[str]
    lessons: list[str]


def foresaw(kind: Kind, value: Value, outcome: Outcome) -> bool:
    """Whether an answer had the outcome as its one favourite, or inside its range."""
    if isinstance(kind, Discrete):
        shares = list(kind.shares(value))
        return shares.pop(kind.position(outcome)) > max(shares) + 1e-9
    assert isinstance(value, Interval)
    return value.never > 0.5 if outcome == "never" else value.never < 0.5 and bool(kind.holds(value, outcome))


def _rarity(story: Story) -> float | None:
    """About what chance a surprise was given, by which to rank it. None if it was no surprise.

    Outside a range, 10% is divided by the square of how many times further off it was than the range's end.
    """
    kind, value, outcome = story.question.kind, story.last_word.headline, story.outcome
    if value is None or outcome is None:
        return None
    if isinstance(kind, Discrete):
        shares = kind.shares(value)
        chance = shares[kind.position(outcome)]
        return chance if chance <= _UNLIKELY / len(shares) + 1e-9 else None
    assert isinstance(value, Interval)
    if isinstance(outcome, str) or kind.holds(value, outcome):
        chance = value.never if outcome == "never" else 1 - value.never
        return chance if chance <= _UNLIKELY / 2 else None
    end = value.q95 if outcome > value.median else value.q05
    return _OUTSIDE_A_RANGE * ((end - value.median) / (outcome - value.median)) ** 2


def _said(story: Story, who: str, value: Value | None) -> str:
    """What chance an answer gave to the outcome or, for a number or a date, what it expected."""
    kind = story.question.kind
    if isinstance(kind, Discrete):
        chance = kind.shares(value)[kind.position(story.outcome)]
        return f"{who} put the chance of that at {percent(chance, certain=True)}."
    return f"{who} expected {story.terms.brief(value)}."


def _lessons(story: Story) -> list[str]:
    """Whether the trail, or any of the people, saw it coming."""
    then, kind, outcome, found = story.last_word, story.question.kind, story.outcome, []
    assert outcome is not None
    trail = then.latest.trail
    if trail is not None and then.latest.team is not None and foresaw(kind, trail, outcome):
        found.append(_said(story, "But the written reasoning", trail))
    beliefs = then.pooled
    if len(beliefs) > 1:
        right = sum(foresaw(kind, kind.value(belief), outcome) for belief in beliefs)
        none = "Neither" if len(beliefs) == 2 else "None"
        found.append(f"{right or none} of the {count(len(beliefs), 'forecaster')} saw it coming.")
    return found


def surprise(story: Story) -> Surprise:
    """What there is to learn from one of them. Only what was written in time is judged."""
    audience, resolution, then = story.audience, story.question.resolution, story.last_word
    assert resolution
    judged = contributions(then if then.resolution else then.after(resolution), _JUDGED_LINES)
    wording = Wording(then, audience)
    toward = [line for line, bits in judged if bits > _NOTICEABLE]
    away = [line for line, bits in reversed(judged) if bits < -_NOTICEABLE]
    lessons = _lessons(story)
    if then.latest.trail is not None and not toward and len(judged) == len(then.trail.evidence):
        lessons.insert(0, "None of the written evidence pointed clearly this way.")

    explained, unnamed = forecast_reasons(story, then), unnamed_reasons(story, then)
    if not (then.trail.lines or explained or unnamed):
        lessons.insert(0, "No reasons were written down, so there is nothing to look back on.")
    kind, outcome = then.kind, resolution.statement.outcome

    def reasons(lines: list[AnyEntry], *, right: bool) -> list[str]:
        found = [words_of(wording, line) or wording.said(line).gist for line in lines]
        found += [words for belief, words in explained if foresaw(kind, kind.value(belief), outcome) == right]
        return list(dict.fromkeys(found))[:_SHOWN_LINES]

    return Surprise(
        story,
        outcome=story.terms.outcome(outcome),
        said=_said(story, story.forecaster, then.headline),
        remark=audience.label(story.question, resolution, 300),
        toward=reasons(toward, right=True),
        away=reasons(away, right=False),
        unnamed=unnamed[: 2 * _SHOWN_LINES],
        lessons=lessons,
    )


def surprising(period: ReportPeriod) -> list[Story]:
    """The questions whose outcomes were surprises, the biggest first. A series has only its biggest."""
    rarities = [(rarity, story) for story in period.results if (rarity := _rarity(story)) is not None]
    biggest: dict[str | int, Story] = {}
    for _, story in sorted(rarities, key=lambda pair: pair[0]):
        biggest.setdefault(story.today.series or story.id, story)
    return list(biggest.values())
