"""The private question that makes a reply evidence on a choice question."""

import json
from typing import NamedTuple, Self

from bot.blocks import Message, actions, button, message
from core.question import Question

FAVOUR = "favour"
"""The action of each option's button."""


class Favour(NamedTuple):
    """What an option's button carries. It has no `emoji` if the writer was asked, having given no arrow."""

    question: int
    thread: str
    ts: str
    writer: str
    emoji: str
    option: str = ""

    @classmethod
    def read(cls, value: str) -> Self:
        """The click that a button's value stands for."""
        return cls(*json.loads(value))


def which_option(question: Question, asked: Favour, *, against: bool = False) -> Message:
    """One button for each option, in the question's order."""
    if against:
        text = "Which option does that message count against?"
    elif asked.emoji:
        text = "Which option does that message favour?"
    else:
        text = "That sounds like news. Which option does it favour?"
    buttons = [
        button(option, FAVOUR, json.dumps(asked._replace(option=option), ensure_ascii=False))
        for option in question.ask.options
    ]
    return message([text], then=[actions([*buttons, button("Leave it", "dismiss", "-")])])


def counted(number: int, option: str, *, against: bool) -> Message:
    """What takes the question's place once it is answered."""
    return message([f"You counted it {'against' if against else 'for'} {option}, as e{number}."])
