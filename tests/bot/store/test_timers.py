"""Timers keep their tasks through an upgrade and a change of channel."""

import gzip
import json
import sqlite3
from contextlib import closing
from typing import get_args

from bot.store import Store
from bot.store.timers import PostDigest, Remind, SendNudge, ShowForecasts, Task, Timer
from bot.usecases import routine
from tests.support import DATA


def test_every_task_has_a_handler():
    assert set(routine.HANDLERS) == set(get_args(Task))


def test_the_first_releases_timers_still_fire(tmp_path):
    path = tmp_path / "released.db"
    path.write_bytes(gzip.decompress((DATA / "format1" / "cases.sqlite.gz").read_bytes()))
    with closing(sqlite3.connect(path)) as released, released:
        (id,) = released.execute("select subject + 0 from timers where task = 'deadline'").fetchone()
        (channel,) = released.execute("select channel from questions where id = ?", [id]).fetchone()
        released.execute("delete from outbox")
        released.execute("delete from timers")
        rows = [("deadline", id, 1), ("reveal", id, 2), ("digest", channel, 3), ("nudge", "U1", 4)]
        released.executemany("insert into timers values (?, ?, ?, null)", rows)

    store = Store(path)
    with closing(store.db):
        tasks = [
            Remind(question=id),
            ShowForecasts(question=id),
            PostDigest(channel=channel),
            SendNudge(person="U1"),
        ]
        assert store.timers.due(4) == [Timer(task, due) for due, task in enumerate(tasks, 1)]
        routine.run_due(store)
        jobs = map(json.loads, store.db.column("select job from outbox"))
        queued = {job["look"][0] if "look" in job else job["type"] for job in jobs}
        assert queued == {"update card", "Reminder", "Digest"}
        assert all(store.timers.get(task).due > store.clock() for task in tasks)


def test_a_summary_follows_its_channel_to_a_new_id(tmp_path):
    store = Store(tmp_path / "oddsmith.db")
    with closing(store.db), store.write():
        store.timers.set(Timer(PostDigest(channel="C1"), 5, 2))
        store.channels.move("C1", "C2")
        assert store.timers.due(5) == [Timer(PostDigest(channel="C2"), 5, 2)]
        assert store.timers.get(PostDigest(channel="C2"))
