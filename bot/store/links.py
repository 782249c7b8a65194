"""Which questions follow which. The table is copied from the entries whenever they change."""

from bot.store.database import Queries
from core import limits

_WALK = (
    "with recursive reached (id, depth) as (select ?, 0 union"
    " select {to}, depth + 1 from links join reached on {via} = id where counted and depth <= ?)"
    " select id, max(depth) from reached group by id order by 2, 1"
)


class Links(Queries):
    """A question follows its parts, and is one of their dependants.

    It also follows its condition, but takes no number from that. So a condition is no link in a chain, and
    a decision can build on the questions that it is the condition of.
    """

    def dependants(self, part: int) -> list[int]:
        """The questions that follow this one directly."""
        return self._db.column("select question from links where part = ? order by question", part)

    def followers(self) -> list[tuple[int, str]]:
        """Every question that follows another, and its channel."""
        sql = "select id, channel from questions where id in (select question from links) order by id"
        return self._db.run(sql).fetchall()

    def above(self, id: int) -> dict[int, int]:
        """A question and all that build on it, each after its own parts, with its longest way from it."""
        return dict(self._db.run(_WALK.format(to="question", via="part"), id, limits.LINK_DEPTH))

    def below(self, id: int) -> dict[int, int]:
        """A question and all that it builds on, each with its longest way from it."""
        return dict(self._db.run(_WALK.format(to="part", via="question"), id, limits.LINK_DEPTH))
