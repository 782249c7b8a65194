"""Which questions a report covers, and the state in which it shows each."""

import math
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from bot.requests import Report
from bot.views.audience import Audience
from bot.views.words.figures import local
from bot.views.words.terms import Terms
from bot.views.words.values import terms_for
from core import limits
from core.entry import DAY
from core.moves import as_of
from core.question import Question
from core.results import known_at
from core.statements import Outcome

_CLOCKS_DIFFER_BY = 2 * DAY


@dataclass
class Story:
    """One question as the report shows it, and the same question `today`."""

    audience: Audience
    question: Question
    today: Question

    @property
    def id(self) -> int:
        """The question's number."""
        return self.question.id

    @cached_property
    def title(self) -> str:
        """Today's title, since an earlier one may have been erased."""
        return self.audience.title(self.today, limits.TITLE_LENGTH)

    @cached_property
    def terms(self) -> Terms:
        """The wording for its kind."""
        return terms_for(self.question, self.audience.now)

    @property
    def outcome(self) -> Outcome | None:
        """How it ended, or None if it is shown as open."""
        return self.question.resolution.statement.outcome if self.question.resolution else None

    @property
    def has_result(self) -> bool:
        """Whether it ended in a way that a forecast can be compared with."""
        return self.question.kind.is_forecast and self.outcome not in (None, "ambiguous")

    @property
    def ended(self) -> float:
        """When it ended, if it is not shown as open."""
        return _ended(self.question)

    @cached_property
    def last_word(self) -> Question:
        """A question that has ended, at the last moment at which a forecast counted."""
        return as_of(self.question, self.ended)

    @property
    def forecaster(self) -> str:
        """Whose number the last word was."""
        return "The written reasoning" if self.last_word.latest.team is None else "The team"


def _ended(question: Question) -> float:
    """When a resolved question closed or was known, whichever came first. A decision ends with its choice."""
    closes = question.closes if question.kind.is_forecast else None
    return min(known_at(question), closes or math.inf)


def _on_the_clock(at: float, zone: str) -> datetime:
    return local(at, zone).replace(tzinfo=None)


class ReportPeriod:
    """The questions that ended in a period, and those that were open at its `end`.

    As on the board, a question belongs to the period in which it closed or was known, even if its outcome
    was entered later.
    """

    def __init__(self, audience: Audience, look: Report) -> None:
        self.audience, self.look, self.tag = audience, look, look.tag.casefold()
        self.is_past = look.until is not None and look.until <= audience.now
        self.end = look.until - 1 if look.until is not None and self.is_past else audience.now
        questions = list(audience.questions(self._candidates()))
        self.zone = look.zone
        self.stories = [story for question in questions if (story := self._story(question))]
        self.open = [story for story in self.stories if story.outcome is None]
        self.settled = [story for story in self.stories if story.outcome is not None]
        self.results = [story for story in self.settled if story.has_result]

    def _candidates(self) -> list[int]:
        """All but the questions that were resolved well before the period, oldest first."""
        find, channels = self.audience.store.catalogue.find, self.audience.channels
        since = None if self.look.since is None else self.look.since - _CLOCKS_DIFFER_BY
        resolved = find(channels, resolved=True, tag=self.tag, resolved_since=since)
        return sorted({*resolved, *find(channels, resolved=False, tag=self.tag)})

    def ended_before(self, question: Question, moment: float) -> bool:
        """Whether a question ended before a moment, by the calendar: March 31 is one day for everyone."""
        if question.resolution is None:
            return False
        return _on_the_clock(_ended(question) - 1, question.zone) < _on_the_clock(moment, self.zone)

    def _story(self, today: Question) -> Story | None:
        since, until = self.look.since, self.look.until
        if since is not None and (since > self.end or self.ended_before(today, since)):
            return None
        if today.resolution and (until is None or self.ended_before(today, until)):
            return Story(self.audience, today, today)
        if today.opened > self.end:
            return None
        then = as_of(today, self.end) if self.is_past else today
        while then.resolution:  # it was reopened later, or belongs to the next period on its own calendar
            then = then.before(then.resolution.position)
        return Story(self.audience, then, today)

    def date(self, at: float) -> str:
        """A day in full, such as `March 31, 2031`."""
        when = local(at, self.zone)
        return f"{when:%B} {when.day}, {when.year}"

    @property
    def last(self) -> float:
        """The period's last moment, which may be still to come."""
        return self.end if self.look.until is None else self.look.until - 1

    @property
    def name(self) -> str:
        """The period by its dates, since "last quarter" will not stay true."""
        since, last = self.look.since, self.date(self.last)
        if since is None:
            return f"All time, up to {last}"
        first = self.date(since)
        if first == last:
            return last
        return f"{first.removesuffix(last[last.index(',') :])} to {last}"
