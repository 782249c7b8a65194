"""Handling questions restored from an older copy, which may have changed or been deleted since."""

from collections.abc import Sequence

from bot.language.reading import Line, Meaning
from bot.requests import PageRequest, RetractLine, Show, Undo
from bot.store import Store
from bot.store.jobs import UpdateCard
from bot.store.outbox import TERMINAL
from bot.usecases.turn import Turn
from core.entry import DAY
from core.question import Question
from core.refusal import require
from core.statements import Said

_KEPT_BY_FREE_SLACK = 90 * DAY


def resume(store: Store, question: Question, *, copied: float, now: float | None) -> None:
    """Keep a question out of sight until its card is found, since it may have been deleted.

    An old resolved one stays in sight: age would explain a missing card, and it never gets another.
    `now` is None if the bot is stopped.
    """
    threads = store.questions.threads(question.id)
    if question.channel == TERMINAL or not threads:
        return
    store.gaps.open(question.id, question.last_number, now)
    card = store.questions.card(question.id)
    if question.resolution and (not card or float(card) < copied - _KEPT_BY_FREE_SLACK):
        return
    store.questions.unconfirm(question.id)
    store.outbox.add(question.channel, UpdateCard(question=question.id))


def take_up(turn: Turn, question: Question, lines: Sequence[Line]) -> None:
    """Confirm a restored question that is in use. Refuse old replies that cite entries it may have lost."""
    last_sure = turn.store.gaps.last_sure_number(question.id, turn.at) if turn.thread else None
    if last_sure is None:
        if any(turn.thread or not _is_a_private_look(line.meaning) for line in lines):
            turn.store.questions.confirm(question.id)
        return
    for line in lines:
        require(
            not isinstance(line.meaning, Undo) and all(n <= last_sure for n in _cited(line.meaning)),
            f"I was restored from an older copy, so I cannot be sure which entry `{line.text}` meant, and "
            "have not recorded that message. Check the numbers with `why`, and say it again.",
        )


def _is_a_private_look(meaning: Meaning) -> bool:
    return isinstance(meaning, PageRequest) and not isinstance(meaning, Show)


def _cited(meaning: Meaning) -> list[int]:
    """The entry numbers that a line refers to."""
    if isinstance(meaning, RetractLine):
        return [meaning.number]
    return [citation.number for citation in meaning.cites()] if isinstance(meaning, Said) else []
