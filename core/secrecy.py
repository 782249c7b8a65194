"""Which of a question's entries someone may see, and which they may see only without a name."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from core import statements as s
from core.entry import NOBODY, SOMEONE, AnyEntry, Entry


def without(entries: Sequence[Entry[Any]], secret: type[s.Private], viewer: str | None) -> list[AnyEntry]:
    """The entries, less other people's of one sort and whatever takes those back."""
    gone = {e.position for e in entries if isinstance(e.statement, secret) and e.author != viewer}
    gone |= {e.position for e in entries if type(e.statement) is s.Retract and e.statement.position in gone}
    return [entry for entry in entries if entry.position not in gone]


def while_hidden(entries: Sequence[Entry[Any]], viewer: str | None) -> list[AnyEntry]:
    """What is left without other people's forecasts, the team's number, and recalculations of that alone."""
    of_the_team = {
        e.position
        for last, e in pairwise(entries)
        if type(e.statement) is s.Recalculate and not e.statement.repeats and e.trail == last.trail
    }
    return [
        replace(e, team=None) for e in without(entries, s.Private, viewer) if e.position not in of_the_team
    ]


def anonymised(entries: Sequence[Entry[Any]], viewer: str | None) -> list[AnyEntry]:
    """What is left of an anonymous question: no forecasts but the viewer's, and a trail with no names.

    The trail only needs to tell people apart within one piece of news, or among the priors. So they are
    numbered afresh in each of those, and nothing shows that two lines have the same author.
    """
    news = {entry.number: entry.news for entry in entries if entry.number}
    people = defaultdict[Hashable, dict[str, str]](dict)

    def unnamed(entry: Entry[Any]) -> AnyEntry:
        said = entry.statement
        if entry.author in (viewer, NOBODY):
            return entry
        if isinstance(said, s.TrailLine | s.Remark):
            group = people[
                news.get(said.target) if isinstance(said, s.Remark) else said.slot("") or entry.news
            ]
            return replace(entry, author=group.setdefault(entry.author, f"{SOMEONE}{len(group) + 1}"))
        return replace(entry, author=SOMEONE) if isinstance(said, s.Retract) else entry

    return [unnamed(entry) for entry in without(entries, s.Private, viewer)]
