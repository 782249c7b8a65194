"""Lines that name other questions: `step Q6`, `depends on Q6 and Q7`, `only if Q4 is Acme`."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from lark import Token

from bot.language.grammar.values import Spelled
from bot.language.reading import Context, Meaning
from bot.language.statements.clause import Built, Clause
from bot.language.statements.options import Options, listed, position
from bot.language.tokens.english import PAUSES, REASONS, words_in
from bot.language.tokens.lexer import Word, text_at
from bot.requests import Suppose
from core import limits
from core import statements as s
from core.refusal import Refusal, require

_IS = words_in("is = resolves")
_ANSWERS = {"yes": False, "true": False, "no": True, "false": True}
"""Whether each answer is the opposite of what a question asks."""
_JOINTS = words_in(", and & or")
_MOST_OFFERED = 5


class _Named(NamedTuple):
    """A reference, and the position of the word after it. If it `lacks` an option, those are the choices."""

    reference: s.Reference
    stop: int
    lacks: tuple[str, ...] = ()


def written(reference: s.Reference, context: Context) -> str:
    """A reference as it would be typed."""
    name, ask = f"Q{reference.question}", context.asked(reference.question)
    negation = "not " if reference.negated else ""
    if reference.option is None or ask is None:
        return negation + name
    return f"{name} is {negation}{ask.options[reference.option]}"


def _opens_a_reference(words: Sequence[Word], at: int) -> bool:
    if text_at(words, at) == "not":
        at += 1
    return at < len(words) and words[at].kind == "QUESTION"


def _reference(words: Sequence[Word], at: int, context: Context) -> _Named:
    """`Q6`, `not Q6`, `Q6 is no`, `Q4 is Acme` or `Q4 is not Acme`."""
    negated = text_at(words, at) == "not"
    at += 2 if negated else 1
    id = int(words[at - 1].text[1:])
    if (ask := context.asked(id)) is None:
        raise Refusal(f"There is no Q{id} in this channel.")
    plain = s.Reference(question=id, negated=negated)
    if text_at(words, at) not in _IS or at + 1 == len(words):
        return _Named(plain, at, ask.options)
    spot = Options(ask.options, direct=context.direct).spot if ask.options else None
    for answer_at, flips in (at + 1, False), (at + 2, True):
        if flips and (text_at(words, at + 1) != "not" or answer_at == len(words)):
            break
        if spot and (found := spot(words, answer_at, {"OPTION"}, False)):
            option = position(found[1], ask.options)
            return _Named(s.Reference(question=id, option=option, negated=negated != flips), found[2])
        if not spot and (is_no := _ANSWERS.get(words[answer_at].text)) is not None:
            return _Named(s.Reference(question=id, negated=negated ^ flips ^ is_no), answer_at + 1)
    return _Named(plain, at + 2 if ask.options else at, ask.options)


def _list(clause: Clause) -> tuple[list[_Named], set[str]]:
    """The references that a rule opens, and the words that join them."""
    words, joints = clause.words, set[str]()
    at = clause.stop - (2 if text_at(words, clause.stop - 2) == "not" else 1)
    named: list[_Named] = []
    while _opens_a_reference(words, at):
        require(len(named) < limits.PARTS, f"A question can follow at most {limits.PARTS} others.")
        joints.update(word.text for word in words[named[-1].stop if named else at : at])
        named.append(_reference(words, at, clause.context))
        at = named[-1].stop
        while text_at(words, at) in _JOINTS:
            at += 1
    return named, joints


def _built(
    clause: Clause, named: list[_Named], make: Callable[[list[s.Reference]], Meaning], *modifiers: str
) -> Built:
    """What some references make, unless an option is missing or the words after them may change the sense."""
    references, stop = [each.reference for each in named], named[-1].stop
    used = clause.used(*modifiers, until=clause.words[stop - 1].end)

    def changed(at: int, **change: object) -> Meaning:
        return make([*references[:at], references[at].model_copy(update=change), *references[at + 1 :]])

    for at, each in enumerate(named):
        if each.lacks:
            ways = [changed(at, option=option) for option in range(min(len(each.lacks), _MOST_OFFERED))]
            asked = f"Which option of Q{each.reference.question}? It has {listed(each.lacks)}."
            return Built(tuple(ways), used, asked)
    taken = used.union(*(each.words for each in clause.every("replaces")))
    rest = [word for word in clause.words[stop:] if word not in taken]
    if any(word.kind == "QUESTION" for word in rest):
        return Built((make(references),), used, "That names a further question, which this would leave out.")
    if rest and rest[0].kind == "WORD" and rest[0].text not in REASONS | PAUSES:  # as in `only if Q6 fails`
        ways = [make(references), changed(len(named) - 1, negated=not references[-1].negated)]
        return Built(tuple(ways), used, f"Is that about Q{references[-1].question} coming true, or not?")
    return Built((make(references),), used)


def linked(clause: Clause, role: Literal["path", "risk", "step"], _first: Token) -> Built:
    """`step Q6`, `risk Q7 or Q8`, `path Q4 is Acme`."""
    named, joints = _list(clause)
    require(
        role != "step" or "or" not in joints,
        "Steps must all come true. If any one of them would do, they are paths.",
        "path Q6 or Q7",
    )
    weight = clause.number("weight", 1)
    return _built(
        clause, named, lambda parts: s.Parts(role=str(role), parts=tuple(parts), weight=weight), "weight"
    )


def depends_on(clause: Clause, first: Token) -> Built:
    """`depends on Q6, Q7 and Q8`. A number or a date needs a formula to say in what way."""
    if clause.dialect.numeric or clause.dialect.dated:
        names = [written(each.reference, clause.context) for each in _list(clause)[0]]
        formula = f"latest of {', '.join(names)}" if clause.dialect.dated else " * ".join(names)
        raise Refusal(f"Say in what way it depends on them, with a formula such as `prior {formula}`.")
    return linked(clause, "step", first)


def said_to_depend(clause: Clause, first: Token) -> Built:
    """A remark such as "this is blocked by Q6". Q3 is also a quarter, so it is only offered."""
    return linked(clause, "step", first)._replace(doubt="Make this question follow that one, as a step?")


def only_if(clause: Clause, _first: Token) -> Built:
    """`only if Q6`, `only if not Q6`, `only if Q4 is Acme`."""
    named, _ = _list(clause)
    require(
        len(named) == 1,
        "A question can have one condition. For several, ask whether they all hold, and name that question.",
    )
    return _built(clause, named, lambda references: s.OnlyIf(condition=references[0]))


def unconditional(clause: Clause) -> Built:
    """`unconditional`."""
    return clause.built(s.OnlyIf(condition=None))


def suppose(clause: Clause, question: Token, chance: Spelled | Token) -> Built:
    """`Q7 20%` or `Q7 no`, as it follows `what if`."""
    p = chance.p if isinstance(chance, Spelled) else float(chance in ("yes", "happens"))
    require(0 <= p <= 1, "A chance is between 0% and 100%.")
    return clause.built(Suppose(question=int(question[1:]), p=p))
