"""The rules for links and conditions, and freezing what other questions say as a statement is recorded."""

from functools import partial

from bot.store import Store
from bot.usecases.act import Act
from bot.views.audience import no_such_question
from core import limits, links
from core import statements as s
from core.question import Question
from core.refusal import require


def follows_for(store: Store, question: Question, statement: s.Statement) -> list[s.Follow]:
    """What must be frozen before a statement is added. A link that cannot be made is refused."""
    references = statement.references()
    if not references:
        return []
    ids, counted = dict.fromkeys(each.question for each in references), question.parts
    new = set() if isinstance(statement, s.OnlyIf) else ids.keys() - counted
    require(
        len(counted | new) <= limits.PARTS,
        f"A question can follow at most {limits.PARTS} others. Group some under a question of their own.",
    )
    parts = {id: _part(store, question, id) for id in ids}
    for each in references:
        links.require_answer(parts[each.question], each, as_event=isinstance(statement, s.Parts | s.OnlyIf))
    for id in sorted(new):
        _require_short_chain(store, question, id)
    follows = []
    for id, part in parts.items():
        follow = links.frozen(part, store.clock())
        if isinstance(statement, s.OnlyIf) or not _settles_condition(question, follow):
            follows.append(follow if id in counted | new else links.outcome_only(follow))
    return [each for each in follows if each != question.trail.followed.get(each.part.question)]


def with_values(store: Store, question: Question, statement: s.Statement) -> s.Statement:
    """A forecast with what the questions in its formula now say. Any other statement as it is."""
    match statement:
        case s.Forecast(belief=s.Formula(known=()) as formula):
            return s.Forecast(belief=links.filled_in(formula, partial(_part, store, question), store.clock()))
    return statement


def asked(store: Store, channel: str, id: int) -> s.Ask | None:
    """What a question asks, if it is in a channel."""
    question = store.questions.get(id)
    return question.ask if question and question.channel == channel else None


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


def _settles_condition(question: Question, follow: s.Follow) -> bool:
    """Whether this is news of a question's condition. That is left to the job that also acts on it."""
    id = follow.part.question
    is_condition = question.condition is not None and question.condition.question == id
    return is_condition and follow.outcome != question.trail.followed[id].outcome


def _part(store: Store, question: Question, id: int) -> Question:
    require(id != question.id, f"Q{id} cannot follow itself.")
    part = store.questions.get(id)
    if part is None or part.channel != question.channel or store.questions.is_unconfirmed(id):
        raise no_such_question(id)
    require(
        len(set(store.links.dependants(id)) - {question.id}) < limits.DEPENDANTS,
        f"Q{id} is followed by {limits.DEPENDANTS} questions already, which is the most.",
    )
    return part


def _require_short_chain(store: Store, question: Question, part: int) -> None:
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


def check_condition(act: Act, question: Question, only_if: s.OnlyIf) -> None:
    """A condition decides whether forecasts count, so it is fixed before it could rescue or spoil any."""
    require(only_if.condition or question.condition, f"Q{question.id} has no condition.")
    require(
        question.status(act.at) == "open",
        f"Q{question.id} is {question.status(act.at)}, so its condition can no longer change.",
    )
    forecasters = {entry.author for entry in question.entries if isinstance(entry.statement, s.Forecast)}
    require(
        forecasters <= {act.person.id},
        f"Others have forecast on Q{question.id} as it stands, so its condition can no longer change. "
        "Ask it again as a new question.",
    )
    if only_if.condition:
        condition = _part(act.store, question, only_if.condition.question)
        require(not condition.resolution, f"Q{condition.id} is resolved already, so it is no condition.")
        require(
            question.id not in _conditions_of(act.store, condition),
            f"Q{condition.id} already waits for Q{question.id}, so that would make a circle.",
        )


def _conditions_of(store: Store, question: Question | None) -> set[int]:
    """A question's condition, that one's condition, and so on."""
    found = set[int]()
    while question and question.condition and question.condition.question not in found:
        found.add(question.condition.question)
        question = store.questions.get(question.condition.question)
    return found


def require_condition_settled(store: Store, question: Question) -> None:
    """Refuse to score a question that may yet be voided. An asker who has reopened a voided one may."""
    condition = question.condition
    if condition is None or condition.question not in question.following or question.has_lost_condition:
        return
    if part := store.questions.get(condition.question):
        require(
            part.resolution and links.frozen(part, store.clock()).came_true(condition),
            f"Q{question.id} only counts if its condition holds, and that is not known yet. "
            f"Resolve Q{part.id} first.",
        )
