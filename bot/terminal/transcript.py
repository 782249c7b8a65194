"""The replies of one sitting, numbered so that they can be named, with the arrows on them."""

from bot.store.arrows import Arrow
from bot.usecases.threads.reply import Reply
from core.refusal import Refusal


class Transcript:
    """What Slack would remember of a channel. A deleted reply's number is not used again."""

    def __init__(self) -> None:
        self._replies: dict[str, Reply] = {}
        self._numbers: dict[str, int] = {}

    def put(self, reply: Reply) -> None:
        """Keep a new reply, or a new version of one."""
        self._replies[reply.ts] = reply
        self._numbers.setdefault(reply.ts, len(self._numbers) + 1)

    def delete(self, reply: Reply) -> None:
        """Forget a reply."""
        del self._replies[reply.ts]

    def get(self, ts: str) -> Reply | None:
        """The reply with this timestamp."""
        return self._replies.get(ts)

    def number(self, ts: str) -> int:
        """The number that names a reply."""
        return self._numbers[ts]

    def numbered(self, number: int) -> Reply:
        """The reply that a number names."""
        for reply in self._replies.values():
            if self._numbers[reply.ts] == number:
                return reply
        raise Refusal(f"There is no reply {number}. `/replies` lists this thread's.")

    def in_thread(self, thread: str | None) -> list[Reply]:
        """A thread's replies, oldest first."""
        return [reply for reply in self._replies.values() if reply.thread == thread]

    def by(self, author: str) -> list[Reply]:
        """One person's replies, oldest first."""
        return [reply for reply in self._replies.values() if reply.author == author]

    def set_arrow(self, reply: Reply, person: str, emoji: str | None) -> None:
        """Put someone's arrow on a reply in place of any that they had there, or with None take it off."""
        arrows = [arrow for arrow in reply.arrows if arrow.person != person]
        if emoji:
            arrows.append(Arrow(person, emoji))
        self.put(reply._replace(arrows=tuple(arrows)))
