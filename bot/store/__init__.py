"""Everything that is kept, in one SQLite file."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Self

from bot.store.archive import Archive
from bot.store.arrows import Arrows
from bot.store.boxes import Boxes
from bot.store.catalogue import Catalogue
from bot.store.channels import Channels
from bot.store.database import Database
from bot.store.forgotten import Forgotten
from bot.store.gaps import Gaps
from bot.store.jobs import PassOn
from bot.store.links import Links
from bot.store.messages import Messages
from bot.store.outbox import Outbox
from bot.store.people import People
from bot.store.posts import Posts
from bot.store.questions import Questions
from bot.store.scores import ScoreCache
from bot.store.timers import Timers
from core.question import Question


class Store:
    """The tables, and the clock by which everything outside `core` tells the time."""

    def __init__(self, path: Path, clock: Callable[[], float] = time.time) -> None:
        self.db = db = Database(path)
        self.clock = clock
        self.write = db.write
        self.questions = Questions(db)
        self.catalogue = Catalogue(db)
        self.links = Links(db)
        self.archive = Archive(db)
        self.messages = Messages(db)
        self.arrows = Arrows(db)
        self.boxes = Boxes(db)
        self.channels = Channels(db)
        self.people = People(db)
        self.forgotten = Forgotten(db)
        self.gaps = Gaps(db)
        self.scores = ScoreCache(db, self.questions)
        self.outbox = Outbox(db, clock)
        self.posts = Posts(db)
        self.timers = Timers(db)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.db.close()

    def pass_on(self, question: Question) -> None:
        """Have a change to a question reach those that follow it."""
        if self.links.dependants(question.id):
            self.outbox.add(question.channel, PassOn(question=question.id))

    def pass_on_all(self) -> None:
        """Have every link brought up to date, after an import or a restore."""
        for id, channel in self.links.followers():
            self.outbox.add(channel, PassOn(question=id))

    def workspace(self, name: str) -> str | None:
        """A fact about the workspace that this database serves: its `team`, its `url` or the bot's `user`."""
        value: str | None = self.db.one("select value from workspace where name = ?", name)
        return value

    def set_workspace(self, name: str, value: str) -> None:
        """Note a fact about the workspace."""
        self.db.table("workspace").insert({"name": name, "value": value}, replace=True)
