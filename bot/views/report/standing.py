"""Where questions stand: a line for each, and for each tag, how many are expected to come true."""

import math
import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from bot.views.report.period import ReportPeriod, Story
from bot.views.words import links
from bot.views.words.figures import count, day, last_day
from bot.views.words.prospects import DecisionTerms
from bot.views.words.standing import given, is_overdue
from bot.views.words.terms import Terms
from bot.views.words.values import Amounts, terms_for
from core.entry import Interval, Prospects, Value
from core.moves import Move, moves
from core.question import Question

MOST_TAGS = 12
MOST_ROWS = 50
_SHORT_LIST = 8
_KEY_RESULTS = re.compile(r"(?<![a-z])(?:okr|kr|goal|objective|key.?result)s?(?![a-z])")


class QuestionLine(NamedTuple):
    """A question in a list: its `answer` in brief, the `detail` of that, and any `chance` of yes to draw."""

    story: Story
    answer: str
    detail: str
    chance: float | None
    notes: list[str]


class TagTotal(NamedTuple):
    """Some yes/no questions: how many came true or did not, and the `chances` of those that are open."""

    yes: int
    no: int
    chances: list[float]
    without_number: int

    @property
    def total(self) -> int:
        """How many are counted."""
        return self.yes + self.no + len(self.chances)

    @property
    def expected(self) -> float:
        """How many come true on average. This holds however the questions are related."""
        return self.yes + math.fsum(self.chances)

    @property
    def likely(self) -> tuple[int, int]:
        """The 5% and 95% points of how many come true, if they are independent.

        >>> TagTotal(yes=1, no=1, chances=[0.5] * 10, without_number=0).likely
        (3, 9)
        """
        shares = np.ones(1)
        for chance in self.chances:
            shares = np.convolve(shares, [1 - chance, chance])
        low, high = np.searchsorted(shares.cumsum(), [0.05, 0.95])
        return self.yes + int(low), self.yes + int(high)

    @property
    def headline(self) -> str:
        """How many came true, or are expected to."""
        if not self.chances:
            return f"{self.yes:,} of {self.total:,} came true"
        return f"{round(self.expected, 1):,g} of {self.total:,} expected to come true"


class Group(NamedTuple):
    """The questions that have a tag, or with no `tag`, the open ones that are in no other group."""

    tag: str
    is_key: bool
    roll_up: TagTotal | None
    lines: list[QuestionLine]
    unlisted: str

    @property
    def weakest(self) -> QuestionLine | None:
        """The least likely of several open yes/no questions."""
        waiting = [line for line in self.lines if line.chance is not None]
        return min(waiting, key=lambda line: line.chance or 0) if len(waiting) > 1 else None


def in_brief(terms: Terms, value: Value) -> tuple[str, str]:
    """A value as its main figure, and the rest."""
    whole = terms.brief(value)
    if isinstance(terms, Amounts) and isinstance(value, Interval):
        middle = terms.middle(value)
        return middle, whole.removeprefix(middle).strip(" ,")
    if isinstance(terms, DecisionTerms) and isinstance(value, Prospects) and len(value.known) > 1:
        return "Undecided", terms.lead(value)
    first, _, rest = whole.partition(" · ")
    return first, rest


def forecast_of(question: Question, now: float) -> str:
    """What the team says or, until someone forecasts, the trail. Nothing if neither has a number."""
    if question.headline is None:
        return ""
    return terms_for(question, now).brief(question.headline) + given(question)


def ending(question: Question, now: float) -> str:
    """How a resolved question ended."""
    assert question.resolution
    outcome, terms = question.resolution.statement.outcome, terms_for(question, now)
    if not question.kind.is_forecast:
        return terms.ending(outcome)
    return "Void" if outcome == "ambiguous" else terms.outcome(outcome)


def _direction(move: Move) -> str:
    if isinstance(move.before, float) and isinstance(move.after, float):
        return "▲ Up from" if move.after > move.before else "▼ Down from"
    return "Was"


def _open_notes(period: ReportPeriod, story: Story) -> list[str]:
    question, audience, notes = story.question, period.audience, []
    if story.today.hidden(audience.now) and question.latest.team is None:
        notes.append("Forecasts are hidden")
    if question.kind.is_forecast and question.headline is not None:
        side = "trail" if question.latest.team is None else "team"
        if side == "trail":
            notes.append("From the written reasoning")
        elif narrowed := given(question):
            notes.append(narrowed.strip(", ").capitalize())
        for move in moves(question, period.look.since or -math.inf):
            if move.side == side:
                notes.append(f"{_direction(move)} {in_brief(story.terms, move.before)[0]}")
    if question.condition:
        notes.append(f"Only if {links.name(audience, question, question.condition)}")
    if is_overdue(question, period.end):
        notes.append("Overdue")
    if question.closes is not None:
        deadline = last_day(question.closes, question.zone, audience.now)
        is_due = question.status(period.end + 1) == "closed"
        notes.append(f"Closed {deadline}, outcome awaited" if is_due else f"Closes {deadline}")
    if story.today.resolution:
        notes.append(f"Settled since: {ending(story.today, audience.now)}")
    return notes


def line(period: ReportPeriod, story: Story) -> QuestionLine:
    """Where one question stands, or how it ended."""
    question, now = story.question, period.audience.now
    if question.resolution:
        notes = [f"Ended {day(story.ended - 1, question.zone, now)}"]
        if story.has_result and (said := forecast_of(story.last_word, now)):
            notes.append(f"{story.forecaster} said {said}")
        return QuestionLine(story, ending(question, now), "", None, notes)
    value, notes = question.headline, _open_notes(period, story)
    if value is None:
        return QuestionLine(
            story, "", "Not shown yet" if story.today.hidden(now) else "No number yet", None, notes
        )
    chance = value if isinstance(value, float | int) else None
    return QuestionLine(story, *in_brief(story.terms, value), chance, notes)


def roll_up(stories: list[Story]) -> TagTotal | None:
    """The yes/no questions among these, counted as `count of tag` counts them. It takes at least two."""
    asked = [story for story in stories if story.question.ask.kind == "yesno"]
    outcomes = [story.outcome for story in asked]
    values = [story.question.headline for story in asked if story.outcome is None]
    chances = [value for value in values if isinstance(value, float | int)]
    found = TagTotal(outcomes.count("yes"), outcomes.count("no"), chances, len(values) - len(chances))
    return found if found.total > 1 else None


def _group(period: ReportPeriod, tag: str, stories: list[Story]) -> Group:
    """Open questions come first, the soonest due on top. Only key results and short lists show the rest."""
    is_key = bool(_KEY_RESULTS.search(tag))
    waiting = [story for story in stories if story.outcome is None]
    waiting.sort(key=lambda story: story.question.closes or math.inf)
    settled = [story for story in stories if story.outcome is not None]
    in_full = is_key or tag == period.tag or len(stories) <= _SHORT_LIST
    shown = (waiting + settled if in_full else waiting)[:MOST_ROWS]
    shown_open = min(len(waiting), MOST_ROWS)
    rest = {"open": len(waiting) - shown_open, "settled": len(settled) - (len(shown) - shown_open)}
    unlisted = " and ".join(count(n, f"{state} question") for state, n in rest.items() if n)
    lines = [line(period, story) for story in shown]
    return Group(tag, is_key, roll_up(stories) if tag else None, lines, unlisted)


def groups(period: ReportPeriod) -> tuple[list[Group], int]:
    """Key results, the other tags from the largest down, and the rest. Also, how many tags were left out."""
    tagged = defaultdict(list)
    for story in period.stories:
        for tag in story.today.tags:
            tagged[tag].append(story)
    tags = [tag for tag, stories in tagged.items() if len(stories) > 1 or _KEY_RESULTS.search(tag)]
    tags.sort(key=lambda tag: (tag != period.tag, not _KEY_RESULTS.search(tag), -len(tagged[tag]), tag))
    found = [_group(period, tag, tagged[tag]) for tag in tags[:MOST_TAGS]]
    grouped = set(tags[:MOST_TAGS])
    if others := [story for story in period.open if grouped.isdisjoint(story.today.tags)]:
        found.append(_group(period, "", others))
    return found, len(tags[MOST_TAGS:])
