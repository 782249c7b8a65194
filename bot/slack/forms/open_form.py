"""One person's use of a form. Opening, redrawing and submitting all start here, with the same checks."""

from contextlib import suppress
from dataclasses import replace

from bot.blocks import Json, Row, italic, prose
from bot.slack.forms import (
    asking,
    catching_up,
    check_in,
    deciding,
    digest,
    editing,
    linking,
    managing,
    precedents,
    rounds,
    trail,
)
from bot.slack.forms.form import Form, FormState, Mistakes, Quote, Values, blaming
from bot.slack.forms.sources import Source
from bot.slack.workspace import SlackWorkspace
from bot.store.jobs import Route
from bot.usecases.entries.preview import preview
from bot.usecases.entries.rehearsing import rehearse
from bot.views.forms.modal import modal, previewed
from bot.views.mentions import named_in, unnamed
from core.refusal import Refusal
from core.statements import Model

FORMS = {
    "ask": asking.ask,
    "edit": editing.edit,
    "delete": managing.delete,
    "resolve": managing.resolve,
    "base_rate": trail.base_rate,
    "evidence": trail.evidence,
    "link": linking.link,
    "payoffs": deciding.payoffs,
    "choose": deciding.choose,
    "digest": digest.digest,
    "catch_up": catching_up.catch_up,
    "check_in": check_in.check_in,
    "precedents": precedents.strike_out,
    "answer": rounds.answer,
    "risks": rounds.risks,
}
WHERE = "where"
"""The ID of a shortcut's choice of question or channel."""


class FormOrigin(Model):
    """What a modal remembers, in its `private_metadata`. A shortcut has a `source`, and picks the rest."""

    form: str
    question: int = 0
    option: int | None = None
    tag: str = ""
    channel: str
    route: Route
    source: Source | None = None
    findings: str = ""
    """The key under which `catch up` keeps what it finds."""

    def admitted(self, workspace: SlackWorkspace, entered: Values, *, typing: bool = False) -> "FormOrigin":
        """The origin with the question and channel now meant, if the person belongs there now.

        While they are only `typing`, what Slack said a moment ago will do.
        """
        person, question, where = self.route.person, self.question, entered.get(WHERE, "")
        if self.source is None:
            channel = workspace.admit(person, self.route.channel, question, self.channel, recall=typing)
        elif self.form == "evidence":
            channel = workspace.admit(person, None, question := int(where), recall=typing)
        elif not workspace.directory.is_member(person, channel := where, recall=typing):
            raise Refusal("I could not confirm that you are in that channel. Join it, or try again.")
        return self.model_copy(update={"question": question, "channel": channel})


class AdmittedForm:
    """A form as it stands for someone who has been admitted. `picker` is a shortcut's choice of place."""

    def __init__(
        self,
        workspace: SlackWorkspace,
        origin: FormOrigin,
        entered: Values,
        prefilled: Values,
        picker: Json | None = None,
    ) -> None:
        self._workspace, self.origin, self._entered, self._picker = workspace, origin, entered, picker
        channel, source = origin.channel, origin.source
        self._audience = workspace.audience(origin.route.person, channel)
        quote = source.quote(channel) if source else Quote()
        self.form: Form = FORMS[origin.form](
            FormState(
                self._audience,
                origin.question,
                entered,
                prefilled,
                quote,
                origin.findings,
                origin.option,
                origin.tag,
            )
        )
        if source:
            fields = [self.form.fields[0], *source.consent(channel), *self.form.fields[1:]]
            self.form = replace(self.form, fields=fields, above=[*self.form.above, *source.caveat(channel)])
        if self.form.permit:
            self.form.permit(workspace.trial(origin.route.person, channel))

    @property
    def is_drawn(self) -> bool:
        """Whether the modal shows the fields that their choices call for. It may not, if an update failed."""
        return self._entered.keys() - {WHERE} == {each.id for each in self.form.fields}

    def view(self) -> Json:
        """The modal."""
        form = self.form
        blocks = [self._picker] if self._picker else []
        blocks += [*form.above, *(each.block for each in form.fields), *form.below]
        if form.line:
            blocks += previewed(*self._preview())
        return named_in(self._audience, modal(form.title, blocks, form.verb, self.origin.model_dump_json()))

    def _meant(self) -> Values:
        """What was entered, with each prefilled name that was left in a box turned back into its mention."""
        prefilled = {each.id: each.element.get("initial_value", "") for each in self.form.fields}
        return {
            id: unnamed(self._audience, text, prefilled.get(id, "")) for id, text in self._entered.items()
        }

    def _preview(self) -> tuple[list[Row], str]:
        """The preview's rows and its typed line. It needs only the figures, so other fields may be empty."""
        form, origin = self.form, self.origin
        numbers = [each for each in form.fields if each.live]
        waiting: list[Row] = [[italic("Fill in the above to see how the answer would move.")]]
        if not self._entered or not all(self._entered.get(each.id) or each.optional for each in numbers):
            return waiting, ""
        lenient = replace(form, fields=[replace(each, optional=True) for each in form.fields])
        assert form.line
        try:
            act = self._workspace.trial(origin.route.person, origin.channel)
            with blaming(""):
                line = form.line(act, lenient.values(self._meant()))
                return preview(self._audience, origin.question, [line]), line.text
        except Mistakes as mistakes:
            return [prose(cause) for cause in dict.fromkeys(mistakes.causes.values())], ""

    def submit(self, key: str) -> None:
        """Record the form, once for each key. Raises `Mistakes`, and then nothing has been recorded."""
        turn = self._workspace.turn(self.origin.route, self.origin.channel, key)

        def ahead() -> None:
            if self.form.line and self.origin.question:
                with suppress(Mistakes), blaming(""):
                    line = self.form.line(turn, self.form.values(self._meant()))
                    rehearse(turn, self.origin.question, [line])

        def work(_: None) -> None:
            with blaming(self.form.fields[0].name):
                self.form.submit(turn, self.form.values(self._meant()))

        turn.take_after(ahead, work)
