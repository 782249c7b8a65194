import logging

import pytest
from hypothesis import settings

from bot import model
from bot.model.base import find
from bot.settings import Settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def model_folder():
    """Loads the sentence model for every test, and gives the base model's folder."""
    folder = find(Settings().oddsmith_model)
    assert folder, "Run `oddsmith fetch-model` first."
    model.load(folder.resolve())
    return folder.resolve()


@pytest.fixture
def no_model(monkeypatch):
    """The bot as it is when the sentence model is missing."""
    monkeypatch.setattr(model, "_sorter", None)
    monkeypatch.setattr(model, "_comparer", None)


@pytest.fixture
def slack(monkeypatch):
    """The fake workspace. Anything that real Slack would refuse fails the test."""
    from tests.support.fake_slack import FakeSlack
    from tests.support.team import Clock

    for proxy in "http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY":
        monkeypatch.delenv(proxy, raising=False)
    with FakeSlack(Clock()) as fake:
        yield fake
    assert not fake.faults


@pytest.fixture
def team(request, slack, tmp_path, caplog):
    """The bot serving a team over signed HTTP. An error in its log fails the test, unless marked `faulty`."""
    from tests.support.team import Team

    team = Team(slack, tmp_path / "oddsmith.db", getattr(request, "param", "http"))
    team.start()
    yield team
    team.stop()
    errors = [
        r for r in caplog.get_records("call") if r.levelno >= logging.ERROR and r.name.startswith("bot")
    ]
    assert request.node.get_closest_marker("faulty") or not errors, errors[0].getMessage()
