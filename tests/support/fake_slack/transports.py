"""How a payload reaches the bot: a signed HTTP request, or a Socket Mode envelope."""

import contextlib
import hashlib
import hmac
import http.client
import json
import logging
import queue
import socket
import threading
import time
import uuid
from urllib.parse import urlencode

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from .shapes import SlackError

DEADLINE = 3.0
QUIET = logging.Logger("fake_slack", logging.CRITICAL)  # a killed bot leaves broken connections


class Delivery:
    """An event, command or interaction. `acked`, `seconds` and `payload` tell of its latest attempt."""

    def __init__(self, slack, kind, body, wanted=lambda: True):
        self.slack, self.kind, self.body, self.wanted = slack, kind, json.loads(json.dumps(body)), wanted
        self.attempts, self.acked, self.seconds, self.payload, self.on_ack = 0, False, 0.0, None, None

    def __repr__(self):
        return f"<Delivery {self.kind} acked={self.acked} seconds={self.seconds:.3f} payload={self.payload}>"

    def deliver(self):
        """Sends it and waits for the ack. Every attempt after the first is marked as a retry."""
        if not self.wanted():
            return self
        with self.slack.lock:
            retry, missed = self.attempts, self.slack.missed
            self.attempts += 1
        if missed is not None:
            missed.append(self)
        start = time.perf_counter()
        payload = self.slack.transport.send(self.kind, self.body, retry) if missed is None else None
        self.seconds = time.perf_counter() - start
        self.acked = payload is not None and self.seconds <= DEADLINE
        self.payload = payload if self.acked else None
        if self.acked and self.on_ack:
            with self.slack.lock:
                try:
                    self.on_ack(payload)
                except SlackError as error:
                    self.slack.note_fault("ack", error.fault)
                self.slack.lock.notify_all()
        self.slack.after_delivery()
        return self

    redeliver = deliver


class Http:
    def __init__(self, slack, port):
        self.slack, self.port = slack, port

    def send(self, kind, body, retry):
        """The ack's payload, or None if there was no ack."""
        if kind == "events_api":
            data, headers = json.dumps(body), {"Content-Type": "application/json"}
            if retry:
                headers |= {"X-Slack-Retry-Num": str(retry), "X-Slack-Retry-Reason": "http_timeout"}
        else:
            data = urlencode(body if kind == "slash_commands" else {"payload": json.dumps(body)})
            headers = {"Content-Type": "application/x-www-form-urlencoded"}
        now = str(int(time.time()))  # the SDK checks this against the real clock
        signature = hmac.new(self.slack.signing_secret.encode(), f"v0:{now}:{data}".encode(), hashlib.sha256)
        headers |= {"X-Slack-Request-Timestamp": now, "X-Slack-Signature": f"v0={signature.hexdigest()}"}
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=DEADLINE)) as bot:
            try:
                bot.request("POST", "/slack/events", data.encode(), headers)
                response = bot.getresponse()
                text = response.read().decode()
            except (OSError, http.client.HTTPException):
                return None
        if response.status != 200:
            return None
        if text and "json" in response.getheader("Content-Type", ""):
            return json.loads(text)
        return {"text": text} if text else {}


class SocketMode:
    """Listens from the first `apps.connections.open`. Connections take envelopes in turn."""

    def __init__(self, lock):
        self.lock, self.server, self.stopped = lock, None, False
        self.refusing = False  # as a proxy does that lets no WebSocket through
        self.live = []  # the connections that are given envelopes
        self.awaited = {}  # every open connection -> envelope_id -> where its ack goes

    def url(self):
        if not self.server:
            self.server = serve(
                self._attend,
                "127.0.0.1",
                0,
                process_request=self._admit,
                ping_interval=None,
                close_timeout=0,
                logger=QUIET,
            )
            threading.Thread(target=self.server.serve_forever, daemon=True).start()
        return f"ws://127.0.0.1:{self.server.socket.getsockname()[1]}/link?ticket={uuid.uuid4()}"

    def _admit(self, connection, _request):
        return connection.respond(403, "Forbidden") if self.refusing else None

    def _attend(self, connection):
        awaited = {}
        with contextlib.suppress(ConnectionClosed):
            with self.lock:
                if self.stopped:
                    return
                connection.send(json.dumps({"type": "hello", "num_connections": len(self.awaited) + 1}))
                self.awaited[connection] = awaited
                self.live.append(connection)
                self.lock.notify_all()
            for ack in map(json.loads, connection):
                if answer := awaited.get(ack.get("envelope_id")):
                    answer.put(ack.get("payload") or {})
        with self.lock:
            self.awaited.pop(connection, None)
            self.live = [other for other in self.live if other is not connection]
            for answer in list(awaited.values()):
                answer.put(None)

    def send(self, kind, body, retry):
        """The ack's payload, or None if there was no ack."""
        key, answer = str(uuid.uuid4()), queue.SimpleQueue()
        envelope = {"envelope_id": key, "type": kind, "payload": body}
        envelope["accepts_response_payload"] = kind != "events_api"
        if kind == "events_api":
            envelope |= {"retry_attempt": retry, "retry_reason": "timeout" if retry else ""}
        with self.lock:
            if not self.live:
                return None
            self.live.append(connection := self.live.pop(0))
            awaited = self.awaited[connection]
            awaited[key] = answer
        try:
            connection.send(json.dumps(envelope))
            return answer.get(timeout=DEADLINE)
        except (ConnectionClosed, queue.Empty):
            return None
        finally:
            del awaited[key]

    def disconnect(self, reason):
        with self.lock:
            retiring, self.live = self.live, []
        for connection in retiring:
            with contextlib.suppress(ConnectionClosed):
                connection.send(json.dumps({"type": "disconnect", "reason": reason}))

    def drop(self):
        with self.lock:
            self.live = []
            for connection in self.awaited:
                with contextlib.suppress(OSError):
                    connection.socket.shutdown(socket.SHUT_RDWR)

    def stop(self):
        self.stopped = True
        self.drop()
        if self.server:
            self.server.shutdown(close_connections=False)
