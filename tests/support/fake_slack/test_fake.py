import threading
from http.client import RemoteDisconnected
from wsgiref.simple_server import WSGIRequestHandler, make_server

import pytest
from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_bolt.adapter.wsgi import SlackRequestHandler
from slack_sdk import WebClient, WebhookClient
from slack_sdk.errors import SlackApiError

from bot import blocks as kit
from tests.support.fake_slack import FakeSlack

CALM = {"unfurl_links": False, "unfurl_media": False}


def box(name, **more):
    element = {"type": "plain_text_input", "action_id": name}
    return {"type": "input", "block_id": name, "label": kit.plain(name), "element": element, **more}


def form(*blocks):
    return {"type": "modal", "callback_id": "form", "title": kit.plain("Evidence"), "blocks": list(blocks)}


def chart(points):
    data = [{"label": str(day), "value": day} for day in range(points)]
    axis = {"categories": [point["label"] for point in data]}
    plot = {"type": "line", "series": [{"name": "Team", "data": data}], "axis_config": axis}
    return {"type": "data_visualization", "title": "History", "chart": plot}


def client_of(slack):
    return WebClient(slack.bot_token, base_url=slack.api_url, retry_handlers=[])


def error_of(method, **args):
    with pytest.raises(SlackApiError) as refused:
        method(**args)
    return refused.value.response["error"]


def tiny_app(slack, heard):
    app = App(client=client_of(slack), signing_secret=slack.signing_secret, process_before_response=True)
    fields = [box("What", dispatch_action=True), box("Link", optional=True)]

    @app.command("/forecast")
    def ask(ack, command, client):
        buttons = kit.actions([kit.button("Why?", "why", "1"), kit.button("Add evidence", "add", "1")])
        blocks = [kit.rows([kit.bold("Q1"), " asked"]), box("Forecast", dispatch_action=True), buttons]
        client.chat_postMessage(
            channel=command["channel_id"], text=f"Q1 {command['text']}", blocks=blocks, **CALM
        )
        ack("Asked")

    @app.event("message")
    def hear(event, request):
        heard.append(event | {"retry": request.headers.get("x-slack-retry-num", ["0"])[0]})

    @app.action("why:0")
    @app.action("Forecast")
    def tell(ack, action, respond):
        respond(f"Got {action['value']}", replace_original=False)
        ack()

    @app.action("add:1")
    @app.shortcut("evidence")
    def open_form(ack, body, client):
        client.views_open(trigger_id=body["trigger_id"], view=form(*fields) | {"submit": kit.plain("Add")})
        ack()

    @app.action("What")
    def preview(ack, body, action, client):
        view = form(*fields, kit.note(f"Preview of {action['value']}")) | {"submit": kit.plain("Add")}
        client.views_update(view_id=body["view"]["id"], hash=body["view"]["hash"], view=view)
        ack()

    @app.view("form")
    def submit(ack, view):
        if view["state"]["values"]["What"]["What"]["value"] == "x":
            ack(response_action="errors", errors={"What": "Say more"})
        else:
            ack(response_action="update", view=form(kit.note("Added")))

    @app.event("app_home_opened")
    def home(event, client):
        client.views_publish(user_id=event["user"], view={"type": "home", "blocks": [kit.header("Yours")]})

    return app


class QuietHandler(WSGIRequestHandler):
    def log_message(self, *_):
        """Keeps requests out of the output."""


@pytest.fixture
def slack():
    with FakeSlack(clock=lambda: now[0]) as slack:
        slack.now = now = [1_800_000_000.0]
        yield slack


@pytest.fixture(params=["http", "socket"])
def heard(request, slack):
    app = tiny_app(slack, heard := [])
    if request.param == "http":
        with make_server("127.0.0.1", 0, SlackRequestHandler(app), handler_class=QuietHandler) as server:
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            slack.connect_http(server.server_port)
            yield heard
            server.shutdown()
    else:
        handler = SocketModeHandler(app, slack.app_token)
        handler.connect()
        slack.wait_for_socket()
        yield heard
        handler.client.auto_reconnect_enabled = False
        threading.Thread(target=handler.close, daemon=True).start()  # it waits out its own polls
    assert slack.faults == []


def test_a_card_its_buttons_and_its_form(slack, heard):
    ana, ben, channel = slack.person("ana"), slack.person("ben"), slack.channel()
    assert ana.command(channel, "Is P < 1, @ben?").payload == {"text": "Asked"}
    (card,) = slack.cards(channel)
    assert card.text == "Q1 Is P &lt; 1, <@U0BEN|ben>?" and "Q1 asked" in card.words
    assert ben.click(card, "Why?").acked and ben.type_in(card, "70%").acked
    assert [whisper.words for whisper in ben.whispers] == ["Got 1", "Got 70%"]
    with pytest.raises(AssertionError, match="cannot see"):
        ben.use(ana.whispers[0], {}, {}, None)

    ana.click(card, "Add evidence")
    assert not ana.modal.submit().acked and list(ana.modal.errors) == ["What"]
    ana.modal.fill("What", "x").submit()
    assert "Preview of x" in ana.modal.words and ana.modal.errors == {"What": "Say more"}
    ana.modal.fill("What", "Load test passed").submit()
    assert "Added" in ana.modal.words
    assert ben.shortcut("evidence", card).acked and ben.modal.text == "Evidence"
    assert ana.open_home().acked and ana.home.words == "Yours"
    assert slack.scopes_used == {"commands", "chat:write"}


def test_events_are_repeated_reordered_and_missed(slack, heard):
    ana, channel = slack.person("ana"), slack.channel()
    ana.command(channel, "Will it ship?")
    (card,) = slack.cards(channel)
    reply = ana.reply(card, "> a quote\n70% 👍 https://example.com/?a&b.", deliver=False)
    assert reply.edit("60%").acked and reply.redeliver().acked and reply.redeliver().acked
    assert heard[0]["message"]["edited"]["ts"] == "1800000000.000000"
    assert heard[1]["text"] == "&gt; a quote\n70% :+1: <https://example.com/?a&amp;b>."
    assert [event["retry"] for event in heard] == ["0", "0", "1"]
    with slack.offline() as missed:
        assert not card.delete().acked
    missed[0].redeliver()
    assert heard[3]["message"]["subtype"] == "tombstone" and slack.cards(channel) == []
    reply.delete()
    slack.wait_for(lambda: len(heard) == 6)
    assert {event["deleted_ts"] for event in heard[4:]} == {reply.ts, card.ts}
    assert not ana.post(slack.channel("elsewhere", bot=False), "unheard").delivery.acked
    assert "channels:history" in slack.scopes_used and slack.events_sent == {"message.channels"}


@pytest.mark.parametrize("heard", ["socket"], indirect=True)
def test_the_socket_is_refreshed_and_dropped(slack, heard):
    ana = slack.person("ana")
    slack.disconnect()
    slack.drop_socket()
    assert not ana.post(ana.dm, "lost").delivery.acked
    slack.wait_for_socket()
    assert ana.post(ana.dm, "heard").delivery.acked and "message.im" in slack.events_sent


def test_the_bots_own_activity_is_an_event_only_when_echoed(slack):
    client = client_of(slack)
    sent = client.chat_postMessage(channel="U0ANA", text="Hello", **CALM)
    assert slack.events_sent == set()
    slack.echo = True
    with slack.offline() as missed:
        client.chat_update(channel=sent["channel"], ts=sent["ts"], text="Bye")
        (echo,) = slack.wait_for(lambda: missed)
    assert echo.body["event"]["message"]["text"] == "Bye" and slack.events_sent == {"message.im"}


def test_refusals_have_slacks_names(slack):
    client, channel = client_of(slack), slack.channel()
    post = {"method": client.chat_postMessage, "text": "Hello", **CALM}
    assert error_of(**post, channel=slack.channel("out", bot=False).id) == "not_in_channel"
    assert error_of(**post, channel=slack.channel("shut", private=True, bot=False).id) == "channel_not_found"
    ts = client.chat_postMessage(channel=channel.id, text="Hello", **CALM)["ts"]
    slack.archive(channel)
    assert error_of(client.chat_update, channel=channel.id, ts=ts, text="Bye") == "is_inactive"
    slack.change_id(channel)
    assert error_of(**post, channel="C0FORECASTS") == "channel_not_found"
    slack.scopes = {"commands"}
    assert client.auth_test().headers["x-oauth-scopes"] == "commands"
    assert error_of(client.users_info, user="U0ANA") == "missing_scope"
    slack.revoke()
    assert error_of(client.auth_test) == "token_revoked" and slack.faults == []


def test_triggers_and_response_urls_run_out(slack):
    client, ana = client_of(slack), slack.person("ana")
    first, second = (ana.command(slack.channel(), "help").body for _ in range(2))
    client.views_open(trigger_id=first["trigger_id"], view=form())
    assert error_of(client.views_open, trigger_id=first["trigger_id"], view=form()) == "exchanged_trigger_id"
    statuses = [WebhookClient(first["response_url"]).send(text="Hi").status_code for _ in range(6)]
    assert statuses == [200] * 5 + [404] and len(ana.whispers) == 5
    slack.now[0] += 31 * 60
    assert error_of(client.views_open, trigger_id=second["trigger_id"], view=form()) == "expired_trigger_id"
    assert "expired_url" in WebhookClient(second["response_url"]).send(text="Hi").body


def test_trouble_pages_and_files(slack):
    client, channel = client_of(slack), slack.channel()
    post = {
        "channel": channel.id,
        "text": "Q1",
        "metadata": {"event_type": "sent", "event_payload": {"id": 1}},
    }
    slack.fail("chat.postMessage", 429)
    slack.fail("chat.postMessage", "drop")
    assert error_of(client.chat_postMessage, **post, **CALM) == "ratelimited"
    with pytest.raises(RemoteDisconnected):
        client.chat_postMessage(**post, **CALM)
    (card,) = slack.cards(channel)
    assert "metadata" not in client.conversations_history(channel=channel.id)["messages"][0]
    assert (
        "metadata"
        in client.conversations_history(channel=channel.id, include_all_metadata=True)["messages"][0]
    )
    replies = [slack.person("ben").reply(card, f"{n}%") for n in range(11)]
    pages = [page["messages"] for page in client.conversations_replies(channel=channel.id, ts=card.ts)]
    assert len(pages) == 3 and [m["ts"] for page in pages for m in page] == [m.ts for m in [card, *replies]]
    client.files_upload_v2(channel=channel.id, thread_ts=card.ts, content=b"\x89PNG", filename="q1.png")
    assert slack.files[0].content == b"\x89PNG" and slack.files[0].message is slack.thread(card)[-1]
    assert slack.faults == []


@pytest.mark.parametrize(
    ("blocks", "fault"),
    [
        ([kit.divider()] * 51, "length 51"),
        ([kit.note("")], "length 0"),
        ([kit.divider() | {"colour": "red"}], "unknown key colour"),
        ([box("a"), box("a")], "duplicate block_id"),
        ([chart(21)], "length 21"),
        ([chart(20)] * 3, "more than two charts"),
        ([kit.note("x" * 3000)] * 5, "characters of blocks"),
    ],
)
def test_malformed_blocks_are_refused(slack, blocks, fault):
    assert "blocks" in error_of(client_of(slack).chat_postMessage, channel="U0ANA", text="Hi", blocks=blocks)
    assert fault in slack.faults[0]


def test_pings_and_links_are_posted_but_are_faults(slack):
    loose = {"type": "section", "text": {"type": "mrkdwn", "text": "Hi"}}
    client_of(slack).chat_postMessage(channel="U0ANA", text="<!here> https://example.com", blocks=[loose])
    assert len(slack.person("ana").dms) == 1 and len(slack.faults) == 4
