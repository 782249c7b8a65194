"""The questions that a question follows, in the bot's words. Nothing of one that has gone is shown."""

from collections.abc import Sequence

from bot.blocks import Row, bold, clip, italic, link
from bot.views.audience import Audience
from bot.views.words.figures import percent
from bot.views.words.starts import opening_of
from bot.views.words.values import terms_for
from core import linked_parts
from core import statements as s
from core.entry import Interval
from core.linked_parts import Part
from core.question import Question

_ON_A_CARD = 6
_IN_A_GIST = 5
_ONE = {"step": "Depends on", "risk": "At risk from", "path": "Can come about through"}


def _number(id: int) -> str:
    """A question that an import left out has no number here."""
    return f"Q{id}" if id > 0 else "a missing question"


def name(audience: Audience, question: Question, reference: s.Reference) -> str:
    """`Q6`, `not Q6` or `Q4 is Acme`."""
    number, negation = _number(reference.question), "not " if reference.negated else ""
    if reference.option is None:
        return negation + number
    part = audience.followed(question, reference.question)
    if part is None or reference.option >= len(part.ask.options):
        return f"{number} is {negation}one particular option"
    return f"{number} is {negation}{clip(part.ask.options[reference.option], 30)}"


def _in_a_list(names: Sequence[str]) -> str:
    *others, last = names if len(names) <= _IN_A_GIST else [*names[:4], f"{len(names) - 4} more"]
    return f"{', '.join(others)} and {last}" if others else last


def parts_gist(audience: Audience, question: Question, said: s.Parts) -> str:
    """A line of linked steps, risks or paths."""
    return f"{_ONE[said.role]} {_in_a_list([name(audience, question, each) for each in said.parts])}"


def news_of(follow: s.Follow) -> str:
    """What has become of a question, in a few words."""
    if follow.gone:
        return f"{_number(follow.part.question)} was deleted"
    happened = "resolved" if follow.is_settled else "was voided" if follow.outcome else "moved"
    return f"{_number(follow.part.question)} {happened}"


def _titled(audience: Audience, question: Question, reference: s.Reference, most: int) -> Row:
    """A reference, linked to its card, with its question's title."""
    part, called = audience.followed(question, reference.question), name(audience, question, reference)
    return [link(called, audience.url(part)), f" ({audience.title(part, most)})"] if part else [called]


def _value(audience: Audience, question: Question, reference: s.Reference) -> str:
    """What was last frozen of a question, or nothing if it had no number."""
    follow, part = (
        question.trail.followed[reference.question],
        audience.followed(question, reference.question),
    )
    is_an_event = reference.option is not None or follow.kind == "yesno"
    if is_an_event and follow.is_settled:
        return "happened" if follow.came_true(reference) else "did not happen"
    if is_an_event and (p := follow.chance(reference)) is not None:
        return percent(p)
    if part and follow.outcome is not None and follow.is_settled:
        return terms_for(part, audience.now).outcome(follow.outcome)
    if follow.outlook.quantiles or follow.is_settled:
        return terms_for(part, audience.now).brief(_interval(follow.outlook)) if part else "its last value"
    return ""


def _interval(outlook: s.Outlook) -> Interval:
    low, median, high = outlook.at((0.05, 0.5, 0.95))
    return Interval(low, median, high, never=outlook.never)


def part_row(audience: Audience, question: Question, reference: s.Reference, most: int = 60) -> Row:
    """One part, what it counts as, and why if that is not simply what its card says."""
    follow, value = question.trail.followed[reference.question], _value(audience, question, reference)
    aside = ""
    if follow.gone or follow.outcome == "ambiguous":
        state = "no longer here" if follow.gone else "voided"
        aside = f"{state}, so its last value stays" if value else f"{state}, and never had a number"
    elif not value:
        aside = "no number yet, so it does not count yet"
    elif not follow.is_settled and (part := audience.followed(question, reference.question)):
        aside = "from its trail, as its forecasts are hidden" if part.hidden(audience.now) else ""
    shown: Row = ["  ", bold(value)] if value else []
    return [*_titled(audience, question, reference, most), *shown, italic(aside and f"  {aside}")]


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


def part_rows(audience: Audience, question: Question, most: int = _ON_A_CARD) -> list[Row]:
    """A row for each question that the trail uses. Those that have failed, and the weakest, come first."""
    if not question.trail.followed:
        return []
    parts = linked_parts.parts(question.trail)
    weakest = _weakest(question, parts)
    parts.sort(key=lambda part: (not part.is_fatal, part != weakest))
    marks = {each.reference: f"{each.role.capitalize()}: " for each in parts}
    if weakest:
        marks[weakest.reference] = "Weakest step: " if weakest.role == "step" else "Biggest risk: "
    for line in question.trail.lines:
        if not isinstance(line.statement, s.Parts):
            marks |= dict.fromkeys(line.statement.references(), "")
    title = 60 if most == _ON_A_CARD else 40
    drawn: list[Row] = [
        ["    ↳ ", mark, *part_row(audience, question, reference, title)]
        for reference, mark in list(marks.items())[:most]
    ]
    if len(marks) > most:
        drawn.append([italic(f"    ↳ {len(marks) - most} more under Why?")])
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
        called = f"{_number(condition.question)} resolves {'No' if condition.negated else 'Yes'}"
    if part := audience.followed(question, condition.question):
        called += f" ({audience.title(part)})"
    if question.is_voided_by_condition:
        return f"It counted only if {called}. That did not happen, so it is void and nobody is scored."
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
