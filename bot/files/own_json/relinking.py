"""Keeping links pointed at the right questions when an import changes their numbers or leaves some out."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from bot.store import Store
from bot.store.erasing import redraw, replace_words
from bot.store.jobs import UpdateCard
from bot.store.messages import is_timestamp
from bot.store.posts import about
from core import limits, links
from core.entry import AnyEntry
from core.question import Question
from core.refusal import require
from core.statements import Forecast, Reference


class Linked(NamedTuple):
    """A question that follows others, as the file has it, and any copy that was stored before the import."""

    filed: Question
    stored: Question | None

    def unfolded(self) -> "Linked":
        """A copy with only the entries, and nothing that was worked out from them."""
        filed, stored = self
        return Linked(
            Question(filed.id, filed.channel, filed.entries),
            stored and Question(stored.id, stored.channel, stored.entries),
        )

    def known_numbers(self) -> dict[int, int]:
        """The numbers that its parts have here, as far as the stored copy shows. The file may lack them."""
        numbers = {}
        for there, here in zip(self.filed.said, self.stored.said if self.stored else (), strict=False):
            for old, new in zip(_references(there), _references(here), strict=False):
                numbers[old.question] = new.question
        return numbers


def _references(entry: AnyEntry) -> list[Reference]:
    said = entry.statement
    return (said.belief if isinstance(said, Forecast) else said).references()


def is_link(entry: AnyEntry) -> bool:
    """Whether an entry holds another question's number."""
    return bool(entry.statement.question_numbers())


def relink(store: Store, linked: Iterable[Linked], numbers: Mapping[int, int]) -> None:
    """Renumber the links of questions that have just landed, and have every link brought up to date."""
    for each in linked:
        id = numbers[each.filed.id]
        moved = links.renumbered(each.filed, {**numbers, **each.known_numbers()})
        landed = store.questions.get(id)
        for filed, entry in zip(each.filed.entries, moved.entries, strict=True):
            if is_link(entry):
                store.questions.restate(id, entry.position, entry.statement)
                _reword(store, id, landed.at_position(entry.position) if landed else None, filed, entry)
        store.questions.note_links(Question(id, moved.channel, moved.entries))
        if moved.entries != each.filed.entries:
            store.outbox.add(moved.channel, UpdateCard(question=id))
            redraw(store, [about(id)])
    for each in linked:
        require(
            max(store.links.below(numbers[each.filed.id]).values()) <= limits.LINK_DEPTH,
            f"Q{each.filed.id} builds on a circle, or on a chain of more than {limits.LINK_DEPTH} links.",
        )
    store.pass_on_all()


def _reword(store: Store, id: int, landed: AnyEntry | None, filed: AnyEntry, moved: AnyEntry) -> None:
    """Put the new numbers in an entry's words, unless those have been erased or renumbered here already.

    A reply's text stays as it is in Slack, because an edit is recognised by comparing the two.
    """
    old, new = (
        (filed.text, filed.label),
        (filed.text if is_timestamp(filed.source) else moved.text, moved.label),
    )
    if landed and (landed.text, landed.label) == old != new:
        replace_words(store, id, filed.position, *new)
