"""The form for `catch up`. What it lists is mostly talk, so that is held in memory and never stored."""

import threading
from collections import OrderedDict
from contextlib import suppress

from bot.blocks import clip, note, rows
from bot.delivery.messenger import Gone, Later, Rejected
from bot.slack.forms.form import Field, Form, FormState, Values, blaming
from bot.slack.workspace import SlackWorkspace
from bot.usecases.act import Act
from bot.usecases.entries import rules
from bot.usecases.entries.confirming import what_shows
from bot.usecases.threads import catching_up, replies
from bot.usecases.threads.reply import Reply
from bot.usecases.turn import Turn
from bot.views.forms.fields import CAPTION, MOST_RADIO_BUTTONS, radio, select, tick
from bot.views.forms.modal import heading
from bot.views.replies.catching_up import Finding, Findings, opening, quotation, remarks
from core.refusal import Refusal

TITLE = "Catch up"
_OPEN_AT_ONCE = 100
_LONGEST_HINT = 2000
_LEAVE = "leave"

_lists: OrderedDict[str, Findings] = OrderedDict()
_listing = threading.Lock()


def read_threads(workspace: SlackWorkspace, act: Act, id: int, key: str) -> Findings:
    """Fetch and read a question's threads, and keep the findings under `key`. This is slow."""
    profiles = workspace.directory.person
    found: dict[str, list[Reply]] = {}

    def fetch(channel: str, thread: str) -> list[Reply]:
        found[thread] = workspace.messenger.replies(channel, thread)
        return found[thread]

    try:
        for thread in workspace.store.questions.threads(id):
            with suppress(Gone):  # a card that was deleted, with all of its replies
                replies.caught_up(workspace.store, profiles, fetch, id, thread)
    except (Later, Rejected):
        raise Refusal("Slack would not give me the thread just now. Please try again in a minute.") from None
    by_people = [reply for thread in found.values() for reply in thread if reply.author]
    findings = catching_up.find(act, id, by_people, profiles)
    with _listing:
        _lists[key] = findings
        if len(_lists) > _OPEN_AT_ONCE:
            _lists.popitem(last=False)
    return findings


def _field(state: FormState, finding: Finding) -> Field:
    """A box to tick, or a choice between readings. Any that Slack would cut short are spelled out below."""
    captions, hint = [choice.caption for choice in finding.choices], ""
    if any(len(choice.caption) > CAPTION for choice in finding.choices if choice.lines):
        captions = [f"{number}. {caption}" for number, caption in enumerate(captions, 1)]
        hint = clip("  ".join(caption for caption in captions if len(caption) > CAPTION), _LONGEST_HINT)
    values = {str(index): caption for index, caption in enumerate(captions)}
    if len(values) == 1:
        element = tick(captions[0], "0")
    else:
        element = (radio if len(values) < MOST_RADIO_BUTTONS else select)(values | {_LEAVE: "Leave it out"})
    return Field(finding.ts, quotation(state.audience, finding), element, hint, optional=True)


def catch_up(state: FormState) -> Form:
    """The form that lists the findings. None is ticked at first, and those picked are recorded together."""
    findings = _lists.get(state.findings)
    if findings is None:
        raise Refusal("This list is out of date, so nothing was recorded. Please catch up again.")

    def submit(turn: Turn, values: Values) -> None:
        picked = [each for each in findings.listed if values[each.ts] not in ("", _LEAVE)]
        for finding in picked:
            with blaming(finding.ts):
                catching_up.record(turn, state.id, finding, finding.choices[int(values[finding.ts])])
        catching_up.announce(turn, state.id, picked)

    warnings = what_shows(state.question, state.audience.now)
    return Form(
        TITLE,
        "Record",
        f"Q{state.id} catch up",
        [_field(state, finding) for finding in findings.listed],
        submit,
        permit=lambda act: rules.require_unresolved(act, state.question),
        above=[heading(state.audience, state.question), rows([opening(findings)]), *warnings],
        below=[note(remark) for remark in remarks(findings)],
    )
