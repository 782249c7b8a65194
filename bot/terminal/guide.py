"""What the terminal chat says about itself."""

from collections.abc import Iterable, Mapping

from bot.blocks import Message, Row, bold, clip, code, grid, message, prose, say
from bot.language.examples import example_like
from bot.language.tokens.text import typed
from bot.store import Store
from bot.usecases import arrows
from bot.usecases.replies import Reply

FIRST_QUESTION = "Will v2 ship by March 31?"

_SIGNS = {arrows.UP: "🔼", arrows.DOWN: "🔽", arrows.STRONG_UP: "⏫", arrows.STRONG_DOWN: "⏬"}
_OPENINGS = {"evidence": "evidence", "base_rate": "base rate", "resolve": "resolve"}
"""How the line begins that each of these forms would write."""
_OTHER_FORMS = {
    "ask": [FIRST_QUESTION],
    "digest": ["digest weekly fri 16:00", "digest off"],
    "edit": ["closes next Friday", "title …", "resolves if …"],
}


def _to_type(lines: Iterable[str]) -> list[Row]:
    return [["  ", code(line)] for line in lines]


def greeting(command: str) -> Message:
    """For a channel with no questions yet."""
    tries = (f"{command} {FIRST_QUESTION}", "base rate 4/23", "evidence 3x load test passed")
    return message(
        [bold("Oddsmith"), " is a forecasting channel, here with no Slack. Try these, one at a time:"],
        *_to_type(tries),
        prose("`/help` has the rest, and `oddsmith setup` puts me in Slack."),
    )


def welcome_back(command: str) -> Message:
    """For a channel that has questions."""
    return say(f"Welcome back. `{command} list` shows the open questions, and `/help` the rest.")


def commands(command: str) -> Message:
    """`/help`."""
    table = [
        (f"{command} QUESTION?", "Ask a question, and move to its thread"),
        ("70%", "A plain line replies in the current thread"),
        (f"{command} help", "All that you can ask, say and look up"),
        ("/thread Q2", "Show a card, and move to its thread"),
        ("/as ben", "Speak as someone else"),
        ("/click 1", "Press one of the newest buttons"),
        ("/arrow up", "Count the last reply as evidence: up, down, strong up, strong down or off"),
        ("/arrow 3 down", "The same for reply 3"),
        ("/replies", "This thread's replies, with their numbers and arrows"),
        ("/edit TEXT", "Change your last reply"),
        ("/delete", "Delete your last reply"),
        ("/home", "Your questions and your record"),
        ("/quit", "Leave; so does Ctrl-D"),
        ("… \\", "A backslash at the end continues a message"),
    ]
    return Message("The chat's commands", [grid(table, "<<")])


def numbered_replies(replies: Mapping[int, Reply]) -> Message:
    """`/replies`."""
    lines: list[Row] = []
    for number, reply in replies.items():
        given = "".join(f"  {_SIGNS[arrow.emoji]} {arrow.person}" for arrow in reply.arrows)
        lines.append([bold(f"{number}"), f"  {reply.author}: {clip(typed(reply.text), 70)}{given}"])
    return message(*lines)


def instead_of_form(store: Store, value: str, command: str) -> Message:
    """What to type in place of the form that a button would open in Slack."""
    form, id = value.split()
    question = store.questions.get(int(id))
    lines = _OTHER_FORMS.get(form, ["help"])
    if question and form in _OPENINGS:
        lines = [example_like(_OPENINGS[form], question.ask)]
    start = f"{command} Q{id}" if question else command
    return message(
        ["That opens a form in Slack. Here, type a line such as:"], *_to_type(f"{start} {x}" for x in lines)
    )
