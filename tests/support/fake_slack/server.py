"""The HTTP side of the Web API, and the trouble that a test can ask of it."""

import contextlib
import json
import math
import random
import socket
import socketserver
import threading
import time
import traceback
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlsplit

from .shapes import SlackError

JSON_ARGUMENTS = ("blocks", "view", "metadata", "files")
LIMITS = {"chat.postMessage": (1, 1), "chat.update": (50, 60), "conversations.members": (100, 60)}
"""So many calls in so many seconds: posts for each channel, and the rest for the workspace."""


@dataclass
class Call:
    """A request from the bot, `at` the fake's clock. `error` is None if it was answered `ok`."""

    method: str
    args: dict
    at: float
    error: str | int | None = None


@dataclass
class Failure:
    method: str
    how: str | float
    times: float
    channel: object
    after: int

    def strikes(self, call):
        channel = call.args.get("channel") or call.args.get("channel_id")
        if self.method != call.method or getattr(self.channel, "id", self.channel) not in (None, channel):
            return False
        self.after -= 1
        return -self.times <= self.after < 0


class Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_POST(self):
        url, length = urlsplit(self.path), int(self.headers.get("Content-Length", 0))
        raw = self.rfile.read(length)
        if len(raw) < length:
            return
        door, _, rest = url.path[1:].partition("/")
        args = dict(parse_qsl(url.query))
        if door == "upload":
            args["content"] = raw
        elif "json" in self.headers.get("Content-Type", ""):
            args |= json.loads(raw or "{}")
        else:
            args |= parse_qsl(raw.decode(), keep_blank_values=True)
        args |= {key: json.loads(args[key]) for key in JSON_ARGUMENTS if isinstance(args.get(key), str)}
        token = self.headers.get("Authorization", "").removeprefix("Bearer ") or args.pop("token", None)
        method, args = (rest, args) if door == "api" else (door, args | {"key": rest})
        if reply := self.server.answer(method, args, token):
            self._send(*reply)

    do_GET = do_POST  # noqa: N815

    def _send(self, status, body):
        slack, data = self.server.slack, json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json; charset=utf-8")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("x-oauth-scopes", ",".join(sorted(slack.scopes)))
        if status == 429:
            self.send_header("Retry-After", str(body.get("retry_after", slack.retry_after)))
        self.end_headers()
        self.wfile.write(data)

    def date_time_string(self, timestamp=None):
        """Dates each answer by the fake's clock."""
        return super().date_time_string(self.server.slack.clock())

    def log_message(self, *_):
        """Keeps requests out of the tests' output."""


class Server(socketserver.ThreadingTCPServer):
    daemon_threads, request_queue_size = True, 256

    def __init__(self, slack):
        super().__init__(("127.0.0.1", 0), Handler)
        self.slack, self.url = slack, f"http://127.0.0.1:{self.server_address[1]}"
        self.failures, self.rate, self.troubled, self.dice = [], 0.0, (), random.Random(0)
        self.limited, self.accepted = False, {}  # whether LIMITS apply, and when each one's calls came
        self.slow_replies = {}  # method -> seconds between a call's effect and its reply
        self.stopping = threading.Event()
        self.thread = threading.Thread(target=self._listen, daemon=True)

    def _listen(self):
        while not self.stopping.is_set():
            self.handle_request()

    def stop(self):
        self.stopping.set()
        socket.create_connection(self.server_address).close()  # wakes the listener, which never polls
        self.thread.join()
        self.server_close()

    def finish_request(self, request, client_address):
        with contextlib.suppress(ConnectionError):  # the bot was killed, or gave up waiting
            super().finish_request(request, client_address)

    def handle_error(self, *_):
        self.slack.note_fault("unreadable request", traceback.format_exc())

    def _mishap(self, call):
        for failure in self.failures:
            if failure.strikes(call):
                return failure.how
        if call.method.startswith(self.troubled) and self.dice.random() < self.rate:
            return self.dice.choice((429, 500, "drop"))
        return None

    def _over_limit(self, call):
        """Seconds until a call would be within its limit. With none, it is counted."""
        if not self.limited or call.method not in LIMITS:
            return 0
        (most, seconds), now = LIMITS[call.method], time.monotonic()
        channel = call.args["channel"] if call.method == "chat.postMessage" else None
        times = self.accepted.setdefault((call.method, channel), [])
        if len(times) >= most and now < times[-most] + seconds:
            return math.ceil(times[-most] + seconds - now)
        times.append(now)
        return 0

    def answer(self, method, args, token):
        """The status and body of the reply, or None to close the connection without one."""
        slack = self.slack
        with slack.lock:
            slack.calls.append(call := Call(method, args, slack.clock()))
            if wait := self._over_limit(call):
                call.error = 429
                return 429, {"ok": False, "error": "ratelimited", "retry_after": wait}
            how = self._mishap(call)
            slack.lock.notify_all()
        if isinstance(how, int | float) and how not in (429, 500):
            self.stopping.wait(how)
            how = None
        with slack.lock:
            status, body = self._outcome(method, args, token, how)
            call.error = how or body.get("error")
            slack.lock.notify_all()
        self.stopping.wait(self.slow_replies.get(method, 0))
        return None if how == "drop" else (status, body)

    def _outcome(self, method, args, token, how):
        if how in (429, 500):
            return how, {"ok": False, "error": "ratelimited" if how == 429 else "internal_error"}
        try:
            if how not in (None, "drop"):
                raise SlackError(how)
            return 200, {"ok": True, **self.slack.api.call(method, args, token)}
        except SlackError as error:
            self.slack.note_fault(method, error.fault)
            detail = {"response_metadata": {"messages": [f"[ERROR] {error.fault}"]}} if error.fault else {}
            status = 200 if "." in method else 400 if error.fault else 404
            return status, {"ok": False, "error": error.name, **detail, **error.extra}
