"""Building the parsers and models before serving. Each is otherwise built inside the first ack to need it."""

import time
from zoneinfo import ZoneInfo

from bot.language.commands.slash import read_command
from bot.language.examples import OPTIONS
from bot.language.messages import read
from bot.language.questions.asking import read_questions
from bot.language.reading import Context, Moment
from bot.language.statements.dialects import DIALECTS
from bot.language.statements.formula_words import formula_at
from bot.language.tokens.lexer import split
from core.formulas.points import normal_scores
from core.statements import WITH_OPTIONS, Ask, Model

_USUAL_INPUTS = 8


def warm_up() -> None:
    """Build every model and the points for formulas, and read the commonest lines of each sort."""
    _build(Model)
    normal_scores(_USUAL_INPUTS)
    formula_at(split("1 to 2 * 3"), 0)
    moment = Moment(time.time(), lambda: ZoneInfo("UTC"))
    read_command("list", moment)
    read_questions("Will it ship by next Friday?", moment)
    for kind, dialect in DIALECTS.items():
        context = Context(
            Ask(kind=kind, options=OPTIONS if kind in WITH_OPTIONS else ()), None, moment, False
        )
        for line in (*dialect.hints.replies, "after the demo I would go to about 70%, or 2 to 3 weeks"):
            read(line, context)


def _build(model: type[Model]) -> None:
    model.model_rebuild()
    for kind in model.__subclasses__():
        _build(kind)
