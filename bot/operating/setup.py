"""`oddsmith setup`: from nothing to a Slack app whose tokens are in `.env`."""

import os
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from bot.operating.manifest import create_link
from bot.operating.sentence_model import fetch_model
from bot.operating.tokens import APP, BOT, TokenKind, check_app_token, check_bot_token
from bot.settings import Settings
from core.refusal import Refusal

_STEPS = """\
1. Open this link, pick your workspace, and create the app:

{link}

2. Under {bot.place}, install the app. Copy the Bot User OAuth Token ({bot.prefix}…).
3. Under {app.place}, generate a token with the scope connections:write.
   Copy that too ({app.prefix}…).
"""
_NEXT = """\
Both tokens work in the workspace {team}, and are saved in .env. Next:

1. Run `oddsmith serve` in this folder, or `make run` in a checkout.
2. In a channel, type `/invite @Oddsmith`, then `{command} Will it rain tomorrow?`"""


def set_up(settings: Settings) -> None:
    """Show the steps, take the tokens, save them only if Slack accepts both, and fetch the model."""
    click.echo(_STEPS.format(link=create_link(settings.oddsmith_command), bot=BOT, app=APP))
    tokens = _take_tokens()
    installation = check_bot_token(tokens[BOT], settings.slack_api_url)
    check_app_token(tokens[APP], settings.slack_api_url)
    installation.require_scopes()
    _save(Path(".env").resolve(), {kind.setting: tokens[kind] for kind in (BOT, APP)})
    try:
        fetch_model(settings.oddsmith_model)
    except Refusal as refusal:
        click.echo(refusal.cause, err=True)
    click.echo(_NEXT.format(team=installation.team, command=settings.oddsmith_command))
    for kind, token in tokens.items():
        if os.environ.get(kind.setting, "") not in ("", token):
            click.echo(f"\n{kind.setting} is also set in this shell, which overrides .env. Unset it.")


def _take_tokens() -> dict[TokenKind, str]:
    """A token's prefix says which it is, so their order does not matter."""
    tokens: dict[TokenKind, str] = {}
    while wanted := next((kind for kind in (BOT, APP) if kind not in tokens), None):
        token = _pasted(wanted).rpartition("=")[2].strip().strip("\"'`“”‘’")
        kind = next((kind for kind in (BOT, APP) if kind.fits(token)), None)
        if kind and kind not in tokens:
            tokens[kind] = token
            if kind is not wanted:
                click.echo(f"The tokens are swapped: that was the {kind.name}, and I have taken it as that.")
            continue
        what = "a user token" if token.startswith("xoxp-") else "not a whole Slack token"
        if kind:
            what = f"the {kind.name} again"
        wrong = f"That is {what}. The {wanted.name} starts with {wanted.prefix} and is under {wanted.place}."
        if not sys.stdin.isatty():
            raise Refusal(wrong)
        click.echo(wrong)
    return tokens


def _pasted(kind: TokenKind) -> str:
    if sys.stdin.isatty():
        return str(click.prompt(f"Paste the {kind.name} (it will not show)", hide_input=True))
    for line in sys.stdin:
        if line.strip():
            return line
    raise Refusal(f"The input ended before the {kind.name}. Give the two tokens, one on each line.")


def _save(path: Path, values: dict[str, str]) -> None:
    """Set some settings and keep every other line. The file is never open to others, even for a moment."""
    replaced = re.compile(rf"\s*(export\s+)?({'|'.join(values)})\s*=", re.IGNORECASE)
    lines = path.read_text(encoding="utf-8-sig").splitlines() if path.exists() else []
    lines = [line for line in lines if not replaced.match(line)] + [f"{k}={v}" for k, v in values.items()]
    with TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        draft.touch(0o600)
        draft.write_text("\n".join(lines) + "\n", encoding="utf-8")
        draft.replace(path)
