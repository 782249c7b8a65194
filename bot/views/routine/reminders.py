"""One reminder for several questions that are waiting to be resolved."""

from bot.blocks import Json, Message, Span, actions, bold, rows, tip
from bot.requests import Reminders
from bot.views.audience import Audience
from bot.views.cards.card import resolve_buttons
from bot.views.pages.lists import listed
from bot.views.words.figures import count

_SPELLED_OUT = 8
_MOST_MENTIONED = 100


def reminders(audience: Audience, look: Reminders) -> Message | None:
    """Mentions each owner once, and gives the first few questions their buttons."""
    closed = [q for q in audience.questions(look.questions) if q.status(audience.now) == "closed"]
    if not closed:
        return None
    title = f"{count(len(closed), 'question')} to resolve"
    mentions: list[Span] = []
    for owner in list(dict.fromkeys(question.owner for question in closed))[:_MOST_MENTIONED]:
        mentions += [audience.mention(owner), " "]
    blocks: list[Json] = [rows([*mentions, bold(title), ". How did they turn out?"])]
    for question in closed[:_SPELLED_OUT]:
        blocks += [rows(listed(audience, question)), actions(resolve_buttons(audience, question))]
    if rest := closed[_SPELLED_OUT:]:
        blocks.append(tip(f"And {len(rest):,} more. `{audience.command} list` shows a channel's questions."))
    return Message(title, blocks)
