"""Finding the questions that are like one: resolved ones to learn from, and open ones that it repeats.

Nothing is stored, so erased words are never matched. Shared words and tags make a short list, and only
that is read by the sentence model.
"""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress, islice

from bot.language.questions import likeness
from bot.language.questions.likeness import subject_of
from bot.store.catalogue import Heading
from bot.views.audience import Audience
from core import limits, precedents
from core.entry import DAY
from core.question import Question

_SHORT_LIST = 40
"""How many different wordings the model reads."""
_MOST_LOADED = 2 * limits.PRECEDENTS
_SAME_DEADLINE = 0.9 * DAY
"""The same day, though it ends at another time in another zone."""


class Lookalikes:
    """The questions of the same channel that an audience may see, and that are like this one."""

    def __init__(self, audience: Audience, question: Question) -> None:
        self._audience, self._question = audience, question
        self._subject = subject_of(question.title.label)

    @cached_property
    def _headings(self) -> list[Heading]:
        found = self._audience.store.catalogue.headings(self._question.channel)
        return [each for each in found if each.id != self._question.id]

    @cached_property
    def _series(self) -> list[int]:
        question = self._question
        return (
            self._audience.store.catalogue.rounds(question.channel, question.series)
            if question.series
            else []
        )

    def _short_list(self, headings: Sequence[Heading]) -> list[Heading]:
        """Those whose wording shares most with this one's. Of equals, the newest."""
        subjects = {each.sort: each for each in (subject_of(heading.title) for heading in headings)}
        best = set(sorted(subjects, key=lambda sort: -self._subject.overlap(subjects[sort]))[:_SHORT_LIST])
        return [each for each in headings if subject_of(each.title).sort in best]

    def _ranked(self) -> Iterator[int]:
        """Earlier rounds, then the same sort of question, with the tag first, and then the tag alone.

        A setback is no precedent for a success. A tag alone will do only where the answer is yes or no.
        """
        subject, tags = self._subject, set(self._question.tags)
        is_yes_or_no = "yes" in self._question.kind.outcome_words
        resolved = [
            each
            for each in self._headings
            if each.outcome
            and (each.outcome in ("yes", "no")) == is_yes_or_no
            and subject_of(each.title).is_a_setback == subject.is_a_setback
        ]
        tagged = [each.id for each in resolved if tags and not tags.isdisjoint(json.loads(each.tags))]
        listed = self._short_list(resolved)
        alike = likeness.alike(subject, [subject_of(each.title) for each in listed])
        same_events = (each for each in resolved if subject.has_same_events(subject_of(each.title)))
        worded = dict.fromkeys(each.id for each in (*compress(listed, alike), *same_events))
        yield from self._series
        yield from (id for id in tagged if id in worded)
        yield from worded
        yield from tagged if is_yes_or_no else ()

    @cached_property
    def precedents(self) -> list[Question]:
        """The resolved questions most like it, newest first."""
        found = self._audience.questions(islice(dict.fromkeys(self._ranked()), _MOST_LOADED))
        teachers = (each for each in found if precedents.can_teach(each, self._question))
        return sorted(islice(teachers, limits.PRECEDENTS), key=lambda each: -each.opened)

    @cached_property
    def twin(self) -> Question | None:
        """An earlier question, still open, that asks the same by the same day."""
        subject = self._subject
        earlier = (
            each.id
            for each in self._headings
            if not each.outcome
            and each.id < self._question.id
            and each.id not in self._series
            and subject_of(each.title).words == subject.words
            and subject.may_be_alike(subject_of(each.title))
        )
        found = self._audience.questions(islice(earlier, _MOST_LOADED)) if subject.words else ()
        return next((each for each in found if self._asks_the_same(each)), None)

    def _asks_the_same(self, other: Question) -> bool:
        """Without deadlines to compare, the titles must not name different times."""
        question, times = self._question, subject_of(other.title.label).times
        if other.closes and question.closes:
            is_same_time = abs(other.closes - question.closes) < _SAME_DEADLINE
        else:
            is_same_time = times == self._subject.times or not (times and self._subject.times)
        ours, theirs = (
            (each.ask.kind, each.condition, {option.casefold() for option in each.ask.options})
            for each in (question, other)
        )
        return is_same_time and ours == theirs and other.status(self._audience.now) == "open"
