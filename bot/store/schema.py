"""The tables, as migrations. A released migration is never edited: a change is a new one."""

from sqlite_utils import Database, Migrations

migrations = Migrations("oddsmith")

CHANNEL_COLUMNS = ("questions", "threads", "messages", "priors", "scores", "outbox", "posts")
"""The tables with a `channel` column."""


@migrations()
def m001_first(db: Database) -> None:
    """Times are seconds since 1970-01-01 00:00 UTC."""
    for statement in _FIRST.split(";\n"):
        db.execute(statement)


@migrations()
def m002_talk(db: Database) -> None:
    """Mark the replies that ask about something else, and keep the arrows that messages have."""
    db.execute("alter table messages add column aside integer not null default 0")
    db.execute("create index messages_in_thread on messages (channel, thread, key) where seen < 1e18")
    db.execute(
        "create table arrows (question integer not null references questions on delete cascade,"
        " ts text not null, place integer not null, person text not null, emoji text not null,"
        " primary key (question, ts, place)) without rowid"
    )


@migrations()
def m003_erasure(db: Database) -> None:
    """Erase words that were edited out or undone, and have the posts that show them redrawn."""
    for statement in _ERASURE.split(";\n"):
        db.execute(statement)


@migrations(transactional=False)
def m004_wipe(db: Database) -> None:
    """Rewrite the file and empty its log, so that neither has a copy of those words."""
    db.execute("vacuum")
    db.execute("pragma wal_checkpoint(truncate)")


@migrations()
def m005_urgency(db: Database) -> None:
    """Let a job go ahead of others in its lane."""
    db.execute("alter table outbox add column urgency integer not null default 1")
    db.execute("drop index outbox_by_lane")
    db.execute("create index outbox_by_lane on outbox (lane, urgency, id)")


@migrations()
def m006_guests_and_boxes(db: Database) -> None:
    """Note who is a guest, for which profiles must be fetched again, and number each card's box."""
    db.execute("alter table people add column guest integer not null default 1")
    db.execute("update people set fetched = min(fetched, 1)")
    db.execute("alter table questions add column box integer not null default 0")


@migrations()
def m007_older_copies(db: Database) -> None:
    """Note who has been forgotten, as a salted hash, and where a restore may have lost entries."""
    db.execute("create table forgotten (salt text primary key, digest text not null, at real not null)")
    db.execute(
        "create table gaps (question integer primary key references questions on delete cascade,"
        " last_number integer not null, until real)"
    )


@migrations()
def m008_timer_payloads(db: Database) -> None:
    """Give each timer its whole task as JSON. `task` and `subject` remain as its key."""
    db.execute("alter table timers add column payload text")
    db.execute(
        "update timers set payload = case task"
        " when 'digest' then json_object('type', task, 'channel', subject)"
        " when 'nudge' then json_object('type', task, 'person', subject)"
        " else json_object('type', task, 'question', cast(subject as integer)) end"
    )


@migrations()
def m009_periods(db: Database) -> None:
    """File each score under the time that its question ended, for which all must be worked out again."""
    db.execute("alter table scores rename column known_at to ended")
    db.execute("update questions set unscored = 1 where id in (select question from scores)")


@migrations()
def m011_links(db: Database) -> None:
    """Note which questions follow which. A part may have been deleted. A condition is not `counted`."""
    db.execute(
        "create table links (question integer not null references questions on delete cascade,"
        " part integer not null, counted integer not null, primary key (question, part)) without rowid"
    )
    db.execute("create index links_by_part on links (part)")


@migrations()
def m012_series_and_rounds(db: Database) -> None:
    """Find the rounds of a recurring question, and mark the scores that only their owner may see."""
    series = "json_extract(statement, '$.series')"
    db.execute(f"create index entries_by_series on entries ({series}) where type = 'repeat'")
    db.execute("alter table scores add column private integer not null default 0")


_ERASURE = """
create temp table to_erase as
    select e.question, e.position from entries r
    join entries e on (e.question, e.position) = (r.question, json_extract(r.statement, '$.position'))
    join words w on (w.question, w.position) = (e.question, e.position)
    join questions q on q.id = e.question
    where r.type = 'retract' and case json_extract(r.statement, '$.cause')
        when 'edited' then 1
        when 'retracted' then q.channel = 'terminal'
            or e.source not glob '*.*' or e.source glob '*.*.*' or e.source glob '*[^0-9.]*'
    end;
insert or ignore into outbox (lane, key, channel, job, created)
    select channel, 'post ' || key, channel, job, strftime('%s') from posts where key in
    (select post from quotes where subject in (select 'Q' || question || '.' || position from to_erase));
delete from words where (question, position) in (select question, position from to_erase);
drop table to_erase;
create table unconfirmed ( -- restored from a backup, and perhaps deleted since
    question integer primary key references questions on delete cascade
)
"""

_FIRST = """
create table workspace (name text primary key, value text not null) without rowid;
create table channels (
    id text primary key,
    settings text not null -- JSON
) without rowid;
create table people (
    id text primary key,
    name text not null default '',
    zone text not null default 'UTC',
    admin integer not null default 0,
    fetched real not null default 0,
    nudges integer not null default 1,
    target integer not null default 0 -- forecasts a week
) without rowid;
create table questions ( -- the columns after card are copied from the entries, to find questions by
    id integer primary key autoincrement,
    channel text not null,
    revision integer not null default 0,
    card text,
    opened real not null,
    touched real,
    closes real,
    resolved real,
    outcome text,
    owner text,
    tags text,
    title_position integer,
    unscored integer not null default 0
);
create index questions_by_channel on questions (channel, resolved);
create index questions_unscored on questions (channel) where unscored;
create table entries ( -- append-only
    question integer not null references questions on delete cascade,
    position integer not null,
    number integer,
    author text not null,
    at real not null,
    written real not null,
    source text not null,
    type text not null,
    statement text not null, -- JSON, like team and trail
    team text,
    trail text,
    primary key (question, position)
) without rowid;
create index entries_by_author on entries (author, at);
create table words ( -- the one place where people's words are kept
    question integer not null references questions on delete cascade,
    position integer not null,
    text text not null,
    label text not null,
    primary key (question, position)
) without rowid;
create table threads ( -- a question has several if its card was deleted and posted again
    channel text not null,
    ts text not null,
    question integer not null references questions on delete cascade,
    primary key (channel, ts)
) without rowid;
create index threads_by_question on threads (question);
create table messages ( -- a wordless mark for each message and command that has been seen
    channel text not null,
    key text not null,
    thread text,
    seen real not null, -- its latest version
    applied real not null, -- its latest version that was not refused
    question integer,
    primary key (channel, key)
) without rowid;
create table priors (
    channel text not null,
    name text not null,
    shape text not null,
    primary key (channel, name)
) without rowid;
create table scores ( -- worked out from the entries, again whenever they change
    question integer not null references questions on delete cascade,
    who text not null,
    channel text not null,
    known_at real not null,
    result text not null,
    primary key (question, who)
) without rowid;
create index scores_by_channel on scores (channel, known_at);
create index scores_by_person on scores (who);
create table outbox (
    id integer primary key autoincrement,
    lane text not null,
    key text unique,
    generation integer not null default 0,
    channel text not null,
    job text not null,
    created real not null,
    due real not null default 0,
    attempts integer not null default 0,
    unsure integer not null default 0,
    error text
);
create index outbox_by_lane on outbox (lane, id);
create table posts ( -- the bot's own messages, and how to draw each one again
    key text primary key,
    channel text not null,
    ts text not null,
    job text not null
) without rowid;
create table quotes ( -- whose words and names each post shows
    post text not null references posts on delete cascade,
    subject text not null,
    primary key (subject, post)
) without rowid;
create index quotes_by_post on quotes (post);
create table timers (
    task text not null,
    subject text not null,
    due real not null,
    last real,
    primary key (task, subject)
) without rowid;
create index timers_by_due on timers (due);
create table nudged (
    question integer not null references questions on delete cascade,
    person text not null,
    position integer not null, -- of the forecast that they were asked about
    primary key (question, person)
) without rowid;
create view trail as
    select q.id as question, q.channel, t.label as title, datetime(e.at, 'unixepoch') as at,
        coalesce(nullif(p.name, ''), e.author) as who, 'e' || e.number as entry,
        e.type, w.text, e.team, e.trail
    from entries e
    join questions q on q.id = e.question
    left join words t on (t.question, t.position) = (q.id, q.title_position)
    left join words w on (w.question, w.position) = (e.question, e.position)
    left join people p on p.id = e.author
"""
