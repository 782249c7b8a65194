"""Everything that can be said about a question, as typed data.

These models are the stored format: a field may be added with a default, but never renamed or given a new
meaning without a migration. They hold no free text. A person's words are kept beside the statement, as
the entry's label, so that they can be erased without changing any number.
"""

from typing import Annotated

from pydantic import Field

from core.statements.base import Model, Rateable, StartingPoint, TrailLine
from core.statements.beliefs import Belief, Chance, Forecast, Range, Shares, Withdraw
from core.statements.choice import ChoiceEvidence, ChoiceStart, RuleOutOptions, Tally
from core.statements.managing import (
    AddOption,
    Ask,
    ChangeKind,
    Closes,
    Criteria,
    KindName,
    Outcome,
    Owner,
    Reopen,
    Resolve,
    Retract,
    Reveal,
    Tags,
    Title,
)
from core.statements.number import (
    Estimate,
    Family,
    NumberEvidence,
    NumberStart,
    Observed,
    PastCases,
    RuleOutSide,
    Shape,
    Trust,
)
from core.statements.yesno import (
    Counts,
    Events,
    Evidence,
    Likelihoods,
    NotYet,
    Rate,
    Rating,
    Ratio,
    Search,
    Source,
    Start,
)

Statement = Annotated[
    Ask
    | Title
    | Criteria
    | Closes
    | Owner
    | Tags
    | AddOption
    | ChangeKind
    | Reveal
    | Resolve
    | Reopen
    | Retract
    | Forecast
    | Withdraw
    | Start
    | Evidence
    | Search
    | NotYet
    | Rating
    | ChoiceStart
    | ChoiceEvidence
    | RuleOutOptions
    | NumberStart
    | NumberEvidence
    | Estimate
    | Observed
    | RuleOutSide
    | Trust,
    Field(discriminator="type"),
]

__all__ = [
    "AddOption",
    "Ask",
    "Belief",
    "Chance",
    "ChangeKind",
    "ChoiceEvidence",
    "ChoiceStart",
    "Closes",
    "Counts",
    "Criteria",
    "Estimate",
    "Events",
    "Evidence",
    "Family",
    "Forecast",
    "KindName",
    "Likelihoods",
    "Model",
    "NotYet",
    "NumberEvidence",
    "NumberStart",
    "Observed",
    "Outcome",
    "Owner",
    "PastCases",
    "Range",
    "Rate",
    "Rateable",
    "Rating",
    "Ratio",
    "Reopen",
    "Resolve",
    "Retract",
    "Reveal",
    "RuleOutOptions",
    "RuleOutSide",
    "Search",
    "Shape",
    "Shares",
    "Source",
    "Start",
    "StartingPoint",
    "Statement",
    "Tags",
    "Tally",
    "Title",
    "TrailLine",
    "Trust",
    "Withdraw",
]
