"""The kinds of question. Each says what can be said of it, what that adds up to, and how it is scored."""

from core.kinds.base import Kind
from core.kinds.choice import Choice
from core.kinds.decision import Decision
from core.kinds.quantity import Date, Number
from core.kinds.yesno import YesNo
from core.statements import KindName

KINDS: dict[KindName, type[Kind]] = {
    "yesno": YesNo,
    "choice": Choice,
    "number": Number,
    "date": Date,
    "decision": Decision,
}

__all__ = ["KINDS", "Choice", "Date", "Decision", "Kind", "Number", "YesNo"]
