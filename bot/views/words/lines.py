"""Each trail line in the bot's words, from the plainest to the workings."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, assert_never

from bot.blocks import Row, Span, clip, italic, link
from bot.views.audience import Audience
from bot.views.words import figures, formulas
from bot.views.words.figures import count, duration, number, percent, times
from bot.views.words.leans import NO_NEWS, Pull
from bot.views.words.links import parts_gist
from bot.views.words.shapes import plainly, shape_name
from bot.views.words.values import Amounts, terms_for
from core import base_rates, classes, evidence, quantity
from core import statements as s
from core.entry import AnyEntry, Entry
from core.kinds import Choice
from core.odds import from_bits
from core.question import Question
from core.refusal import Refusal

_ROLES = {"prior": "Start at", "base rate": "Base rate", "path": "Way to yes", "risk": "Risk", "step": "Step"}
_TWO_IN_THREE = "read as that close about 2 times in 3"


class Meaning(NamedTuple):
    """A line in a few words, the plain `detail` that a receipt adds, and the `workings` that `why` adds."""

    gist: str
    detail: str = ""
    workings: str = ""


def _numbers(numbers: Sequence[int | None]) -> str:
    more = f" and {len(numbers) - 5:,} more" if len(numbers) > 5 else ""
    return ", ".join(f"e{n}" for n in numbers[:5]) + more


class Wording:
    """Describes the lines of one question, as they count in its trail."""

    def __init__(self, question: Question, audience: Audience) -> None:
        self.question, self.audience, self.terms = question, audience, terms_for(question, audience.now)

    @cached_property
    def bits(self) -> dict[int | None, float]:
        """What each piece of evidence counts for."""
        try:
            return evidence.counted_bits(self.question.trail)
        except Refusal:
            return {}

    def said(self, line: Entry[Any]) -> Meaning:
        """What a line means."""
        meaning, said = self._meaning(line.statement, line), line.statement
        if isinstance(said, s.StartingPoint) and said.weight != 1:
            return meaning._replace(gist=f"{meaning.gist}, weight {said.weight:g}")
        return meaning

    def _meaning(self, said: s.AnyLine, line: AnyEntry) -> Meaning:
        match said:
            case s.Start():
                return self._start(said, line)
            case s.Parts():
                return Meaning(parts_gist(self.audience, self.question, said))
            case s.Evidence():
                return self._evidence(said, line)
            case s.Search():
                return self._search(said)
            case s.NotYet():
                state = "Nothing has gone wrong" if said.quiet_is_yes else "Not yet"
                return Meaning(f"{state}, as of {self._day(line.at)}")
            case s.ChoiceStart():
                return self._choice_start(said)
            case s.ChoiceEvidence():
                lean = self._choice_lean(said, line)
                gist = f"{lean.arrow} {lean.ratio} {lean.toward}"
                return Meaning(gist, "", gist.lstrip("▲▼ ")) if lean.is_news else Meaning(NO_NEWS)
            case s.RuleOutOptions():
                return Meaning(clip("Ruled out " + ", ".join(map(self._option, said.options)), 120))
            case s.NumberStart():
                return self._number_start(said)
            case s.NumberEvidence():
                return self._number_evidence(said, line)
            case s.Estimate():
                return self._estimate(said)
            case s.Observed():
                return Meaning(f"Observed {said.successes:,.10g} of {said.trials:,.10g}")
            case s.Payoff():
                formula = formulas.label_of(self.audience, self.question, line)
                return Meaning(f"Payoff of {self._option(said.option)}", formula)
            case s.RuleOutSide():
                return Meaning(f"Ruled out {self._amounts.beyond(said.side, said.bound)}")
            case _:
                assert_never(said)

    def lean(self, line: AnyEntry) -> Pull | None:
        """Which way a line points, if it is evidence with a strength."""
        said = line.statement
        if isinstance(said, s.ChoiceEvidence):
            return self._choice_lean(said, line)
        if isinstance(said, s.Evidence | s.NumberEvidence):
            bits = self.bits.get(line.number, evidence.stated_bits(said))
            return Pull(bits, self.terms.toward(bits))
        return None

    def plainly(self, line: AnyEntry) -> str:
        """A line's gist, or for evidence, its strength and direction in words."""
        lean = self.lean(line)
        return lean.sentence if lean else self.said(line).gist

    def row(self, line: AnyEntry, *, linked: bool = False) -> Row:
        """A line in a list: its number, gist, label and author."""
        label, author = self._label(line), italic(f" · {self._author(line)}")
        return [self._name(line, linked), f"  {self.said(line).gist}{label and ': '}{label}", author]

    def reason(self, line: AnyEntry, *, linked: bool = False) -> Row:
        """A line for a newcomer: which side it is on and what it says, and only then its number."""
        lean, label = self.lean(line), self._label(line)
        opening = self.said(line).gist
        if lean and lean.is_news:
            opening = f"{lean.heading} ({lean.grade})"
        elif opening.startswith(_ROLES["base rate"]):
            opening = opening.replace(_ROLES["base rate"], "Similar cases suggest", 1)
        whose = italic(f" · {self._author(line)} · ")
        return [opening, label and f": {label}", whose, self._name(line, linked)]

    def _name(self, line: AnyEntry, linked: bool) -> Span:
        return link(f"e{line.number}", self.audience.url(self.question, line) if linked else None)

    def _label(self, line: AnyEntry) -> str:
        """Its words or, if it has none, those of a repeat."""
        tellings = line, *self.question.trail.repeats.get(line.number, ())
        return formulas.label_of(self.audience, self.question, next((e for e in tellings if e.label), line))

    def _author(self, line: AnyEntry) -> str:
        repeats = [each.number for each in self.question.trail.repeats.get(line.number, ())]
        return self.audience.name(line.author) + (f", repeated in {_numbers(repeats)}" if repeats else "")

    def _day(self, at: float) -> str:
        return figures.day(at, self.question.zone, self.audience.now)

    def _source(self, source: s.Source, line: AnyEntry) -> Meaning:
        match source:
            case s.Chance():
                return Meaning("")
            case s.Counts():
                low, high = classes.rate_interval(source)
                tries = f", over {source.tries:g} tries" if source.tries != 1 else ""
                tag = f" tagged {source.tag}" if source.tag else ""
                if not source.cases:
                    return Meaning(f"a first guess, with no cases yet{tries}")
                raw = percent(source.successes / source.cases, certain=True)
                return Meaning(
                    f"{source.successes:,.10g} of {source.cases:,.10g}{tag}{tries}",
                    f"the raw rate, {raw}, may be partly luck",
                    f"raw rate {raw}; the true rate is 90% likely between {percent(low)} and {percent(high)}",
                )
            case s.Rate():
                rate = f"{percent(source.p)} per {duration(source.period_days).removeprefix('1 ')}"
            case s.Events():
                rate = f"{source.count:g} in {duration(source.observed_days)}"
                if source.first_guess:
                    within = f" in {duration(source.guess_days)}" if source.guess_days else ""
                    rate += f", first guess {percent(source.first_guess)}{within}"
        return Meaning(f"{rate}, for {duration(source.span_days)} as of {self._day(line.at)}")

    def _start(self, start: s.Start, line: Entry[Any]) -> Meaning:
        source = self._source(start.source, line)
        anchor = base_rates.anchor(line, base_rates.lenders(self.question.trail.having(s.Start)))
        alone, detail = percent(classes.chance(start)), source.detail
        if f" {alone}," in detail:  # the raw rate itself, so there is no difference to explain
            detail = ""
        notes = [source.gist, *(f"×{factor:g}" for factor in start.adjustments[:5])]
        if start.exclusive:
            notes.append("exclusive")
        if anchor.lender and percent(anchor.p) != alone:
            notes.append(f"first guess from e{anchor.lender.number}")
            detail = f"alone it would say {alone}, but it is small beside e{anchor.lender.number}"
        aside = ", ".join(filter(None, notes))
        return Meaning(
            f"{_ROLES[start.role]} {percent(anchor.p)}{aside and f' ({aside})'}", detail, source.workings
        )

    def _evidence(self, said: s.Evidence, line: AnyEntry) -> Meaning:
        stated = evidence.stated_bits(said)
        counted = self.bits.get(line.number, stated)
        notes = []
        if said.doubt:
            notes.append(f"after {percent(said.doubt, certain=True)} doubt")
        if said.given:
            notes.append(f"given {_numbers(said.given)}")
        if abs(counted - stated) > 1e-9:
            rated = len(evidence.ratings(self.question.trail)[line.number]) > 1
            why = "teammates rate it differently" if rated else "it overlaps other evidence"
            notes.append(f"stated as {times(2**stated)}, but {why}")
        workings = f"{figures.bits(counted)}, as it is {self.terms.lean(counted).lstrip('▲▼ ')}"
        return Meaning(self.terms.lean(counted), "; ".join(notes), workings if counted else "")

    def _search(self, search: s.Search) -> Meaning:
        where = "" if search.option is None else f" of {self._option(search.option)}"
        gist = f"Searched {percent(search.share, certain=True)}{where} and found nothing"
        return Meaning(gist, f"leaves {percent(evidence.unfound(search), certain=True)} of its chance")

    def _option(self, option: int) -> str:
        return clip(self.question.ask.options[option], 30)

    def _choice_start(self, start: s.ChoiceStart) -> Meaning:
        assert isinstance(self.question.kind, Choice)
        cases = f" ({count(sum(start.source.counts), 'case')})" if isinstance(start.source, s.Tally) else ""
        kind = self.question.kind
        shares = self.terms.brief(kind.start(start, kind.lenders(self.question.trail))[0])
        alone = self.terms.brief(kind.start(start, [])[0])
        detail = "" if shares == alone else f"its first guess is from a much larger class; alone, {alone}"
        return Meaning(f"{_ROLES[start.role]} {shares}{cases}", detail)

    @cached_property
    def likelihoods(self) -> dict[int | None, tuple[float, ...]]:
        """What each piece of evidence on a choice question counts for."""
        assert isinstance(self.question.kind, Choice)
        return self.question.kind.likelihoods(self.question.trail)

    def _choice_lean(self, said: s.ChoiceEvidence, line: AnyEntry) -> Pull:
        counted = self.likelihoods.get(line.number, said.likelihoods)
        ranked = sorted(range(len(counted)), key=lambda option: counted[option])
        low, high = counted[ranked[0]], counted[ranked[-1]]
        bits, best, worst = math.log2(high / low), self._option(ranked[-1]), self._option(ranked[0])
        if counted[ranked[-2]] == low:
            return Pull(bits, f"for {best}")
        if counted[ranked[1]] == high:
            return Pull(-bits, f"against {worst}")
        return Pull(bits, f"for {best} over {worst}")

    @property
    def _amounts(self) -> Amounts:
        assert isinstance(self.terms, Amounts)
        return self.terms

    def _number_start(self, start: s.NumberStart) -> Meaning:
        shape, scale = quantity.shape_of(start, self.question.trail), self.question.kind.scale
        if isinstance(shape, s.Formula) and (missing := formulas.waiting_for(shape)):
            return Meaning(f"Waiting for a number on {missing}")
        try:
            gist = f"{_ROLES[start.role]} {self.terms.brief(quantity.summary((shape,), scale))}"
        except Refusal:  # too wide to sum up by itself, though other lines may bound it
            if isinstance(shape, s.Formula):
                return Meaning("A formula that can no longer be worked out")
            return Meaning(
                f"{_ROLES[start.role]} a very wide range", "", f"read as {shape_name(shape, scale)}"
            )
        if isinstance(shape, s.PastCases):
            gist += f", from {'the trend of ' if shape.trend else ''}{count(len(shape.cases), 'past case')}"
        is_from_now = not isinstance(shape, s.Family) and shape.origin and not start.references()
        notes = plainly(shape, scale), "counted from when it was written" if is_from_now else ""
        return Meaning(gist, ", ".join(filter(None, notes)), f"read as {shape_name(shape, scale)}")

    def _median(self) -> str:
        """The median that evidence on a number or a date is measured against."""
        question = self.question
        if not question.eliminations:
            return "the starting median"
        if quantity.leans(question.trail, question.kind.scale):
            return "the median of what is still possible"
        return "the starting median, had nothing been ruled out"

    def _number_evidence(self, said: s.NumberEvidence, line: AnyEntry) -> Meaning:
        stated = evidence.stated_bits(said)
        counted, detail, workings = self.bits.get(line.number, stated), "", ""
        if counted:
            side, chance = self.terms.side(counted), percent(from_bits(abs(counted)))
            rounding = ", before rounding" if self.question.kind.scale.grain else ""
            workings = f"by itself, a {chance} chance of {side} than {self._median()}{rounding}"
        if abs(counted - stated) > 1e-9:
            detail = f"stated as {times(2**stated)}, but teammates rate it differently"
        return Meaning(self.terms.lean(counted), detail, workings)

    def _estimate(self, estimate: s.Estimate) -> Meaning:
        amounts, spread = self._amounts, estimate.spread
        noise = f"Student-t noise with {estimate.df:g} df" if estimate.df else "one standard deviation"
        usually = "read as rough, with room for a big miss" if estimate.df else _TWO_IN_THREE
        if estimate.oom:
            gist = f"Estimate {amounts.amount(estimate.value)}, give or take {times(10 ** min(spread, 300))}"
            return Meaning(gist, usually, f"{number(spread)} orders of magnitude, as {noise}")
        value = amounts.amount(estimate.value, spread)
        if estimate.level:
            typed = amounts.size(spread * quantity.half_width(estimate.level, estimate.df))
            level = percent(estimate.level)
            workings = f"± read as a {level} interval, so the standard error is {amounts.size(spread)}"
            return Meaning(
                f"Estimate {value} ± {typed} ({level} CI)", f"read as {level} sure to be that close", workings
            )
        return Meaning(f"Estimate {value} ± {amounts.size(spread)}", usually, f"± read as {noise}")
