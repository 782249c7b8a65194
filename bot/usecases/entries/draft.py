"""Turning what a person says into entries, each checked against the rules."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from bot.language.news.repeats import plain_repeat, says_as_before
from bot.language.reading import Line
from bot.requests import Request, RetractLine, StillMyView, Suppose, Undo, UsePrecedents
from bot.usecases.act import Act
from bot.usecases.entries import anonymity, linking, rules, series
from bot.usecases.entries.appending import Batch, Withdrawal, retracted_by
from bot.views.audience import no_such_question
from bot.views.words.figures import in_a_list
from core import arrows, precedents, rounds
from core import statements as s
from core.amendments import as_said, same_as
from core.entry import NOBODY, AnyEntry, Entry
from core.question import Question
from core.refusal import Refusal, require

_NUMBERED = s.TrailLine | UsePrecedents


class Draft(Batch):
    """The batch of entries that one person's act makes."""

    def __init__(self, act: Act, question: Question) -> None:
        act.question = question.id
        super().__init__(
            act.store, question, author=act.person.id, source=act.key, at=act.at, written=act.written
        )
        self._act = act
        self.silenced: list[AnyEntry] = []
        """The entries that were undone too late, so that they lose only their words."""
        self.fresh: list[AnyEntry] = []
        """The lines whose news seems to be new."""
        self._freed: list[AnyEntry] = []

    def take_back(self, entry: AnyEntry, cause: Withdrawal) -> None:
        """Withdraw an entry. Its number is then free for a line that replaces it."""
        super().take_back(entry, cause)
        if entry.number:
            self._freed.append(entry)

    def _numbers(self, lines: Sequence[Line]) -> list[int | None]:
        """Each line's entry number. After an edit, a line takes the number of the old one most like it."""
        numbers: list[int | None] = [None] * len(lines)
        fresh = self.before.last_number
        tests: tuple[Callable[[AnyEntry, Line], bool], ...] = (
            lambda old, line: old.text == line.text,
            lambda old, line: as_said(old.statement) == line.meaning,
            lambda old, line: type(old.statement) is type(line.meaning),
            lambda old, line: True,
        )
        for test in tests if self._freed else ():
            for index, line in enumerate(lines):
                old = next((old for old in self._freed if test(old, line)), None)
                if old and not numbers[index] and isinstance(line.meaning, _NUMBERED):
                    self._freed.remove(old)
                    numbers[index] = old.number
        for index, line in enumerate(lines):
            if not numbers[index] and isinstance(line.meaning, _NUMBERED):
                numbers[index] = fresh = fresh + 1
        return numbers

    def say(self, lines: Sequence[Line]) -> None:
        """Add the lines that change something, checking each against those before it."""
        for line, number in zip(lines, self._numbers(lines), strict=True):
            match line.meaning:
                case Undo():
                    self._undo(line)
                case RetractLine(number=target, ratings=True):
                    for retraction in rules.ratings_to_retract(self._act, self.question, target):
                        self.append(retraction, line=line)
                case RetractLine(number=target):
                    self.append(self._retraction(target), line=line)
                case StillMyView():
                    own = self.question.forecasts.get(self._act.person.id)
                    if own is None:
                        raise Refusal("You have no forecast here to stand by.")
                    self.add(own.statement, None, line)
                case Suppose(question=part):
                    raise Refusal(
                        f"Nothing is recorded. Forecast Q{part} on its own card, or try a chance out here.",
                        f"what if {line.text}",
                    )
                case UsePrecedents(questions=ids):
                    start = self._base_rate_like(ids)
                    label = line.label or f"like {in_a_list([f'Q{id}' for id in ids])}"
                    self.add(start, number, replace(line, label=label))
                case s.Reveal():
                    self.add(anonymity.revealing(self.question, self._act.at), None, line)
                case s.Repeat() as repeat:
                    self._repeat(repeat, line)
                case s.Resolve() as resolve:
                    self.add(resolve, None, line)
                    if resolve.outcome != "ambiguous" and rounds.has_enough(self.question):
                        self.append(anonymity.end_of_round(self.question))
                case Request():
                    pass
                case statement:
                    self.add(statement, number, line)

    def _base_rate_like(self, ids: Sequence[int]) -> s.Statement:
        """The starting point that the outcomes of some of the channel's questions give."""
        question, earlier = self.question, []
        for id in ids:
            other = self.store.questions.get(id)
            if other is None or other.channel != question.channel or self.store.questions.is_unconfirmed(id):
                raise no_such_question(id)
            require(other.resolution, f"Q{id} is not resolved, so it has no outcome to learn from.")
            require(
                precedents.can_teach(other, question),
                f"The outcome of Q{id} is not one that Q{question.id} could have.",
            )
            earlier.append(other)
        if start := precedents.base_rate(question, earlier, self._act.at):
            return start
        raise Refusal("Those outcomes are too few, or too alike, to say how widely this one could fall.")

    def _repeat(self, repeat: s.Repeat, line: Line) -> None:
        """Set or stop the schedule. A round needs a deadline, so a question without one gets one."""
        plan = series.planned(self.store, self.question, repeat, self._act.at)
        self.add(plan, None, line)
        if plan.schedule and self.question.closes is None and not self.question.resolution:
            self.append(s.Closes(at=plan.closes, zone=plan.schedule.zone or "UTC"))

    def add(self, statement: s.Statement, number: int | None = None, line: Line | None = None) -> None:
        """Add one statement, if the rules allow it."""
        statement = linking.with_values(self.store, self.question, statement)
        rules.check(self._act, self.question, statement, number)
        for follow in linking.follows_for(self.store, self.question, statement):
            self.append(follow)
            self.entries[-1] = replace(self.entries[-1], author=NOBODY)
        if number:
            words = (line.text, line.label) if line else ("", "")
            self._add_line(Entry(self.next_position, *self._stamp, statement, number, *words))
        else:
            self.append(statement, line=line)

    def _add_line(self, line: AnyEntry) -> None:
        """Add a line of the trail, and freeze into it whose news it repeats."""
        line = replace(line, statement=as_said(line.statement))
        old = self.before.line(line.number or 0)
        if old and says_as_before(line, old):
            is_shared = old.news != old.position or old.number in self.before.trail.repeats
            news = old.news if is_shared else None
        elif repeated := plain_repeat(self.question, line):
            news = repeated.news
        else:
            news = None
            self.fresh.append(line)
        self.entries.append(replace(line, statement=same_as(line.statement, news)))

    def reconsider(self, line: AnyEntry, words: str) -> None:
        """Decide afresh whose news an arrowed message repeats, now that it has these words."""
        reworded = replace(line, text=words, label=words, statement=as_said(line.statement))
        if says_as_before(reworded, line):
            return
        repeated = plain_repeat(self.question, replace(reworded, position=self.next_position))
        trail = self.question.trail
        if repeated or line.number in trail.repeated or line.number in trail.repeats:
            self.amend(reworded, same_as(line.statement, repeated.news if repeated else None))
            reworded = self.entries[-1]
        if not repeated:
            self.fresh.append(reworded)

    def count_message(self, evidence: s.Statement, ts: str, writer: str, words: str) -> int:
        """Add someone's message as a piece of evidence, which is theirs. Returns its number."""
        number = self.question.last_number + 1
        rules.check(self._act, self.question, evidence, number)
        self._add_line(
            Entry(self.next_position, writer, self._act.at, float(ts), ts, evidence, number, words, words)
        )
        return number

    def drop_if_unsupported(self, ts: str) -> None:
        """Withdraw a message's evidence if it has lost its last arrow."""
        for line in arrows.MessageEntries(self.question, ts).unsupported:
            self.append(s.Retract(position=line.position, cause="unarrowed"))

    def _undo(self, line: Line) -> None:
        """Take back the person's last typed entry. If it is too late for that, erase only its words."""
        own = [
            entry
            for entry in self.question.standing()
            if entry.author == self._act.person.id
            and entry.written <= self._act.written
            and not isinstance(entry.statement, s.Title | s.Criteria)
            and not arrows.is_arrowed(entry)
            and not (self._act.thread and isinstance(entry.statement, s.Reason))
        ]
        require(own, f"You have nothing to undo on Q{self.before.id}.")
        last = max(own, key=lambda entry: entry.recency)
        worded = [e for e in own if e.label and e not in self.silenced and self._is_fixed(e)]
        if worded and self._is_fixed(last) and not self._act.is_edit:
            self.silenced.append(max(worded, key=lambda entry: entry.recency))
            return
        rules.require_changeable(self._act, self.question, last.statement)
        self.append(s.Retract(position=last.position), line=line)
        if ts := arrows.message_of(last):
            self.drop_if_unsupported(ts)

    def _is_fixed(self, entry: AnyEntry) -> bool:
        try:
            rules.require_changeable(self._act, self.question, entry.statement)
        except Refusal:
            return True
        return False

    def _retraction(self, number: int) -> s.Retract:
        rules.require_unresolved(self._act, self.question)
        line = rules.require_line(self.question, number)
        require(
            self._act.person.id in (line.author, self.question.owner),
            f"Only its author or the asker can retract e{number}. You can give your own rating of evidence.",
            f"e{number} 2x" if isinstance(line.statement, s.Evidence | s.NumberEvidence) else "",
        )
        return s.Retract(position=line.position)

    def amend(self, line: AnyEntry, statement: s.Statement) -> None:
        """Change what a line means, as an edit of its message would."""
        is_arrowed, number = (
            arrows.is_arrowed(line),
            line.number if isinstance(statement, s.TrailLine) else None,
        )
        self.append(s.Retract(position=line.position, cause="unarrowed" if is_arrowed else "edited"))
        rules.check(self._act, self.question, statement, number)
        source = arrows.source_for(line.source) if is_arrowed else line.source
        self.entries[-1] = replace(self.entries[-1], source=source)
        self.entries.append(
            replace(line, position=self.next_position, at=self._act.at, statement=statement, number=number)
        )

    def _words_to_erase(self, question: Question) -> set[int]:
        positions = super()._words_to_erase(question)
        for entry in self.entries:
            by_hand = isinstance(entry.statement, s.Retract) and entry.statement.cause == "retracted"
            target = retracted_by(question, entry)
            if by_hand and target and self._may_be_out_of_reach(target):
                positions.add(target.position)
        return positions

    def _may_be_out_of_reach(self, entry: AnyEntry) -> bool:
        """Whether this is the person's own reply, in an old thread where they may be unable to delete it."""
        act = self._act
        mark = self.store.messages.get(act.channel, entry.source)
        if entry.author != act.person.id or mark is None or arrows.is_arrowed(entry):
            return False
        return mark.thread != act.thread or act.thread != self.store.questions.card(self.before.id)
