"""Recording one message's arrows: its piece of evidence, and each person's rating of that."""

from collections.abc import Collection
from typing import Any

from bot.language.tokens.text import typed
from bot.requests import Receipt
from bot.store import Store
from bot.store.erasing import redraw
from bot.store.forgetting import same_words
from bot.store.jobs import Post, Route, ShowLook
from bot.store.messages import DELETED
from bot.store.people import Person
from bot.store.posts import receipt_key, words_of
from bot.usecases.act import Act
from bot.usecases.entries import rules
from bot.usecases.entries.appending import refresh_card
from bot.usecases.entries.draft import Draft
from bot.usecases.entries.repeating import look_for_repeats
from bot.usecases.threads.reply import Reply
from core import arrows, limits
from core import statements as s
from core.entry import Entry
from core.question import Question
from core.refusal import Refusal, require


class ArrowRatings:
    """The arrows on one message. Each change is stored at once, unless it is refused.

    If it is `quiet`, a message that has no receipt yet is not given one, and nobody is asked about it.
    """

    def __init__(self, store: Store, question: Question, message: Reply, *, quiet: bool = False) -> None:
        self._store, self.question, self._quiet = store, question, quiet
        self._thread, self._ts, self._writer = message.thread, message.ts, message.author
        self._words = typed(message.text).strip()[: limits.LINE_LENGTH]
        mark = store.messages.get(question.channel, message.ts)
        is_deleted = mark is not None and mark.seen == DELETED
        self._erased = is_deleted or store.forgotten.since(message.author, float(message.ts))

    @property
    def entries(self) -> arrows.MessageEntries:
        """What the message and its arrows have in the record now."""
        return arrows.MessageEntries(self.question, self._ts)

    def _act(self, person: str) -> Act:
        source = arrows.source_for(self._ts)
        question = self.question
        return Act(
            self._store, Person(person), question.channel, source, self._store.clock(), question=question.id
        )

    def require_rateable(self, person: str) -> arrows.MessageEntries:
        """Refuse an arrow unless its message holds exactly one piece of evidence, or can become one."""
        rules.require_unresolved(self._act(person), self.question)
        entries = self.entries
        if len(entries.evidence) > 1:
            raise Refusal(
                "That message holds several pieces of evidence, so I cannot tell which one your arrow rates.",
                f"e{entries.evidence[0].number} 2x",
            )
        if entries.evidence:
            return entries
        if entries.typed:
            number = entries.typed[0].number
            raise Refusal(
                f"That message is already in the trail as e{number}, so an arrow would count it twice."
            )
        if entries.retracted_by_hand:
            number = entries.retracted_by_hand[0].number
            raise Refusal(
                f"That message was e{number}, which has been retracted, so arrows no longer count it."
            )
        require(not self._erased, "That message's words have been erased, so it cannot be counted.")
        return entries

    def give(self, person: str, ratio: float, option: int | None = None) -> int:
        """Make this someone's rating of the message. Returns the number of its evidence."""
        entries = self.require_rateable(person)
        draft = Draft(self._act(person), self.question)
        if entries.evidence:
            number = entries.evidence[0].number or 0
        else:
            evidence = self.question.kind.arrowed(ratio, option)
            number = draft.count_message(evidence, self._ts, self._writer, self._words)
        if earlier := entries.ratings.get(person):
            draft.take_back(earlier, "unarrowed")
        draft.add(s.Rating(target=number, strength=s.Ratio(ratio=ratio), option=option))
        self._keep(draft)
        if not self._quiet:
            self._follow_up(draft, person)
        return number

    def take_off(self, person: str) -> bool:
        """Take back someone's rating, and the evidence with the last one. False if they had none."""
        rating = self.entries.ratings.get(person)
        if rating:
            draft = Draft(self._act(person), self.question)
            draft.take_back(rating, "unarrowed")
            draft.drop_if_unsupported(self._ts)
            self._keep(draft)
        return rating is not None

    def lift_misplaced(self) -> list[Entry[Any]]:
        """Take back the ratings that an edit has left on the wrong entry, so that they can be given again."""
        misplaced = [] if self.question.resolution or self._erased else self.entries.misplaced
        for rating in misplaced:
            self.take_off(rating.author)
        return misplaced

    def reword(self) -> None:
        """Update the evidence's words after its message has been edited."""
        store, id = self._store, self.question.id
        outdated = [e.position for e in self.entries.ever_arrowed if not same_words(e.label, self._words)]
        if outdated and not self._erased:
            self._reconsider(outdated)
            store.questions.reword(id, outdated, self._words)
            self.question = store.questions.get(id) or self.question
            refresh_card(store, self.question)
            redraw(store, [words_of(id, position) for position in outdated])

    def _reconsider(self, outdated: Collection[int]) -> None:
        """With other words, the message may no longer be a repeat, or may have become one."""
        entries = self.entries
        for line in [] if self.question.resolution else entries.arrowed:
            if line.position in outdated:
                person = next(iter(entries.ratings), line.author)
                draft = Draft(self._act(person), self.question)
                draft.reconsider(line, self._words)
                if draft.entries:
                    self._keep(draft)
                self._follow_up(draft, person)

    def _follow_up(self, draft: Draft, person: str) -> None:
        """Tell whoever gave the arrow if the message is a repeat and has no receipt, or ask if it may be."""
        store, question = self._store, self.question
        route = Route(person=person, channel=question.channel, thread=self._thread)
        look_for_repeats(store, route, question, [line for line in draft.fresh if line.label])
        if not self._has_receipt and any(e.number in question.trail.repeated for e in draft.entries):
            look = Receipt(source=self._ts)
            store.outbox.add(question.channel, ShowLook(route=route, look=look, question=question.id))

    @property
    def _has_receipt(self) -> bool:
        wanted = self._store.channels.settings(self.question.channel).receipts and not self._quiet
        return wanted or bool(self._store.posts.ts(receipt_key(self.question.id, self._ts)))

    def _keep(self, draft: Draft) -> None:
        """Store a change, and have the message's one receipt show it."""
        store = self._store
        self.question = question = draft.save()
        refresh_card(store, question)
        if self._has_receipt:
            key = receipt_key(question.id, self._ts)
            post = Post(key=key, look=Receipt(source=self._ts), question=question.id, thread=self._thread)
            store.outbox.add(question.channel, post)
