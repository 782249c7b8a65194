"""The command as a process: serving, stopping, and failing in one line."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from bot.cli import main
from tests.support import ROOT

ODDSMITH = [sys.executable, "-c", "from bot.cli import main; main(prog_name='oddsmith')"]


@pytest.fixture
def env(slack, model_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("SLACK_", "ODDSMITH_"))}
    return kept | {
        "SLACK_API_URL": slack.api_url,
        "ODDSMITH_MODEL": str(model_folder),
        "PYTHONPATH": str(ROOT),
    }


@pytest.fixture
def tokens(slack, env):
    return env | {"SLACK_BOT_TOKEN": slack.bot_token, "SLACK_APP_TOKEN": slack.app_token}


def run(env, *arguments, input=b""):
    return subprocess.run([*ODDSMITH, *arguments], env=env, input=input, capture_output=True, timeout=60)


def refusal(done):
    assert done.returncode == 1
    (line,) = done.stderr.decode().splitlines()
    return line


@contextmanager
def serving(env, command="serve"):
    with subprocess.Popen([*ODDSMITH, command], env=env, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any("Connected" in line for line in process.stderr)
            yield process
        finally:
            process.kill()


def test_help_loads_nothing_heavy(env):
    probe = "import sys, bot.cli; print({'numpy', 'pydantic', 'rich', 'slack_sdk'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", probe], env=env).strip() == b"set()"


@pytest.mark.parametrize("name", main.commands)
def test_every_command_has_help_and_is_in_the_manual(name):
    assert main.commands[name].help
    assert f"oddsmith {name}" in (ROOT / "docs" / "running.md").read_text("utf-8")


@pytest.mark.parametrize(("command", "stop"), [("serve", signal.SIGTERM), ("start", signal.SIGINT)])
def test_serving_stops_cleanly(slack, tokens, command, stop):
    with serving(tokens, command) as process:
        slack.wait_for_socket()
        slack.person("ana").command(channel := slack.channel(), "Will it rain tomorrow?")
        slack.wait_for(lambda: slack.cards(channel))
        process.send_signal(stop)
        assert process.wait(30) == 0
        assert "Traceback" not in process.stderr.read()


def test_one_server_to_a_database_until_it_dies(tokens):
    Path("link.db").symlink_to("oddsmith.db")
    with serving(tokens):
        assert "already running" in refusal(run(tokens | {"ODDSMITH_DB": "link.db"}, "serve"))
    with serving(tokens) as after_a_kill:
        assert after_a_kill.poll() is None


def test_start_without_tokens_chats_from_a_pipe_saved_on_windows(env):
    done = run(env, "start", input="\ufeff/as ana\r\n/forecast Will café sales double?\r\n70%\r\n".encode())
    assert (done.returncode, done.stderr) == (0, b"")
    (question,) = json.loads(run(env | {"PYTHONIOENCODING": "ascii"}, "export").stdout)["questions"]
    assert (question["title"], question["forecasts"]) == ("Will café sales double?", {"ana": 0.7})


def test_an_export_of_nothing_is_empty_and_creates_nothing(env):
    assert json.loads(run(env, "export").stdout)["questions"] == []
    assert list(Path().iterdir()) == []


def test_an_export_imports(env):
    run(env, "chat", "--as", "ana", input=b"/forecast Will it rain?\n70%\n")
    Path("all.json").write_bytes(run(env, "export").stdout)
    other = env | {"ODDSMITH_DB": "other.db"}
    assert run(other, "import", "all.json").returncode == 0
    assert json.loads(run(other, "export").stdout)["questions"][0]["forecasts"] == {"ana": 0.7}


def test_failures_end_in_one_line(env):
    assert "oddsmith setup" in refusal(run(env, "serve"))
    assert "not a xoxb- token" in refusal(run(env | {"SLACK_BOT_TOKEN": "“xoxb-fake”"}, "serve"))
    assert "No such file" in refusal(run(env | {"ODDSMITH_DB": "nowhere/oddsmith.db"}, "chat"))
    assert "UTF-8" in refusal(run(env, "chat", input="70%".encode("utf-16")))
    Path("oddsmith.db").write_text("not a database, " * 100)
    assert "damaged" in refusal(run(env, "export"))


@pytest.mark.parametrize("command", ["export", "chat"])
def test_a_closed_pipe_ends_in_one_line(env, command):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*ODDSMITH, command], env=env, input=b"", stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert "closed" in refusal(done)


def test_a_report_is_one_page_on_standard_output(env):
    assert "no database" in refusal(run(env, "report", "--channel", "terminal")).lower()
    said = "/forecast Will café sales double? #okr\n70%\n/forecast Will it snow?\n"
    run(env, "chat", "--as", "ana", input=said.encode())
    done = run(
        env | {"PYTHONIOENCODING": "ascii"}, "report", "this", "year", "--channel=terminal", "--tag=OKR"
    )
    page = done.stdout.decode()
    assert page.lower().startswith("<!doctype html>") and "café sales" in page and "snow" not in page
    assert "terminal" in refusal(run(env, "report", "--channel", "C0NONE"))
    assert "whenever" in refusal(run(env, "report", "whenever", "--channel", "terminal"))
