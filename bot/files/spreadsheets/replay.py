"""Turning a past question into entries, each with the numbers that would have been shown at the time."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from bot.blocks import clip
from bot.files.spreadsheets.past import Call, PastQuestion
from bot.files.spreadsheets.table import tidy
from core import limits
from core import statements as s
from core.entry import AnyEntry, Entry
from core.question import Question

NOTES_LEAD = "as noted: "
"""Notes become a question's criteria, which a card shows after the word "Resolves"."""


def replayed(past: PastQuestion, zone: str, id: int = 0) -> Question:
    """The question as if it had been asked, forecast and resolved here. It opens by its first forecast."""
    ask = s.Ask(
        kind="choice" if past.options else "yesno",
        options=past.options,
        closes=past.closes,
        zone=zone,
        tags=past.tags,
        hidden=past.hidden,
    )
    at = min([past.opened, *(call.at for call in past.calls)])
    first: AnyEntry = Entry(0, past.asker, at, past.opened, past.source, ask, None, past.title, past.title)
    entries = [first]
    if past.notes is not None:
        text = past.notes[: limits.LINE_LENGTH]
        label = text and clip(NOTES_LEAD + tidy(text), limits.LINE_LENGTH)
        entries.append(replace(first, position=1, statement=s.Criteria(), text=text, label=label))
    return continued(Question(id, past.channel, entries), past.calls, past)


def continued(question: Question, calls: Iterable[Call], past: PastQuestion) -> Question:
    """A question with some more forecasts and, if it has never had one, the file's resolution."""
    entries = [*question.entries, *_forecasts(question, calls)]
    resolved = any(type(entry.statement) is s.Resolve for entry in question.entries)
    if past.outcome is not None and past.resolved_at is not None and not resolved:
        last, at = entries[-1], past.resolved_at
        resolve = Entry(last.position + 1, past.asker, at, at, past.source, s.Resolve(outcome=past.outcome))
        entries.append(replace(resolve, team=last.team, trail=last.trail))
    return Question(question.id, question.channel, entries)


def _forecasts(question: Question, calls: Iterable[Call]) -> Iterator[AnyEntry]:
    ordered = sorted(calls, key=lambda call: (call.at, call.who))
    numbered = enumerate(ordered, start=question.latest.position + 1)
    for at, together in groupby(numbered, key=lambda pair: pair[1].at):
        said = [
            Entry(k, call.who, at, at, call.source, s.Forecast(belief=call.belief)) for k, call in together
        ]
        question = question.extended(said)
        yield from question.entries[-len(said) :]
        question.entries = question.entries[-1:]  # else each step would copy all that went before
