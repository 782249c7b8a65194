"""The few lines of a trail that a card has room for."""

import math

from bot.blocks import Row, italic
from bot.views.words import formulas
from bot.views.words.lines import Wording
from bot.views.words.links import part_rows
from core import statements as s
from core.entry import AnyEntry

_SHOWN = 4


def reasons(wording: Wording) -> list[Row]:
    """The first starting point, the strongest reason on each side, and any questions that it builds on."""
    audience, question = wording.audience, wording.question
    shown = _chosen(wording)
    drawn = [wording.reason(line) for line in shown]
    for start in question.trail.starts[:1]:
        drawn[1:1] = [[italic(text)] for text in formulas.notes(audience, question, start)]
    if others := len(question.trail.lines) - len(shown):
        drawn.append([italic(f"and {others:,} more under Why?")])
    return drawn + part_rows(audience, question)


def _chosen(wording: Wording) -> list[AnyEntry]:
    """Any room that is left goes to the newest lines that take no side, and then to the next strongest."""
    trail = wording.question.trail
    pulls = {line.number: _pull(wording, line) for line in trail.lines}
    ranked = sorted(trail.lines, key=lambda line: (abs(pulls[line.number]), line.position), reverse=True)
    in_favour = [line for line in ranked if pulls[line.number] > 0]
    against = [line for line in ranked if pulls[line.number] < 0]
    neither = [line for line in reversed(trail.evidence) if not wording.lean(line)]
    wanted = [*trail.starts[:1], *in_favour[:1], *against[:1], *neither, *ranked]
    numbers = list(dict.fromkeys(line.number for line in wanted))[:_SHOWN]
    in_order = [*trail.starts, *in_favour, *against, *trail.evidence]
    return list({line.number: line for line in in_order if line.number in numbers}.values())


def _pull(wording: Wording, line: AnyEntry) -> float:
    """How many bits a line counts for. On a choice, that is for the option in the lead."""
    shares = wording.question.headline
    if isinstance(line.statement, s.ChoiceEvidence) and isinstance(shares, tuple):
        others = list(wording.likelihoods[line.number])
        leader = others.pop(shares.index(max(shares)))
        return math.log2(leader) - math.log2(sum(others) / len(others))
    lean = wording.lean(line)
    return lean.bits if lean else 0
