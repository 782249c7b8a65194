"""The message that a shortcut was used on, and where its words may go."""

import re
from contextlib import suppress

from bot.blocks import Json, clip, escape, note
from bot.delivery.messenger import Later, Rejected
from bot.language.tokens.text import plain
from bot.slack.forms.form import Field, Quote
from bot.slack.workspace import SlackWorkspace
from bot.views.forms.fields import tick
from core import limits
from core.statements import Model


class Source(Model):
    """A shortcut's message. A `private` one is quoted elsewhere only by its writer, who must agree."""

    channel: str
    words: str
    link: str
    private: bool
    own: bool

    def _would_leave(self, destination: str) -> bool:
        return self.private and destination != self.channel

    def quote(self, destination: str) -> Quote:
        """What a form that posts in some channel is given."""
        if self._would_leave(destination) and not self.own:
            return Quote(withheld=True)
        return Quote(self.words, self.link)

    def consent(self, destination: str) -> list[Field]:
        """The box that its sender must tick, if one is called for. A tick holds for one channel."""
        if not (self._would_leave(destination) and self.own):
            return []
        agreed = tick("Share my words with everyone in the question's channel")
        return [Field("consent", "Your message is from a private conversation", agreed, scope=destination)]

    def caveat(self, destination: str) -> list[Json]:
        """A note that says why the message was not quoted, if it was withheld."""
        why = "🔒 That message is someone else's and may be private, so I left it behind. Use your own words."
        return [note(why)] if self.quote(destination).withheld else []


def source_of(workspace: SlackWorkspace, body: Json) -> Source:
    """The message in a shortcut's payload."""
    channel, message, person = body["channel"]["id"], body["message"], body["user"]["id"]
    name = workspace.audience(person, channel).name
    text = re.sub(r"<@(\w+)[^>]*>", lambda user: escape(f"@{name(user[1])}"), message.get("text") or "")
    return Source(
        channel=channel,
        words=clip(plain(text), limits.TITLE_LENGTH),
        link=_permalink(workspace.store.workspace("url") or "", channel, message),
        private=not _is_public(workspace, channel),
        own=message.get("user") == person,
    )


def _permalink(workspace: str, channel: str, message: Json) -> str:
    ts, thread = message["ts"], message.get("thread_ts")
    link = f"{workspace.rstrip('/')}/archives/{channel}/p{ts.replace('.', '')}"
    return link if thread in (None, ts) else f"{link}?thread_ts={thread}&cid={channel}"


def _is_public(workspace: SlackWorkspace, channel: str) -> bool:
    """Whether Slack confirms that a channel is public. If it does not answer, the channel is not."""
    if not channel.startswith("D"):
        with suppress(Later, Rejected):
            about = workspace.api.call("conversations_info", channel=channel)["channel"]
            return about.get("is_private") is False and not (about.get("is_im") or about.get("is_mpim"))
    return False
