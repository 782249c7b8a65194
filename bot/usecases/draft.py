"""The entries that one message makes, gathered so that they are stored whole or not at all."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Literal

from bot.language.reading import Line
from bot.requests import Request, RetractLine, StillMyView, Undo
from bot.store.erasing import erase_words, replaced_for_good, words_to_erase
from bot.usecases import rules
from bot.usecases.turn import Turn
from core import arrows
from core import statements as s
from core.entry import AnyEntry, Entry
from core.question import Question
from core.refusal import Refusal, require


class Draft:
    """A question with some entries that are not stored yet."""

    def __init__(self, turn: Turn, question: Question) -> None:
        turn.question = question.id
        self.turn, self.before = turn, question
        self.entries: list[AnyEntry] = []
        self.silenced: list[AnyEntry] = []
        """The entries that were undone too late, so that they lose only their words."""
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

    def take_back(
        self, entries: Iterable[AnyEntry], cause: Literal["edited", "deleted", "unarrowed"]
    ) -> None:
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
            lambda old, line: old.statement == line.meaning,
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
                    self._undo(line)
                case RetractLine(number=target, ratings=True):
                    for retraction in rules.ratings_to_retract(self.turn, self.question, target):
                        self._append(retraction, line=line)
                case RetractLine(number=target):
                    self._append(self._retraction(target), line=line)
                case StillMyView():
                    own = self.question.forecasts.get(self.turn.person.id)
                    if own is None:
                        raise Refusal("You have no forecast here to stand by.")
                    self.add(own.statement, None, line)
                case Request():
                    pass
                case statement:
                    self.add(statement, number, line)

    def add(self, statement: s.Statement, number: int | None = None, line: Line | None = None) -> None:
        """Add one statement, if the rules allow it."""
        rules.check(self.turn, self.question, statement, number)
        self._append(statement, number, line)

    def count_message(self, evidence: s.Statement, ts: str, writer: str, words: str) -> int:
        """Add someone's message as a piece of evidence, which is theirs. Returns its number."""
        number = self.question.last_number + 1
        rules.check(self.turn, self.question, evidence, number)
        position = self.question.latest.position + 1
        self.entries.append(
            Entry(position, writer, self.turn.at, float(ts), ts, evidence, number, words, words)
        )
        return number

    def drop_if_unsupported(self, ts: str) -> None:
        """Withdraw a message's evidence if it has lost its last arrow."""
        for line in arrows.MessageEntries(self.question, ts).unsupported:
            self._append(s.Retract(position=line.position, cause="unarrowed"))

    def _undo(self, line: Line) -> None:
        """Take back this person's last act, or only words if it is too late. Arrows were not their doing."""
        own = [
            entry
            for entry in self.question.standing()
            if entry.author == self.turn.person.id
            and entry.written <= self.turn.written
            and not isinstance(entry.statement, s.Title | s.Criteria)
            and not arrows.is_arrowed(entry)
        ]
        require(own, f"You have nothing to undo on Q{self.before.id}.")
        last = max(own, key=lambda entry: entry.recency)
        worded = [e for e in own if e.label and e not in self.silenced and self._is_fixed(e)]
        if worded and self._is_fixed(last) and not self.turn.is_edit:
            self.silenced.append(max(worded, key=lambda entry: entry.recency))
            return
        rules.require_changeable(self.turn, self.question, last.statement)
        self._append(s.Retract(position=last.position), line=line)
        if ts := arrows.message_of(last):
            self.drop_if_unsupported(ts)

    def _is_fixed(self, entry: AnyEntry) -> bool:
        try:
            rules.require_changeable(self.turn, self.question, entry.statement)
        except Refusal:
            return True
        return False

    def _retraction(self, number: int) -> s.Retract:
        rules.require_unresolved(self.turn, self.question)
        line = rules.require_line(self.question, number)
        require(
            self.turn.person.id in (line.author, self.question.owner),
            f"Only its author or the asker can retract e{number}. You can give your own rating of evidence.",
            f"e{number} 2x" if isinstance(line.statement, s.Evidence | s.NumberEvidence) else "",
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
        """Store the lines, unless their numbers refuse them, and erase the words that they take back."""
        store, question = self.turn.store, self.before.extended(self.entries)
        store.questions.append(question, len(self.entries))
        if positions := self._words_to_erase(question):
            erase_words(store, question.id, positions)
            return store.questions.get(question.id) or question
        return question

    def _words_to_erase(self, question: Question) -> set[int]:
        retractions = [entry.statement for entry in self.entries if isinstance(entry.statement, s.Retract)]
        positions = words_to_erase(question) if retractions else set()
        for retraction in retractions:
            entry = question.at_position(retraction.position)
            if entry and retraction.cause == "retracted" and self._may_be_out_of_reach(entry):
                positions.add(entry.position)
        for entry in self.entries:
            positions |= replaced_for_good(question, entry)
        return positions

    def _may_be_out_of_reach(self, entry: AnyEntry) -> bool:
        """Whether this person's own reply may have aged out of Slack, where they could have deleted it."""
        turn, mark = self.turn, self.turn.store.messages.get(self.turn.channel, entry.source)
        if entry.author != turn.person.id or mark is None or arrows.is_arrowed(entry):
            return False
        return not mark.thread == turn.thread == turn.store.questions.card(self.before.id)
