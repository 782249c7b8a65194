"""Whether a statement makes sense on a question of some kind, with some options."""

from core import limits
from core import statements as s
from core.kinds import KINDS
from core.refusal import Refusal, require
from core.statements.managing import require_options

KIND_NAMES = {"yesno": "yes/no", "choice": "choice", "number": "number", "date": "date"}

_ANY_KIND = (
    *(s.Title, s.Criteria, s.Closes, s.Owner, s.Tags, s.ChangeKind),
    *(s.Reveal, s.Resolve, s.Reopen, s.Retract, s.Withdraw),
)
_OUTCOME_WORDS = {"yesno": ("yes", "no", "ambiguous"), "date": ("never", "ambiguous")}


def require_fit(ask: s.Ask, statement: s.Statement) -> None:
    """Refuse a statement that was made for another kind of question, or for other options."""
    kind, said = KIND_NAMES[ask.kind], statement.belief if isinstance(statement, s.Forecast) else statement
    require(
        isinstance(said, _ANY_KIND + KINDS[ask.kind].takes),
        f"This is a {kind} question, so it cannot take `{said.type}`.",
    )
    match said:
        case s.Shares(shares=each) | s.ChoiceStart(source=s.Shares(shares=each)):
            _require_one_each(ask, each)
        case s.ChoiceEvidence(likelihoods=each) | s.ChoiceStart(source=s.Tally(counts=each)):
            _require_one_each(ask, each)
        case s.RuleOutOptions(options=named):
            _require_options(ask, *named)
        case s.Search(option=option) | s.Rating(option=option) if option is not None:
            _require_options(ask, option)
        case s.Search():
            require(not ask.options, "On a choice question, a search must name an option.")
        case s.Rating():
            require(not ask.options, "On a choice question, rate evidence with an arrow on its message.")
        case s.Range(log=True, origin=origin):
            require(bool(origin) == (ask.kind == "date"), f"That range is not for a {kind} question.")
        case s.AddOption(name=name):
            _require_new(ask, name)
        case s.Resolve(outcome=outcome):
            require(_is_outcome(ask, outcome), f"`{outcome}` is not an outcome of this {kind} question.")


def _require_one_each(ask: s.Ask, numbers: tuple[float, ...]) -> None:
    require(
        len(numbers) == len(ask.options),
        f"The question now has {len(ask.options)} options, and that has numbers for {len(numbers)}.",
    )


def _require_options(ask: s.Ask, *options: int) -> None:
    require(all(0 <= k < len(ask.options) for k in options), "That names an option which is not there.")


def _require_new(ask: s.Ask, name: str) -> None:
    require(name.strip(), "Say which option to add.", "add option Initech")
    for option in ask.options:
        if option.casefold() == name.casefold():
            raise Refusal(f"{option} is an option already.")
    require_options(ask.kind, (*ask.options, name))


def _is_outcome(ask: s.Ask, outcome: s.Outcome) -> bool:
    if isinstance(outcome, str):
        return outcome in _OUTCOME_WORDS.get(ask.kind, ("ambiguous",))
    if ask.options:
        return isinstance(outcome, int) and 0 <= outcome < len(ask.options)
    return ask.kind != "yesno" and abs(outcome) <= limits.LARGEST
