"""What a decision's options may bring, in words."""

from bot.blocks import Json, Row, bold, clip, form_button
from bot.views.words.figures import digits_for, number
from bot.views.words.terms import ONE_CLICK_OPTIONS, Terms
from core.decisions import are_level
from core.entry import Prospect, Prospects
from core.statements import Outcome

_SHOWN = 3
_CURVES = 5


def rounded(x: float, width: float, unit: str) -> str:
    """A value to three figures, or more if its range is narrow. What is only the draws' error reads 0.

    >>> rounded(590714.2, 1e6, "$"), rounded(-6.1, 1e6, "$"), rounded(1000000.52, 2, "")
    ('$591,000', '$0', '1,000,000.5')
    """
    return number(0 if abs(x) < width / 4000 else x, digits_for(x, width), unit)


class DecisionTerms(Terms):
    """Expected values, in the unit of the payoffs."""

    trail_name = "Expected value"
    no_answer = "No numbers yet"
    no_start = "no option has a number yet"
    trail_label = ""
    closing_question = "Which option do you choose?"
    ended_by = "Decided {day} by {who}"

    def axis(self) -> str:
        """What a chart's heights are in."""
        return self.question.unit

    def name(self, option: int) -> str:
        """An option's name, short enough for a sentence."""
        return clip(self.question.ask.options[option], 30)

    def amount(self, x: float, of: Prospect | None = None) -> str:
        """A value, with the digits that one option's range calls for."""
        return rounded(x, of.q95 - of.q05 if of else 0, self.question.unit)

    def span(self, each: Prospect) -> str:
        """An option's 90% range."""
        if each.q05 == each.q95 == each.mean:
            return "certain"
        return f"{self.amount(each.q05, each)} to {self.amount(each.q95, each)}"

    def _expected(self, value: Prospects, option: int) -> str:
        return self.amount(value.known[option].mean, value.known[option])

    def brief(self, value: Prospects) -> str:
        """The leading options' expected values."""
        parts = [f"{self.name(option)} {self._expected(value, option)}" for option in value.ranked]
        return " · ".join(parts if len(parts) <= _SHOWN else [*parts[:2], f"{len(parts) - 2} others"])

    def is_level(self, value: Prospects) -> bool:
        """Whether the first two options are too close to tell apart."""
        return are_level(*(value.known[option] for option in value.ranked[:2]))

    def lead(self, value: Prospects, *, past: bool = False) -> str:
        """Which of several options is ahead, and by how much."""
        first, second = value.ranked[:2]
        if self.is_level(value):
            return f"{self.name(first)} and {self.name(second)} {'were' if past else 'are'} level"
        gap = self.amount(value.known[first].mean - value.known[second].mean)
        return f"{self.name(first)} {'led' if past else 'leads'} {self.name(second)} by {gap}"

    def headline(self, value: Prospects) -> Row:
        """The lead, if there is anything to compare."""
        if len(value.known) < 2:
            return [bold(self.brief(value))]
        return [bold(self.lead(value)), " on average."]

    def curves(self, value: Prospects) -> dict[str, float]:
        """The expected values of the options that lead now."""
        latest = self.question.latest.trail
        leaders = (latest if isinstance(latest, Prospects) else value).ranked[:_CURVES]
        return {self.question.ask.options[k]: value.known[k].mean for k in leaders if k in value.known}

    def rank(self, value: Prospects) -> float:
        """By the best option's expected value."""
        return -max(each.mean for each in value.known.values())

    def _mover(self, before: Prospects, after: Prospects) -> int:
        return max(after.known, key=lambda k: abs(after.known[k].mean - before.known[k].mean))

    def trend(self, before: Prospects, after: Prospects) -> str:
        """A change of leader, or else the option that has moved most."""
        if before.ranked[0] != after.ranked[0]:
            return f"🔁 {self.name(after.ranked[0])} has overtaken {self.name(before.ranked[0])}"
        option = self._mover(before, after)
        mark, way = ("📈", "up") if after.known[option].mean > before.known[option].mean else ("📉", "down")
        return f"{mark} {self.name(option)} is {way} from {self._expected(before, option)}"

    def _change(self, before: Prospects, after: Prospects) -> str:
        """The option that is new or else has moved most, and then the lead."""
        if added := [option for option in after.known if option not in before.known]:
            change = f"{self.name(added[0])} {self._expected(after, added[0])}"
        else:
            option = self._mover(before, after)
            was, now = self._expected(before, option), self._expected(after, option)
            change = f"{self.name(option)} {was} → {now}" if was != now else f"still {self.brief(after)}"
        return f"{change} · {self.lead(after)}" if len(after.known) > 1 else change

    def outcome(self, outcome: Outcome) -> str:
        """The option that was chosen."""
        return self.question.ask.options[outcome] if isinstance(outcome, int) else "No choice"

    def ending(self, outcome: Outcome) -> str:
        """How it ended."""
        return f"Chosen: {self.outcome(outcome)}" if isinstance(outcome, int) else "Ended with no choice"

    def choose_button(self, option: int) -> Json:
        """It opens the form, which asks for the reason."""
        return form_button(f"Choose {self.name(option)}…", "choose", self.question.id, option=option)

    def outcome_buttons(self) -> list[Json]:
        """One for each option, where there are few."""
        options = range(len(self.question.ask.options))
        if len(options) > ONE_CLICK_OPTIONS:
            return [form_button("Choose…", "choose", self.question.id)]
        return [self.choose_button(option) for option in options]
