"""The options of `oddsmith import`, and the command that gives them."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path

_FLAGS = {"columns": "--column", "outcomes": "--outcome"}


@dataclass(frozen=True)
class ImportOptions:
    """How to read a table. `columns` has a heading for a field, and `outcomes` a meaning for a value."""

    channel: str | None = None
    questions: Path | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    forecaster: str | None = None
    outcomes: Mapping[str, str] = field(default_factory=dict)
    percent: bool = False
    dates: str | None = None
    zone: str | None = None
    names: Path | None = None
    unshared: bool = False
    skip_bad_rows: bool = False

    def given(self, *names: str) -> list[str]:
        """The flags of those of these options, or else of all, that have a value."""
        names = names or tuple(option.name for option in fields(self))
        return [_flag(name) for name in names if getattr(self, name)]

    def command(self, path: Path) -> str:
        """The command, quoted for a shell.

        >>> print(ImportOptions(columns={"at": "Made on"}, percent=True).command(Path("a.csv")))
        oddsmith import a.csv --column 'at=Made on' --percent
        """
        words = ["oddsmith", "import", f"./{path}" if str(path).startswith("-") else str(path)]
        for option in fields(self):
            flag, value = _flag(option.name), getattr(self, option.name)
            if isinstance(value, Mapping):
                words += [word for key, meaning in value.items() for word in (flag, f"{key}={meaning}")]
            elif value:
                words += [flag] if value is True else [flag, str(value)]
        return shlex.join(words)


def _flag(name: str) -> str:
    return _FLAGS.get(name, f"--{name.replace('_', '-')}")
