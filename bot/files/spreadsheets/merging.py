"""Adding a spreadsheet's questions to those that earlier imports brought."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from bot.files.spreadsheets import replay
from bot.files.spreadsheets.faults import RowFault
from bot.files.spreadsheets.names import Names
from bot.files.spreadsheets.past import IMPORTED, Call, PastQuestion
from bot.files.spreadsheets.table import shown
from bot.store import Store
from bot.store.archive import Beginning
from bot.store.jobs import UpdateCard
from bot.store.staging import Staging
from bot.usecases import scheduling
from core import limits
from core import statements as s
from core.question import Question

MOST_POOLED = 20_000_000
"""The team number is pooled anew at each instant, so a question's work is its instants times its people."""


class Merge:
    """Stages what is new in a file, and keeps a `tally` for the summary.

    A question that cannot be added is `refused`, with its fault.
    """

    def __init__(self, store: Store, staging: Staging, names: Names, zone: str) -> None:
        self._store, self._staging, self._zone = store, staging, zone
        self._people = names.met
        self._stored: dict[tuple[str, str], list[Beginning]] = defaultdict(list)
        for beginning in store.archive.beginnings():
            self._stored[beginning.channel, beginning.source].append(beginning)
        self._with_cards: list[Question] = []
        self.tally: Counter[str] = Counter()
        self.refused: list[tuple[PastQuestion, RowFault]] = []

    def stage(self, questions: Sequence[PastQuestion], progress: Callable[[int, int], None]) -> None:
        """Stage the questions, oldest first."""
        pasts: list[PastQuestion] = []
        for question in questions:
            with self._or_refused(question):
                pasts += self._as_asked(question)
        pasts.sort(key=lambda past: past.opened)
        twins = [self._claim(past) for past in pasts]
        done, total = 0, sum(1 + len(past.calls) for past in pasts)
        for past, twin in zip(pasts, twins, strict=True):
            with self._or_refused(past):
                self._stage(past, twin)
            progress(done := done + 1 + len(past.calls), total)

    @contextmanager
    def _or_refused(self, past: PastQuestion) -> Iterator[None]:
        before = self.tally.copy()
        try:
            yield
        except RowFault as fault:
            self.tally = before
            self.refused.append((past, fault))

    def _stage(self, past: PastQuestion, twin: Beginning | None) -> None:
        if not (twin and (stored := self._store.questions.get(twin.id))):
            self._staging.add(self._new(past))
        elif (question := self._merged(_dated_as(past, twin), stored)).entries != stored.entries:
            self._staging.add(question, replacing=twin)
            if self._store.questions.card(twin.id):
                self._with_cards.append(question)
            self.tally["updated"] += 1
        else:
            return
        self.tally.update(past.remarks)

    def follow_up(self) -> None:
        """Name the people who have no name yet. Have any updated question's card and timers follow it."""
        for name, who in self._people.items():
            person = self._store.people.get(who)
            if name != who and who in self._staging.authors and not person.name:
                self._store.people.put(replace(person, name=name))
        for question in self._with_cards:
            scheduling.schedule(self._store, question)
            self._store.outbox.add(question.channel, UpdateCard(question=question.id))

    def _stored_copy(self, past: PastQuestion) -> Beginning | None:
        near = [b for b in self._stored[past.channel, past.source] if _is_copy(b, past)]
        return min(near, key=lambda beginning: abs(beginning.written - past.opened), default=None)

    def _claim(self, past: PastQuestion) -> Beginning | None:
        if twin := self._stored_copy(past):
            self._stored[past.channel, past.source].remove(twin)
        return twin

    def _as_asked(self, past: PastQuestion) -> Iterator[PastQuestion]:
        """A multiple choice keeps the form that it took when it was first imported."""
        if not past.parts or (past.options and not any(map(self._stored_copy, past.parts))):
            yield past
            return
        if twin := self._stored_copy(past):
            raise _conflict(past, twin.id, "as one choice, and its options no longer exclude each other")
        self.tally["split"] += 1
        yield from past.parts

    def _new(self, past: PastQuestion) -> Question:
        for other in self._stored[past.channel, past.source]:
            if other.written < past.end and past.opened < other.end:
                raise _conflict(past, other.id, "with another opening time. Check `--zone`")
        hidden = past.hidden or self._store.channels.settings(past.channel).hidden
        past = replace(past, hidden=hidden, calls=self._new_forecasts(past, []))
        self.tally["questions"] += 1
        if any(call.at < past.opened for call in past.calls):
            self.tally["early"] += 1
        return replay.replayed(past, self._zone)

    def _new_forecasts(self, past: PastQuestion, stored: Sequence[Call]) -> list[Call]:
        """The file's forecasts that count, and are not stored."""
        distinct = list(dict.fromkeys(reversed(past.calls)))[::-1]  # a repeated row keeps its last place
        counting = [call for call in distinct if call.at < past.end]
        news = list(_unmatched(counting, stored)) if stored else counting
        self.tally.update(forecasts=len(news), known=len(counting) - len(news))
        self.tally.update(late=len(distinct) - len(counting), repeated=len(past.calls) - len(distinct))
        people, instants = len({call.who for call in counting}), len({call.at for call in counting})
        if people * instants > MOST_POOLED:
            raise _fault(
                past,
                f"has {people:,} forecasters and {instants:,} times. "
                f"Multiplied, they can be at most {MOST_POOLED:,}: round the times to the hour or the day.",
            )
        return news

    def _merged(self, past: PastQuestion, stored: Question) -> Question:
        """The stored question with what the file adds. Nothing is lost, and an older file undoes nothing."""
        calls = [
            Call(entry.author, entry.source, entry.at, entry.statement.belief)
            for entry in stored.entries
            if type(entry.statement) is s.Forecast and entry.source.startswith(IMPORTED)
        ]
        discussed = any(not entry.source.startswith(IMPORTED) for entry in stored.said)
        if past.options != stored.ask.options or not stored.kind.outcome_count:
            return self._with_other_options(past, stored, calls, discussed=discussed)
        past = replace(_reconciled(past, stored, discussed=discussed), asker=self._who(stored.owner))
        news = self._new_forecasts(past, calls)
        if discussed:  # receipts and retractions point at its entries, so they must stay where they are
            self.tally["appended"] += len(news)
            return replay.continued(stored, news, past)
        kept = [call._replace(who=self._who(call.who)) for call in calls if call.at < past.end]
        self.tally["renamed"] += sum(call.who != self._who(call.who) for call in calls)
        spellings = {call.who.casefold(): call.who for call in kept}
        news = [call._replace(who=spellings.get(call.who.casefold(), call.who)) for call in news]
        return replay.replayed(replace(past, calls=kept + news), stored.zone, stored.id)

    def _who(self, author: str) -> str:
        """Someone who was kept as a name gets the Slack ID that has been given since."""
        return self._people.get(author, author)

    def _with_other_options(
        self, past: PastQuestion, stored: Question, calls: Sequence[Call], *, discussed: bool
    ) -> Question:
        """Fatebook leaves out an option until it has a forecast, so a later export can have more."""
        here, there = ({call[1:3] for call in some if call.at < past.end} for some in (calls, past.calls))
        if there <= here and (past.outcome is None or stored.resolution):
            self.tally["known"] += len(there)
            return stored
        if discussed or not here <= there:
            raise _conflict(past, stored.id, "with other options")
        past = replace(past, calls=self._new_forecasts(past, []), hidden=bool(stored.ask.hidden))
        self.tally.update(forecasts=-len(here), known=len(here))
        return replay.replayed(past, stored.zone, stored.id)


def _fault(past: PastQuestion, cause: str) -> RowFault:
    return RowFault(past.rows[0], f": {shown(past.title)} {cause}")


def _conflict(past: PastQuestion, id: int, how: str) -> RowFault:
    advice = f"Take its rows out of the file, or delete Q{id} to import it afresh."
    return _fault(past, f"is already here as Q{id}, {how}. {advice}")


def _is_copy(stored: Beginning, past: PastQuestion) -> bool:
    """Whether a stored question with the same title is this one: by its opening, or else by its end."""
    if not past.undated:
        return _same_time(stored.written, past.opened)
    if past.stated_end is None or stored.end == math.inf:
        return True
    return any(at is not None and _same_time(at, past.stated_end) for at in (stored.closes, stored.end))


def _dated_as(past: PastQuestion, stored: Beginning) -> PastQuestion:
    """An undated question keeps the opening that it was first given, and so do its forecasts."""
    if not past.undated:
        return past
    calls = [call._replace(at=stored.written) for call in past.calls]
    resolved_at = past.resolved_at and max(past.resolved_at, stored.written + 1)
    return replace(past, calls=calls, resolved_at=resolved_at)


def _reconciled(past: PastQuestion, stored: Question, *, discussed: bool) -> PastQuestion:
    """The file's question, keeping each stored value that the file lacks or gives less exactly."""
    first, closes = stored.entries[0], stored.closes
    if resolution := stored.resolution:
        if past.outcome not in (None, resolution.statement.outcome) and not discussed:
            raise _conflict(past, stored.id, "with another outcome")
        past = replace(past, outcome=resolution.statement.outcome, resolved_at=resolution.at)
    if past.closes is not None and not discussed and (closes is None or past.closes >= closes + 60):
        closes = past.closes
    return replace(
        past,
        title=first.label,
        opened=first.written,
        closes=closes,
        hidden=bool(stored.ask.hidden),
        tags=tuple(dict.fromkeys(stored.tags + past.tags))[: limits.TAGS],
        notes=stored.criteria.text if stored.criteria else past.notes if first.label else None,
    )


def _same_time(a: float, b: float) -> bool:
    """Whether one time is the other as a spreadsheet saves it: without its fraction, or its seconds."""
    return abs(a - b) < 0.001 or any(abs(a - b) < step and not (a % step and b % step) for step in (1, 60))


def _gist(call: Call) -> tuple[object, ...]:
    """Who said what, to the digits that a spreadsheet keeps."""
    shares = call.belief.shares if isinstance(call.belief, s.Shares) else (getattr(call.belief, "p", 0),)
    return call.source, *(round(share, 7) for share in shares)


def _unmatched(calls: list[Call], stored: Sequence[Call]) -> Iterator[Call]:
    """The file's forecasts that are not stored. A stored one matches one, at the same or a rounded time."""
    here, there = ({(_gist(call), call.at) for call in some} for some in (stored, calls))
    spare: dict[tuple[object, float], list[float]] = defaultdict(list)
    for gist, at in sorted(here - there):
        spare[gist, at // 60].append(at)
    for call in calls:
        if (gist := _gist(call), call.at) in here:
            continue
        minutes = (spare.get((gist, call.at // 60 + step), []) for step in (0, -1, 1))
        match = next(((times, at) for times in minutes for at in times if _same_time(at, call.at)), None)
        if match:
            match[0].remove(match[1])
        else:
            yield call
