"""Opening a modal. Slack can take seconds to do that, so it goes on after the acknowledgement."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from bot.blocks import Json, Message, say
from bot.delivery.messenger import Later, Rejected
from bot.slack.workspace import SlackWorkspace
from bot.store.jobs import Route
from bot.views.forms.modal import notice
from bot.views.replies.answers import NOT_DRAWN, Fault, form_failed, or_mistake

_TRIES = 3
_PAUSE_SECONDS, _LONGEST_PAUSE = 0.25, 20


@dataclass(frozen=True)
class FormOpening:
    """One modal for one person. If it does not open, they are told what can be `typed` instead."""

    workspace: SlackWorkspace
    route: Route
    trigger: str
    typed: str

    def show(self, view: Json) -> None:
        """Open a modal that is ready."""

        def errand() -> None:
            try:
                self._open(view)
            except (Later, Rejected):
                self._apologise("open")

        self.workspace.briefly(errand)

    def show_when_drawn(self, title: str, meanwhile: str, draw: Callable[[], Json]) -> None:
        """Open a modal at once, while the trigger lasts, and fill it when `draw` has finished."""

        def errand() -> None:
            try:
                self._open(notice(title, say(meanwhile)))
            except (Later, Rejected) as error:
                if not (isinstance(error, Later) and error.unsure):  # otherwise it may be open after all
                    return self._apologise("open")
            for view in view_or_notice(title, draw), notice(title, self._apology("fill in")):
                if self._fill(view):
                    return None
            return self._apologise("fill in")

        self.workspace.briefly(errand)

    def _open(self, view: Json) -> None:
        """Open a modal under its trigger's ID, so that it can be filled even if Slack's answer is lost."""
        named = view | {"external_id": self.trigger}
        self.workspace.patient.call("views_open", trigger_id=self.trigger, view=named)

    def _fill(self, view: Json) -> bool:
        for _ in range(_TRIES):
            try:
                self.workspace.patient.call("views_update", external_id=self.trigger, view=view)
                return True
            except Later as later:
                time.sleep(min(later.wait or _PAUSE_SECONDS, _LONGEST_PAUSE))
            except Rejected:
                break
        return False

    def _apology(self, verb: str) -> Message:
        return form_failed(verb, f"{self.workspace.command} {self.typed}")

    def _apologise(self, verb: str) -> None:
        self.workspace.messenger.whisper(self.route, self._apology(verb))


def view_or_notice(title: str, draw: Callable[[], Json]) -> Json:
    """The modal that `draw` gives, or else one that says why there is none."""
    view = or_mistake(draw, Fault("drawing a form", NOT_DRAWN))
    return notice(title, view) if isinstance(view, Message) else view
