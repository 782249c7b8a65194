"""Our own JSON is read a piece at a time, however it is laid out."""

import json
import tracemalloc

import pytest

from bot.files.own_json import document
from core.refusal import Refusal
from tests.bot.files.test_import import PLAIN
from tests.support.files import Database


@pytest.fixture
def export(tmp_path):
    (db := Database(tmp_path / "first")).take(PLAIN.replace("v2", "“v2” 🚀"))
    return db.export()


@pytest.mark.parametrize("layout", [{"sort_keys": True}, {"indent": 2, "ensure_ascii": False}])
def test_any_layout_gives_the_same_record(tmp_path, export, layout):
    padded = {"note": ["🚀" * 1_100_000, {"a": []}]} | json.loads(export)
    (db := Database(tmp_path / "second")).take("\ufeff" + json.dumps(padded, **layout))
    assert db.export() == export


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[:-3], "damaged or cut short"),
        (lambda text: text + "]", "damaged or cut short"),
        (lambda text: text.replace('"id": 1,', '"id": 1'), "damaged or cut short: .* at line 3."),
        (lambda text: text.replace('"id": 1,', f'"id": {"9" * 5000},'), "damaged or cut short"),
        (lambda text: text.replace('"id": 1,', f'"id": {"[" * 5000},'), "damaged or cut short"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "Upgrade to import it"),
        (
            lambda text: text.replace('"posts": [\n]', '"posts": 3'),
            "`posts` is `3`. Input should be a valid list",
        ),
        (lambda text: text.replace('"posts": [', '"posts": [{}'), r"`posts\[0\].channel` is missing"),
        (lambda text: (text + " " * 2_000_000).encode() + b"\xff", "not UTF-8"),
    ],
)
def test_a_fault_anywhere_imports_nothing(tmp_path, export, change, cause):
    db = Database(tmp_path / "second")
    with pytest.raises(Refusal, match=cause):
        db.take(change(export))
    assert not db.questions()


def test_a_long_file_is_never_all_in_memory(tmp_path, export):
    data, path = json.loads(export), tmp_path / "long.json"
    path.write_text(json.dumps(data | {"questions": data["questions"] * 1500}))
    document.Document.model_rebuild()
    with path.open() as file, (tmp_path / "spare").open("w+b") as spare:
        tracemalloc.start()
        questions = sum(1 for _ in document.read([file], spare).questions)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert questions == 1500
    assert peak < path.stat().st_size / 2
