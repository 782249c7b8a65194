"""Setting up, checking, backing up, restoring and forgetting."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from bot.cli import main
from bot.operating.opening import without_a_server
from bot.store import Store
from bot.store.jobs import UpdateCard
from bot.store.people import Person
from bot.usecases import routine

DATABASE = Path("oddsmith.db")


@pytest.fixture(autouse=True)
def folder(slack, model_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith(("SLACK_", "ODDSMITH_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("SLACK_API_URL", slack.api_url)
    monkeypatch.setenv("ODDSMITH_MODEL", str(model_folder))


@pytest.fixture
def installed(slack):
    """Tokens in .env, and a closed database."""
    oddsmith("setup", input=f"{slack.bot_token}\n{slack.app_token}\n")
    store = Store(DATABASE)
    store.db.close()


def oddsmith(*arguments, input="", fails=False):
    done = CliRunner().invoke(main, arguments, input=input, catch_exceptions=False)
    assert done.exit_code == fails, done.output
    return done.output


def sql(statement, path=DATABASE):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize(
    "pasted",
    [
        "xoxb-fake\nxapp-fake",
        "xapp-fake\nxoxb-fake\n",
        '\ufeff xoxb-fake \r\n\r\nSLACK_APP_TOKEN="xapp-fake"\r\n',
    ],
)
def test_setup_saves_the_tokens_privately_and_keeps_other_lines(pasted):
    env = Path(".env")
    env.write_text("\ufeffexport SLACK_BOT_TOKEN=xoxb-old\r\n# ours\r\nODDSMITH_COMMAND=/odds", "utf-8")
    shown = oddsmith("setup", input=pasted)
    assert env.read_text().splitlines() == [
        *("# ours", "ODDSMITH_COMMAND=/odds"),
        *("SLACK_BOT_TOKEN=xoxb-fake", "SLACK_APP_TOKEN=xapp-fake"),
    ]
    assert env.stat().st_mode & 0o777 == 0o600
    assert "%2Fodds" in shown and "`/odds Will" in shown and "-fake" not in shown
    assert ("swapped" in shown) == pasted.startswith("xapp")


@pytest.mark.parametrize(
    ("pasted", "says"),
    [
        ("xoxb-secret\nxapp-fake", "refuses the bot token"),
        ("xoxb-fake\nxapp-secret", "refuses the app-level token"),
        ("xoxp-secret", "a user token"),
        ("secret", "starts with xoxb-"),
        ("xoxb-fake\nxoxb-fake", "the bot token again"),
        ("xoxb-fake", "ended before the app-level token"),
    ],
)
def test_setup_saves_nothing_that_is_wrong(pasted, says):
    shown = oddsmith("setup", input=pasted, fails=True)
    assert says in shown and "secret" not in shown
    assert files() == {}


def test_the_doctor_finds_nothing_and_changes_nothing(installed):
    before = files()
    assert "WRONG" not in oddsmith("doctor")
    assert files() == before


def damage_a_page():
    with DATABASE.open("r+b") as file:
        file.seek(4096 * 5)
        file.write(b"\xff" * 4096)


def queue_an_old_job():
    store = Store(DATABASE, lambda: 1000.0)
    store.outbox.add("C1", UpdateCard(question=1))
    store.db.close()


@pytest.mark.parametrize(
    ("harm", "says"),
    [
        (lambda slack: slack.scopes.remove("files:write"), "lacks these scopes: files:write. Add"),
        (lambda slack: setattr(slack, "revoked", True), "was revoked"),
        (lambda slack: setattr(slack, "app_token", "xapp-new"), "refuses the app-level token"),
        (lambda slack: slack.fail("auth.test", "drop"), "could not be asked"),
        (
            lambda _: Path(".env").write_text("SLACK_BOT_TOKEN=xapp-fake\nSLACK_APP_TOKEN=xoxb-fake"),
            "swapped",
        ),
        (lambda _: Path(".env").write_text("SLACK_BOT_TOKEN=xoxb-fake"), "No events can arrive"),
        (lambda _: sql("insert into workspace values ('team', 'T0OTHER')"), "another workspace"),
        (lambda _: queue_an_old_job(), "outbox is stuck"),
        (lambda _: damage_a_page(), "oddsmith restore"),
        (lambda _: DATABASE.write_text("words " * 100), "not a database"),
        (
            lambda _: sql("update _sqlite_migrations set name = name || '+'"),
            " oddsmith.db was written by a newer",
        ),
        (lambda _: Path(".env").chmod(0o644), "chmod 600 .env"),
        (lambda _: DATABASE.chmod(0o640), "chmod 600"),
    ],
)
def test_the_doctor_names_each_fault(slack, installed, harm, says):
    harm(slack)
    before = files()
    shown = oddsmith("doctor", fails=True)
    assert says in shown and "-fake" not in shown
    assert files() == before


@pytest.mark.parametrize("arguments", [["doctor"], ["backup", "copy.db"], ["forget", "ana", "--yes"]])
def test_no_tool_creates_a_database(arguments):
    assert "no database" in oddsmith(*arguments, fails=True)
    assert files() == {}


def test_a_backup_overwrites_nothing_unasked(installed):
    Path("link.db").symlink_to(DATABASE)
    Path("twin.db").hardlink_to(DATABASE)
    Path("notes").write_text("mine")
    before = files()
    for name in "oddsmith.db", "oddsmith.db-wal", "link.db", "twin.db":
        assert "live database" in oddsmith("backup", name, "--force", fails=True)
    assert "--force" in oddsmith("backup", "notes", fails=True)
    assert files() == before
    oddsmith("backup", "notes", "--force")
    assert sql("select count(*) from questions", "notes") == [(0,)]
    assert Path("notes").stat().st_mode & 0o777 == 0o600


def test_a_damaged_database_does_not_replace_a_good_backup(installed):
    oddsmith("backup", "copy.db")
    damage_a_page()
    before = files()
    assert "damaged" in oddsmith("backup", "copy.db", "--force", fails=True)
    assert files() == before


def test_a_backup_made_while_serving_is_restored_past_a_stale_log_and_catches_up(team):
    card = team.ask()
    team.talk(card, "ana: 70%")
    oddsmith("backup", "copy.db")
    team.talk(card, "ben: 40%")
    shutil.copy("oddsmith.db-wal", "log")
    team.stop()
    Path("log").rename("oddsmith.db-wal")  # as a crash leaves it
    oddsmith("restore", "copy.db")
    assert sql("select author from entries where type = 'forecast'") == [(team.ana.id,), (team.ben.id,)]
    assert any(name.startswith("oddsmith.db.replaced-") for name in files())
    team.start()
    assert team.forecasts(card) == {"ana": 0.7, "ben": 0.4}


def test_restoring_needs_a_sound_backup_and_a_stopped_bot(installed):
    oddsmith("backup", "copy.db")
    sql("create table theirs (x)", "other.db")
    Path("empty.db").touch()
    before = DATABASE.read_bytes()
    with without_a_server(DATABASE):
        assert "Stop it first" in oddsmith("restore", "copy.db", fails=True)
    assert "other program's" in oddsmith("restore", "other.db", fails=True)
    assert "empty" in oddsmith("restore", "empty.db", fails=True)
    assert DATABASE.read_bytes() == before


def test_forgetting_leaves_the_numbers_and_no_trace(team, slack):
    zed = slack.person("zedekiah")
    theirs, ours, handed = team.ask("Will marmalade sell?", by=zed), team.ask(), team.ask("Will it rain?")
    team.talk(ours, "ana: prior 20%", "ana: 30%", "zedekiah: 80%", "ben: evidence 2x @zedekiah agrees")
    evidence = zed.reply(ours, "evidence 3x porcupine")
    team.talk(handed, "ana: owner @zedekiah", "zedekiah: 60%")
    team.wait(days=8)
    team.talk(ours, "ana: why", "ana: resolve yes")
    numbers = "select question, position, team, trail from entries"
    before, scores = sql(numbers), sorted(sql("select result from scores"))
    with slack.offline():
        evidence.edit("evidence 9x porcupine")

    assert "titles of Q1." in oddsmith("forget", "@Zedekiah", "--yes")
    traces = b"zedekiah", b"marmalade", b"porcupine"
    assert not [word for word in traces for data in files().values() if word in data.lower()]

    routine.catch_up(team.store)
    team.settle()
    posts = [m for top in slack.messages(team.channel) for m in (top, *top.replies) if m.from_bot]
    assert not [m.words for m in posts for word in traces if word.decode() in (m.words + m.text).lower()]
    assert "title erased" in theirs.words
    assert (sql(numbers), sorted(sql("select result from scores"))) == (before, scores)
    assert team.question(ours).team_value() == team.question(ours).latest.team
    assert not [word for word in traces for data in files().values() if word in data.lower()]


def test_forgetting_reaches_their_dm_and_the_mail_that_waits(team, slack):
    team.ask("Will marmalade sell?", by=team.ben, channel=team.ben.dm)
    slack.fail("response_url", 429, times=99)
    slack.fail("chat.postMessage", 429, times=99)
    team.ben.command(team.channel, "Will porcupine fly?")
    team.ben.command(team.channel, "search porcupine")
    team.stop()
    assert sql("select count(*) from outbox") != [(0,)]
    oddsmith("forget", team.ben.id, "--yes")
    assert not [
        w for w in (team.ben.id, "marmalade", "porcupine") if w.encode() in b"".join(files().values())
    ]


def test_forgetting_reaches_imported_history(tmp_path_factory):
    history = tmp_path_factory.mktemp("saved") / "history.csv"
    question = "C0SALES,Will it sell?,2020-01-01,2020-03-01,2020-03-02,yes"
    history.write_text(
        "channel,question,opened,closes,resolved_at,outcome,forecaster,at,probability\n"
        f"{question},ana,2020-01-02,0.3\n{question},Zedekiah Smith,2020-01-03,0.8\n"
    )
    oddsmith("import", str(history))
    before = sql("select team from entries")
    oddsmith("forget", "zedekiah smith", "--yes")
    assert b"zedekiah" not in b"".join(files().values()).lower()
    assert sql("select team from entries") == before


def test_forgetting_says_where_others_typed_the_name(team):
    team.talk(team.ask(), "ben: 70%", "ana: evidence 2x Ben says so")
    assert "a plain word or an option, in Q1." in oddsmith("forget", "ben", "--yes")


def test_forgetting_names_the_copies_that_hold_words_and_no_other_file(team):
    team.talk(team.ask(), "ben: 70%")
    for suffix in ".lock", ".health", ".replaced-1":
        Path(f"{DATABASE}{suffix}").touch()
    assert f"such as {DATABASE.name}.replaced-1." in oddsmith("forget", "ben", "--yes")


def test_forgetting_needs_one_person_and_a_yes(installed):
    store = Store(DATABASE)
    with closing(store.db):
        store.people.put(Person("U1", "ben"))
        store.people.put(Person("ben", "ben"))
    assert "id:U1, id:ben" in oddsmith("forget", "ben", "--yes", fails=True)
    assert "Nobody" in oddsmith("forget", "cy", "--yes", fails=True)
    assert "--yes" in oddsmith("forget", "U1", input="y\n", fails=True)
    oddsmith("forget", "id:ben", "--yes")
    assert sql("select id from people") == [("U1",)]
