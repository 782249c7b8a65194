"""The Bolt listeners. Each commits before it returns, and only then is Slack answered."""

import re
from collections.abc import Callable
from contextlib import suppress

from slack_bolt import Ack, App

from bot.blocks import FormButton, Json, Message
from bot.language.commands.slash import read_command
from bot.language.reading import Unsure
from bot.language.tokens.text import typed
from bot.requests import AskQuestions, Home
from bot.slack import events
from bot.slack.forms.modals import Modals, open_form
from bot.slack.forms.shortcuts import Shortcuts
from bot.slack.messenger import SlackMessenger
from bot.slack.messenger import body as slack_body
from bot.slack.workspace import SlackWorkspace
from bot.store.jobs import Route, ShowLook
from bot.usecases import clicks, routine
from bot.usecases.commands import address, command
from bot.usecases.hearing import without_mention
from bot.usecases.threads import arrows, replies, unknown_cards
from bot.usecases.turn import ReplyMode, Turn
from bot.views.cards import absences
from bot.views.mentions import named
from bot.views.replies import answers
from bot.views.replies.arrows import FAVOUR
from bot.views.replies.repeats import REGROUP
from core.refusal import Refusal, require

_IN_PLACE_OF_A_NAME = "", "directmessage", "privategroup"


class Listeners:
    """A failed event is left unacknowledged, so that Slack retries it.

    Nobody retries a command or a click, so when one of those fails its sender is told.
    """

    def __init__(self, workspace: SlackWorkspace) -> None:
        self._workspace, self._store = workspace, workspace.store
        self._bot_user = workspace.directory.bot_user
        self._messenger = SlackMessenger(workspace.api, workspace.directory)

    def register(self, app: App) -> None:
        """Attach the listeners of commands, buttons, forms and shortcuts to an app."""
        app.command(self._workspace.command)(self._command)
        buttons = re.compile(rf"(run|forecast|amend|accept|dismiss|form|menu|{FAVOUR}|{REGROUP})(:\d+)?$")
        app.action(buttons)(self._click)
        modals, shortcuts = Modals(self._workspace), Shortcuts(self._workspace)
        app.action("field")(modals.changed)
        app.action("delete")(modals.delete_clicked)
        app.view("form")(modals.submitted)
        app.shortcut("use_as_evidence")(shortcuts.use_as_evidence)
        app.shortcut("forecast_this")(shortcuts.forecast_this)

    def by_event(self) -> dict[str, Callable[[Json], None]]:
        """The listener for each type of event."""
        return {
            "message": self._message,
            "app_home_opened": self._home_opened,
            "member_joined_channel": self._joined,
            "member_left_channel": self._left,
            "channel_unarchive": self._unarchived,
            "group_unarchive": self._unarchived,
            "channel_id_changed": self._moved,
            "reaction_added": self._reacted,
            "reaction_removed": self._reacted,
        }

    def _message(self, event: Json) -> None:
        store, channel = self._store, event["channel"]
        if deletion := events.deletion_of(event):
            replies.deleted(store, channel, *deletion, float(event.get("event_ts") or store.clock()))
        elif self._messenger.is_by_a_person(event.get("message", event)):
            reply = events.reply_of(event)
            under_a_card = reply and replies.replied(store, self._workspace.directory.person, reply)
            if not under_a_card and events.has_a_writer(event):
                self._addressed(event)

    def _addressed(self, event: Json) -> None:
        """Outside a card's thread, a mention of the bot is a command, and so is anything in its DM."""
        person, channel, is_dm = event["user"], event["channel"], event.get("channel_type") == "im"
        text, mentioned = without_mention(self._store, event.get("text") or "")
        route = Route(person=person, channel=channel, thread=event.get("thread_ts"))
        if not mentioned and not is_dm:
            if event.get("parent_user_id") == self._bot_user:
                unknown_cards.answer(self._workspace.turn(route, channel, event["ts"]), event["thread_ts"])
            return
        if is_dm:
            with suppress(Refusal):  # from the DM, a question's own channel is open to its members
                channel = self._workspace.admit(person, channel, clicks.question_of("run", text.upper()))
        address(self._workspace.turn(route, channel, event["ts"]), text)

    def _home_opened(self, event: Json) -> None:
        if event.get("tab") == "home":
            self._workspace.directory.person(event["user"])
            self._show_home(event["user"])

    def _show_home(self, person: str) -> None:
        with self._store.write(durable=False):
            self._store.outbox.add(person, ShowLook(route=Route(person=person), look=Home()))

    def _joined(self, event: Json) -> None:
        if event["user"] == self._bot_user:
            routine.welcome(self._store, event["channel"])
            routine.rejoin(self._store, event["channel"])

    def _left(self, event: Json) -> None:
        self._workspace.directory.note_member(event["user"], event["channel"], member=False)

    def _unarchived(self, event: Json) -> None:
        routine.rejoin(self._store, event["channel"])

    def _moved(self, event: Json) -> None:
        with self._store.write():
            self._store.channels.move(event["old_channel_id"], event["new_channel_id"])
            routine.rejoin(self._store, event["new_channel_id"])

    def _reacted(self, event: Json) -> None:
        item, by_a_person = event["item"], event["user"] != self._bot_user
        if by_a_person and item["type"] == "message" and events.arrow_named(event["reaction"]):
            arrows.look_at(self._store, item["channel"], item["ts"])

    def _command(self, ack: Ack, body: Json) -> None:
        text = body.get("text") or ""
        fault = answers.Fault("a command", answers.not_saved(typed(text)))
        answer = answers.or_mistake(lambda: self._take_command(body, text), fault)
        ack(slack_body(answer) if answer else "")

    def _take_command(self, body: Json, text: str) -> Message | None:
        """Run a slash command, and return the answer to send with its acknowledgement."""
        channel, trigger = body["channel_id"], body["trigger_id"]
        route = Route(person=body["user_id"], channel=channel, response_url=body.get("response_url"))
        turn = self._workspace.turn(route, channel, trigger)
        name = body.get("channel_name", "")
        if name.startswith("mpdm-"):
            if _asks_a_question(turn, text):
                return absences.not_in_group_dms(typed(text))
        elif name not in _IN_PLACE_OF_A_NAME:
            self._store.channels.note_name(channel, name)
        if not text.strip():
            open_form(self._workspace, FormButton("ask"), route, channel, trigger)
            return None
        turn.mode = ReplyMode.RETURNED
        command(turn, text)
        if turn.form:
            open_form(self._workspace, turn.form, route, channel, trigger)
        audience = self._workspace.audience(route.person, channel)
        said = [named(audience, answer) for answer in turn.answers]
        blocks = [block for each in said for block in each.blocks]
        return Message(" ".join(each.text for each in said), blocks) if said else None

    def _click(self, ack: Ack, body: Json) -> None:
        ack()
        (action, value), route = _clicked(body["actions"][0]), _route(body)
        in_the_box = value.partition(" ")[2] if action == "forecast" else ""
        fault = answers.Fault("a click", answers.not_saved(in_the_box))
        if mistake := answers.or_mistake(lambda: self._take_click(body, route, action, value), fault):
            # This does not use the outbox, which may be what has failed.
            beside = route.model_copy(update={"replace": False})
            self._workspace.briefly(lambda: self._messenger.whisper(beside, mistake))

    def _take_click(self, body: Json, route: Route, action: str, value: str) -> None:
        self._require_known_card(body.get("message", {}), route)
        if action == "form":
            wanted = FormButton.read(value)
            channel = self._workspace.admit(route.person, route.channel, wanted.question, wanted.channel)
            open_form(self._workspace, wanted, route, channel, body["trigger_id"])
            return
        channel = self._workspace.admit(route.person, route.channel, clicks.question_of(action, value))
        turn = self._workspace.turn(route, channel, body["trigger_id"])
        on_home = body.get("view", {}).get("type") == "home"
        turn.mode = ReplyMode.NO_CONFIRMATIONS if on_home else ReplyMode.QUEUED
        clicks.click(turn, action, value)
        if on_home:
            self._show_home(route.person)

    def _require_known_card(self, message: Json, route: Route) -> None:
        """Refuse a click on a card whose number has gone to another question, as it can after a restore."""
        if not route.thread and (card := re.match(r"Q(\d+) · ", message.get("text", ""))):
            threads = self._store.questions.threads(int(card[1]))
            require(
                not threads or message["ts"] in threads, "That card's question is no longer in my records."
            )


def _asks_a_question(turn: Turn, text: str) -> bool:
    with suppress(Unsure):
        return not text.strip() or isinstance(read_command(text, turn.moment), AskQuestions)
    return False


def _clicked(action: Json) -> tuple[str, str]:
    """The kind of a click and its value, whether it came from a button, the menu or the box."""
    kind = action["action_id"].partition(":")[0]
    if kind == "menu":
        kind, _, value = action["selected_option"]["value"].partition(" ")
        return kind, value
    if kind == "forecast":
        return kind, f"{action['block_id'].split()[1]} {action.get('value') or ''}"
    return kind, action["value"]


def _route(body: Json) -> Route:
    container, message = body.get("container", {}), body.get("message", {})
    thread = container.get("thread_ts") or message.get("thread_ts")
    return Route(
        person=body["user"]["id"],
        channel=body.get("channel", {}).get("id") or container.get("channel_id"),
        thread=None if thread == container.get("message_ts") else thread,
        response_url=body.get("response_url"),
        replace=bool(container.get("is_ephemeral")),
    )
