"""`oddsmith doctor`: what is wrong, and how to mend it. It changes nothing."""

import math
import os
import shlex
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from bot.model import base
from bot.operating import bulletin, tokens
from bot.operating.backups import SQLITE_SUFFIXES
from bot.operating.failures import database_trouble
from bot.operating.opening import beside, trial_copy
from bot.operating.sentence_model import missing_model
from bot.settings import Settings, require_command_name
from bot.slack.errors import DEAD_TOKEN
from bot.store.database import require_usable_sqlite
from bot.store.outbox import UNREADABLE_KEPT_DAYS
from core.refusal import Refusal, require

STUCK_AFTER = 600
"""Seconds. Retries come at least every five minutes, so a job this old has missed several."""
LEAST_ROOM = 10_000_000
"""Bytes that must be free on the database's disk."""


class Diagnosis(NamedTuple):
    """The result of one check. If something is wrong, `words` end with the cure."""

    well: bool
    words: str


class Doctor:
    """Each check says what it found, says nothing if it does not apply, or refuses with the cure."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._path = settings, settings.oddsmith_db
        self._installation: tokens.Installation | None = None
        self._team_id: str | None = None
        self._backlog: tuple[int, float, str | None] | None = None
        self._failing: str | None = None
        self._unreadable: list[int] = []
        self._server_troubles = bulletin.read(self._path)

    def examine(self) -> Iterator[Diagnosis]:
        """Run every check. Later ones use what earlier ones learned."""
        checks: tuple[Callable[[], str | None], ...] = (
            *(self._bot_token, self._scopes, self._transport, self._command, self._model),
            *(self._database, self._writable, self._workspace, self._modes),
            *(self._server, self._outbox, self._set_aside),
        )
        for check in checks:
            try:
                if words := check():
                    yield Diagnosis(True, words)
            except Refusal as refusal:
                yield Diagnosis(False, refusal.cause)
            except sqlite3.DatabaseError as error:
                yield Diagnosis(False, database_trouble(error))

    def _bot_token(self) -> str:
        if not (token := self._settings.slack_bot_token):
            raise Refusal("SLACK_BOT_TOKEN is not set, so only `oddsmith chat` works. Run `oddsmith setup`.")
        self._installation = tokens.check_bot_token(token.get_secret_value(), self._settings.slack_api_url)
        return f"The bot token works in the workspace {self._installation.team}."

    def _scopes(self) -> str | None:
        if not self._installation:
            return None
        self._installation.require_scopes()
        return "Slack reports no missing scope."

    def _transport(self) -> str | None:
        settings = self._settings
        if settings.slack_app_token:
            token, is_serving = settings.slack_app_token.get_secret_value(), self._server_troubles is not None
            tokens.check_app_token(token, settings.slack_api_url, connect=not is_serving)
            return "The app-level token works." if is_serving else "The app-level token opens a WebSocket."
        if settings.slack_signing_secret:
            return "Events come over HTTP. The signing secret is set; only a request from Slack can test it."
        require(
            not settings.slack_bot_token,
            "No events can arrive. Run `oddsmith setup`, or set SLACK_SIGNING_SECRET for HTTP.",
        )
        return None

    def _command(self) -> None:
        require_command_name(self._settings.oddsmith_command)

    def _model(self) -> str:
        folder = base.find(self._settings.oddsmith_model)
        require(folder, missing_model(self._settings.oddsmith_model))
        return f"The sentence model is whole, in {folder}."

    def _database(self) -> str:
        require_usable_sqlite()
        if not self._path.exists():
            return f"There is no database at {self._path} yet. The first run creates it."
        with trial_copy(self._path) as store:
            self._team_id = store.workspace("team")
            store.outbox.ready(math.inf, [], -1)  # reading them sets aside, in the copy, those that cannot be
            self._unreadable = store.outbox.unreadable()
            self._failing = store.outbox.failing_since(store.clock() - STUCK_AFTER)
            waiting, oldest, error = store.outbox.backlog()
            self._backlog = waiting, store.clock() - oldest if oldest else 0, error
            return f"The database {self._path} is sound. Questions: {len(store.catalogue.find(None)):,}."

    def _writable(self) -> None:
        real = self._path.resolve()
        require(
            real.parent.is_dir(), f"The folder {real.parent} does not exist. Create it, or set ODDSMITH_DB."
        )
        for path in real.parent, real:
            require(
                not path.exists() or os.access(path, os.W_OK),
                f"This user cannot write to {path}. Run as the bot's user, or give it to this one.",
            )
        require(shutil.disk_usage(real.parent).free >= LEAST_ROOM, f"The disk of {real} is full. Make room.")

    def _server(self) -> str | None:
        if self._server_troubles is None:
            return None
        require(not self._server_troubles, f"The running bot says: {' '.join(self._server_troubles)}")
        return "The running bot reports no trouble."

    def _workspace(self) -> None:
        if self._installation and self._team_id:
            require(
                self._team_id == self._installation.team_id,
                f"{self._path} belongs to another workspace ({self._team_id}) than the token "
                f"({self._installation.team_id}). Use its tokens, or set ODDSMITH_DB to a new file.",
            )

    def _outbox(self) -> str | None:
        if self._backlog is None:
            return None
        waiting, age, error = self._backlog
        is_moving = self._server_troubles == [] and not self._failing  # routine work is slow on purpose
        if age <= STUCK_AFTER or is_moving:
            return f"The outbox is not stuck. Jobs waiting: {waiting:,}."
        cure = "Start `oddsmith serve` if it is not running."
        if error in DEAD_TOKEN:
            cure = f"Slack refused the token ({error}): run `oddsmith setup`, then restart the bot."
        elif error:
            cure = f"The last error was {error}. Check that the bot is running and can reach Slack."
        raise Refusal(
            f"The outbox is stuck. Jobs waiting: {waiting:,}, the oldest for {age / 60:,.0f} minutes. {cure}"
        )

    def _set_aside(self) -> None:
        require(
            not self._unreadable,
            f"Jobs in the outbox cannot be read (rows {', '.join(map(str, self._unreadable[:10]))}), so a "
            "message may be missing or a card out of date. They hold up nothing else, and the bot drops them "
            f"after {UNREADABLE_KEPT_DAYS} days. To drop them now, delete those rows of the table outbox.",
        )

    def _modes(self) -> str | None:
        private = [Path(".env"), *(beside(self._path, suffix) for suffix in SQLITE_SUFFIXES)]
        present = [path for path in private if path.is_file() and os.name == "posix"]
        loose = [str(path) for path in present if path.stat().st_mode & 0o077]
        require(not loose, f"Other users can open the bot's files. Run: chmod 600 {shlex.join(loose)}")
        return "The bot's files are closed to other users." if present else None
