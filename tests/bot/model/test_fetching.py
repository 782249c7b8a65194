"""Fetching the base model from a stand-in for Hugging Face, and doing without it."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from bot.model.base import REPOSITORY, REVISION, SHA256, TOKENIZER, WEIGHTS, find
from tests.bot.operating.test_cli import ROOT, run


class Hub(BaseHTTPRequestHandler):
    """Serves `server.files` at the pinned revision, and nothing else."""

    def do_HEAD(self):
        self.server.requests.append((self.path, self.headers))
        name = self.path.removeprefix(f"/{REPOSITORY}/resolve/{REVISION}/")
        if name not in self.server.files:
            return self.send_error(403)
        self.send_response(200)
        self.send_header("X-Repo-Commit", REVISION)
        self.send_header("ETag", SHA256[name])
        self.send_header("Content-Length", len(self.server.files[name]))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(self.server.files[name])

    def do_GET(self):
        self.do_HEAD()

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(model_folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files = {name: (model_folder / name).read_bytes() for name in SHA256}
        server.requests = []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def env(hub, slack, tmp_path, monkeypatch):
    """A machine that has never had the model."""
    monkeypatch.chdir(tmp_path)
    kept = {
        k: v for k, v in os.environ.items() if not k.startswith(("SLACK_", "ODDSMITH_", "HF_", "HUGGING"))
    }
    hugging_face = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HOME": str(tmp_path / "cache")}
    return kept | hugging_face | {"SLACK_API_URL": slack.api_url, "PYTHONPATH": str(ROOT)}


def test_it_is_fetched_once_and_anonymously(env, hub):
    assert run(env | {"HF_TOKEN": "hf_theirs"}, "fetch-model").returncode == 0
    assert {path.rpartition("/")[2] for path, _ in hub.requests} == {TOKENIZER, WEIGHTS}
    assert not any("Authorization" in headers for _, headers in hub.requests)
    hub.requests.clear()
    again = run(env, "fetch-model", "--quiet")
    assert (again.returncode, again.stdout, again.stderr) == (0, b"", b"")
    assert run(env, "chat").stderr == b""
    assert hub.requests == []


def test_a_damaged_folder_is_named_and_mended(env):
    env["ODDSMITH_MODEL"] = "model"
    run(env, "fetch-model")
    with Path("model", WEIGHTS).open("r+b") as weights:
        weights.truncate(1000)
    assert "in model is missing or damaged" in run(env, "doctor").stdout.decode()
    assert run(env, "fetch-model").returncode == 0
    assert find(Path("model")) == Path("model")


def test_other_weights_are_refused(env, hub):
    hub.files[WEIGHTS] = b"other weights"
    done = run(env, "fetch-model")
    assert done.returncode == 1
    assert "arrived damaged" in done.stderr.decode()


def test_a_failed_fetch_does_not_fail_the_setup(env, hub, slack):
    hub.files.clear()
    done = run(env, "setup", input=f"{slack.bot_token}\n{slack.app_token}\n".encode())
    assert done.returncode == 0
    assert "could not be fetched" in done.stderr.decode().splitlines()[-1]
    assert slack.bot_token in Path(".env").read_text()


def test_without_it_the_chat_says_what_to_run_and_takes_exact_lines(env, hub):
    done = run(env, "chat", "--as", "ana", input=b"/forecast Will it rain?\n70%\n")
    assert "Run `oddsmith fetch-model`" in done.stderr.decode()
    assert json.loads(run(env, "export").stdout)["questions"][0]["forecasts"] == {"ana": 0.7}
    assert hub.requests == []
