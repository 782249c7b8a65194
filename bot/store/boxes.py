"""The text box on each card. Slack empties a box only when its ID changes, and then for everyone."""

from bot.store.database import Queries


class Boxes(Queries):
    """A card's boxes are numbered from 0."""

    def current(self, question: int) -> int:
        """The number of the box that a question's card is drawn with."""
        return int(self._db.one("select box from questions where id = ?", question) or 0)

    def renew(self, question: int, used: int) -> bool:
        """Give the card a new box in place of one that was used. False if it has been given one already."""
        sql = "update questions set box = ? where id = ? and box <= ?"
        return bool(self._db.run(sql, used + 1, question, used).rowcount)
