"""Settings, from the environment or a `.env` file."""

import re
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from core.refusal import require


def require_command_name(command: str) -> None:
    """Refuse a slash command that Slack could never send."""
    require(
        re.fullmatch(r"/[^\s/]{1,31}", command) and command == command.lower(),
        "ODDSMITH_COMMAND must be a slash and up to 31 lower-case characters, such as /odds.",
    )


class Settings(BaseSettings):
    """Each is read from the variable of the same name, in capitals."""

    model_config = SettingsConfigDict(
        env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    slack_bot_token: SecretStr | None = None
    slack_app_token: SecretStr | None = None
    slack_signing_secret: SecretStr | None = None
    slack_api_url: str = "https://slack.com/api/"
    oddsmith_db: Annotated[Path, AfterValidator(Path.expanduser)] = Path("oddsmith.db")
    oddsmith_model: Annotated[Path, AfterValidator(Path.expanduser)] | None = None
    oddsmith_command: str = "/forecast"
