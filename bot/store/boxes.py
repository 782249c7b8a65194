"""Which box each card has. Slack empties a box only when its ID changes, and then it does so for everyone."""

from bot.store.database import Database


class Boxes:
    """A card's boxes are numbered from 0."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def current(self, question: int) -> int:
        """The number of the box that a question's card is drawn with."""
        return int(self._db.one("select box from questions where id = ?", question) or 0)

    def renew(self, question: int, used: int) -> bool:
        """Give the card a new box in place of one that was used. False if it has been given one already."""
        sql = "update questions set box = ? where id = ? and box <= ?"
        return bool(self._db.run(sql, used + 1, question, used).rowcount)
