"""The one rule for who may see what. Every view gets its questions, names and words from here."""

from collections.abc import Callable, Collection, Iterable, Iterator

from bot.blocks import Span, clip, mention
from bot.markup import LONGEST_ADDRESS, PERSON, whole_up_to, with_emoji
from bot.store import Store
from bot.store.people import Person, is_slack_id
from bot.store.posts import about, receipt_key, words_of
from core import rounds
from core.entry import NOBODY, SOMEONE, AnyEntry
from core.question import Question
from core.refusal import Refusal
from core.scores import TEAM, TRAIL

_SHORT_ADDRESS = 200
ERASED_TITLE = "(title erased)"


def no_such_question(id: int) -> Refusal:
    """The same answer whether a question is elsewhere or does not exist."""
    return Refusal(f"There is no Q{id} in this channel.")


class Audience:
    """One `viewer`, or with None everyone in a channel, looking at the questions of some channels.

    A question outside those channels does not exist, and hidden forecasts are gone before a view has it.
    `subjects` collects what was shown, so that a post can be redrawn when words or a name are erased.
    `look_up` fetches the profile of someone who has never spoken to the bot, such as an imported forecaster.
    """

    def __init__(
        self,
        store: Store,
        channels: Collection[str],
        viewer: str | None,
        command: str,
        look_up: Callable[[str], Person] | None = None,
    ) -> None:
        self._look_up = look_up or store.people.get
        self.store, self.channels, self.viewer, self.command = store, channels, viewer, command
        self.now = store.clock()
        self.subjects: set[str] = set()
        self._long_quotes: set[str] = set()

    @property
    def channel(self) -> str:
        """The channel, for views of just one."""
        (channel,) = self.channels
        return channel

    def questions(self, ids: Iterable[int], *, keep: bool = True) -> Iterator[Question]:
        """Those of these questions that the audience may see, as they may see them."""
        for id in ids:
            question = self.store.questions.get(id, keep=keep)
            if question and question.channel in self.channels and not self.store.questions.is_unconfirmed(id):
                yield question.seen_by(self.viewer, self.now)

    def question(self, id: int) -> Question:
        """One question, or a refusal. Only here, by its number, is an unconfirmed one found."""
        question = self.store.questions.get(id)
        if question is None or question.channel not in self.channels:
            raise no_such_question(id)
        self.subjects.add(about(id))
        return question.seen_by(self.viewer, self.now)

    def followed(self, question: Question, id: int) -> Question | None:
        """Another question that this one refers to, unless it has gone."""
        if (follow := question.trail.followed.get(id)) and follow.gone:
            return None
        self.subjects.add(about(id))
        return next((part for part in self.questions([id]) if part.channel == question.channel), None)

    def name(self, who: str) -> str:
        """Someone's name, as plain text that notifies nobody."""
        if who in (TEAM, TRAIL):
            return "The team" if who == TEAM else "Written reasons"
        if who == NOBODY:
            return "Oddsmith"
        if who.startswith(SOMEONE):
            return "Someone"
        self.subjects.add(who)
        name = self.store.people.get(who).name or (self._look_up(who).name if is_slack_id(who) else "")
        return clip(name or who, 30)

    def mention(self, who: str) -> Span:
        """Someone's name in a form that notifies them, if they are in Slack."""
        name = self.name(who)
        return mention(who) if is_slack_id(who) else name

    def named(self, words: str) -> str:
        """Words with a name for each member ID that they mention."""
        return PERSON.sub(lambda found: f"@{self.name(found['person'])}", words)

    def caption(self, words: str, most: int) -> str:
        """Words for a table or a chart, in which Slack draws only characters."""
        return clip(with_emoji(self.named(words)), most)

    def _quote(self, question: Question, entry: AnyEntry, words: str, most: int) -> str:
        self.subjects |= {about(question.id), words_of(question.id, entry.position)}
        words = " ".join(words.split())
        end = whole_up_to(words, most - 1, addresses=True)
        if end < most or not self._has_room_for(words[most:end]):
            return clip(words, most)
        return words[:end] + (" …" if words[end:] else "")

    def _has_room_for(self, overhang: str) -> bool:
        """Whether the rest of an address can be shown. Long ones share one message, of limited size."""
        if len(overhang) <= _SHORT_ADDRESS:
            return True
        if sum(map(len, self._long_quotes | {overhang})) > LONGEST_ADDRESS:
            return False
        self._long_quotes.add(overhang)
        return True

    def label(self, question: Question, entry: AnyEntry, most: int = 80) -> str:
        """An entry's free words."""
        return self._quote(question, entry, entry.label, most)

    def text(self, question: Question, entry: AnyEntry, most: int = 300) -> str:
        """An entry's whole line, as typed."""
        return self._quote(question, entry, entry.text, most)

    def unnamed_words(self, question: Question, reveal: AnyEntry, most: int = 300) -> list[str]:
        """The reasons or the risks that a reveal showed, shuffled. Their entries stay concealed."""
        whole = self.store.questions.get(question.id) or question
        return [self.label(question, entry, most) for entry in rounds.words_shown(whole, reveal)]

    def title(self, question: Question, most: int = 100) -> str:
        """A question's title."""
        return self.label(question, question.title, most) or ERASED_TITLE

    def url(self, question: Question, entry: AnyEntry | None = None) -> str | None:
        """A link to a question's card, or to the message that holds an entry."""
        workspace, card = self.store.workspace("url"), self.store.questions.card(question.id)
        if not workspace or not card:
            return None
        ts, thread = card, None
        if entry and (mark := self.store.messages.get(question.channel, entry.source)) and mark.thread:
            ts, thread = entry.source, mark.thread
        elif entry and (receipt := self.store.posts.ts(receipt_key(question.id, entry.source))):
            ts, thread = receipt, card
        link = f"{workspace.rstrip('/')}/archives/{question.channel}/p{ts.replace('.', '')}"
        return f"{link}?thread_ts={thread}" if thread else link
