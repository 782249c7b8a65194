"""Where a question's record may lack entries, because it was brought back from an older copy."""

from bot.store.database import Queries


class Gaps(Queries):
    """A gap begins after the copy's last numbered entry, and lasts until the bot is running again."""

    def open(self, question: int, last_number: int, until: float | None) -> None:
        """Note a gap. With no `until`, it stays open until the bot starts."""
        row = {"question": question, "last_number": last_number, "until": until}
        self._db.table("gaps").insert(row, replace=True)

    def close(self, now: float) -> None:
        """End every open gap, because the bot has started."""
        self._db.run("update gaps set until = ? where until is null", now)

    def last_sure_number(self, question: int, at: float) -> int | None:
        """The last entry number that the copy is sure of, if `at` falls within a gap."""
        sql = "select last_number from gaps where question = ? and (until is null or until > ?)"
        number: int | None = self._db.one(sql, question, at)
        return number
