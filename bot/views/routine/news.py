"""What belongs in a channel's summary. Nothing here depends on a forecast that was hidden at the time."""

from collections.abc import Iterable, Iterator

from bot.requests import Digest
from bot.store.catalogue import Listing
from bot.views.audience import Audience
from core.attention import STALE_AFTER
from core.entry import DAY
from core.moves import as_of, moves
from core.question import Question

_NOTICE = {"daily": 3 * DAY, "monthly": 32 * DAY}
_USUAL_NOTICE = 8 * DAY
"""How far ahead deadlines are listed: a little beyond the next summary."""


class News:
    """The numbers of the questions under each heading, most pressing first, as of the summary's end.

    A question is under one heading only. `fresh` is whether any of it was not true of the summary before.
    """

    def __init__(self, audience: Audience, look: Digest) -> None:
        self.audience, self.since, self.until = audience, look.since, look.until
        plan = audience.store.channels.settings(audience.channel).digest
        notice = _NOTICE.get(plan.every if plan else "", _USUAL_NOTICE)
        self.horizon = self.until + notice
        self._placed: set[int] = set()
        listings = list(self._listings())
        closes = {q.id: q.closes for q in listings if q.resolved is None and q.closes is not None}
        settled = {q.id: q.resolved for q in listings if q.resolved and self._within(q.resolved)}
        self.resolved = self._place(sorted(settled, key=lambda id: -settled[id]))
        self.overdue = self._place(id for id, at in closes.items() if at <= self.until)[::-1]
        unresolved = [q for q in listings if q.resolved is None and q.id not in self._placed]
        self.moved = self._place(self._by_move(q.id for q in unresolved if q.touched > self.since))
        self.closing = self._place(id for id, at in closes.items() if at <= self.horizon)
        self.new = self._place(sorted((q.id for q in unresolved if self._within(q.opened)), reverse=True))
        lapsed = (q.id for q in unresolved if self._within(q.touched + STALE_AFTER))
        self.quiet = self._place(q.id for q in self.questions(lapsed) if not q.hidden(self.until))
        self.fresh = any(
            (
                *(self.resolved, self.moved, self.quiet),
                any(self._within(q.opened) for q in listings),
                any(self._within(at) or self._within(at - notice) for at in closes.values()),
            )
        )

    def questions(self, ids: Iterable[int]) -> Iterator[Question]:
        """Questions as the whole channel could see them at the summary's end."""
        for question in self.audience.questions(ids):
            yield as_of(question, self.until).seen_by(None, self.until)

    def _within(self, at: float | None) -> bool:
        return at is not None and self.since < at <= self.until

    def _place(self, ids: Iterable[int]) -> list[int]:
        unplaced = [id for id in ids if id not in self._placed]
        self._placed.update(unplaced)
        return unplaced

    def _listings(self) -> Iterator[Listing]:
        """The catalogue has the present. Only questions that have changed since need to be wound back."""
        for listing in self.audience.store.catalogue.listings(self.audience.channels, self.since):
            if listing.touched <= self.until:
                yield listing
            elif listing.opened <= self.until:
                for then in self.questions([listing.id]):
                    resolved = then.resolution.at if then.resolution else None
                    yield listing._replace(touched=then.latest.at, closes=then.closes, resolved=resolved)

    def _by_move(self, ids: Iterable[int]) -> list[int]:
        sizes = {q.id: max((m.size for m in moves(q, self.since)), default=0) for q in self.questions(ids)}
        return sorted(filter(sizes.__getitem__, sizes), key=lambda id: (-sizes[id], id))
