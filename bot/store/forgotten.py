"""Who has been forgotten, as salted hashes, so that old messages and old copies cannot bring them back."""

import hashlib
import secrets
from typing import NamedTuple

from bot.store.database import Database


class Trace(NamedTuple):
    """All that is left of someone who was forgotten `at` some time. It does not say which alias they got."""

    salt: str
    digest: str
    at: float

    def is_of(self, id: str) -> bool:
        """Whether it was left by the person with this ID."""
        return self.digest == _digest(self.salt, id)


def _digest(salt: str, id: str) -> str:
    return hashlib.sha256(f"{salt} {id}".encode()).hexdigest()


class Forgotten:
    """A trace for each time that someone was forgotten."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def traces(self) -> list[Trace]:
        """Every trace, oldest first."""
        return [Trace(*row) for row in self._db.run("select * from forgotten order by at, salt")]

    def put(self, trace: Trace) -> None:
        """Keep a trace from another copy of the record."""
        self._db.run("insert or ignore into forgotten values (?, ?, ?)", *trace)

    def add(self, id: str, at: float) -> None:
        """Note that someone is forgotten."""
        salt = secrets.token_hex(16)
        self.put(Trace(salt, _digest(salt, id), at))

    def since(self, id: str, written: float) -> bool:
        """Whether someone has been forgotten since they wrote something."""
        return any(trace.at >= written and trace.is_of(id) for trace in self.traces())
