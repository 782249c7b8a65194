"""Formulas from text, and the questions that they may refer to."""

from zoneinfo import ZoneInfo

import numpy as np

from bot.language.reading import Context, Moment
from bot.language.statements.formulas import whole_formula
from core import statements as s
from core.entry import DAY
from core.statements.links import SCORES


def read(text, unit="", origin=0):
    """The formula that is the whole of a text, and the names of its parts."""
    ask, moment = (
        s.Ask(kind="date" if origin else "number", unit=unit),
        Moment(origin * DAY, lambda: ZoneInfo("UTC")),
    )
    return whole_formula(text, Context(ask, None, moment, direct=True))


def formula(text, *parts, unit="", origin=0):
    """A formula in which Q1, Q2, … are these parts."""
    known = {
        id: part.model_copy(update={"part": s.Reference(question=id)}) for id, part in enumerate(parts, 1)
    }
    return read(text, unit, origin).formula.given(known)


def event(p, **more):
    return s.Follow(part=s.Reference(question=0), outlook=s.Outlook(shares=(p, 1 - p)), **more)


def normal(mean, sd, unit="", never=0, **more):
    outlook = s.Outlook(quantiles=tuple((mean + sd * SCORES).tolist()), never=never)
    return s.Follow(part=s.Reference(question=0), unit=unit, outlook=outlook, **more)


def points(samples):
    """The 5%, 50% and 95% points."""
    return np.quantile(samples, [0.05, 0.5, 0.95])
