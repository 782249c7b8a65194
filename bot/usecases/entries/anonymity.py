"""The rules that keep names off an anonymous question and a premortem, and ending their rounds."""

from collections.abc import Sequence
from types import UnionType

from bot.language.reading import Line
from bot.requests import Announcement, PageRequest, Receipt, RetractLine, Undo, UsePrecedents
from bot.store import Store
from bot.store.jobs import Post
from bot.store.posts import receipt_key
from bot.usecases.act import Act
from bot.usecases.entries.appending import Batch
from bot.views.words.figures import count, local
from core import limits, rounds
from core import statements as s
from core.entry import DAY, NOBODY
from core.question import Question
from core.refusal import require

_FEWEST = limits.FEWEST_UNNAMED
Unnamed = s.Private | s.TrailLine | s.Remark
"""What an anonymous question shows without a name."""


def not_in_the_thread(question: Question) -> str:
    """Why something that must stay unnamed is not taken from a thread, and where to say it."""
    return (
        "Nothing was recorded, because everyone can see who wrote in this thread. To stay unnamed, "
        f"delete your message, and use the card, or the slash command with `Q{question.id}` first."
    )


def require_named(question: Question, what: str) -> None:
    """Refuse a way of recording things that shows who is behind them."""
    require(
        not question.ask.anonymous,
        f"{what} Q{question.id} is anonymous, so it takes nothing from its thread. Use the box on its card.",
    )


def check_message(act: Act, question: Question, lines: Sequence[Line]) -> None:
    """Refuse what would show whose an unnamed line is: taking it back in the thread, or named company."""
    if not question.ask.anonymous:
        return

    def has(sort: type | UnionType) -> bool:
        return any(isinstance(line.meaning, sort) for line in lines)

    require(not (act.thread and has(Undo | RetractLine)), not_in_the_thread(question))
    require(
        not (has(s.Reveal) and has(s.NextRound)), "Reveal this round first, and start the next afterwards."
    )
    for line in lines if has(s.TrailLine | s.Remark | UsePrecedents | Undo | RetractLine) else ():
        require(
            not isinstance(line.meaning, s.Managing),
            f"Nothing was recorded. `{line.text}` is posted with your name, so send it by itself.",
        )


def check(act: Act, question: Question, statement: s.Statement) -> None:
    """Refuse a statement that would give its author away, or that does not fit the state of the round."""
    if isinstance(statement, s.Reason) or (question.ask.anonymous and isinstance(statement, Unnamed)):
        require(not act.thread, not_in_the_thread(question))
    id = question.id
    match statement:
        case s.Reason(risk=risk):
            require(
                not risk or question.collects_risks,
                f"Q{id} has no premortem. The asker starts one with `premortem`.",
            )
            require(
                risk or question.ask.anonymous,
                f"Q{id} is not anonymous. Give your reason with your forecast.",
            )
            own = (
                e for e in question.standing() if e.author == act.person.id and type(e.statement) is s.Reason
            )
            most = limits.REASONS_PER_PERSON
            require(
                sum(1 for _ in own) < most,
                f"One person can give at most {most} reasons and risks on a question.",
            )
        case s.Reveal() if question.ask.anonymous:
            _require_enough(
                question.answer_count, "a forecast in this round" if question.rounds else "a forecast"
            )
        case s.RevealRisks():
            require(question.collects_risks, f"Q{id} has no premortem under way.")
            _require_enough(question.risk_count, "a risk")
        case s.NextRound():
            require(question.ask.anonymous, f"Only an anonymous question has rounds, and Q{id} is not one.")
            require(question.revealed, f"This round of Q{id} has not been revealed yet.", "reveal")
            require(
                question.status(act.at) == "open",
                f"Q{id} takes no more forecasts, so it can have no more rounds.",
            )
        case s.ChangeScale() if question.ask.anonymous:
            require(
                not question.forecasts and not question.rounds,
                f"People have answered Q{id} without their names, so I cannot ask them about a new scale. "
                "Ask it again as a new question.",
            )
        case s.Premortem():
            require(not question.collects_risks, f"Q{id} has a premortem under way already.")
            require(not question.resolution, f"Q{id} has ended, so it is too late for a premortem.")


def _require_enough(people: int, what: str) -> None:
    so_far = f"{count(people, 'person has', 'people have')}" if people else "nobody has"
    require(
        people >= _FEWEST,
        f"A reveal needs at least {_FEWEST} people, so that nobody can be picked out. "
        f"So far {so_far} given {what}.",
    )


def revealing(question: Question, now: float) -> s.Statement:
    """What `reveal` means now: the end of a round, of the hiding of forecasts, or of a premortem."""
    if question.collects_risks and not question.hidden(now) and not rounds.has_enough(question):
        return s.RevealRisks()
    return end_of_round(question) if question.ask.anonymous else s.Reveal()


def end_of_round(question: Question) -> s.Reveal:
    """The reveal of an anonymous question, which holds the round's forecasts."""
    noon = local(question.opened - DAY, question.zone).replace(hour=12, minute=0, second=0, microsecond=0)
    return rounds.revealing(question, noon.timestamp() / DAY)


def reveal_on_time(store: Store, question: Question, source: str) -> None:
    """End the first round on the day that was set for it, or tell the asker why that has to wait."""
    look: PageRequest
    if rounds.has_enough(question):
        now = store.clock()
        batch = Batch(store, question, author=NOBODY, source=source, at=now, written=now)
        batch.append(end_of_round(question))
        batch.save()
        key, look = receipt_key(question.id, source), Receipt(source=source)
    else:
        words = (
            f"The answers to Q{question.id} were due to be revealed now, but that takes {_FEWEST} people. "
            "They stay hidden until enough have answered and the asker reveals them."
        )
        key, look = f"too few Q{question.id}", Announcement(text=words)
    store.outbox.add(question.channel, Post(key=key, look=look, question=question.id))
