"""Checking the questions that a statement refers to, and freezing what they say as it is recorded."""

from bot.store import Store
from bot.views.audience import no_such_question
from core import limits, links
from core import statements as s
from core.question import Question
from core.refusal import require


def follows_for(store: Store, question: Question, statement: s.Statement) -> list[s.Follow]:
    """What must be frozen before a statement is added. A link that cannot be made is refused."""
    parts = dict.fromkeys(reference.question for reference in statement.references())
    if not parts:
        return []
    new = parts.keys() - question.parts
    require(
        len(question.parts) + len(new) <= limits.PARTS,
        f"A question can follow at most {limits.PARTS} others. Group some under a question of their own.",
    )
    follows = []
    for id in parts:
        part = _part(store, question, id)
        if id in new:
            _require_room(store, question, id)
        for reference in statement.references():
            if reference.question == id and reference.option is not None:
                require(0 <= reference.option < len(part.ask.options), f"Q{id} has no such option.")
        follows.append(links.frozen(part, store.clock()))
    return [each for each in follows if each != question.trail.followed.get(each.part.question)]


def tagged(store: Store, channel: str, tag: str, kind: s.KindName) -> list[int]:
    """A channel's questions of one kind that have a tag, oldest first, except those that were voided."""
    found = []
    for id in store.catalogue.find([channel], tag=tag.casefold()):
        question = store.questions.get(id)
        ended = question.resolution if question else None
        if question and question.ask.kind == kind and not (ended and ended.statement.outcome == "ambiguous"):
            found.append(id)
        require(len(found) <= limits.PARTS, f"More than {limits.PARTS} questions have that tag.")
    return found[::-1]


def _part(store: Store, question: Question, id: int) -> Question:
    require(id != question.id, f"Q{id} cannot follow itself.")
    part = store.questions.get(id)
    if part is None or part.channel != question.channel or store.questions.is_unconfirmed(id):
        raise no_such_question(id)
    return part


def _require_room(store: Store, question: Question, part: int) -> None:
    below = store.links.below(part)
    require(
        question.id not in below,
        f"Q{part} already builds on Q{question.id}, so that would make a circle. Retract that link first.",
    )
    depth = max(below.values()) + 1 + max(store.links.above(question.id).values())
    require(
        depth <= limits.LINK_DEPTH,
        f"That would make a chain of {depth} links, and the most is {limits.LINK_DEPTH}.",
    )
    require(
        len(store.links.dependants(part)) < limits.DEPENDANTS,
        f"Q{part} is followed by {limits.DEPENDANTS} questions already, which is the most.",
    )
