"""`help`: one screen, with a page for each topic behind it."""

from bot.blocks import Message, Row, actions, bold, code, command_button, menu, message, prose, tip
from bot.language.examples import Example, topics
from bot.requests import Help
from bot.views.audience import Audience

_FIRST_STEPS = (
    ("Ask", "{command} Will v2 ship by March 31?", "or just `{command}` for a form"),
    ("Forecast", "I'd say 70%", "in the card's box or its thread"),
    ("Say how similar cases went", "4 of our last 23 releases were on time", ""),
    ("Bring news", "the load test passed", "then react to it with 🔼 or 🔽"),
    ("See the reasoning", "why", ""),
    ("Finish", "resolve yes", "everyone is scored"),
)


def spelled(example: Example, command: str) -> str:
    """An example as it is typed."""
    return f"{command} {example.line}" if example.kind == "command" else example.line


def _overview(command: str, unknown: str) -> Message:
    steps: list[Row] = [
        [bold(f"{what}  "), code(line.format(command=command)), *prose(f"  {aside}".format(command=command))]
        for what, line, aside in _FIRST_STEPS
    ]
    opening = (
        "I keep a card for each question: what the team believes, and why. Everything is on the card, too."
    )
    others = " · ".join(
        f"`{word}`" for word in ("list", "search", "Q12", "scores", "me", "check in", "report", "settings")
    )
    buttons = [command_button(topic.title, f"help {topic.name}") for topic in topics()]
    return message(
        ["There is no help on that. The topics are below." if unknown else opening],
        *steps,
        then=[tip(f"After `{command}`: {others}"), actions([menu(*buttons, caption="More about…")])],
    )


def help_page(audience: Audience, look: Help) -> Message:
    """A topic's examples, or the overview."""
    wanted = look.topic.casefold().strip()
    by_name = (topic for topic in topics() if wanted in (topic.name, *topic.aliases))
    by_example = (t for t in topics() if any(e.line.casefold().startswith(wanted) for e in t.examples))
    topic = next(by_name, None) or next(by_example, None) if wanted else None
    if topic is None:
        return _overview(audience.command, wanted)
    lines: list[Row] = [[code(spelled(e, audience.command)), "  ", *prose(e.means)] for e in topic.examples]
    back = actions([command_button("← All topics", "help")])
    return message([bold(topic.title)], prose(topic.summary), *lines, then=[back])
