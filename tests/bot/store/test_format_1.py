"""Databases and exports that the first release wrote open whole, but for words that were taken back."""

import gzip
import json

import pytest

from bot.store import Store
from bot.store.jobs import Post
from tests.support import DATA
from tests.support.files import Database

RELEASED = DATA / "format1"
GONE = {
    "cases": set(),
    "corrected": {
        "evidence 3x Zebraword",
        "evidence 2x Okapiword",
        "evidence 5x Tapirword",
        "estimate 13 ± 2 survey",  # the copy from before a one-click correction
    },
}


def saved(name):
    return gzip.decompress((RELEASED / f"{name}.gz").read_bytes())


@pytest.fixture(params=["opened", "imported"])
def upgraded(request, tmp_path):
    stores = []

    def upgrade(name):
        if request.param == "opened":
            (tmp_path / "files.db").write_bytes(saved(f"{name}.sqlite"))
        stores.append(store := Store(tmp_path / "files.db"))
        db = Database(tmp_path, store)
        if request.param == "imported":
            db.take(saved(f"{name}.json"))
        return db

    yield upgrade
    for store in stores:
        store.db.close()


def holds(new, old):
    """Whether all that was there still is. Fields may have been added."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == (pytest.approx(old, rel=1e-15, abs=0) if isinstance(old, float) else old)


@pytest.mark.parametrize("name", GONE)
def test_everything_is_kept_but_the_words_that_were_taken_back(upgraded, name):
    old, new = json.loads(saved(f"{name}.json")), json.loads(upgraded(name).export())
    for was, now in zip(old["questions"], new["questions"], strict=True):
        for entry in was["entries"]:
            if entry["retracted"] and entry["text"] in GONE[name]:
                entry |= {"text": "", "label": ""}
        if was["status"] != "resolved":  # these follow today's clock and method
            del was["status"], was["forecasts"]
        assert holds(now, was), was["id"]
    for part in "workspace", "last_question", "channels", "people", "messages", "posts":
        assert holds(new[part], old[part]), part


def test_those_words_leave_the_file_and_the_posts_that_quote_them(upgraded):
    store = upgraded("corrected").store
    on_disk = b"".join(
        path.read_bytes() for path in store.db.path.parent.glob("files.db*") if "before" not in path.name
    )
    assert b"Lemurword" in on_disk
    assert not any(word in on_disk for word in (b"Zebraword", b"Okapiword", b"Tapirword"))
    jobs = store.db.column("select job from outbox where json_extract(job, '$.type') = 'post'")
    redrawn = {Post.model_validate_json(job).look.source for job in jobs}
    undone = {entry.source for entry in store.questions.get(1).entries if entry.number in (3, 4)}
    assert redrawn >= undone != set()
