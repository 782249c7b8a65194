"""The shortcuts on any message. Each opens an empty modal at once, and then fills it."""

from collections.abc import Callable
from itertools import islice

from slack_bolt import Ack

from bot.blocks import Json
from bot.delivery.messenger import Later, Rejected
from bot.slack.forms.form import Field
from bot.slack.forms.open_form import WHERE, AdmittedForm, FormOrigin
from bot.slack.forms.opening import FormOpening
from bot.slack.forms.sources import source_of
from bot.slack.workspace import SlackWorkspace
from bot.store.jobs import Route
from bot.views.forms.fields import MOST_OPTIONS, select
from bot.views.forms.modal import modal
from core.refusal import Refusal, require

_EXAMPLE = "Will v2 ship by March 31?"


class Shortcuts:
    """The listeners for "Use as evidence" and "Forecast this"."""

    def __init__(self, workspace: SlackWorkspace) -> None:
        self._workspace = workspace

    def use_as_evidence(self, ack: Ack, body: Json) -> None:
        """Choose an open question, and the evidence form appears under it."""
        ack()
        typed = "Q12 evidence 80% vs 40% load test passed"
        self._start(body, "evidence", "Add evidence", typed, self._questions)

    def forecast_this(self, ack: Ack, body: Json) -> None:
        """The form for a new question, with a choice of channel."""
        ack()
        self._start(body, "ask", "Ask a question", _EXAMPLE, self._asking)

    def _start(
        self, body: Json, form: str, title: str, typed: str, draw: Callable[[FormOrigin], Json]
    ) -> None:
        workspace, channel = self._workspace, body["channel"]["id"]
        route = Route(person=body["user"]["id"], channel=channel, response_url=body.get("response_url"))

        def filled() -> Json:
            source = source_of(workspace, body)
            return draw(FormOrigin(form=form, channel=channel, route=route, source=source))

        FormOpening(workspace, route, body["trigger_id"], typed).show_when_drawn(title, "One moment…", filled)

    def _channels(self, origin: FormOrigin) -> dict[str, str]:
        """The person's channels by name: the message's own first, then those where questions are asked."""
        store, person = self._workspace.store, origin.route.person
        try:
            found = self._workspace.patient.channels_of(person, exclude_archived=True)
            names = {channel["id"]: f"#{channel['name']}" for channel in found}
        except (Later, Rejected):
            raise Refusal("Slack did not tell me which channels you are in. Please try again.") from None
        for channel in names:
            self._workspace.directory.note_member(person, channel)
        names |= dict.fromkeys(store.channels.direct_with(person), "Just me, in my DM with Oddsmith")

        def rank(id: str) -> tuple[bool, bool, str]:
            return id != origin.channel, store.channels.settings(id).digest is None, names[id]

        return {id: names[id] for id in sorted(names, key=rank)}

    def _questions(self, origin: FormOrigin) -> Json:
        workspace = self._workspace
        audiences = (workspace.audience(origin.route.person, channel) for channel in self._channels(origin))
        found = (
            (str(question.id), f"Q{question.id} · {audience.named(audience.title(question))}")
            for audience in audiences
            for question in audience.questions(
                workspace.store.catalogue.find(audience.channels, resolved=False)
            )
            if question.status(audience.now) == "open" and question.kind.is_forecast
        )
        titles = dict(islice(found, MOST_OPTIONS))
        require(
            titles,
            "There are no open questions in your channels. Ask one first.",
            f"{workspace.command} {_EXAMPLE}",
        )
        hint = (
            f"Only {MOST_OPTIONS} fit here. For another, use its card." if len(titles) == MOST_OPTIONS else ""
        )
        picker = Field(WHERE, "Which question is this evidence for?", select(titles), hint, live=True)
        return modal("Add evidence", [picker.block], "Next", origin.model_dump_json())

    def _asking(self, origin: FormOrigin) -> Json:
        names = dict(islice(self._channels(origin).items(), MOST_OPTIONS))
        require(
            names, "Join a channel first, or ask in your DM with me.", f"{self._workspace.command} {_EXAMPLE}"
        )
        first = next(iter(names))
        picker = Field(WHERE, "Ask it in", select(names, first), live=True)
        origin = origin.model_copy(update={"channel": first})
        return AdmittedForm(self._workspace, origin, {}, {}, picker.block).view()
