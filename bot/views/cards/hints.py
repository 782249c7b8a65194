"""The one most useful thing that a card can point out."""

import math
from collections.abc import Iterator

from bot.language.questions.decisions import asks_what_to_do
from bot.views.cards.controls import for_options
from bot.views.words import means
from bot.views.words.figures import count, percent
from bot.views.words.lines import Wording
from bot.views.words.starts import held, opening_of
from bot.views.words.terms import Terms
from bot.views.words.values import Amounts
from core import inference, linked_parts, quantity
from core import statements as s
from core.base_rates import Opening
from core.entry import NOBODY
from core.inference import Reading
from core.question import Question
from core.refusal import Refusal

TINY_CLASS = 5
MANY_ADJUSTMENTS = 3
EXTREME = 0.03
DISAGREEMENT = 2.5  # bits
SURPRISING = 0.001


def _faults(question: Question) -> Iterator[str]:
    """Things that make the trail's number wrong, or missing."""
    trail = question.trail
    if question.latest.trail is None and trail.starts:
        try:
            question.kind.trail(trail)
        except Refusal as refusal:
            yield f"The written reasons have no number, because they no longer fit together. {refusal.cause}"
    for line in quantity.held(trail, question.kind.scale):
        yield f"e{line.number} is on hold: the starting range allows only values above zero."
    for piece in trail.having(s.Evidence):
        for other in piece.statement.given:
            if not trail.line(other) and other not in trail.repeated:
                yield f"e{piece.number} was rated given e{other}, which is gone. It may need a new rating."


def _both_answers(amounts: Amounts, found: quantity.Inference, number: int | None) -> str:
    """The trail's answer as it stands, and if one estimate is trusted."""
    try:
        trusted = found.trusting(number).interval
    except Refusal:
        return ""
    as_it_stands, otherwise = amounts.brief(found.interval), amounts.brief(trusted)
    if not amounts.on_calendar:
        otherwise += means.aside(amounts.question, trusted)
    return f"The reasons add up to {as_it_stands}, or if e{number} is right, {otherwise}. "


def too_good(terms: Terms, only: int | None = None) -> Iterator[str]:
    """Estimates that are probably junk, and trusted ones that show the prior to be probably wrong."""
    question = terms.question
    found = quantity.infer(question.trail, question.kind.scale) if question.trail.having(s.Estimate) else None
    if found is None or not isinstance(terms, Amounts) or question.trail_value() is None:
        return
    junk = found.junk()
    for line, reading in reversed(list(zip(found.lines, found.observations, strict=True))):
        if only not in (None, line.number) or not isinstance(reading, Reading):
            continue
        if junk[line.number] > 0.5:
            yield (
                f"e{line.number} is probably junk ({percent(junk[line.number])} likely), unless the "
                f"starting point is wrong. {_both_answers(terms, found, line.number)}"
                f"Checked it? Reply `trust e{line.number}`."
            )
        elif line is found.lines[-1] and inference.surprise(found.prior, reading) < SURPRISING:
            yield f"If e{line.number} is right, the starting point is probably wrong."


def _classes(question: Question, opening: Opening) -> Iterator[str]:
    helped = {anchor.line.number for anchor in opening.anchors if anchor.lender}
    for line in question.trail.having(s.Start):
        source = line.statement.source
        if len(line.statement.adjustments) >= MANY_ADJUSTMENTS:
            yield f"e{line.number} is adjusted again and again, which lets bias in. Try other past cases."
        needs_help = line.number not in helped and line.author != NOBODY  # a series' record grows by itself
        if isinstance(source, s.Counts) and source.cases < TINY_CLASS and needs_help:
            cases = f"only {count(source.cases, 'case')}" if source.cases else "a first guess alone"
            yield f"e{line.number} rests on {cases}. Are there more, even if they are less alike?"
    starts = [(anchor.p, f"e{anchor.line.number} says") for anchor in opening.anchors]
    if opening.whole and opening.whole_weight:
        starts.append((opening.whole.p, "the parts come to"))
    (low, lowest), (high, highest) = min(starts), max(starts)
    if question.kind.distance(low, high) > DISAGREEMENT:
        yield (
            f"The starting points disagree: {lowest} {percent(low)} and {highest} {percent(high)}. "
            "Which is more like this case?"
        )
    is_linked = bool(question.trail.having(s.Parts))
    if len(starts) == 1 and not is_linked and not EXTREME <= opening.p <= 1 - EXTREME:
        yield "All of this rests on one extreme starting point. Other past cases would check it."


def _balance(wording: Wording) -> Iterator[str]:
    bits = wording.bits
    total = math.fsum(map(abs, bits.values()))
    strongest = max(bits, key=lambda number: abs(bits[number]), default=None)
    if strongest and abs(bits[strongest]) >= max(0.75 * total, 2 if len(bits) > 1 else 3):
        yield (
            f"e{strongest} carries nearly the whole answer. Is it that strong? "
            f"If not, put an arrow on its message, or reply `e{strongest} weak`."
        )
    if len(bits) >= 3 and len({b > 0 for b in bits.values()}) == 1:
        yield "All the evidence points one way. What would you expect to see if the answer were the other?"


def hints(wording: Wording) -> Iterator[str]:
    """What is worth pointing out, the most important first."""
    question = wording.question
    team, trail = question.latest.team, question.latest.trail
    if linked_parts.fatal(question.trail):
        return  # the card says so, and nothing else matters
    if not question.kind_is_fixed and asks_what_to_do(question.title.label):
        yield "Is this something to decide, not to forecast? Reply `kind: decision` to weigh it up."
    yield from _faults(question)
    yield from too_good(wording.terms)
    opening = opening_of(question)
    if bound := held(opening):
        yield bound
    if team is not None and trail is not None and question.kind.distance(team, trail) > 1 + 1e-9:
        yield "The team is far from its own written reasons. What does it know that is not written down?"
    if not question.trail.starts:
        waiting = "The evidence needs a starting point. " if question.trail.lines else ""
        where = "box" if question.ask.anonymous else "thread"
        example = for_options(question, wording.terms.way_in.history)
        yield f"{waiting}How did similar cases turn out? Say so in the {where}: “{example}”."
    elif opening:
        yield from _classes(question, opening)
        yield from _balance(wording)
