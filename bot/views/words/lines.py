"""Each trail line in the bot's words: a `gist` for the card, and the `detail` that a receipt adds."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, assert_never

from bot.blocks import Row, clip, italic, link
from bot.views.audience import Audience
from bot.views.words import figures, formulas
from bot.views.words.figures import count, duration, number, percent, times
from bot.views.words.links import parts_gist
from bot.views.words.shapes import shape_name
from bot.views.words.values import Amounts, terms_for
from core import base_rates, classes, evidence, quantity
from core import statements as s
from core.entry import AnyEntry, Entry
from core.kinds import Choice
from core.odds import from_bits
from core.question import Question
from core.refusal import Refusal

_ROLES = {"prior": "Start at", "base rate": "Base rate", "path": "Way to yes", "risk": "Risk", "step": "Step"}


class Meaning(NamedTuple):
    """A line's meaning."""

    gist: str
    detail: str = ""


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
                return self._choice_evidence(said, line)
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

    def row(self, line: AnyEntry, *, linked: bool = False) -> Row:
        """A line on a card or in a list: its number, gist, label and author."""
        audience, question = self.audience, self.question
        repeats = question.trail.repeats.get(line.number, ())
        label = formulas.label_of(
            audience, question, next((each for each in (line, *repeats) if each.label), line)
        )
        again = f", repeated in {_numbers([each.number for each in repeats])}" if repeats else ""
        name = link(f"e{line.number}", audience.url(question, line) if linked else None)
        return [
            name,
            f"  {self.said(line).gist}{label and ': '}{label}",
            italic(f" · {audience.name(line.author)}{again}"),
        ]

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
                return Meaning(
                    f"{source.successes:,.10g} of {source.cases:,.10g}{tag}{tries}",
                    f"raw rate {percent(source.successes / source.cases, certain=True)}; the true rate is "
                    f"90% likely between {percent(low)} and {percent(high)}",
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
        notes = [source.gist, *(f"×{factor:g}" for factor in start.adjustments[:5])]
        if start.exclusive:
            notes.append("exclusive")
        if anchor.lender and percent(anchor.p) != alone:
            notes.append(f"first guess from e{anchor.lender.number}")
            detail = f"alone it would say {alone}, but it is small beside e{anchor.lender.number}"
        aside = ", ".join(filter(None, notes))
        return Meaning(f"{_ROLES[start.role]} {percent(anchor.p)}{aside and f' ({aside})'}", detail)

    def _evidence(self, said: s.Evidence, line: AnyEntry) -> Meaning:
        stated = evidence.stated_bits(said)
        counted = self.bits.get(line.number, stated)
        notes = [figures.bits(counted)]
        if said.doubt:
            notes.append(f"after {percent(said.doubt, certain=True)} doubt")
        if said.given:
            notes.append(f"given {_numbers(said.given)}")
        if abs(counted - stated) > 1e-9:
            rated = len(evidence.ratings(self.question.trail)[line.number]) > 1
            why = "teammates rate it differently" if rated else "it overlaps other evidence"
            notes.append(f"stated as {times(2**stated)}, but {why}")
        return Meaning(self.terms.lean(counted), "; ".join(notes))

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

    def _choice_evidence(self, said: s.ChoiceEvidence, line: AnyEntry) -> Meaning:
        counted = self.likelihoods.get(line.number, said.likelihoods)
        ranked = sorted(range(len(counted)), key=lambda option: counted[option])
        low, high = counted[ranked[0]], counted[ranked[-1]]
        if math.isclose(low, high):
            return Meaning("No news either way")
        if counted[ranked[-2]] == low:
            return Meaning(f"▲ {times(high / low)} for {self._option(ranked[-1])}")
        if counted[ranked[1]] == high:
            return Meaning(f"▼ {times(high / low)} against {self._option(ranked[0])}")
        return Meaning(f"▲ {times(high / low)} for {self._option(ranked[-1])} over {self._option(ranked[0])}")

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
            name = shape_name(shape, scale) if isinstance(shape, s.Family) else "range"
            return Meaning(f"{_ROLES[start.role]} a very wide {name}")
        if isinstance(shape, s.PastCases):
            gist += f", from {'the trend of ' if shape.trend else ''}{count(len(shape.cases), 'past case')}"
        is_from_now = not isinstance(shape, s.Family) and shape.origin and not start.references()
        since = ", counted from when it was written" if is_from_now else ""
        return Meaning(gist, f"read as {shape_name(shape, scale)}{since}")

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
        counted, notes = self.bits.get(line.number, stated), []
        if counted:
            side, chance = self.terms.side(counted), percent(from_bits(abs(counted)))
            rounding = ", before rounding" if self.question.kind.scale.grain else ""
            notes.append(f"by itself, a {chance} chance of {side} than {self._median()}{rounding}")
        if abs(counted - stated) > 1e-9:
            notes.append(f"stated as {times(2**stated)}, but teammates rate it differently")
        return Meaning(self.terms.lean(counted), "; ".join(notes))

    def _estimate(self, estimate: s.Estimate) -> Meaning:
        amounts, spread = self._amounts, estimate.spread
        noise = f"Student-t noise with {estimate.df:g} df" if estimate.df else "one standard deviation"
        if estimate.oom:
            gist = f"Estimate {amounts.amount(estimate.value)}, give or take {times(10 ** min(spread, 300))}"
            return Meaning(gist, f"{number(spread)} orders of magnitude, as {noise}")
        value = amounts.amount(estimate.value, spread)
        if estimate.level:
            typed = amounts.size(spread * quantity.half_width(estimate.level, estimate.df))
            level = percent(estimate.level)
            detail = f"± read as a {level} interval, so the standard error is {amounts.size(spread)}"
            return Meaning(f"Estimate {value} ± {typed} ({level} CI)", detail)
        return Meaning(f"Estimate {value} ± {amounts.size(spread)}", f"± read as {noise}")
