"""Telling what a file is, so that one which cannot be imported is called by its name."""

import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from bot.files.spreadsheets.table import listed, shown, tidy
from core.refusal import Refusal, require

LARGEST_FILE = 500_000_000
MAKE_A_CSV = (
    "Turn it into a CSV with a row for each forecast or question, with a spreadsheet or `jq`, "
    "and import that. It can keep its own names as headings."
)

_SAVE_AS_CSV = "Open it, save the sheet as CSV UTF-8, and import that."
_UNPACK = "Unpack it, and import the file inside."
_SIGNATURES = {
    b"\x1f\x8b": "compressed with gzip. Unpack it with `gunzip`, and import the file inside.",
    b"BZh91AY": f"compressed with bzip2. {_UNPACK}",
    b"\xfd7zXZ": f"compressed with xz. {_UNPACK}",
    b"\x28\xb5\x2f\xfd": f"compressed with zstd. {_UNPACK}",
    b"7z\xbc\xaf": f"a 7-Zip archive. {_UNPACK}",
    b"\xd0\xcf\x11\xe0": f"an Excel workbook or another Office file. {_SAVE_AS_CSV}",
    b"PAR1\x15": f"a Parquet file. {MAKE_A_CSV}",
    b"%PDF-": "a PDF. Import the spreadsheet that it was made from, saved as CSV UTF-8.",
    b"SQLite format 3": "an SQLite database. If it is a backup of Oddsmith, use `oddsmith restore`.",
}


@contextmanager
def opened(path: Path) -> Iterator[TextIO]:
    """A file as text. Any other kind of file is refused, with what to do about it."""
    name = tidy(path.name)
    require(
        path.stat().st_size <= LARGEST_FILE, f"A file can have at most {LARGEST_FILE // 10**6} MB: split it."
    )
    try:
        with path.open(encoding="utf-8-sig") as file:
            if kind := _binary_kind(path, file.buffer.peek(16)):  # type: ignore[attr-defined]
                raise Refusal(f"{name} is {kind}")
            yield file
    except UnicodeDecodeError:
        raise Refusal(f"{name} is not UTF-8 text. In a spreadsheet, save it as CSV UTF-8.") from None


def read_text(path: Path) -> str:
    """A file's text."""
    with opened(path) as file:
        return file.read()


def _binary_kind(path: Path, start: bytes) -> str | None:
    if not start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return next((kind for signature, kind in _SIGNATURES.items() if start.startswith(signature)), None)
    try:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return "a zip archive that is damaged or cut short. Download it again, and unpack it."
    if any(name.startswith("xl/") for name in names):
        return f"an Excel workbook. {_SAVE_AS_CSV}"
    if "content.xml" in names:
        return f"an OpenDocument file. {_SAVE_AS_CSV}"
    inside = listed(shown(name) for name in names if name.lower().endswith((".csv", ".tsv", ".json")))
    return f"a zip archive. {_UNPACK}" + (f" It holds {inside}." if inside else "")


def is_json(name: str, start: str) -> bool:
    """Whether a file that starts so is one JSON value, and not a table. Other kinds of text are refused."""
    start = start.lstrip()
    require(start, f"{name} is empty.")
    require(
        not re.match(r"<(!doctype|html|\?xml)", start, re.IGNORECASE),
        f"{name} is a web page or XML. If it should be a download, sign in and fetch it again. "
        "Otherwise open it in a spreadsheet, and save it as CSV UTF-8.",
    )
    require(not _is_json_lines(start), f"{name} is JSON Lines, with one object on each line. {MAKE_A_CSV}")
    return bool(re.match(r'\{|\[\s*[{\[\]"]', start))


def _is_json_lines(start: str) -> bool:
    first, _, rest = start.partition("\n")
    try:
        return isinstance(json.loads(first), dict) and rest.lstrip().startswith("{")
    except (RecursionError, ValueError):
        return False
