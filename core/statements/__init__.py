"""Everything that can be said about a question, as typed data.

These models are the stored format: a field may be added with a default, but never renamed or given a new
meaning without a migration. They hold names (options, tags and units), but no other words. A person's words
are kept beside the statement, as the entry's label, so that they can be erased without changing any number.
"""

from typing import Annotated

from pydantic import Field

from core.statements.base import (
    Managing,
    Model,
    Private,
    Rateable,
    Reference,
    Remark,
    Said,
    StartingPoint,
    TrailLine,
    View,
)
from core.statements.beliefs import Chance, Range, Shares
from core.statements.choice import ChoiceEvidence, ChoiceStart, RuleOutOptions, Tally
from core.statements.decision import Payoff
from core.statements.forecasts import Belief, Forecast, Withdraw
from core.statements.formulas import Again, Chain, Constant, Expression, Formula, Named, RollUp
from core.statements.links import Follow, OnlyIf, Outlook, Parts
from core.statements.managing import (
    WITH_OPTIONS,
    AddOption,
    Ask,
    ChangeKind,
    ChangeScale,
    Closes,
    Criteria,
    KindName,
    Outcome,
    Owner,
    Recalculate,
    Reopen,
    Reshaping,
    Resolve,
    Retract,
    ScaleName,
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
from core.statements.recurring import Every, Repeat, Schedule
from core.statements.rounds import NextRound, Premortem, Reason, Reveal, RevealRisks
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

AnyManaging = (
    Ask
    | Title
    | Criteria
    | Closes
    | Owner
    | Tags
    | AddOption
    | ChangeKind
    | ChangeScale
    | Reveal
    | NextRound
    | Premortem
    | RevealRisks
    | Repeat
    | Resolve
    | Reopen
    | Recalculate
    | Retract
    | OnlyIf
)
AnyLine = (
    (Start | Parts | Evidence | Search | NotYet)
    | (ChoiceStart | ChoiceEvidence | RuleOutOptions)
    | (NumberStart | NumberEvidence | Estimate | Observed | RuleOutSide)
    | Payoff
)
Statement = Annotated[
    AnyManaging | AnyLine | Forecast | Withdraw | Reason | Rating | Trust | Follow,
    Field(discriminator="type"),
]
