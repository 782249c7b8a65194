"""Calls to Slack's Web API, with each way of failing turned into what delivery should do about it."""

import http.client
import logging
import time
from collections.abc import Callable, Iterator
from email.utils import parsedate_to_datetime
from typing import Any

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError, SlackClientError

from bot.blocks import Json
from bot.delivery.messenger import Later, Rejected
from bot.slack.errors import DEAD_TOKEN, UNTRUSTED, UNTRUSTED_CURE, failure_named, name_of

log = logging.getLogger(__name__)

_DEAD_TOKEN_WAIT = 300
_DEAD_TOKEN_CURE = "Slack refuses the bot token ({}). Nothing is lost; run `oddsmith doctor`."


def header(headers: Any, name: str) -> str | None:
    """The value of an HTTP header, in whatever letter case its name was sent."""
    return next((value for key, value in headers.items() if key.lower() == name), None)


def retry_after(headers: Any) -> float:
    """The seconds that a 429 asks for."""
    return float(header(headers, "retry-after") or 30)


class Api:
    """A client for one token. The SDK's retries are off, because they post twice if a connection drops."""

    def __init__(self, token: str, url: str, timeout: int) -> None:
        self.client = WebClient(token, base_url=url.rstrip("/") + "/", timeout=timeout, retry_handlers=[])
        self.trouble: str | None = None
        self.reconnected: Callable[[], None] = lambda: None
        self._offline = False
        self._blocked_until: dict[str, float] = {}

    def call(self, method: str, **arguments: Any) -> Json:
        """Call the client's method of this name. Raises `Later` or `Rejected`."""
        answer: Json = self._request(method, **arguments).data
        return answer

    def time(self) -> float | None:
        """The time by Slack's clock, to the second, if its answer is dated."""
        date = header(self._request("auth_test").headers, "date")
        return parsedate_to_datetime(date).timestamp() + 0.5 if date else None

    def _request(self, method: str, **arguments: Any) -> Any:
        if (wait := self._blocked_until.get(method, 0) - time.monotonic()) > 0:
            raise Later(None, wait)
        try:
            response = getattr(self.client, method)(**arguments)
        except SlackApiError as error:
            raise self._failure(method, error.response) from None
        except (OSError, http.client.HTTPException, SlackClientError) as error:
            self._offline |= not isinstance(error, http.client.RemoteDisconnected | TimeoutError)
            if name_of(error) == UNTRUSTED:
                self._report(UNTRUSTED_CURE)
            raise Later(name_of(error), unsure=True) from None
        if self._offline:
            self.reconnected()
        self._offline, self.trouble = False, None
        return response

    def _report(self, trouble: str) -> None:
        """Note, and log once, what only the operator can mend."""
        if trouble != self.trouble:
            log.error("%s", trouble)
        self.trouble = trouble

    def _failure(self, method: str, response: Any) -> Exception:
        data = response.data if isinstance(getattr(response, "data", None), dict) else {}
        status, error = getattr(response, "status_code", 500), str(data.get("error", "no_answer"))
        if status == 429:
            wait = retry_after(response.headers)
            self._blocked_until[method] = time.monotonic() + wait
            return Later(None, wait)
        if error in DEAD_TOKEN:
            self._report(_DEAD_TOKEN_CURE.format(error))
            return Later(error, _DEAD_TOKEN_WAIT)
        if status != 200 or error == "no_answer" or not error.isidentifier():
            return Later(error if error.isidentifier() else "no_answer", unsure=True)
        return failure_named(error)

    def pages(self, method: str, field: str, **arguments: Any) -> Iterator[Any]:
        """Yield every item of a paged answer. If a page cannot be had, raise instead of stopping early."""
        cursor = None
        while True:
            page = self.call(method, cursor=cursor, limit=999, **arguments)
            yield from page[field]
            if not (cursor := page.get("response_metadata", {}).get("next_cursor")):
                if page.get("has_more"):
                    raise Rejected("no_cursor")
                return

    def channels_of(self, person: str, **arguments: Any) -> Iterator[Json]:
        """The public and private channels that someone is in."""
        kinds = "public_channel,private_channel"
        return self.pages("users_conversations", "channels", user=person, types=kinds, **arguments)
