"""What is said of a formula: the input that matters most, and how its parts are taken to move together."""

from functools import partial

from bot.blocks import clip
from bot.language.statements.expressions import formula_in, numbered, printed, printed_term
from bot.views.audience import Audience
from bot.views.words import links
from bot.views.words.figures import percent
from core import limits
from core.entry import AnyEntry
from core.formulas.influence import Influence, influences
from core.formulas.inputs import Input, awaited
from core.question import Question
from core.refusal import Refusal
from core.statements import Formula, RollUp
from core.statements.formulas import parts_of

_NOTICEABLE = 0.01
_IN_A_TABLE = 8


def input_name(each: Input, names: dict[int, str]) -> str:
    """An input as it was typed, with its name if it has one."""
    typed, name = printed_term(each.term, {}), names.get(each.name) if each.name is not None else None
    return f"{typed} {clip(name, 30)}" if name else typed


def ranked(formula: Formula) -> list[Influence]:
    """Its uncertain inputs, the weightiest first. None unless there are several and it can be worked out."""
    try:
        found = influences(formula)
    except Refusal:
        return []
    return found if len(found) > 1 else []


def matters_most(formula: Formula, label: str) -> str:
    """A sentence on the weightiest of several inputs."""
    first = ranked(formula)[0]
    name = input_name(first.input, formula.names_in(label))
    if first.shrink < _NOTICEABLE:
        return f"{name} matters most, though knowing it alone would hardly narrow the range."
    return f"{name} matters most: knowing it would narrow the range by about {first.shrink:.0%}."


def dependence(formula: Formula, *, advising: bool) -> str:
    """A sentence on whether the parts are independent, and if `advising`, on what to do if they are not."""
    if formula.related:
        return f"The parts are taken as {percent(formula.related, certain=True)} related."
    advice = " If they tend to move together, end the formula with `related 30%`." if advising else ""
    return f"The parts are taken as independent.{advice}"


def influence_table(formula: Formula, label: str) -> list[list[str]]:
    """The weightiest inputs, and how far the range would narrow if each were known."""
    names = formula.names_in(label)
    rows = [[input_name(each.input, names), f"{each.shrink:.0%}"] for each in ranked(formula)[:_IN_A_TABLE]]
    return [["If this were known", "Range narrows by"], *rows]


def formula_of(question: Question, entry: AnyEntry) -> Formula | None:
    """An entry's formula, if it has one, with what it knows of the questions in it."""
    formula = formula_in(entry.statement)
    return formula.given(question.trail.followed) if formula and entry.number else formula


def whole_label(audience: Audience, question: Question, entry: AnyEntry) -> str:
    """An entry's label, uncut, so that every name in it can be found."""
    return audience.label(question, entry, limits.LINE_LENGTH)


def label_of(audience: Audience, question: Question, entry: AnyEntry) -> str:
    """An entry's label, or if it has a formula, that with its names in place and then any remark."""
    formula = formula_in(entry.statement)
    if formula is None:
        return audience.label(question, entry)
    label = whole_label(audience, question, entry)
    remark = clip(formula.remark_in(label), 80)
    text = printed(formula, partial(links.name, audience, question), label)
    return clip(text, 160).replace(" * ", " × ") + (remark and f" ({remark})")


def notes(audience: Audience, question: Question, entry: AnyEntry, *, advising: bool = False) -> list[str]:
    """What there is to say of an entry's formula. With `advising`, it is for the receipt."""
    formula, found = formula_of(question, entry), []
    if formula is None:
        return []
    if question.kind.is_forecast and ranked(formula):  # a decision's card weighs all its payoffs together
        most = matters_most(formula, whole_label(audience, question, entry))
        found.append(f"{most} {dependence(formula, advising=advising)}")
    if advising and not entry.number and formula.known:
        found.append(
            "A forecast stays as it was given. To follow those questions, start the line with `prior`."
        )
    elif advising and any(isinstance(part, RollUp) and part.tag for part in parts_of(formula.expression)):
        found.append("It takes the questions that have that tag now. If others get it, say this line again.")
    return found


def waiting_for(formula: Formula) -> str:
    """The questions that must have a number before a formula counts, or nothing."""
    ids = awaited(formula)
    more = f" and {len(ids) - 3} more" if len(ids) > 3 else ""
    return ", ".join(map(numbered, ids[:3])) + more
