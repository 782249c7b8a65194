"""What each channel has chosen: its settings, its summary's schedule and its saved priors."""

from pydantic import Field, TypeAdapter

from bot.requests import ScheduleDigest
from bot.store.database import Queries
from bot.store.schema import CHANNEL_COLUMNS
from bot.store.timers import Timers
from core.statements import Family, Model, Range, Schedule

_SHAPE: TypeAdapter[Family | Range] = TypeAdapter(Family | Range)


class ChannelSettings(Model):
    """A channel's defaults, and its check-ins by tag. `person` is set if it is that person's DM with us."""

    hidden: bool = False
    receipts: bool = True
    board: bool = True
    digest: ScheduleDigest | None = None
    check_ins: dict[str, Schedule] = Field(default_factory=dict)
    person: str | None = None


class Channels(Queries):
    """Settings and priors, by channel."""

    def settings(self, channel: str) -> ChannelSettings:
        """A channel's settings, or the defaults."""
        stored = self._db.one("select settings from channels where id = ?", channel)
        return ChannelSettings.model_validate_json(stored or "{}")

    def change(self, channel: str, **changes: object) -> None:
        """Change some of a channel's settings."""
        settings = self.settings(channel).model_copy(update=changes)
        self._db.insert("channels", {"id": channel, "settings": settings.model_dump_json()}, replace=True)

    def name(self, channel: str) -> str:
        """What a channel was called when a command was last typed there, if Slack said."""
        name: str | None = self._db.one("select value from workspace where name = ?", f"name of {channel}")
        return name or ""

    def note_name(self, channel: str, name: str) -> None:
        """Remember what a channel is called."""
        if name != self.name(channel):
            with self._db.write(durable=False):
                self._db.insert("workspace", {"name": f"name of {channel}", "value": name}, replace=True)

    def direct_with(self, person: str) -> list[str]:
        """A person's DM with the bot, if they have asked a question there."""
        return self._db.column("select id from channels where json_extract(settings, '$.person') = ?", person)

    def priors(self, channel: str) -> dict[str, Family | Range]:
        """The channel's saved priors, by name."""
        rows = self._db.run("select name, shape from priors where channel = ? order by name", channel)
        return {name: _SHAPE.validate_json(shape) for name, shape in rows}

    def save_prior(self, channel: str, name: str, shape: Family | Range) -> None:
        """Save a prior, in place of any of that name."""
        row = {"channel": channel, "name": name, "shape": shape.model_dump_json()}
        self._db.insert("priors", row, replace=True)

    def delete_prior(self, channel: str, name: str) -> None:
        """Forget a saved prior. Lines that used it keep their copy."""
        self._db.run("delete from priors where channel = ? and name = ?", channel, name)

    def move(self, old: str, new: str) -> None:
        """Follow a channel whose ID has changed."""
        self._db.run("update questions set revision = revision + 1 where channel = ?", old)
        self._db.run("update or replace channels set id = ? where id = ?", new, old)
        Timers(self._db).move(old, new)
        for table in CHANNEL_COLUMNS:
            self._db.run(f"update or replace {table} set channel = ? where channel = ?", new, old)
