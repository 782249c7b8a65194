"""Reading what someone wrote about a question, and deciding what to do with it."""

from bot.language.lines import read
from bot.language.reading import Context, Line, Moment
from bot.requests import Show
from bot.store import Store
from bot.usecases.recording import open_question, record
from bot.usecases.turn import Turn
from core import quantity
from core.question import Question
from core.refusal import require


def context_for(store: Store, question: Question, moment: Moment, *, direct: bool) -> Context:
    """What the language needs to read a line about this question."""
    return Context(
        question.ask,
        question.closes,
        moment,
        direct,
        unit=question.unit,
        proportion=lambda: quantity.is_proportion(question.trail),
        count_tag=lambda tag: store.catalogue.count_tag(question.channel, tag),
        saved_prior=lambda name: store.channels.priors(question.channel).get(name.casefold()),
    )


def hear(turn: Turn, id: int, text: str, *, direct: bool) -> None:
    """Read and record some text. If it is an edit, it takes the place of what the message said before."""
    question = open_question(turn, id)
    if direct and not text.strip():
        return record(turn, question, [Line(Show(), "")])
    earlier = [entry for entry in question.entries if entry.source == turn.key]
    turn.replaces_entries = any(e.position not in question.retracted and e.text for e in earlier)
    require(all(e.author == turn.person.id for e in earlier if e.text), "That message is not yours.")
    record(turn, question, read(text, context_for(turn.store, question, turn.moment, direct=direct)), earlier)
