"""Opening a form, redrawing it as it is filled in, and taking its submission."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from slack_bolt import Ack

from bot.blocks import FormButton, Json, message
from bot.delivery.messenger import Later, Rejected
from bot.logs import log_fault
from bot.slack.forms.catching_up import TITLE, read_threads
from bot.slack.forms.form import Mistakes, Values, blaming
from bot.slack.forms.open_form import WHERE, AdmittedForm, FormOrigin
from bot.slack.forms.opening import FormOpening, view_or_notice
from bot.slack.workspace import SlackWorkspace
from bot.store.jobs import Route
from bot.usecases.entries.recording import open_question
from bot.usecases.threads.catching_up import require_possible
from bot.views.forms import fields
from bot.views.forms.modal import beside_field, notice
from bot.views.replies.answers import not_saved
from bot.views.replies.catching_up import opening, remarks
from core.refusal import Refusal

_OPEN_AT_ONCE = 1000
_readers = threading.Semaphore(4)


def open_form(
    workspace: SlackWorkspace, wanted: FormButton, route: Route, channel: str, trigger: str
) -> None:
    """Open a form for someone who has been admitted to the channel."""
    form, question, option, tag, _ = wanted
    workspace.directory.note_member(route.person, channel)
    beside = route.model_copy(update={"replace": False})  # no answer may replace the message that was clicked
    origin = FormOrigin(
        form=form, question=question, option=option, tag=tag, channel=channel, route=beside, findings=trigger
    )
    if form == "catch_up":
        act = workspace.trial(route.person, channel)
        require_possible(act, open_question(act, question))
        FormOpening(workspace, beside, trigger, f"Q{question} catch up").show_when_drawn(
            TITLE, "One moment: I am reading the thread…", lambda: _findings(workspace, origin)
        )
    else:
        blank = AdmittedForm(workspace, origin, {}, {})
        FormOpening(workspace, beside, trigger, blank.form.typed).show(blank.view())


def _findings(workspace: SlackWorkspace, origin: FormOrigin) -> Json:
    with _readers:
        act = workspace.trial(origin.route.person, origin.channel)
        findings = read_threads(workspace, act, origin.question, origin.findings)
    if findings.listed:
        return AdmittedForm(workspace, origin, {}, {}).view()
    return notice(TITLE, message([opening(findings)], remarks(findings)))


@dataclass
class _Typing:
    """The time of the newest change to one modal, and a lock so that it is redrawn once at a time."""

    newest: float = 0
    lock: threading.Lock = field(default_factory=threading.Lock)


class Modals:
    """The listeners for a form that is open."""

    def __init__(self, workspace: SlackWorkspace) -> None:
        self._workspace = workspace
        self._typing = lru_cache(_OPEN_AT_ONCE)(lambda _view: _Typing())

    def _form_in(self, view: Json, *, typing: bool = False) -> AdmittedForm:
        origin, entered = FormOrigin.model_validate_json(view["private_metadata"]), fields.entered(view)
        admitted = origin.admitted(self._workspace, entered, typing=typing)
        picker = next((block for block in view["blocks"] if block["block_id"] == WHERE), None)
        return AdmittedForm(self._workspace, admitted, entered, fields.prefilled(view), picker)

    def changed(self, ack: Ack, body: Json) -> None:
        """Redraw a form. If that fails it stays as it is, and submitting it says why."""
        ack()
        view, at = body["view"], float(body["actions"][0]["action_ts"])
        typing = self._typing(view["id"])
        typing.newest = max(typing.newest, at)
        with typing.lock, suppress(Later, Rejected, Refusal):
            if at == typing.newest:
                self._redraw(view, self._form_in(view, typing=True).view())

    def _redraw(self, old: Json, new: Json) -> None:
        """Update a modal. If our own last update has outdated the hash, as when typing fast, force it."""
        try:
            self._workspace.api.call("views_update", view_id=old["id"], hash=old["hash"], view=new)
        except Rejected as rejected:
            if rejected.error != "hash_conflict":
                raise
            self._workspace.api.call("views_update", view_id=old["id"], view=new)

    def delete_clicked(self, ack: Ack, body: Json) -> None:
        """Lay the confirmation over the edit form, which is still there if they cancel."""
        ack()
        workspace, editing = self._workspace, FormOrigin.model_validate_json(body["view"]["private_metadata"])
        origin = editing.model_copy(update={"form": "delete"})
        view = view_or_notice(
            "Delete a question",
            lambda: AdmittedForm(workspace, origin.admitted(workspace, {}), {}, {}).view(),
        )
        with suppress(Later, Rejected):
            self._workspace.api.call("views_push", trigger_id=body["trigger_id"], view=view)

    def submitted(self, ack: Ack, view: Json) -> None:
        """Close the form once it is recorded. Otherwise it stays open, with all that was typed."""
        try:
            with blaming(""):
                open_form = self._form_in(view)
                if open_form.is_drawn:
                    open_form.submit(view["id"])
                    ack(response_action="clear")
                else:
                    ack(response_action="update", view=open_form.view())
            return
        except Mistakes as mistakes:
            causes = mistakes.causes
        except Exception as error:
            log_fault(error, "a form")
            causes = {"": not_saved("").text}
        ack(response_action="errors", errors=_placed(view, causes))


def _placed(view: Json, causes: Values) -> dict[str, str]:
    """Errors by block ID. One that belongs to no field goes by the first."""
    ids = {id.partition(" ")[0]: id for id in fields.prefilled(view)}
    return {ids.get(name, next(iter(ids.values()))): beside_field(cause) for name, cause in causes.items()}
