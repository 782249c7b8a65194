"""What the terminal chat says about itself."""

from collections.abc import Iterable, Mapping
from itertools import count

from bot.blocks import FormButton, Message, Row, bold, clip, code, grid, message, prose, say
from bot.language.examples import example_like
from bot.language.questions.decisions import goal_question
from bot.language.tokens.text import typed
from bot.store import Store
from bot.usecases.threads import arrows
from bot.usecases.threads.reply import Reply
from bot.views.audience import Audience
from bot.views.replies.catching_up import Findings, opening, quotation, remarks
from core.question import Question

FIRST_QUESTION = "Will v2 ship by March 31?"

_SIGNS = {arrows.UP: "🔼", arrows.DOWN: "🔽", arrows.STRONG_UP: "⏫", arrows.STRONG_DOWN: "⏬"}
_OPENINGS = {"evidence": "evidence", "base_rate": "base rate", "resolve": "resolve"}
"""How the line begins that each of these forms would write."""
_OTHER_FORMS = {
    "ask": [FIRST_QUESTION],
    "digest": ["digest weekly fri 16:00", "digest off"],
    "link": ["depends on Q1 and Q2", "risk Q3", "only if Q4"],
    "answer": ["30% because QA is behind", "reason: the vendor has never been on time"],
    "risks": ["premortem: the vendor misses its date"],
    "precedents": ["base rate like Q1, Q2"],
    "check_in": ["Q1 60%; Q2 still my view"],
    "edit": ["closes next Friday", "title …", "resolves if …"],
}


def _to_type(lines: Iterable[str]) -> list[Row]:
    return [["  ", code(line)] for line in lines]


def greeting(command: str) -> Message:
    """For a channel with no questions yet."""
    tries = (
        f"{command} {FIRST_QUESTION}",
        "3 of our last 10 launches shipped on time",
        "/click 1",
        "The load test passed this morning",
        "/arrow up",
        "I'd say 60%",
    )
    return message(
        [bold("Oddsmith"), " is a forecasting channel, here with no Slack."],
        ["Ask a question, then talk as you would to your team. Try these, one at a time:"],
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
        ("I'd say 70%", "Reply in the current thread, with a forecast, past cases or news"),
        ("@oddsmith …", "Say something to me, and I always answer"),
        ("@oddsmith catch up", "List the replies that the trail does not hold yet"),
        ("/pick 1 4", "Record some of that list"),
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


def to_pick(audience: Audience, findings: Findings) -> Message:
    """What `catch up` found, with a number for each way to record each reply."""
    lines: list[Row] = [[opening(findings)]]
    numbers = count(1)
    for finding in findings.listed:
        lines.append([bold(quotation(audience, finding))])
        lines += [["  ", code(str(next(numbers))), f"  {choice.caption}"] for choice in finding.choices]
    how = "`/pick` and some of these numbers records them together. Pick at most one for each reply."
    only_now = "I can only read the replies made since this chat began."
    return message(
        *lines, *([each] for each in remarks(findings)), prose(how if findings.listed else only_now)
    )


def _setting_up(question: Question, command: str) -> Message:
    """The two lines for each option that a decision's form stands for."""
    options, id = question.ask.options, question.id
    goal = goal_question(question.title.label, options, 0, "launch by June 30")
    lines = (
        f"{goal} only if Q{id} is {options[0]}",
        f"Q{id} {options[0]} = Q… * $1M - ($50k to $200k)",
    )
    return message(
        ["That opens a form in Slack. Here, type lines such as these for each option:"],
        *_to_type(f"{command} {line}" for line in lines),
        prose("`Q…` is the new question. The payoff is its goal's worth if that is met, less the cost."),
    )


def instead_of_form(store: Store, value: str, command: str) -> Message:
    """What to type in place of the form that a button would open in Slack."""
    form, id, option, *_ = FormButton.read(value)
    question = store.questions.get(id)
    lines = _OTHER_FORMS.get(form, ["help"])
    if question and form in _OPENINGS:
        lines = [example_like(_OPENINGS[form], question.ask)]
    elif question and form == "choose":
        lines = [f"choose {question.ask.options[option or 0]} because …"]
    elif question and form == "payoffs":
        return _setting_up(question, command)
    start = f"{command} Q{id}" if question else command
    return message(
        ["That opens a form in Slack. Here, type a line such as:"], *_to_type(f"{start} {x}" for x in lines)
    )
