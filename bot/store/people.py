"""People: a cache of their Slack profiles, and their own choices."""

import re
from dataclasses import dataclass

from bot.store.database import Queries


def is_slack_id(who: str) -> bool:
    """Whether this is a member of Slack, and not a name from the terminal or from an imported file."""
    return bool(re.fullmatch("[UW][A-Z0-9]+", who))


@dataclass(frozen=True)
class Person:
    """Someone who talks to the bot. Until their profile is `fetched`, the rest is assumed."""

    id: str
    name: str = ""
    zone: str = "UTC"
    admin: bool = False
    fetched: float = 0
    nudges: bool = True
    target: int = 0
    guest: bool = True


class People(Queries):
    """Profiles and preferences, by Slack ID."""

    def get(self, id: str) -> Person:
        """What is known of someone, which may be nothing."""
        sql = "select name, zone, admin, fetched, nudges, target, guest from people where id = ?"
        if (row := self._db.run(sql, id).fetchone()) is None:
            return Person(id)
        name, zone, admin, fetched, nudges, target, guest = row
        return Person(id, name, zone, bool(admin), fetched, bool(nudges), target, bool(guest))

    def put(self, person: Person) -> None:
        """Store a profile and its preferences."""
        self._db.insert("people", vars(person), replace=True)

    def nudged(self, person: str) -> dict[int, int]:
        """For each question, the position of the forecast that someone was last nudged about."""
        rows = self._db.table("nudged").rows_where("person = ?", [person])
        return {row["question"]: row["position"] for row in rows}

    def note_nudge(self, person: str, question: int, position: int) -> None:
        """Note a nudge, so that no forecast gets two."""
        row = {"question": question, "person": person, "position": position}
        self._db.table("nudged").insert(row, replace=True)
