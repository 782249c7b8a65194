"""Erasing one person. Their entries stay, wordless and under a random name, so that no number moves."""

import json
import re
import secrets
from collections.abc import Collection, Mapping
from typing import NamedTuple

from bot.store import Store
from bot.store.erasing import redraw
from bot.store.forgotten import Trace
from bot.store.jobs import UpdateCard
from bot.store.messages import DELETED
from bot.store.people import Person
from bot.store.posts import about, words_of
from bot.store.timers import SendNudge
from core.refusal import require

_ALIAS = "former-"
_MENTION = re.compile(r"@(\w+(?:[.-]\w+)*)")


class Erased(NamedTuple):
    """What was erased, which questions lost their titles, and in which others still type the name."""

    lines: int
    questions: int
    untitled: list[int]
    naming: list[int]


def is_alias(who: str) -> bool:
    """Whether this stands for someone who has been forgotten."""
    return who.startswith(_ALIAS)


def same_words(stored: str, written: str) -> bool:
    """Whether stored words are those of a message, but for the names of people who have been forgotten.

    >>> same_words("ask @former-0a1b2c3d first", "ask @U123 first"), same_words("ask @U9", "ask @U123")
    (True, False)
    """
    parts = re.split(rf"@{_ALIAS}[0-9a-f]{{8}}", stored)
    return bool(re.fullmatch(r"@\w[\w.-]*".join(map(re.escape, parts)), written))


def person_called(store: Store, typed: str) -> Person:
    """The one person with this ID or name. `id:` before it means the ID alone."""
    wanted = typed.strip().strip("<>").removeprefix("@").partition("|")[0]
    people = [store.people.get(id) for id in _participants(store)]
    found = [person for person in people if wanted and wanted.casefold() in _names(person)]
    if typed.startswith("id:"):
        found = [person for person in people if person.id == typed.removeprefix("id:")]
    require(found, f"Nobody called {wanted} is in the database. Give a Slack member ID, such as U012AB3CD.")
    require(
        len(found) == 1,
        f"Several people are called {wanted}. Give one of: {', '.join(f'id:{p.id}' for p in found)}.",
    )
    return found[0]


def _participants(store: Store) -> list[str]:
    ids = store.db.column(
        "select id from people union select author from entries union select owner from questions"
        " union select person from arrows"
    )
    return [id for id in ids if id]


def _names(person: Person) -> tuple[str, str]:
    return person.id.casefold(), person.name.casefold()


def forget(store: Store, person: Person) -> Erased:
    """Erase someone's words and name in one transaction, and queue the redrawing of all that showed them."""
    with store.write():
        store.forgotten.add(person.id, store.clock())
        return _erase(store, person, "")


def forget_again(copy: Store, traces: Collection[Trace], aliases: Mapping[str, str]) -> None:
    """Erase from an older copy everyone who matches one of these traces, or has one of these aliases."""
    new, ids = set(traces) - set(copy.forgotten.traces()), set(aliases)
    if new:
        texts = copy.db.run(
            "select text || ' ' || label from words union all select job from posts"
            " union all select statement from entries where instr(statement, '@')"
            " union all select '@' || json_extract(statement, '$.user') from entries where type = 'owner'"
        )
        named = {id for (text,) in texts for id in _MENTION.findall(text)}
        ids |= {id for id in {*_participants(copy), *named} if any(trace.is_of(id) for trace in new)}
    for id in ids:
        _erase(copy, copy.people.get(id), aliases.get(id, ""))
    for trace in new:
        copy.forgotten.put(trace)


def _erase(store: Store, person: Person, alias: str) -> Erased:
    db, id, alias = store.db, person.id, alias or _ALIAS + secrets.token_hex(4)
    mention = re.compile(rf"(?<!\w)@{re.escape(id)}(?![\w-]|\.\w)", re.IGNORECASE)
    db.tables.conn.create_function("with_alias", 1, lambda text: text and mention.sub(f"@{alias}", text))
    with store.write():
        untitled = db.column(
            "select id from questions join entries on (question, position) = (id, title_position)"
            " where author = ? order by id",
            id,
        )
        _mark_messages_deleted(store, id)
        theirs = "(question, position) in (select question, position from entries where author = ?)"
        erased = db.run(f"select question, position from words where {theirs}", id).fetchall()
        db.table("words").delete_where(theirs, [id])
        naming = "where text != with_alias(text) or label != with_alias(label)"
        reworded = db.run(f"select question, position from words {naming}").fetchall()
        db.run(f"update words set text = with_alias(text), label = with_alias(label) {naming}")
        questions = _rename(store, id, alias) | {question for question, _ in reworded}
        _drop_private_messages(store, id)
        _redraw_changed(store, questions, [id, *(words_of(*place) for place in erased + reworded)])
        db.run("update quotes set subject = ? where subject = ?", alias, id)
        db.erased()
        return Erased(len(erased), len(questions), untitled, _questions_naming(store, person.name or id))


def _mark_messages_deleted(store: Store, id: str) -> None:
    """Treat their messages, which are still in Slack, as deleted, so that nothing reads them again.

    A wordless retraction is left out: the asker can make one on somebody else's message.
    """
    store.db.run(
        "update messages set seen = ?, applied = ? where (channel, key) in (select channel, source"
        " from entries join questions on id = entries.question left join words using (question, position)"
        " where author = ? and (type != 'retract' or text is not null))",
        *(DELETED, DELETED, id),
    )


def _rename(store: Store, id: str, alias: str) -> set[int]:
    """Put the alias wherever the ID counts for something. Returns the questions that changed."""
    db = store.db
    owning = "type = 'owner' and json_extract(statement, '$.user') = ?"
    naming = "instr(statement, '@') and statement != with_alias(statement)"
    changed = set(db.column(f"select question from entries where author = ? or {owning} or {naming}", id, id))
    db.run("update entries set author = ? where author = ?", alias, id)
    db.run(f"update entries set statement = json_set(statement, '$.user', ?) where {owning}", alias, id)
    db.run(f"update entries set statement = with_alias(statement) where {naming}")
    db.run("update questions set owner = ? where owner = ?", alias, id)
    db.run("update questions set outcome = with_alias(outcome) where instr(outcome, '@')")
    db.run("update posts set job = with_alias(job) where instr(job, '@')")
    db.run("update arrows set person = ? where person = ?", alias, id)
    db.run("update scores set who = ? where who = ?", alias, id)
    for channel in store.channels.direct_with(id):
        store.channels.change(channel, person=alias)
    store.timers.clear(SendNudge(person=id))
    db.table("nudged").delete_where("person = ?", [id])
    db.table("people").delete_where("id = ?", [id])
    return changed


def _drop_private_messages(store: Store, id: str) -> None:
    db = store.db
    addressed = "? in (json_extract(job, '$.route.person'), json_extract(job, '$.person'))"
    db.table("outbox").delete_where(f"{addressed} or job != with_alias(job)", [id])
    asked = "json_extract(job, '$.asker.person') = ?"
    db.run(f"update outbox set job = json_remove(job, '$.asker') where {asked}", id)
    db.table("posts").delete_where("json_extract(job, '$.person') = ?", [id])


def _redraw_changed(store: Store, questions: set[int], subjects: list[str]) -> None:
    db, ids = store.db, json.dumps(list(questions))
    db.run("update outbox set generation = generation + 1 where key is not null")  # some may be on their way
    changed = "id in (select value from json_each(?))"
    db.run(f"update questions set revision = revision + 1 where {changed}", ids)
    showing = json.dumps(list(questions.union(*map(store.links.dependants, questions))))
    for row in db.table("questions").rows_where(f"{changed} and card is not null", [showing]):
        store.outbox.add(row["channel"], UpdateCard(question=row["id"]))
    with_new_options = db.column(
        "select question from entries where type in ('ask', 'kind', 'add option')"
        " and instr(statement, '@former-') and question in (select value from json_each(?))",
        ids,
    )
    redraw(store, [*subjects, *map(about, with_new_options)])


def _questions_naming(store: Store, name: str) -> list[int]:
    """Questions where a name was typed as plain words. It may mean someone else, so a person must judge."""
    word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.IGNORECASE)
    rows = store.db.run(
        "select question, text || ' ' || label from words union all"
        " select question, json_extract(statement, '$.options') from entries where type in ('ask', 'kind')"
        " union all select question, json_extract(statement, '$.name') from entries where type = 'add option'"
    )
    return sorted({question for question, text in rows if word.search(text or "")})
