"""The entries that one message makes, gathered so that they are stored whole or not at all."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Literal

from bot.language.reading import Line
from bot.requests import Request, RetractLine, StillMyView, Undo
from bot.usecases import rules
from bot.usecases.turn import Turn
from core import statements as s
from core.entry import AnyEntry, Entry
from core.question import Question
from core.refusal import Refusal, require


class Draft:
    """A question with some entries that are not stored yet."""

    def __init__(self, turn: Turn, question: Question) -> None:
        self.turn, self.before = turn, question
        self.entries: list[AnyEntry] = []
        self._question, self._folded = question, 0
        self._freed: list[AnyEntry] = []

    @property
    def question(self) -> Question:
        """The question so far."""
        if self._folded < len(self.entries):
            self._question = self._question.after(*self.entries[self._folded :])
            self._folded = len(self.entries)
        return self._question

    def _append(self, statement: s.Statement, number: int | None = None, line: Line | None = None) -> None:
        turn, position = self.turn, self.before.latest.position + 1 + len(self.entries)
        words = (line.text, line.label) if line else ("", "")
        self.entries.append(
            Entry(position, turn.person.id, turn.at, turn.written, turn.key, statement, number, *words)
        )

    def take_back(self, entries: Iterable[AnyEntry], cause: Literal["edited", "deleted"]) -> None:
        """Withdraw a message's entries. If it was edited, the lines that replace them get their numbers."""
        for entry in entries:
            self._append(s.Retract(position=entry.position, cause=cause))
            if entry.number:
                self._freed.append(entry)

    def _numbers(self, lines: Sequence[Line]) -> list[int | None]:
        """Lines that an edit left alone keep their numbers. Changed ones take the rest, then new ones."""
        numbers: list[int | None] = [None] * len(lines)
        fresh = self.before.last_number
        tests: tuple[Callable[[AnyEntry, Line], bool], ...] = (
            lambda old, line: old.text == line.text,
            lambda old, line: type(old.statement) is type(line.meaning),
            lambda old, line: True,
        )
        for test in tests if self._freed else ():
            for index, line in enumerate(lines):
                old = next((old for old in self._freed if test(old, line)), None)
                if old and not numbers[index] and isinstance(line.meaning, s.TrailLine):
                    self._freed.remove(old)
                    numbers[index] = old.number
        for index, line in enumerate(lines):
            if not numbers[index] and isinstance(line.meaning, s.TrailLine):
                numbers[index] = fresh = fresh + 1
        return numbers

    def say(self, lines: Sequence[Line]) -> None:
        """Add the lines that change something, checking each against those before it."""
        for line, number in zip(lines, self._numbers(lines), strict=True):
            match line.meaning:
                case Undo():
                    self._append(self._undo(), line=line)
                case RetractLine(number=target):
                    self._append(self._retraction(target), line=line)
                case StillMyView():
                    own = self.question.forecasts.get(self.turn.person.id)
                    if own is None:
                        raise Refusal("You have no forecast here to stand by.")
                    self._check_and_append(own.statement, None, line)
                case Request():
                    pass
                case statement:
                    self._check_and_append(statement, number, line)

    def _check_and_append(self, statement: s.Statement, number: int | None, line: Line) -> None:
        rules.check(self.turn, self.question, statement, number)
        self._append(statement, number, line)

    def _undo(self) -> s.Retract:
        own = [
            entry
            for entry in self.question.standing()
            if entry.author == self.turn.person.id
            and entry.written <= self.turn.written
            and not isinstance(entry.statement, s.Title | s.Criteria)
        ]
        require(own, f"You have nothing to undo on Q{self.before.id}.")
        last = max(own, key=lambda entry: entry.recency)
        rules.require_changeable(self.turn, self.question, last.statement)
        return s.Retract(position=last.position)

    def _retraction(self, number: int) -> s.Retract:
        rules.require_unresolved(self.turn, self.question)
        line = rules.require_line(self.question, number)
        require(
            self.turn.person.id in (line.author, self.question.owner),
            f"Only its author or the asker can retract e{number}. You can give your own rating of evidence.",
            f"e{number} 2x" if isinstance(line.statement, rules.RATEABLE) else "",
        )
        return s.Retract(position=line.position)

    def amend(self, line: AnyEntry, statement: s.Statement) -> None:
        """Change what a line means, as an edit of its message would."""
        self._append(s.Retract(position=line.position, cause="edited"))
        rules.check(self.turn, self.question, statement, line.number)
        retraction = self.entries[-1] = replace(self.entries[-1], source=line.source)
        self.entries.append(
            replace(line, position=retraction.position + 1, at=self.turn.at, statement=statement)
        )

    def store(self) -> Question:
        """Work out the numbers, which may still refuse the lines, and store everything."""
        question = self.before.extended(self.entries)
        self.turn.store.questions.append(question, len(self.entries))
        return question
