"""Who has been forgotten, as salted hashes, so that old messages and old copies cannot bring them back."""

import hashlib
import secrets
from typing import NamedTuple

from bot.store.database import Queries


class Trace(NamedTuple):
    """The salted hash of a forgotten person's ID, and when they were forgotten. It holds no alias."""

    salt: str
    digest: str
    at: float

    def is_of(self, id: str) -> bool:
        """Whether it was left by the person with this ID."""
        return self.digest == _digest(self.salt, id)


def _digest(salt: str, id: str) -> str:
    return hashlib.sha256(f"{salt} {id}".encode()).hexdigest()


class Forgotten(Queries):
    """A trace for each time that someone was forgotten."""

    def traces(self) -> list[Trace]:
        """Every trace, oldest first."""
        rows = self._db.table("forgotten").rows_where(order_by="at, salt")
        return [Trace(row["salt"], row["digest"], row["at"]) for row in rows]

    def put(self, trace: Trace) -> None:
        """Keep a trace from another copy of the record."""
        self._db.table("forgotten").insert(trace._asdict(), ignore=True)

    def add(self, id: str, at: float) -> None:
        """Note that someone is forgotten."""
        salt = secrets.token_hex(16)
        self.put(Trace(salt, _digest(salt, id), at))

    def since(self, id: str, written: float) -> bool:
        """Whether someone has been forgotten since they wrote something."""
        return any(trace.at >= written and trace.is_of(id) for trace in self.traces())
