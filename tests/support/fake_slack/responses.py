"""Answers to a command, a click or a shortcut: in the ack, or through its `response_url`."""

from .shapes import SlackError, require

USES, LIFETIME = 5, 30 * 60


class Responder:
    """`source` is the message that was clicked, which an answer overwrites unless it says not to."""

    def __init__(self, person, channel, source=None):
        self.slack, self.person, self.channel, self.source = person.slack, person, channel, source
        self.clicked, self.uses, self.issued = source is not None, 0, self.slack.clock()
        key = self.slack.new_id("R")
        self.url = f"{self.slack.server.url}/response_url/{key}"
        self.slack.api.responders[key] = self

    def acknowledged(self, typed, payload):
        if payload.get("response_type") == "in_channel":
            self.slack.add_message(self.channel, {"user": self.person.id, "text": typed})
        if payload.get("text") or payload.get("blocks"):
            self._answer("ack", payload)

    def respond(self, body):
        if self.slack.clock() - self.issued > LIFETIME:
            raise SlackError("expired_url")
        self.uses += 1
        if self.uses > USES:
            raise SlackError("used_url")
        self._answer("response_url", body)
        return {}

    def _answer(self, method, body):
        source = self.source
        if body.get("delete_original"):
            if source and source.only_for:
                source.gone = True
            elif source and not source.gone:
                self.slack.echoed(source.remove())
            return
        audience = body.get("response_type", "ephemeral")
        require(audience in ("ephemeral", "in_channel"), f"response_type {audience}", "invalid_arguments")
        content = self.slack.vetted(method, body)
        if source and body.get("replace_original", self.clicked):
            self._replace(content)
            return
        if audience == "in_channel":
            answer = self.slack.bot_says(self.channel, content, body.get("thread_ts"))
        else:
            answer = self.slack.whisper(self.person, self.channel, content, body.get("thread_ts"))
        self.source = source or answer

    def _replace(self, content):
        source = self.source
        if source.only_for:
            source.gone = True
            self.source = self.slack.whisper(self.person, self.channel, content, source.data.get("thread_ts"))
        elif source.gone:
            raise SlackError("message_not_found")
        else:
            self.slack.bot_rewrites(source, content)
