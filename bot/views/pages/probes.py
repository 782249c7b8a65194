"""Questions about a trail that change nothing: `table`, `chance`, `sensitivity` and `compare`."""

import math
from collections.abc import Callable
from typing import Any

from bot.blocks import Message, Row, bold, grid, italic, link, message, note
from bot.requests import ChanceOf, Compare
from bot.views.audience import Audience
from bot.views.words.figures import percent
from bot.views.words.lines import Wording
from bot.views.words.standing import given, team_says, trail_says
from bot.views.words.values import Amounts, terms_for
from core import inference, quantity
from core import statements as s
from core.entry import AnyEntry
from core.evidence import unfound
from core.inference import Distribution
from core.kinds.base import Discrete
from core.odds import from_bits, to_bits
from core.question import Question
from core.recalculation import team_is_narrowed
from core.refusal import Refusal, require

_NEEDS_A_START = "The written reasons need a starting point first, such as how similar cases turned out."
_OTHER_PRIORS: dict[str, Callable[[Distribution], Distribution | None]] = {
    "As written": lambda prior: prior,
    "Half as wide": lambda prior: inference.stretched(prior, 0.5),
    "Twice as wide": lambda prior: inference.stretched(prior, 2),
    "Open to surprises": inference.heavier_tailed,
}


def _likelihoods(wording: Wording, line: AnyEntry) -> tuple[list[float], bool]:
    """The chance of what was seen in each world, and whether that was stated or only its ratio was."""
    options = range(len(wording.question.ask.options))
    match said := line.statement:
        case s.Search():
            return [unfound(said) if k == (said.option or 0) else 1 for k in options or range(2)], True
        case s.RuleOutOptions():
            return [float(k not in said.options) for k in options], True
        case s.ChoiceEvidence():
            counted = wording.likelihoods[line.number]
            stated = max(counted) < 1
            return [p if stated else p / sum(counted) for p in counted], stated
    bits, strength = wording.bits[line.number], said.strength if isinstance(said, s.Evidence) else None
    if isinstance(strength, s.Likelihoods) and math.isclose(2**bits, strength.seen[0] / strength.seen[1]):
        return list(strength.seen), True
    return [from_bits(bits), from_bits(-bits)], False


def table(audience: Audience, question: Question) -> Message:
    """The worlds that were possible before the latest evidence, and which of them it eliminated."""
    wording = Wording(question, audience)
    require(
        isinstance(question.kind, Discrete),
        "`table` is for yes/no and choice questions.",
        "sensitivity" if isinstance(wording.terms, Amounts) else "why",
    )
    evidence = [line for line in question.trail.evidence if not isinstance(line.statement, s.NotYet)]
    require(evidence, "There is no evidence to make a table of yet.")
    require(question.latest.trail is not None, _NEEDS_A_START)
    line, after = evidence[-1], question.latest.trail
    seen, stated = _likelihoods(wording, line)
    shares: Any = question.kind.trail(question.trail.without(line.number))
    if isinstance(after, float):  # undo just this line, leaving any overlaps as they count now
        before = from_bits(to_bits(after) - wording.bits[line.number])
        shares = before, 1 - before
    names = [audience.caption(option, 16) for option in question.ask.options] or ["Yes", "No"]
    cells = [["", "Seen: kept", "Not seen: eliminated"]] + [
        [name, percent(p * q, certain=not q), percent(p * (1 - q), certain=q == 1)]
        for name, p, q in zip(names, shares, seen, strict=True)
    ]
    ending = f"Scaling what is kept back up to 100% gives {wording.terms.brief(after)}."
    if not stated:
        ending += " Only a ratio was given, so the table shows one way in which it could come about."
    return message([bold("Possible worlds before "), *wording.row(line)], then=[grid(cells), note(ending)])


def _amounts(audience: Audience, question: Question, command: str) -> Amounts:
    found = terms_for(question, audience.now)
    if not isinstance(found, Amounts):
        raise Refusal(f"`{command}` is for number and date questions.", "why")
    return found


def chance(audience: Audience, question: Question, look: ChanceOf) -> Message:
    """The chance of being above or below a value, by the trail and by the team. Never is after any date."""
    amounts, below, answers = _amounts(audience, question, "chance"), look.side == "below", list[str]()
    scale = question.kind.scale
    edge = scale.edge(look.side, look.bound)
    if found := quantity.infer(question.trail, scale):
        cut = found.prior.clear_of(edge, below=below)
        tail = found.posterior.cdf(cut) if below else found.posterior.sf(cut)
        outside = (
            not max(found.lower, found.prior.support[0]) < edge < min(found.upper, found.prior.support[1])
        )
        p = tail * (1 - found.never) + (0 if below else found.never)
        answers.append(f"the written reasons say {percent(p, certain=outside)}")
    if question.latest.team is not None:
        ranges = [belief for belief in question.pooled if isinstance(belief, s.Range | s.Formula)]
        team, never = quantity.team_belief(
            ranges, question.trail if team_is_narrowed(question) else None, scale
        )
        lower, upper = quantity.bounds(question.trail, scale)
        cut = (team if isinstance(team, Distribution) else team.prior).clear_of(edge, below=below)
        outside, sooner = not lower < edge < upper, float(team.cdf(cut)) * (1 - never)
        if outside and question.eliminations:
            sooner = 0 if edge <= lower else 1
        p = sooner if below else 1 - sooner
        answers.append(f"the team says {percent(p, certain=outside)}{given(question)}")
    require(answers, "There are no numbers to ask yet.", "prior 10 to 50")
    what = amounts.beyond(look.side, look.bound)
    if amounts.on_calendar and not below:
        what += ", or never"
    return message([bold(f"Chance {what}: "), " and ".join(answers)])


def sensitivity(audience: Audience, question: Question) -> Message:
    """The answer under other priors."""
    amounts, found = (
        _amounts(audience, question, "sensitivity"),
        quantity.infer(question.trail, question.kind.scale),
    )
    if found is None:
        raise Refusal(_NEEDS_A_START, "prior 10 to 50")
    cells, furthest = [["If the start were", "Answer (90% range)"]], 0.0
    for name, change in _OTHER_PRIORS.items():
        try:
            if other := found.under(change):
                cells.append([name, amounts.brief(other.interval)])
                furthest = max(furthest, question.kind.distance(found.interval, other.interval))
        except Refusal:
            cells.append([name, "cannot be worked out"])
    verdict = (
        "depends a good deal on its starting point"
        if furthest > 0.5
        else "has much the same answer from any of these starts"
    )
    return message([bold(f"Q{question.id} "), f"{verdict}."], then=[grid(cells, "<<")])


def _rank(audience: Audience, question: Question) -> float:
    return (
        math.inf if question.headline is None else terms_for(question, audience.now).rank(question.headline)
    )


def _compared(audience: Audience, question: Question) -> str:
    words = terms_for(question, audience.now)
    answers = ("team", team_says(words)), (words.trail_name.lower(), trail_says(words))
    parts = [f"{name} {answer}" for name, answer in answers if answer]
    return " · ".join(words.comparison(parts)) or "no numbers yet"


def compare(audience: Audience, look: Compare) -> Message:
    """Questions of one kind side by side: the likeliest, largest or soonest first."""
    require(
        2 <= len(set(look.questions)) <= 12, "`compare` takes from 2 to 12 questions.", "compare Q3 Q4 Q5"
    )
    questions = sorted(
        map(audience.question, dict.fromkeys(look.questions)), key=lambda each: _rank(audience, each)
    )
    require(len({q.ask.kind for q in questions}) == 1, "Only questions of one kind can be compared.")
    lines: list[Row] = []
    for place, question in enumerate(questions, 1):
        lines.append(
            [
                f"{place}. ",
                link(f"Q{question.id}", audience.url(question)),
                " ",
                bold(audience.title(question)),
            ]
        )
        lines.append([italic(f"     {_compared(audience, question)}")])
    return message(*lines)
