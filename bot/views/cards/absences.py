"""What the bot says where Slack has no card, or no room for one."""

from dataclasses import replace

from bot.blocks import Message, clip, code, message, note

_REPLACED = (
    "The earlier card is no longer in Slack, so this one takes its place. Nothing recorded was lost with it."
)


def as_replacement(card: Message) -> Message:
    """A card that says that it is not its question's first."""
    return replace(card, blocks=[*card.blocks, note(_REPLACED)])


def not_in_group_dms(typed: str) -> Message:
    """For someone who asks a question in a group DM, to which Slack lets nobody invite an app."""
    advice = (
        "I cannot join a group DM, so I cannot post a question here. "
        "Ask it in a channel, which can be a private one for just these people, or in your DM with me."
    )
    return message([advice], ["You typed: ", code(clip(typed, 2500))] if typed.strip() else [])
