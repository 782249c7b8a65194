"""Asking Slack whether the two tokens work. No message here ever quotes one."""

import http.client
import re
from collections.abc import Callable
from typing import NamedTuple

from slack_sdk.errors import SlackApiError, SlackClientError
from slack_sdk.web import SlackResponse

from bot.operating import manifest
from bot.slack.api import Api, header
from bot.slack.errors import DEAD_TOKEN, UNTRUSTED, UNTRUSTED_CURE, name_of
from bot.slack.socket_mode import require_socket
from core.refusal import Refusal, require

_TIMEOUT = 10


class TokenKind(NamedTuple):
    """A token's setting, how it starts, and where Slack's settings for the app show it."""

    name: str
    setting: str
    prefix: str
    place: str

    def fits(self, token: str) -> bool:
        """Whether some text has the shape of this kind of token."""
        return bool(re.fullmatch(rf"{self.prefix}[A-Za-z0-9_-]+", token))

    @property
    def cure(self) -> str:
        """What to do about a token that does not work."""
        return f"Copy it again from {self.place} in the app's settings, and run `oddsmith setup`."

    def require_shape(self, token: str) -> None:
        """Refuse a setting that cannot be this kind of token."""
        token = token.strip()
        swapped = " The two tokens seem to be swapped." if BOT.fits(token) or APP.fits(token) else ""
        require(self.fits(token), f"{self.setting} is not a {self.prefix} token.{swapped} {self.cure}")


BOT = TokenKind("bot token", "SLACK_BOT_TOKEN", "xoxb-", "OAuth & Permissions")
APP = TokenKind("app-level token", "SLACK_APP_TOKEN", "xapp-", "Basic Information → App-Level Tokens")


class Installation(NamedTuple):
    """The workspace that a bot token belongs to, and the scopes that it lacks."""

    team_id: str
    team: str
    missing_scopes: list[str]

    def require_scopes(self) -> None:
        """Refuse unless every scope of the manifest was granted."""
        require(
            not self.missing_scopes,
            f"The app lacks these scopes: {', '.join(self.missing_scopes)}. "
            f"Add them under {BOT.place}, then reinstall the app there.",
        )


def _ask(kind: TokenKind, token: str, call: Callable[[], SlackResponse]) -> SlackResponse:
    kind.require_shape(token)
    try:
        return call()
    except SlackApiError as error:
        name = error.response.get("error") if isinstance(error.response, SlackResponse) else None
        if name == "missing_scope":
            raise Refusal(
                f"The {kind.name} lacks connections:write. Make another under {kind.place}."
            ) from None
        if name in ("token_revoked", "account_inactive"):
            raise Refusal(f"The {kind.name} was revoked ({name}). Reinstall the app. {kind.cure}") from None
        if name in (*DEAD_TOKEN, "not_allowed_token_type"):
            raise Refusal(f"Slack refuses the {kind.name} ({name}). {kind.cure}") from None
        trouble = name if str(name).isidentifier() and name else "not an answer of Slack's"
    except (OSError, ValueError, http.client.HTTPException, SlackClientError) as error:
        trouble = name_of(error)
    require(trouble != UNTRUSTED, UNTRUSTED_CURE)
    raise Refusal(
        f"Slack could not be asked about the {kind.name} ({trouble}). "
        "Check the network and SLACK_API_URL, and try again in a minute."
    )


def check_bot_token(token: str, url: str) -> Installation:
    """Where a bot token is installed, or a refusal with the cure."""
    answer = _ask(BOT, token, Api(token, url, _TIMEOUT).client.auth_test)
    listed = header(answer.headers, "x-oauth-scopes")
    missing = [] if listed is None else sorted(manifest.scopes() - set(re.split(r"[,\s]+", listed)))
    return Installation(answer["team_id"], answer["team"], missing)


def check_app_token(token: str, url: str, *, connect: bool = False) -> None:
    """Refuse a token that cannot open Socket Mode. To `connect` may take an event from a running bot."""
    client = Api(token, url, _TIMEOUT).client
    answer = _ask(APP, token, lambda: client.apps_connections_open(app_token=token))
    if connect:
        require_socket(answer["url"], client.proxy)
