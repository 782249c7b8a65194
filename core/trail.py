"""Which of a question's written lines stand, once replacements and repeats are taken into account."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeVar

from core.entry import Entry
from core.statements import Follow, Remark, StartingPoint, Statement, View

S = TypeVar("S", bound=Statement)


@dataclass(frozen=True)
class Trail:
    """The standing lines, starting points first, and the ratings and trust given to them.

    Of the lines that give the same news, only the lowest numbered is in `lines`. The rest are its `repeats`,
    so if it is taken back, the next takes its place. What is said of a repeat is said of that first line.
    """

    lines: tuple[Entry[Any], ...]
    remarks: tuple[Entry[Any], ...] = ()
    repeats: Mapping[int | None, Sequence[Entry[Any]]] = field(default_factory=dict)
    followed: Mapping[int, Follow] = field(default_factory=dict)
    """What each question that a line refers to last said, by its number."""

    @classmethod
    def of(cls, lines: Sequence[Entry[Any]], remarks: Sequence[Entry[Any]]) -> Self:
        """The trail made by these unretracted lines."""
        by_age = sorted(lines, key=lambda line: line.recency)
        latest = {line.statement.slot(line.author) or line.number: line for line in by_age}
        replaced = {line.statement.replaces for line in lines}
        first_of = {line.news: line.number for line in sorted(lines, key=lambda e: -(e.number or 0))}
        standing = (e for e in latest.values() if replaced.isdisjoint({e.number, first_of[e.news]}))
        by_news = defaultdict(list)
        for line in sorted(standing, key=lambda e: (not isinstance(e.statement, StartingPoint), e.number)):
            by_news[_news(line)].append(line)
        repeats = {first.number: others for first, *others in by_news.values() if others}
        firsts = {repeat.number: first for first, others in repeats.items() for repeat in others}
        redirected = (_redirected(remark, firsts) for remark in sorted(remarks, key=lambda e: e.recency))
        return cls(tuple(group[0] for group in by_news.values()), tuple(redirected), repeats)

    def extended(self, entries: Sequence[Entry[Any]], last_number: int) -> "Trail | None":
        """The trail after some more entries, if they only add to its end. If not, it has to be made afresh.

        `last_number` is the highest that any line has had so far.
        """
        lines, remarks, repeats = self.lines, self.remarks, self.repeats
        for entry in entries:
            if entry.number and entry.number > last_number and _replaces_nothing(entry):
                last_number = entry.number
                if entry.statement.same_as is None:
                    lines = (*lines, entry)
                elif original := next((line for line in lines if _news(line) == _news(entry)), None):
                    repeats = {**repeats, original.number: [*repeats.get(original.number, ()), entry]}
                else:
                    return None
            elif isinstance(entry.statement, Remark) and (not remarks or entry.recency > remarks[-1].recency):
                firsts = {each.number: first for first, others in repeats.items() for each in others}
                remarks = (*remarks, _redirected(entry, firsts))
            elif not isinstance(entry.statement, View):
                return None
        return Trail(lines, remarks, repeats, self.followed)

    def changes_since(self, earlier: "Trail") -> "Trail | None":
        """The lines that are new or have a new remark, with all their remarks. None if more has changed."""
        lines, remarks = len(earlier.lines), len(earlier.remarks)
        if Trail(self.lines[:lines], self.remarks[:remarks], self.repeats, self.followed) != earlier:
            return None
        changed = self.lines[lines:]
        if remarked := {remark.statement.target for remark in self.remarks[remarks:]}:
            changed = (*(line for line in earlier.lines if line.number in remarked), *changed)
        numbers = {line.number for line in changed}
        theirs = tuple(remark for remark in self.remarks if remark.statement.target in numbers)
        return Trail(changed, theirs, self.repeats, self.followed)

    @cached_property
    def repeated(self) -> dict[int | None, Entry[Any]]:
        """For each repeat, by its number, the line that it repeats."""
        return {each.number: line for line in self.lines for each in self.repeats.get(line.number, ())}

    @property
    def with_repeats(self) -> list[Entry[Any]]:
        """The standing lines, each followed by its repeats."""
        return [each for line in self.lines for each in (line, *self.repeats.get(line.number, ()))]

    def promoted_since(self, earlier: "Trail") -> list[Entry[Any]]:
        """The entries that were repeats, and now count by themselves because the first has gone."""
        positions = {each.position for repeats in earlier.repeats.values() for each in repeats}
        return [line for line in self.lines if line.position in positions]

    def having(self, kind: type[S]) -> list[Entry[S]]:
        """The standing lines and remarks of one type."""
        return list(self._by_type.get(kind, ()))

    @cached_property
    def _by_type(self) -> dict[type, list[Entry[Any]]]:
        found = defaultdict(list)
        for entry in self.lines + self.remarks:
            found[type(entry.statement)].append(entry)
        return found

    @property
    def starts(self) -> list[Entry[Any]]:
        """The starting points."""
        return [line for line in self.lines if isinstance(line.statement, StartingPoint)]

    @property
    def evidence(self) -> tuple[Entry[Any], ...]:
        """Every line that is not a starting point."""
        return self.lines[len(self.starts) :]

    def line(self, number: int) -> Entry[Any] | None:
        """The standing line with this number."""
        return next((line for line in self.lines if line.number == number), None)

    def first(self, count: int) -> "Trail":
        """The trail cut after so many lines: one step of a waterfall."""
        return replace(self, lines=self.lines[:count])

    def without(self, number: int | None) -> "Trail":
        """The trail less one line, and so less its repeats."""
        return replace(self, lines=tuple(line for line in self.lines if line.number != number))


def with_news(lines: Sequence[Entry[Any]], news: Mapping[int, int]) -> list[Entry[Any]]:
    """The lines, with those at some positions made repeats of the news at others."""
    return [
        replace(line, statement=line.statement.giving(news[line.position])) if line.position in news else line
        for line in lines
    ]


def _news(line: Entry[Any]) -> tuple[int, type]:
    """What a line shares with its repeats."""
    return line.news, type(line.statement)


def _replaces_nothing(line: Entry[Any]) -> bool:
    """Whether a line goes after the starting points, and leaves every other line standing."""
    said = line.statement
    return said.replaces is None and not said.slot(line.author) and not isinstance(said, StartingPoint)


def _redirected(remark: Entry[Any], firsts: Mapping[int | None, int | None]) -> Entry[Any]:
    """A remark about a repeat, as one about the line that it repeats."""
    if remark.statement.target not in firsts:
        return remark
    target = firsts[remark.statement.target]
    return replace(remark, statement=remark.statement.model_copy(update={"target": target}))
