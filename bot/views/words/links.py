"""The questions that a question follows, in the bot's words. Nothing of one that has gone is shown."""

import math
from collections.abc import Sequence

from bot.blocks import Row, bold, clip, italic, link
from bot.language.statements.expressions import numbered
from bot.views.audience import Audience
from bot.views.words.figures import in_a_list, percent
from bot.views.words.starts import opening_of
from bot.views.words.values import terms_for
from core import linked_parts
from core import statements as s
from core.entry import Interval
from core.linked_parts import Part
from core.question import Question
from core.units import CHANCE

_ON_A_PAGE = 8
_ONE = {"step": "Depends on", "risk": "At risk from", "path": "Can come about through"}


def name(audience: Audience, question: Question, reference: s.Reference) -> str:
    """`Q6`, `not Q6` or `Q4 is Acme`."""
    number, negation = numbered(reference.question), "not " if reference.negated else ""
    if reference.option is None:
        return negation + number
    part = audience.followed(question, reference.question)
    if part is None or reference.option >= len(part.ask.options):
        return f"{number} is {negation}one particular option"
    return f"{number} is {negation}{clip(part.ask.options[reference.option], 30)}"


def parts_gist(audience: Audience, question: Question, said: s.Parts) -> str:
    """A line of linked steps, risks or paths."""
    return f"{_ONE[said.role]} {in_a_list([name(audience, question, each) for each in said.parts])}"


def news_of(follow: s.Follow) -> str:
    """What has become of a question, in a few words."""
    if follow.gone:
        return f"{numbered(follow.part.question)} was deleted"
    if follow.outcome == "ambiguous":
        return f"{numbered(follow.part.question)} was voided"
    return f"{numbered(follow.part.question)} {'resolved' if follow.is_settled else 'moved'}"


def _value(audience: Audience, part: Question | None, follow: s.Follow, reference: s.Reference) -> str:
    """What was last frozen of a question. Nothing if it had no number, or has gone with its unit."""
    if follow.unit == CHANCE:
        if follow.is_settled:
            return "happened" if follow.came_true(reference) else "did not happen"
        p = follow.chance(reference)
        return "" if p is None else percent(p)
    if part and follow.outcome is not None and follow.is_settled:
        return terms_for(part, audience.now).outcome(follow.outcome)
    if part and follow.outlook.quantiles:
        low, median, high = follow.outlook.at((0.05, 0.5, 0.95))
        return terms_for(part, audience.now).brief(Interval(low, median, high, never=follow.outlook.never))
    return ""


def _caveat(audience: Audience, part: Question | None, follow: s.Follow) -> str:
    """Why a part does not simply count as what its own card says."""
    has_number = follow.is_settled or follow.outlook != s.Outlook()
    if follow.gone or follow.outcome == "ambiguous":
        state = "no longer here" if follow.gone else "voided"
        return f"{state}, so its last value stays" if has_number else f"{state}, and never had a number"
    if not has_number:
        return "no number yet, so it does not count yet"
    is_hidden = part and part.hidden(audience.now)
    return "from its written reasons, as its forecasts are hidden" if is_hidden else ""


def part_row(audience: Audience, question: Question, reference: s.Reference) -> Row:
    """One part with its title, what it counts as, and any caveat."""
    follow, called = question.trail.followed[reference.question], name(audience, question, reference)
    part = audience.followed(question, reference.question)
    row: Row = [link(called, audience.url(part)), f" ({audience.title(part, 60)})"] if part else [called]
    if value := _value(audience, part, follow, reference):
        row = [*row, "  ", bold(value)]
    if caveat := _caveat(audience, part, follow):
        row = [*row, italic(f"  {caveat}")]
    return row


def _weakest(question: Question, parts: Sequence[Part]) -> Part | None:
    """The step or risk that leaves least chance, if there are several and it is one of the linked ones."""
    opening = opening_of(question)
    if question.resolution or not (opening and opening.whole and opening.whole.ceiling):
        return None
    bound = opening.whole.ceiling
    rivals = [line for line in opening.whole.lines if line.statement.role != "path"]
    own = [each for each in parts if each.line.position == bound.line.position and each.p is not None]
    if len(rivals) < 2 or not own or not 0 < bound.p < 1:
        return None
    return min(own, key=lambda part: (part.p or 0) if part.role == "step" else -(part.p or 0))


def _captions(question: Question) -> dict[s.Reference, str]:
    """What the trail uses of other questions, and as what. Failed parts come first, and then the weakest."""
    if not question.trail.followed:
        return {}
    parts = linked_parts.parts(question.trail)
    weakest = _weakest(question, parts)
    parts.sort(key=lambda part: (not part.is_fatal, part != weakest))
    captions = {each.reference: f"{each.role.capitalize()}: " for each in parts}
    if weakest:
        captions[weakest.reference] = "Weakest step: " if weakest.role == "step" else "Biggest risk: "
    for line in question.trail.lines:
        if not isinstance(line.statement, s.Parts):
            captions |= dict.fromkeys(line.statement.references(), "")
    return captions


def part_pages(question: Question) -> int:
    """How many pages its parts fill."""
    return math.ceil(len(_captions(question)) / _ON_A_PAGE)


def part_rows(audience: Audience, question: Question, page: int = 1, more: str = "under Why?") -> list[Row]:
    """One page of a question's parts. If others follow, a last row says where they are."""
    left = list(_captions(question).items())[(page - 1) * _ON_A_PAGE :]
    drawn: list[Row] = [
        ["↳ ", caption, *part_row(audience, question, reference)] for reference, caption in left[:_ON_A_PAGE]
    ]
    if rest := left[_ON_A_PAGE:]:
        drawn.append([italic(f"↳ {len(rest)} more {more}")])
    return drawn


def failure(audience: Audience, question: Question) -> str:
    """Which part has left an unresolved question no chance, if one has."""
    if question.resolution or not (fatal := linked_parts.fatal(question.trail)):
        return ""
    called = name(audience, question, fatal[0].reference)
    return f"The step {called} has failed" if fatal[0].role == "step" else f"The risk {called} has struck"


def condition_in_words(audience: Audience, question: Question, condition: s.Reference) -> str:
    """What a condition means for a question now."""
    follow = question.trail.followed[condition.question]
    called = name(audience, question, condition)
    if condition.option is None:
        called = f"{numbered(condition.question)} resolves {'No' if condition.negated else 'Yes'}"
    if part := audience.followed(question, condition.question):
        called += f" ({audience.title(part)})"
    if question.is_voided_by_condition:
        return f"It counted only if {called}. That did not happen, so it is void and nobody is scored."
    if follow.came_true(condition) and question.resolution:  # it has followed nothing since
        return f"It counted only if {called}, which had happened when it was resolved."
    if follow.came_true(condition):
        return f"It counts only if {called}, and that has happened."
    if follow.gone:
        return f"It was to count only if {called}. That question is no longer here, so the condition is off."
    if follow.voids(condition):
        return f"It was to count only if {called}. That did not happen, but it has been reopened anyway."
    if question.resolution:
        return f"It was to count only if {called}."
    return f"It counts only if {called}, so forecast as if that were certain. Otherwise it is voided."


def condition_rows(audience: Audience, question: Question) -> list[Row]:
    """A card's line about its condition, if it has one."""
    return [["🔀 ", condition_in_words(audience, question, question.condition)]] if question.condition else []
