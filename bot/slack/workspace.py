"""What every listener shares: turning a payload into a turn, in a channel where its sender belongs."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

from bot.delivery.messenger import Later, Rejected
from bot.logs import log_fault
from bot.slack.api import Api
from bot.slack.directory import Directory
from bot.slack.messenger import SlackMessenger
from bot.store import Store
from bot.store.jobs import Route
from bot.usecases.act import TRIAL, Act
from bot.usecases.turn import Turn
from bot.views.audience import Audience, no_such_question
from core.refusal import Refusal, require

_ERRAND_SECONDS = 1.0


class SlackWorkspace:
    """The store and the clients. `api` times out within a second, so it can be used before an ack.

    `patient` and its `messenger` wait longer, and are for work that can go on after the ack.
    """

    def __init__(self, store: Store, api: Api, patient: Api, bot_user: str, command: str) -> None:
        self.store, self.api, self.patient, self.command = store, api, patient, command
        self.directory = Directory(store, api, bot_user)
        self.messenger = SlackMessenger(patient, self.directory)
        self._errands = ThreadPoolExecutor(64, "errand")

    def briefly(self, work: Callable[[], None]) -> None:
        """Run calls to Slack in the background, and wait up to a second for them. They must store nothing."""

        def errand() -> None:
            try:
                work()
            except (Later, Rejected):
                pass
            except Exception as error:
                log_fault(error, "answering Slack")

        wait([self._errands.submit(errand)], _ERRAND_SECONDS)

    def turn(self, route: Route, channel: str, key: str) -> Turn:
        """Start a turn for the route's person in a channel. `key` is the trigger's or the message's ID."""
        return Turn(self.store, self.directory.person(route.person), channel, key, self.store.clock(), route)

    def trial(self, person: str, channel: str) -> Act:
        """An act that stores nothing, for checking or previewing what someone might do now."""
        return Act(self.store, self.directory.person(person), channel, TRIAL, self.store.clock())

    def audience(self, person: str, channel: str) -> Audience:
        """One person's view of one channel."""
        return Audience(self.store, {channel}, person, self.command)

    def admit(
        self, person: str, here: str | None, question: int | None, named: str = "", *, recall: bool = False
    ) -> str:
        """The channel in which a click or a form acts, after checking that the person is in it.

        From Home or the bot's DM that is the question's own channel, or with no question the one `named`.
        If Slack will not say who is in it, a click that came from the channel itself is still believed.
        For `recall`, see `is_member`.
        """
        is_personal = here is None or here.startswith("D")
        channel = named if named and is_personal else here
        if question and is_personal:
            found = self.store.questions.get(question)
            if found is None:
                raise no_such_question(question)
            channel = found.channel
        if channel is None:
            return person
        member = self.directory.is_member(person, channel, recall=recall)
        if question and channel != here and member is False:
            raise no_such_question(question)
        require(member is not False, "Join the channel first: its questions are for its members.")
        if channel != here and member is None:
            raise Refusal(
                "Slack did not tell me whether you are in that question's channel. Please try again."
            )
        return channel
