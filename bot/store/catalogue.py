"""Finding and counting questions without loading them."""

import json
import math
from collections.abc import Collection
from typing import NamedTuple

from bot.store.database import Queries
from core.statements import KindName

_IN_CHANNELS = "channel in (select value from json_each(?))"
_CONFIRMED = "id not in (select question from unconfirmed)"
_IN_SERIES = (
    "from entries indexed by entries_by_series cross join questions on id = question"
    " where type = 'repeat' and json_extract(statement, '$.series') = ? and channel = ?"
)
_TAGGED = "exists (select 1 from json_each(tags) where value = ?)"


class Listing(NamedTuple):
    """A question's dates. `touched` is its latest entry's, which may be a hidden forecast."""

    id: int
    opened: float
    touched: float
    closes: float | None
    resolved: float | None
    owner: str


class Heading(NamedTuple):
    """What a question is found by, when looking for those that are like another."""

    id: int
    title: str
    tags: str
    """As JSON."""
    outcome: str | None


class Catalogue(Queries):
    """Queries over the columns that are copied from each question's entries."""

    def find(
        self,
        channels: Collection[str] | None,
        *,
        resolved: bool | None = None,
        tag: str = "",
        involving: str = "",
        resolved_since: float | None = None,
        live_after: float | None = None,
    ) -> list[int]:
        """The questions that some channels list (with None, all), newest first. `involving` is a person.

        `live_after` leaves out those that were resolved, and whose deadline had come, by that time.
        """
        tests: list[tuple[bool, str, tuple[object, ...]]] = [
            (channels is not None, f"{_IN_CHANNELS} and {_CONFIRMED}", (json.dumps(list(channels or ())),)),
            (resolved is not None, "resolved is not null" if resolved else "resolved is null", ()),
            (bool(tag), _TAGGED, (tag,)),
            (resolved_since is not None, "resolved >= ?", (resolved_since,)),
            (
                live_after is not None,
                "(resolved is null or max(resolved, coalesce(closes, 0)) > ?)",
                (live_after,),
            ),
            (
                bool(involving),
                "(owner = ? or exists (select 1 from entries where question = id and +author = ?))",
                (involving, involving),
            ),
        ]
        where = " and ".join(sql for applies, sql, _ in tests if applies) or "1"
        values = (value for applies, _, values in tests if applies for value in values)
        return self._db.column(f"select id from questions where {where} order by id desc", *values)

    def search(self, channel: str, words: str) -> list[int]:
        """Questions whose title, tags, criteria and trail hold all the words. Forecasts may be hidden."""
        wanted = set(words.casefold().split())
        missing: dict[int, set[str]] = {}
        for id, text in self._db.run(
            "select id, label || ' ' || tags from questions join entries e on e.question = id"
            f" join words using (question, position) where channel = ? and {_CONFIRMED}"
            " and (position = title_position or number is not null or type = 'criteria')",
            channel,
        ):
            folded = text.casefold()
            missing[id] = {word for word in missing.get(id, wanted) if word not in folded}
        return sorted((id for id, rest in missing.items() if not rest), reverse=True)

    def channels(self) -> list[str]:
        """The channels that have questions."""
        return self._db.column("select distinct channel from questions order by channel")

    def headings(self, channel: str) -> list[Heading]:
        """A channel's questions that have a title and were not voided, newest first."""
        rows = self._db.run(
            "select id, label, tags, outcome from questions"
            " cross join words on (question, position) = (id, title_position)"
            f" where channel = ? and outcome is not 'ambiguous' and {_CONFIRMED} order by id desc",
            channel,
        )
        return list(map(Heading._make, rows))

    def rounds(self, channel: str, series: str) -> list[int]:
        """The questions of a series, newest first."""
        return self._db.column(f"select distinct id {_IN_SERIES} order by id desc", series, channel)

    def latest_plan(self, channel: str, series: str) -> int | None:
        """The question on which the schedule of a series was last set."""
        id: int | None = self._db.one(f"select id {_IN_SERIES} order by at desc, id desc", series, channel)
        return id

    def count_tag(self, channel: str, tag: str) -> tuple[int, int]:
        """Of a channel's yes/no questions with a tag: how many resolved yes, and how many yes or no."""
        yes, all_ = self._db.run(
            "select coalesce(sum(outcome = 'yes'), 0), count(*) from questions"
            f" where channel = ? and outcome in ('yes', 'no') and {_TAGGED}",
            *(channel, tag.casefold()),
        ).fetchone()
        return yes, all_

    def kinds(self, ids: Collection[int]) -> dict[int, KindName]:
        """The kind that each of some questions has now."""
        sql = (
            "select question, json_extract(statement, '$.kind') from entries where type in ('ask', 'kind')"
            " and question in (select value from json_each(?)) order by question, position"
        )
        return dict(self._db.run(sql, json.dumps(list(ids))))

    def with_threads(self, resolved_since: float) -> list[tuple[int, str]]:
        """Questions that people may still be replying to, and their channels, the liveliest first."""
        return self._db.run(
            "select id, channel from questions where (resolved is null or resolved >= ?)"
            " and exists (select 1 from threads where question = id) order by touched desc",
            resolved_since,
        ).fetchall()

    def without_card(self, channel: str) -> list[int]:
        """Unresolved questions that were asked here, not imported, and whose card is not known to be up."""
        return self._db.column(
            "select id from questions q where channel = ? and resolved is null and card is null and exists"
            " (select 1 from entries e join messages m on (m.channel, m.key) = (q.channel, e.source)"
            " where e.question = q.id and e.position = 0) order by id",
            channel,
        )

    def listings(self, channels: Collection[str], touched_after: float | None = None) -> list[Listing]:
        """Unresolved questions, and any others touched after some time, the earliest deadline first."""
        recent, values = ("", []) if touched_after is None else (" or touched > ?", [touched_after])
        rows = self._db.run(
            f"select {', '.join(Listing._fields)} from questions where {_IN_CHANNELS}"
            f" and (resolved is null{recent}) and {_CONFIRMED} order by closes nulls last, id",
            *(json.dumps(list(channels)), *values),
        )
        return [Listing(*row) for row in rows]

    def forecast_by(self, person: str, now: float, *, fresh_after: float = math.inf) -> list[int]:
        """Open questions on which someone may have a forecast, the earliest deadline first.

        One written after `fresh_after` is left out if the trail has not changed or gained a line since.
        """
        return self._db.column(
            "select id from (select id, closes, type, min(written, at) as sent, trail, max(position) as last"
            " from entries indexed by entries_by_author cross join questions on id = question"
            " where author = ? and type in ('forecast', 'withdraw', 'retract') and resolved is null"
            " and (closes is null or closes > ?) group by id) own"
            " where type = 'retract' or type = 'forecast' and (sent <= ? or trail is not"
            " (select e.trail from entries e where question = own.id order by position desc limit 1)"
            " or exists (select 1 from entries where question = own.id and position > last and number))"
            " order by closes nulls last, id",
            *(person, now, fresh_after),
        )

    def popular_tags(self, channel: str, most: int) -> list[str]:
        """The tags that the channel's resolved questions have most often."""
        return self._db.column(
            "select value from questions, json_each(tags) where channel = ? and resolved is not null"
            " group by value order by count(*) desc, value limit ?",
            *(channel, most),
        )

    def questions_forecast(self, person: str, since: float, until: float) -> int:
        """On how many questions someone forecast between two times."""
        sql = "select count(distinct question) from entries where author = ? and at >= ? and at < ?"
        return int(self._db.one(f"{sql} and type = 'forecast'", person, since, until))
