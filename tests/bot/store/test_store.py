"""Opening and upgrading the database."""

import sqlite3
import stat
from contextlib import closing

import pytest
import sqlite_utils
from sqlite_utils import Migrations

from bot.store import Store, database, schema
from bot.store.messages import DELETED, Mark
from core.refusal import Refusal


def with_another_migration(monkeypatch, change):
    later = Migrations("oddsmith")
    for known in schema.migrations.pending(sqlite_utils.Database(memory=True)):
        later(name=known.name, transactional=known.transactional)(known.fn)
    later(name="m003_later")(change)
    monkeypatch.setattr(database, "migrations", later)


def tables(path):
    with closing(sqlite3.connect(path)) as connection:
        return {name for (name,) in connection.execute("select name from sqlite_master")}


def test_the_files_are_their_owners_only(tmp_path):
    store = Store(tmp_path / "oddsmith.db")
    store.db.back_up(tmp_path / "copy.db")
    assert {stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()} == {0o600}
    assert (store.db.one("pragma synchronous"), store.db.one("pragma journal_mode")) == (2, "wal")


def test_a_migration_backs_up_first_and_an_older_version_then_refuses(tmp_path, monkeypatch):
    path = tmp_path / "oddsmith.db"
    Store(path).db.close()
    with monkeypatch.context() as patch:
        with_another_migration(patch, lambda db: db.execute("create table later (x)"))
        Store(path).db.close()
    assert "later" in tables(path)
    assert "later" not in tables(tmp_path / "oddsmith.db.before-m003_later") > {"entries"}
    before = path.read_bytes()
    with pytest.raises(Refusal, match="newer Oddsmith"):
        Store(path)
    assert path.read_bytes() == before


def test_another_programs_database_is_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("create table recipes (name)")
    with pytest.raises(Refusal, match="other program"):
        Store(tmp_path / "other.db")
    assert tables(tmp_path / "other.db") == {"recipes"}


def test_a_database_serves_one_workspace(team):
    team.store.set_workspace("team", "T0ELSEWHERE")
    with pytest.raises(Refusal, match="another Slack workspace"):
        team.restart()


def test_the_trail_view_reads_as_a_log(team):
    team.talk(team.ask(), "ben: prior 20% a hunch")
    row = team.store.db.run("select title, who, entry, text, trail from trail where entry is not null")
    assert row.fetchall() == [("Will v2 ship by March 31?", "ben", "e1", "prior 20% a hunch", "0.2")]


def test_a_reply_follows_an_aside_only_if_that_is_the_last_undeleted_reply_of_its_thread(tmp_path):
    messages = Store(tmp_path / "oddsmith.db").messages
    messages.put("C1", "2.0", Mark("1.0", 2, 2, 1, aside=True))
    messages.put("C1", "3.0", Mark("1.5", 3, 3, 2))
    messages.put("C1", "4.0", Mark("1.0", DELETED, DELETED, 1))
    messages.put("C1", "6.0", Mark("1.0", 6, 6, 1))
    follows = [messages.follows_aside("C1", "1.0", ts) for ts in ("2.0", "5.0", "6.0", "7.0")]
    assert follows == [False, True, True, False]
    assert messages.get("C1", "2.0").aside is True
