"""How people did on a resolved question: one score each for the verdict, and all of them a click away."""

import math

from bot.blocks import Json, Message, Row, bold, grid, italic, message, note, rows, say
from bot.views.audience import Audience
from bot.views.words.figures import count, signed
from bot.views.words.standing import given
from bot.views.words.values import terms_for
from core import statements as s
from core.moves import as_of
from core.question import Question
from core.results import known_at
from core.scores import TEAM, TRAIL, Score

_IN_A_VERDICT = 10
_ON_A_PAGE = 40
_NEARLY_ALWAYS = 0.95
_TIME_COUNTS = (
    "Time counts: each forecast is scored for as long as it stood, "
    "so being right early beats being right late."
)
_KEY = (
    "Score is the peer score, which the board adds up: above 0 did better than the others. "
    "Time is the share of the question's life for which they had a forecast."
)
_FURTHER_KEY = "Baseline: above 0 beat an even guess. Brier: 0 is perfect, and a coin flip gets 0.25."


class Scorecard:
    """The scores of one resolved question, or `only` the viewer's. With the board off, it names nobody."""

    def __init__(self, audience: Audience, question: Question, only: str | None = None) -> None:
        self.audience, self.question = audience, question
        found = audience.store.scores.find(audience.channels, question=question.id, who=only)
        self.scores = {row.who: row.result.score for row in found if row.result.score}
        self._held = {row.who: row.result.held for row in found}
        self._is_contested = any(score.weight for score in self.scores.values())
        people = sorted(self.scores.keys() - {TEAM, TRAIL}, key=lambda who: (-self.scores[who].points, who))
        self.people = people if only or audience.store.channels.settings(question.channel).board else []
        self.rivals = [who for who in ((TEAM, TRAIL) if len(people) > 1 else (TRAIL,)) if who in self.scores]

    def _name(self, who: str) -> str:
        return "The written reasons" if who == TRAIL else self.audience.name(who)

    def _one_score(self, score: Score) -> float | None:
        """The peer score or, if there was never anyone to compare with, the one against an even guess."""
        if self._is_contested:
            return score.points if score.weight else None
        if score.baseline is None or not score.coverage:
            return None
        return score.baseline * score.presence / score.coverage  # over the time until the outcome was known

    def key(self) -> str:
        """What the one score means."""
        if self._is_contested:
            return f"A score above 0 means closer to what happened than the others. {_TIME_COUNTS}"
        if any(score.baseline is not None for score in self.scores.values()):
            return f"A score above 0 means closer to what happened than an even guess. {_TIME_COUNTS}"
        return "There are no scores, since that takes two people's forecasts at the same time."

    def rows(self) -> list[Row]:
        """The best few people, then the team and the trail, each with their last word before it was known."""
        known = known_at(self.question)
        then = as_of(self.question, min(known, self.question.closes or known))
        lines = [self._row(then, who) for who in self.people[:_IN_A_VERDICT]]
        if others := self.people[_IN_A_VERDICT:]:
            lines.append([italic(f"and {count(len(others), 'other')}")])
        return lines + [self._row(then, who) for who in self.rivals]

    def _row(self, then: Question, who: str) -> Row:
        score, asides = self.scores[who], list[str]()
        said = self._said(then, who)
        if self._held[who] is not None:
            asides.append("range held" if self._held[who] else "range missed")
        if score.presence < _NEARLY_ALWAYS:
            asides.append(f"in for {_share_of_time(score)} of the time")
        points = self._one_score(score)
        has_won = (
            len(self.people) > 1
            and who in self.people
            and 0 < score.points == self.scores[self.people[0]].points
        )
        return [
            "🏆 " if has_won and (score.baseline or 0) >= 0 else "",  # not for being the least wrong
            bold(self._name(who)),
            f" {said}" + ("" if points is None else f" · score {signed(points)}"),
            italic(f" ({', '.join(asides)})" if asides else ""),
        ]

    def _said(self, then: Question, who: str) -> str:
        """Someone's last forecast, after their first if that differed, since both were scored."""
        assert self.question.resolution
        terms, outcome = (
            terms_for(self.question, self.audience.now),
            self.question.resolution.statement.outcome,
        )
        if who in (TEAM, TRAIL):
            value = then.latest.team if who == TEAM else then.latest.trail
            if value is None:
                return "had no number at the end"
            return f"said {terms.called(value, outcome)}{given(then) if who == TEAM else ''}"
        if who not in then.forecasts:
            return "withdrew"
        last = terms.called(then.kind.value(then.forecasts[who].statement.belief), outcome)
        beliefs = (e.statement.belief for e in then.views_of(who) if isinstance(e.statement, s.Forecast))
        earlier = (terms.called(then.kind.value(belief), outcome) for belief in beliefs)
        first = next((words for words in earlier if words != last), None)
        return f"said {first}, later {last}" if first else f"said {last}"

    @property
    def pages(self) -> int:
        """How many pages its table fills."""
        return math.ceil(len(self.rivals + self.people) / _ON_A_PAGE)

    def page(self, number: int) -> list[Json]:
        """One page of the table of every score."""
        shown = (self.people + self.rivals)[(number - 1) * _ON_A_PAGE : number * _ON_A_PAGE]
        has_outcomes = self.question.kind.outcome_count is not None
        cells = [["", "Score", "Time", *(["Baseline", "Brier"] if has_outcomes else [])]]
        for who in shown:
            score = self.scores[who]
            name = {TEAM: "Team", TRAIL: "Reasons"}.get(who) or self.audience.caption(self._name(who), 12)
            cells.append([name, signed(score.points) if score.weight else "", _share_of_time(score)])
            if has_outcomes:
                cells[-1] += [signed(score.baseline or 0), f"{score.brier or 0:.3f}"]
        key = f"{_KEY} {_FURTHER_KEY}" if has_outcomes else _KEY
        return [rows([bold(f"Q{self.question.id} · All the scores")]), grid(cells), note(key)]


def my_score(audience: Audience, question: Question) -> Message:
    """How the viewer did on one question."""
    if not question.resolution:
        return say(f"Q{question.id} is not resolved, so it has no scores yet.")
    scorecard = Scorecard(audience, question, only=audience.viewer)
    if not audience.viewer or not scorecard.people:
        return say(
            f"You have no score on Q{question.id}. That takes a forecast from before the outcome was known."
        )
    return message([f"Your score on Q{question.id}"], *scorecard.rows(), then=[note(scorecard.key())])


def _share_of_time(score: Score) -> str:
    return f"{max(1, round(100 * score.presence))}%"
