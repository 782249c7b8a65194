"""One reminder for several questions that are waiting to be resolved."""

from bot.blocks import Json, Message, Span, actions, bold, rows, tip
from bot.requests import Reminders
from bot.views.audience import Audience
from bot.views.cards.controls import resolve_buttons
from bot.views.pages.lists import listed
from bot.views.words.figures import count
from bot.views.words.links import failure
from bot.views.words.standing import is_overdue

_SPELLED_OUT = 8
_MOST_MENTIONED = 100


def reminders(audience: Audience, look: Reminders) -> Message | None:
    """Mentions each owner once, and gives the first few questions their buttons."""
    now = audience.now
    waiting = [
        q
        for q in audience.questions(look.questions)
        if q.status(now) == "closed" or is_overdue(q, now) or failure(audience, q)
    ]
    if not waiting:
        return None
    if not any(question.kind.is_forecast for question in waiting):
        title, asked = f"{count(len(waiting), 'decision')} to make", "Which options do you choose?"
    elif not all(question.kind.is_forecast for question in waiting):
        title, asked = f"{count(len(waiting), 'question')} to settle", "Resolve each, or choose an option."
    elif any(question.status(now) == "closed" for question in waiting):
        title, asked = f"{count(len(waiting), 'question')} to resolve", "How did they turn out?"
    elif failure(audience, waiting[0]):
        title, asked = f"{count(len(waiting), 'question')} with a part that has failed", "Resolve them as No?"
    else:
        title, asked = f"{count(len(waiting), 'question')} past the expected day", "Have they happened?"
    mentions: list[Span] = []
    for owner in list(dict.fromkeys(question.owner for question in waiting))[:_MOST_MENTIONED]:
        mentions += [audience.mention(owner), " "]
    blocks: list[Json] = [rows([*mentions, bold(title), f". {asked}"])]
    for question in waiting[:_SPELLED_OUT]:
        blocks += [rows(listed(audience, question)), actions(resolve_buttons(audience, question))]
    if rest := waiting[_SPELLED_OUT:]:
        blocks.append(tip(f"And {len(rest):,} more. `{audience.command} list` shows a channel's questions."))
    return Message(title, blocks)
