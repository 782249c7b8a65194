"""Titles as varied as a busy channel's, for the search for similar questions."""

import random

_NAMES = "Atlas Beacon Cedar Delta Ember Fjord Garnet Harbor Indigo Juniper Kestrel Lumen Maple Nimbus Onyx"
_AREAS = """billing search onboarding mobile checkout analytics support payroll partner storage login pricing
    export calendar warehouse marketing security reporting messaging training"""
_THINGS = """migration redesign pilot contract audit campaign integration rewrite dashboard survey service
    budget review proposal upgrade trial handbook workshop backlog licence"""
_ENDINGS = (
    "ship",
    "be finished",
    "get approved",
    "slip",
    "stay within budget",
    "pass its review",
    "be cancelled",
    "reach {n} customers",
    "cause an outage",
    "pay for itself",
    "need more engineers",
    "be renewed",
)
_TIMES = "this quarter", "next month", "on time", "in sprint {n}", "before the offsite", "this year"
_COUNTED = "signups", "bugs", "complaints", "seats", "tickets", "leads"


def title(dice: random.Random) -> tuple[str, str]:
    """A title and an outcome for it. One in ten asks for a number, and one in five has a tag."""
    name, area, thing = (dice.choice(words.split()) for words in (_NAMES, _AREAS, _THINGS))
    subject, tag = f"the {name} {area} {thing}", f" #{area}" if dice.random() < 0.2 else ""
    if dice.random() < 0.1:
        return f"How many {dice.choice(_COUNTED)} will {subject} bring?{tag}", str(dice.randint(5, 500))
    rest = f"{dice.choice(_ENDINGS)} {dice.choice(_TIMES)}".format(n=dice.randint(2, 90))
    return f"Will {subject} {rest}?{tag}", dice.choice(("yes", "no"))
