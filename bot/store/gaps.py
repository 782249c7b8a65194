"""Where a question's record may lack entries, because it was brought back from an older copy."""

from bot.store.database import Database


class Gaps:
    """A gap begins after the copy's last numbered entry, and lasts until the bot is running again."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def open(self, question: int, last_number: int, until: float | None) -> None:
        """Note a gap. With no `until`, it stays open until the bot starts."""
        self._db.run("insert or replace into gaps values (?, ?, ?)", question, last_number, until)

    def close(self, now: float) -> None:
        """The bot has started."""
        self._db.run("update gaps set until = ? where until is null", now)

    def last_sure_number(self, question: int, at: float) -> int | None:
        """For something said during a gap, the last entry number that means what it meant then."""
        sql = "select last_number from gaps where question = ? and (until is null or until > ?)"
        number: int | None = self._db.one(sql, question, at)
        return number
