"""RHEL 9 and Debian 11 have SQLite 3.34."""

import ast
import re
import sqlite3
from pathlib import Path

import pytest
from click.testing import CliRunner

from bot import store
from bot.cli import main

NEWER_SQL = re.compile(
    r"\breturning\b|\bdrop column\b|\bmaterialized\b|\bon conflict do update\b|->|\) strict\b"
    r"|\b(right|full)( outer)? join\b|\bdistinct from\b"
    r"|\b(unixepoch|format|concat|concat_ws|string_agg|if|jsonb\w*|ln|log|exp|pow|sqrt|floor|ceil)\("
)


def test_no_statement_uses_what_came_after_3_34():
    for path in Path(store.__file__).parent.glob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            if isinstance(node, ast.Constant) and node not in docstrings:
                assert not NEWER_SQL.search(str(node.value)), f"{path.name}:{node.lineno}"


@pytest.mark.parametrize("command", ["doctor", "chat"])
def test_an_older_one_is_named(command, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.26.0")
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 26, 0))
    done = CliRunner().invoke(main, [command])
    assert done.exit_code == 1
    assert "SQLite 3.26.0, which is too old: Oddsmith needs 3.34" in done.output
    assert not list(tmp_path.glob("*.db"))
