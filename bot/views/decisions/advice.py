"""What a decision's numbers mean, in plain words: what could flip it, and what to find out first."""

from functools import cached_property

from bot.blocks import Row, bold, clip
from bot.language.statements.expressions import numbered, printed_term
from bot.views.audience import Audience
from bot.views.words import links
from bot.views.words.figures import day, in_a_list, percent
from bot.views.words.formulas import whole_label
from bot.views.words.prospects import DecisionTerms, rounded
from core import decisions
from core import statements as s
from core.entry import DAY, Prospects
from core.formulas.inputs import awaited
from core.kinds import Decision
from core.question import Question
from core.refusal import Refusal
from core.units import CHANCE, DATE

MOST_DOUBTS = 5


class Advice:
    """The sentences for one decision as it stands."""

    def __init__(self, audience: Audience, question: Question) -> None:
        assert isinstance(question.kind, Decision)
        self.audience, self.question, self.kind = audience, question, question.kind
        self.terms, self.lines = DecisionTerms(question, audience.now), self.kind.lines(question.trail)
        answer = question.latest.trail
        self.answer = answer if isinstance(answer, Prospects) else Prospects(())

    @cached_property
    def _payoffs(self) -> decisions.Payoffs:
        """Those that are being compared. With fewer than two, nothing is."""
        payoffs = self.kind.payoffs(self.question.trail) if len(self.answer.known) > 1 else ()
        return payoffs if len(payoffs) > 1 else ()

    def gaps(self) -> list[str]:
        """Why some options, or all of them, have no numbers."""
        try:
            self.kind.trail(self.question.trail)
        except Refusal as refusal:
            return [f"The payoffs can no longer be worked out. {refusal.cause}"]
        options, sentences = range(len(self.question.ask.options)), []
        given = (line.statement.formula.given(self.question.trail.followed) for line in self.lines.values())
        if ids := {id for formula in given for id in awaited(formula)}:
            sentences += self._waiting(sorted(ids))
        if missing := [self.terms.name(option) for option in options if option not in self.lines]:
            has, is_ = ("has", "it is") if len(missing) == 1 else ("have", "they are")
            sentences.append(f"{in_a_list(missing)} {has} no payoff yet, so {is_} left out.")
        return sentences

    def _waiting(self, ids: list[int]) -> list[str]:
        wanted, hidden, lost = list[str](), list[str](), list[str]()
        for id in ids:
            part = self.audience.followed(self.question, id)
            if part is None or part.resolution:
                lost.append(numbered(id))
            else:
                (hidden if part.hidden(self.audience.now) else wanted).append(f"Q{id}")
        sentences = (
            ("Next, forecast {}. The numbers here will follow.", wanted),
            ("Forecasts on {} are hidden, and will count here once they are revealed.", hidden),
            ("No number can now come from {}, so a new payoff is needed.", lost),
        )
        return [sentence.format(in_a_list(names)) for sentence, names in sentences if names]

    def name(self, doubt: decisions.Doubt) -> str:
        """An input as a reader knows it: a question's number, a range's name, or whose cost it is."""
        term, line = doubt.input.term, self.lines[doubt.option]
        if isinstance(term, s.Reference):
            return numbered(term.question)
        formula, option = line.statement.formula, self.terms.name(doubt.option)
        names = formula.names_in(whole_label(self.audience, self.question, line))
        if doubt.input.name is not None and doubt.input.name in names:
            return f"“{clip(names[doubt.input.name], 40)}” ({printed_term(term, {})})"
        whole = formula.expression
        is_a_cost = isinstance(whole, s.Chain) and ("-", term) in zip(
            whole.operators, whole.terms[1:], strict=True
        )
        if is_a_cost:
            return f"the cost of {option} ({printed_term(term, {})})"
        return f"the {printed_term(term, {})} in {option}"

    def flips(self, most: int) -> list[Row]:
        """The nearest changes that would put another option ahead."""
        if not self._payoffs or self.terms.is_level(self.answer):
            return []
        found = decisions.flips(self._payoffs, MOST_DOUBTS)
        return [
            [bold("Or: " if at else "What would flip it: "), self._flip(each)]
            for at, each in enumerate(found[:most])
        ]

    def _flip(self, flip: decisions.Flip) -> str:
        rival, name = self.terms.name(flip.rival), self.name(flip.doubt)
        if flip.unit == CHANCE and isinstance(term := flip.doubt.input.term, s.Reference):
            event = (
                f"{'of' if term.option is None else 'that'} {links.name(self.audience, self.question, term)}"
            )
            moves = "rises above" if flip.above else "falls below"
            return f"{rival} leads if the chance {event} {moves} {percent(flip.threshold)}."
        if flip.unit == DATE:
            side = "after" if flip.above else "before"
            value = day(flip.threshold * DAY, self.question.zone, self.audience.now)
        else:
            side = "above" if flip.above else "below"
            scale = 100 if flip.unit == "%" else 1
            value = rounded(flip.threshold * scale, flip.spread * scale, flip.unit)
        return f"{rival} leads if {name} turns out {side} {value}, which is {percent(flip.reach)} likely."

    def doubts(self) -> list[decisions.Doubt]:
        """The inputs that are most worth settling."""
        return decisions.doubts(self._payoffs)[:MOST_DOUBTS] if self._payoffs else []

    def settle_first(self) -> Row:
        """The uncertainty that is worth most to settle before choosing, or that there is none."""
        if not self._payoffs:
            return []
        if not (doubts := self.doubts()):
            return ["No single uncertainty is worth settling first: knowing it would not change the choice."]
        worth = self.terms.amount(doubts[0].worth)
        return [
            bold("Settle first: "),
            f"{self.name(doubts[0])}. Knowing it beforehand is worth up to {worth}.",
        ]
