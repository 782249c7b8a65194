"""The Slack app's manifest, which a wheel holds in `bot/` and a checkout at its top level."""

import json
from pathlib import Path
from typing import Any
from urllib.parse import quote

import yaml

from bot.settings import require_command_name

_PACKAGE = Path(__file__).parent.parent


def manifest() -> dict[str, Any]:
    """The manifest as it is shipped."""
    packaged = _PACKAGE / "manifest.yml"
    path = packaged if packaged.exists() else _PACKAGE.parent / "manifest.yml"
    return dict(yaml.safe_load(path.read_text(encoding="utf-8")))


def scopes() -> set[str]:
    """The scopes that the bot token needs."""
    return set(manifest()["oauth_config"]["scopes"]["bot"])


def create_link(command: str) -> str:
    """The address that opens Slack's form for a new app, filled in with this slash command."""
    require_command_name(command)
    app = manifest()
    app["features"]["slash_commands"][0]["command"] = command
    compact = json.dumps(app, separators=(",", ":"))
    return "https://api.slack.com/apps?new_app=1&manifest_json=" + quote(compact, safe="")
