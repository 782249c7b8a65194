"""How many bits each piece of evidence counts for."""

import math
import statistics
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, TypeVar

from core import limits
from core.entry import Entry
from core.refusal import require
from core.statements import ChoiceEvidence, Evidence, NumberEvidence, Rating, Search
from core.trail import Trail

T = TypeVar("T")

DEFAULT_OVERLAP = 0.5


def stated_bits(evidence: Evidence | NumberEvidence | ChoiceEvidence | Rating) -> float:
    """The author's likelihood ratio r, in bits. Among options, it is between the two that differ most.

    With doubt d, the source is a coin toss that often: ((1−d)·r/(1+r) + d/2) / ((1−d)/(1+r) + d/2).

    >>> from core.statements import Likelihoods
    >>> round(stated_bits(Evidence(strength=Likelihoods(if_yes=0.7, if_no=0.2, absent=True))), 3)
    -1.415
    """
    if isinstance(evidence, ChoiceEvidence):
        return math.log2(max(evidence.likelihoods) / min(evidence.likelihoods))
    if isinstance(evidence, Rating):
        return math.log2(evidence.strength.ratio)
    if isinstance(evidence, NumberEvidence):
        return math.log2(evidence.ratio)
    (if_yes, if_no), doubt = evidence.strength.seen, evidence.doubt
    noise = doubt * (if_yes + if_no) / 2
    return math.log2(((1 - doubt) * if_yes + noise) / ((1 - doubt) * if_no + noise))


def unfound(search: Search) -> float:
    """1 − share × detection: the chance of finding nothing although it is there.

    >>> unfound(Search(share=6 / 8))
    0.25
    """
    return 1 - search.share * search.detection


def rated_by(
    trail: Trail, lines: Sequence[Entry[Any]], read: Callable[[Any], T], limited: Callable[[T, T], T]
) -> dict[int | None, dict[str, T]]:
    """Each person's latest rating of some lines. `read` gives the strength of a line or of a `Rating`.

    What a line states is its author's rating, unless arrows made it. That goes for its repeats too, whose
    strengths are `limited` in the light of its own.
    """
    given = defaultdict(list)
    for rating in trail.having(Rating):
        given[rating.statement.target].append((rating, read(rating.statement)))
    rated = {}
    for line in lines:
        stated = read(line.statement)
        if line.number not in given and line.number not in trail.repeats:
            rated[line.number] = {line.author: stated}
            continue
        said = given[line.number or 0]
        for repeat in trail.repeats.get(line.number, ()):
            if not repeat.statement.arrowed:
                said.append((repeat, limited(read(repeat.statement), stated)))
        others = {entry.author: strength for entry, strength in sorted(said, key=lambda s: s[0].recency)}
        rated[line.number] = others if line.statement.arrowed and others else {line.author: stated} | others
    return rated


def limited_bits(repeat: float, first: float) -> float:
    """A repeat is held to the limit on ratings, or to the first line's strength if that is greater.

    >>> round(2 ** limited_bits(20, 1)), limited_bits(-20, 10)
    (100, -10)
    """
    most = max(math.log2(limits.RATING), abs(first))
    return min(max(repeat, -most), most)


def ratings(trail: Trail) -> dict[int | None, dict[str, float]]:
    """Each person's latest rating of each piece of evidence, in bits."""
    lines: list[Entry[Any]] = [*trail.having(Evidence), *trail.having(NumberEvidence)]
    return rated_by(trail, lines, stated_bits, limited_bits)


def _ties(trail: Trail, line: Entry[Evidence]) -> Iterator[Hashable]:
    """What a line shares with others that are partly the same news: an entry's number, or a stored link."""
    evidence = line.statement
    for number in evidence.overlaps:
        yield trail.repeated[number].number if number in trail.repeated else number
    if not evidence.independent and not evidence.given:
        yield from evidence.links


def overlapping(trail: Trail) -> list[list[Entry[Evidence]]]:
    """The groups of two or more lines that are tied together, directly or through others."""
    lines = trail.having(Evidence)
    parent: dict[Hashable, Hashable] = {}

    def root(node: Hashable) -> Hashable:
        while parent.setdefault(node, node) != node:
            parent[node] = node = parent[parent[node]]
        return node

    for line in lines:
        for tie in _ties(trail, line):
            parent[root(line.number)] = root(tie)
    groups = defaultdict(list)
    for line in lines:
        if line.number in parent:
            groups[root(line.number)].append(line)
    return [group for group in groups.values() if len(group) > 1]


def _median(rated: dict[str, float]) -> float:
    """Most lines have only their author's rating, and a long trail is added up many times."""
    return statistics.median(rated.values()) if len(rated) > 1 else next(iter(rated.values()))


def counted_bits(trail: Trail) -> dict[int | None, float]:
    """What each line adds to the log-odds, by its number.

    A line's strength is the median of its ratings. Within a group that overlaps by o, each direction's
    lines weigh 1, (1−o), (1−o)², … from the strongest down.
    """
    bits = {number: _median(rated) for number, rated in ratings(trail).items()}
    for group in overlapping(trail):
        stated = [line.statement.overlap for line in group if line.statement.overlap is not None]
        fresh = 1 - max(stated, default=DEFAULT_OVERLAP)
        weight = {True: 1.0, False: 1.0}
        for line in sorted(group, key=lambda line: -abs(bits[line.number])):
            is_for = bits[line.number] > 0
            bits[line.number] *= weight[is_for]
            weight[is_for] *= fresh
    for search in trail.having(Search):
        require(
            unfound(search.statement) > 0,
            "A complete, perfect search that finds nothing settles the question. If so, resolve it.",
            "searched 100% detect 90%",
        )
        bits[search.number] = math.log2(unfound(search.statement))
    return bits
