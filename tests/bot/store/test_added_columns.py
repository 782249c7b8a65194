"""A migration may add a column to any table, and no statement has to change."""

import ast
import re
from pathlib import Path

import pytest

import bot
from bot.store import Store
from bot.store.forgetting import forget
from tests.bot.files.test_import import PLAIN
from tests.bot.operating.test_restoring import back_up, restore
from tests.bot.store.test_store import with_another_migration
from tests.support.files import Database

BY_POSITION = re.compile(r"\binto [\w.{}]+ (values|select)\b|\bselect \* from\b", re.IGNORECASE)


def add_a_column_everywhere(db):
    for name in db.table_names():
        if "sqlite_" not in name:
            db.execute(f"alter table {name} add column later text not null default 'unset'")


@pytest.fixture
def wider(monkeypatch):
    with_another_migration(monkeypatch, add_a_column_everywhere)


def test_no_statement_relies_on_the_order_of_columns():
    for path in Path(bot.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Constant | ast.JoinedStr):
                assert not BY_POSITION.search(ast.unparse(node)), f"{path.name}:{node.lineno}"


def test_talk_export_import_and_restore_work_with_more_columns(wider, team, tmp_path):
    card = team.ask()
    team.talk(card, "ana: prior 20%", "ben: evidence 3x load test", "cy: 70%", "dee: 10%")
    team.run(team.ben, "priors save lift normal mean 0 sd 1")
    team.run(team.ben, "settings receipts off")
    team.wait(days=8)
    back_up(team)
    team.talk(card, "ana: resolve yes")
    forget(team.store, team.store.people.get(team.dee.id))
    team.store.db.run("update entries set later = 'kept'")
    restore(team)
    assert team.question(card).resolution
    assert team.trail(card) == pytest.approx(3 / 7)
    assert set(team.store.db.column("select later from entries")) == {"kept"}

    text, other = Database(tmp_path, team.store).export(), Database(tmp_path / "other", clock=team.clock)
    assert "later" in other.store.db.table("questions").columns_dict
    assert '"later"' not in text
    other.take(text)
    assert other.export() == text
    assert "Imported" in other.take(PLAIN)


def test_the_table_methods_join_the_open_transaction(tmp_path):
    store = Store(tmp_path / "oddsmith.db")
    store.forgotten.add("U1", 0)
    with pytest.raises(KeyboardInterrupt), store.write():
        store.set_workspace("team", "T1")
        store.db.table("forgotten").delete_where()
        raise KeyboardInterrupt
    assert (store.workspace("team"), len(store.forgotten.traces())) == (None, 1)
