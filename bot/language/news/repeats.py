"""Whether a line gives the same news as another: plainly, by rules, or probably, by the sentence model."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from bot import model
from bot.language.news.gist import Gist, bare_words, gist_of
from bot.language.tokens.text import without_links
from core.entry import Entry
from core.question import Question
from core.trail import with_news

TrailEntry = Entry[Any]
"""An entry whose statement is a `TrailLine`."""

LIKELY = 0.5
"""The likeness from which a repeat is likely. `python -m training.repeats` measures it."""
_SHORTLIST = 20
"""The model reads this many of the newest lines, and as many of those that share the most words."""


def _comparable(line: TrailEntry, others: Iterable[TrailEntry]) -> list[TrailEntry]:
    kind, facts = type(line.statement), line.statement.facts
    if facts is None:
        return []
    return [other for other in others if type(other.statement) is kind and other.statement.facts == facts]


def candidates(question: Question, line: TrailEntry) -> list[TrailEntry]:
    """The standing lines that this one could repeat: those of its type that state the same facts."""
    said, trail = line.statement, question.trail
    if said.stands_apart:
        return []
    excluded = [line.number, said.replaces, *(each.number for each in trail.repeats.get(said.replaces, ()))]
    return _comparable(line, (each for each in trail.with_repeats if each.number not in excluded))


def says_as_before(line: TrailEntry, old: TrailEntry) -> bool:
    """Whether an edit has left a line's news as it was, so that what was decided about it still holds."""
    is_apart = line.statement.stands_apart or old.statement.stands_apart
    return not is_apart and bool(_comparable(line, [old])) and gist_of(line) == gist_of(old)


def plain_repeat(question: Question, line: TrailEntry) -> TrailEntry | None:
    """A line with the same words as this one, or else the only news that has the same source."""
    return _plain_among(candidates(question, line), question, line)


def overlooked_repeats(question: Question) -> dict[int, int]:
    """The plain repeats among lines that were never compared: each one's `same_as`, by its position."""
    uncompared = (line for line in question.trail.lines if not line.statement.compared)
    found, sharing = {}, defaultdict[object, list[TrailEntry]](list)
    for line in sorted(uncompared, key=lambda each: each.number or 0):
        gist = gist_of(line)
        clues = gist.words, line.source, *gist.links, *gist.messages
        others = _comparable(line, (other for clue in clues for other in sharing[clue]))
        if not line.statement.stands_apart and (first := _plain_among(others, question, line)):
            found[line.position] = first.news
        (line,) = with_news([line], found)
        for clue in clues:
            sharing[clue].append(line)
    return found


def _plain_among(others: Sequence[TrailEntry], question: Question, line: TrailEntry) -> TrailEntry | None:
    gist = gist_of(line)
    for other in others:
        if gist.has_same_words(gist_of(other)) and not _has_other_subject(question, line, other, gist):
            return other
    cited = [other for other in others if _has_same_source(line, gist, other)]
    return cited[0] if len({other.news for other in cited}) == 1 else None


def _has_same_source(line: TrailEntry, gist: Gist, other: TrailEntry) -> bool:
    """Whether both take the same news from one message or page."""
    theirs = gist_of(other)
    if _share_a_message(line, gist, other, theirs):  # a short message seldom holds two pieces of news
        is_alike = _leans_alike(line, other) and not gist.has_other_figures(theirs)
        return is_alike or not gist.clearly_differs(theirs)
    return _share_a_page(line, gist, other, theirs) and not gist.clearly_differs(theirs)


def likely_repeat(question: Question, line: TrailEntry) -> TrailEntry | None:
    """The earlier line that this one most probably repeats, if any. This may run the model."""
    gist = gist_of(line)
    others = [other for other in candidates(question, line) if other.position < line.position]
    for other in others:
        theirs = gist_of(other)
        if _share_a_message(line, gist, other, theirs) or _share_a_page(line, gist, other, theirs):
            return other
        if _has_figures_alone(line, gist, theirs):
            return other
    others = [each for each in others if _leans_alike(line, each) and may_agree(gist, gist_of(each))]
    shortlist = _shortlist(gist, others)
    if not shortlist:
        return None
    likeness = model.likeness(without_links(line.label), [without_links(e.label) for e in shortlist])
    if likeness is None or max(likeness) < LIKELY:
        return None
    return shortlist[likeness.index(max(likeness))]


def _shortlist(gist: Gist, others: Sequence[TrailEntry]) -> list[TrailEntry]:
    topics = gist.topics

    def share(other: TrailEntry) -> float:
        theirs = gist_of(other).topics
        return len(topics & theirs) / max(1, len(topics | theirs))

    older, newest = others[:-_SHORTLIST], others[-_SHORTLIST:]
    return [*sorted(older, key=share, reverse=True)[:_SHORTLIST], *newest]


def may_agree(gist: Gist, other: Gist) -> bool:
    """Whether two lines are worth comparing. The model hardly notices a changed figure or an added "not"."""
    if not gist.topics or not other.topics or gist.has_other_figures(other):
        return False
    return gist.is_negated == other.is_negated or len(gist.topics ^ other.topics) > 1


def _share_a_message(line: TrailEntry, gist: Gist, other: TrailEntry, theirs: Gist) -> bool:
    """Whether one cites the other's message, or both cite a third. Lines written together are kept apart."""
    is_shared = not {line.source, *gist.messages}.isdisjoint({other.source, *theirs.messages})
    return is_shared and line.source != other.source


def _share_a_page(line: TrailEntry, gist: Gist, other: TrailEntry, theirs: Gist) -> bool:
    return not gist.links.isdisjoint(theirs.links) and line.source != other.source


def _leans_alike(line: TrailEntry, other: TrailEntry) -> bool:
    """The model finds "it passed" much like "it failed", but their writers weigh them oppositely."""
    return bool(line.statement.leaning == other.statement.leaning)


def _has_figures_alone(line: TrailEntry, gist: Gist, other: Gist) -> bool:
    """Whether two classes or measurements, whose figures are the same, lack the words to tell them apart."""
    return line.statement.leaning is None and not (gist.words and other.words)


def _has_other_subject(question: Question, line: TrailEntry, other: TrailEntry, gist: Gist) -> bool:
    """`3x for Acme: cut its price` and `3x for Globex: cut its price` have the same words, but differ."""
    subjects = {line.statement.subject, other.statement.subject}
    if None in subjects or len(subjects) == 1:
        return False
    return not any(set(bare_words(option)) <= set(gist.words) for option in question.ask.options)
