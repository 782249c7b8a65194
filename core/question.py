"""A question as a pure fold over its entries. There is no clock here: numbers move only with entries."""

import copy
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Literal, assert_never

from core import deadlines, pooling, secrecy
from core import statements as s
from core.entry import NOBODY, AnyEntry, Entry, Value
from core.kinds import KINDS
from core.trail import Trail, with_news

Status = Literal["open", "closed", "resolved"]


class Question:
    """The state that a question's entries add up to. It never changes: `after` gives the next one."""

    def __init__(self, id: int, channel: str, entries: Sequence[AnyEntry]) -> None:
        first = entries[0]
        assert isinstance(first.statement, s.Ask)
        self.id, self.channel, self.entries = id, channel, tuple(entries)
        self.ask = first.statement
        self.kind = KINDS[self.ask.kind](self.ask)
        self.opened, self.owner = first.at, first.author
        self.closes, self.zone, self.tags = self.ask.closes, self.ask.zone, self.ask.tags
        self.unit = self.ask.unit
        self.title: AnyEntry = first
        self.criteria: AnyEntry | None = None
        self.condition: s.Reference | None = None
        self.resolution: Entry[s.Resolve] | None = None
        self.revealed = not self.ask.hidden
        self._round_ends = self.ask.hidden_until or math.inf
        self.last_number = 0
        self.repeat: Entry[s.Repeat] | None = None
        self.rounds: tuple[Entry[s.Reveal], ...] = ()
        """The reveals of an anonymous question."""
        self.premortems: tuple[AnyEntry, ...] = ()
        """The reveals of risks."""
        self.collects_risks = False
        self._risks: tuple[AnyEntry, ...] = ()
        self._concealed_answers = self._concealed_risks = 0
        self.retracted = _retracted(entries)
        self._views: dict[str, Entry[Any]] = {}
        self._lines: tuple[AnyEntry, ...] = ()
        self._remarks: tuple[AnyEntry, ...] = ()
        self._followed: dict[int, s.Follow] = {}
        self._trail: Trail | None = None
        self._fold(entries)

    def _fold(self, entries: Sequence[Entry[Any]]) -> None:
        lines, remarks = list[AnyEntry](), list[AnyEntry]()
        for entry in entries:
            self.last_number = max(self.last_number, entry.number or 0)
            if entry.position in self.retracted:
                continue
            if entry.number:
                lines.append(entry)
            elif isinstance(entry.statement, s.View):
                if (last := self._views.get(entry.author)) is None or entry.recency > last.recency:
                    self._views[entry.author] = entry
            elif isinstance(entry.statement, s.Remark):
                remarks.append(entry)
            elif isinstance(entry.statement, s.Reason):
                if entry.statement.risk:
                    self._risks += (entry,)
            elif isinstance(entry.statement, s.Follow):
                self._followed = self._followed | {entry.statement.part.question: entry.statement}
                self._trail = None
            elif isinstance(entry.statement, s.Recalculate):
                lines = with_news([*self._lines, *lines], dict(entry.statement.repeats))
                self._lines = ()
            else:
                self._manage(entry)
            self.unit = self.unit or self.kind.unit_of(entry.statement)
        if lines or remarks:
            self._lines, self._remarks, self._trail = (*self._lines, *lines), (*self._remarks, *remarks), None

    def _manage(self, entry: Entry[Any]) -> None:
        statement: s.AnyManaging = entry.statement
        match statement:
            case s.Title():
                self.title = entry
            case s.Criteria():
                self.criteria = entry
            case s.Closes(at=at, zone=zone):
                self.closes, self.zone = at, zone
            case s.OnlyIf(condition=condition):
                self.condition = condition
            case s.Owner(user=user):
                self.owner = user
            case s.Tags(tags=tags):
                self.tags = tags
            case s.AddOption() | s.ChangeKind() as change:
                self.ask = self.ask.after(change)
                self.kind, self.unit = KINDS[self.ask.kind](self.ask), self.ask.unit
            case s.ChangeScale():
                self.ask = self.ask.model_copy(update={"unit": self.unit}).after(statement)
                self.kind, self.unit = KINDS[self.ask.kind](self.ask), self.ask.unit
            case s.Reveal() if self.ask.anonymous:
                self.revealed, self.rounds = True, (*self.rounds, entry)
            case s.Reveal():
                self.revealed, self._round_ends = True, min(self._round_ends, entry.written)
            case s.NextRound():
                self.revealed = False
            case s.Premortem():
                self.collects_risks = True
            case s.RevealRisks():
                self.collects_risks, self.premortems = False, (*self.premortems, entry)
            case s.Repeat():
                self.repeat = entry
            case s.Resolve() if self.ask.anonymous:
                self.resolution = entry
            case s.Resolve():
                self.resolution = entry
                self.revealed, self._round_ends = True, min(self._round_ends, entry.written)
            case s.Reopen():
                self.resolution = None
            case s.Ask() | s.Retract() | s.Recalculate():
                pass  # these are read before the fold begins, or by the fold itself
            case _:
                assert_never(statement)

    def after(self, *entries: AnyEntry) -> "Question":
        """The question with some more entries."""
        if any(type(entry.statement) in (s.Retract, s.Reopen) for entry in entries):
            return Question(self.id, self.channel, self.entries + entries)
        later = copy.copy(self)
        later.entries, later._views = self.entries + entries, dict(self._views)
        later._fold(entries)
        if self._trail and not later._trail:
            later._trail = self._trail.extended(entries, self.last_number)
        return later

    def before(self, position: int) -> "Question":
        """The question as it stood just before the entry at this position."""
        return Question(self.id, self.channel, [e for e in self.entries if e.position < position])

    @property
    def trail(self) -> Trail:
        """The lines that stand."""
        if self._trail is None:
            self._trail = replace(Trail.of(self._lines, self._remarks), followed=self._followed)
        return self._trail

    @property
    def parts(self) -> set[int]:
        """The questions that its lines use. A replaced line counts, since a retraction can bring it back."""
        if not self._followed:
            return set()
        return {reference.question for line in self._lines for reference in line.statement.references()}

    @property
    def following(self) -> list[int]:
        """Its parts and its condition, apart from those that have gone."""
        ids = self.parts | ({self.condition.question} if self.condition else set())
        return sorted(id for id in ids if not self._followed[id].gone)

    @property
    def has_lost_condition(self) -> bool:
        """Whether it has a condition which can no longer come true."""
        return self.condition is not None and self._followed[self.condition.question].voids(self.condition)

    @property
    def is_voided_by_condition(self) -> bool:
        """Whether that is what ended it."""
        return self.resolution is not None and self.resolution.author == NOBODY

    @property
    def forecasts(self) -> dict[str, Entry[s.Forecast]]:
        """Each person's standing forecast."""
        return {who: entry for who, entry in self._views.items() if type(entry.statement) is s.Forecast}

    @property
    def series(self) -> str:
        """The name of the series that it is a round of, if any."""
        return self.repeat.statement.series if self.repeat else ""

    @property
    def unrevealed(self) -> list[Entry[s.Forecast]]:
        """The standing forecasts that no round has shown yet."""
        last = self.rounds[-1].position if self.rounds else 0
        return [entry for entry in self.forecasts.values() if entry.position > last]

    @property
    def answer_count(self) -> int:
        """How many people have a forecast, since the last round if there was one, whoever may see them."""
        return len(self.unrevealed) + self._concealed_answers

    @property
    def risk_count(self) -> int:
        """How many people have given risks that have not been revealed yet."""
        last = self.premortems[-1].position if self.premortems else 0
        return len({entry.author for entry in self._risks if entry.position > last}) + self._concealed_risks

    @property
    def pooled(self) -> Sequence[s.Belief]:
        """The forecasts behind the team's number. Those of an anonymous question are its last round's."""
        if not self.ask.anonymous:
            return [entry.statement.belief for entry in self.forecasts.values()]
        return self.rounds[-1].statement.shown if self.rounds and (self.revealed or self.resolution) else ()

    @property
    def kind_is_fixed(self) -> bool:
        """Whether it has been answered as this kind of question. Those numbers stay in its history."""
        return any(entry.statement.fixes_kind for entry in self.entries)

    @property
    def latest(self) -> AnyEntry:
        """The newest entry, which holds the current numbers."""
        return self.entries[-1]

    @property
    def headline(self) -> Value | None:
        """The team's answer, or the trail's until someone forecasts."""
        return self.latest.trail if self.latest.team is None else self.latest.team

    @property
    def said(self) -> list[AnyEntry]:
        """The entries that people made. In two copies of a question, the bot's own may differ."""
        return [entry for entry in self.entries if entry.author != NOBODY]

    def views_of(self, person: str) -> list[AnyEntry]:
        """A person's forecasts and withdrawals that stand."""
        return [e for e in self.standing() if e.author == person and isinstance(e.statement, s.View)]

    def standing(self) -> list[AnyEntry]:
        """The entries that could still be taken back, oldest first."""
        live = (entry for entry in self.entries if entry.position not in self.retracted)
        return [entry for entry in live if entry.statement.retractable]

    def line(self, number: int) -> AnyEntry | None:
        """The unretracted line with this number, even if another has replaced it."""
        return next((line for line in self._lines if line.number == number), None)

    @property
    def line_count(self) -> int:
        """How many trail lines have not been retracted."""
        return len(self._lines)

    def at_position(self, position: int) -> AnyEntry | None:
        """The entry at this position, unless it is concealed."""
        return next((entry for entry in self.entries if entry.position == position), None)

    def team_value(self) -> Value | None:
        """The team's answer given what has been ruled out, worked out afresh."""
        if not (beliefs := self.pooled):
            return None
        if self.ask.anonymous:
            times = [self.opened] * len(beliefs)
        else:
            times = [self._counts_from(entry) for entry in self.forecasts.values()]
        return self.kind.team(beliefs, pooling.recency(times, self.opened), self.trail)

    def _counts_from(self, forecast: AnyEntry) -> float:
        """When a forecast starts to age. All those of a hidden round start together, at its end."""
        if not self.ask.hidden:
            return forecast.written
        return self.opened if self._round_ends == math.inf else max(forecast.written, self._round_ends)

    @property
    def eliminations(self) -> list[AnyEntry]:
        """The standing lines that rule out some outcomes."""
        return self.kind.eliminations(self.trail)

    def trail_value(self) -> Value | None:
        """The trail's answer, worked out afresh. None if its lines cannot all hold."""
        return self.kind.trail_if_sound(self.trail)

    def status(self, now: float) -> Status:
        """Open for forecasts, past its deadline, or resolved."""
        if self.resolution:
            return "resolved"
        return "closed" if self.closes is not None and now >= self.closes else "open"

    def hidden(self, now: float) -> bool:
        """Whether people's forecasts are kept from each other."""
        if self.revealed or not self.kind.is_forecast:
            return False
        if self.ask.anonymous:
            return not self.resolution
        return self.ask.hidden_until is None or now < self.ask.hidden_until

    def seen_by(self, viewer: str | None, now: float) -> "Question":
        """What one person, or with None a whole channel, may know of it."""
        if self.ask.anonymous:
            shown = secrecy.anonymised(self.entries, viewer)
        elif self.hidden(now):
            shown = secrecy.while_hidden(self.entries, viewer)
        elif self._risks:
            shown = secrecy.without(self.entries, s.Reason, viewer)
        else:
            return self
        seen = Question(self.id, self.channel, shown)
        seen._concealed_answers = self.answer_count - seen.answer_count
        seen._concealed_risks = self.risk_count - seen.risk_count
        return seen

    def history(self) -> list[tuple[float, Value | None, Value | None]]:
        """When the numbers changed, and the team's and the trail's from then on.

        An entry that arrived late is dated no earlier than those that it followed.
        """
        by_time, at = {}, self.opened
        for entry in self.entries:
            at = max(at, entry.at)
            by_time[at] = entry.team, entry.trail
        steps: list[tuple[float, Value | None, Value | None]] = []
        for at, values in by_time.items():
            if values != (steps[-1][1:] if steps else (None, None)):
                steps.append((at, *values))
        return steps

    def extended(self, entries: Sequence[AnyEntry]) -> "Question":
        """The question after one message's entries, with the numbers that follow written into them.

        Raises `Refusal` if the message adds lines that cannot hold. Taking a line back always succeeds.
        """
        later, team, trail = self.after(*entries), self.latest.team, self.latest.trail
        parts_moved = later._followed != self._followed and not (self.resolution and later.resolution)
        reshaped = later.ask != self.ask or parts_moved
        if reshaped or later._behind_team() != self._behind_team():
            team = later.team_value()
        if reshaped or _marks(later._lines + later._remarks) != _marks(self._lines + self._remarks):
            adds_lines = any(entry.number or isinstance(entry.statement, s.Remark) for entry in entries)
            trail = later.kind.trail(later.trail) if adds_lines else later.trail_value()
        return self.after(*(replace(later._with_window(e), team=team, trail=trail) for e in entries))

    def _behind_team(self) -> object:
        forecasts = self.pooled if self.ask.anonymous else _marks(self._views.values())
        return forecasts, _marks(self.eliminations)

    def _with_window(self, entry: Entry[Any]) -> AnyEntry:
        """A resolution with its scoring window, which no later method rewrites. Any other entry as it is."""
        if type(entry.statement) is not s.Resolve:
            return entry
        before = [earlier for earlier in self.entries if earlier.position < entry.position]
        return deadlines.with_window(before, self.kind, self.owner, entry)


def _marks(entries: Iterable[AnyEntry]) -> list[int]:
    return [entry.position for entry in entries]


def _retracted(entries: Sequence[Entry[Any]]) -> frozenset[int]:
    """What has been taken back. After a resolution nothing moves, so a retraction waits for a reopening."""
    done, waiting, resolved_at = set[int](), set[int](), math.inf
    for entry in entries:
        kind = type(entry.statement)
        if kind is s.Retract:
            (done if entry.at < resolved_at else waiting).add(entry.statement.position)
        elif kind is s.Resolve:
            resolved_at = min(resolved_at, entry.at)
        elif kind is s.Reopen:
            done, waiting, resolved_at = done | waiting, set(), math.inf
    return frozenset(done)
