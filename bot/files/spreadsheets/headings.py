"""Which of a table's headings probably holds each field. A guess is only ever shown, and never acted on."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection
from typing import NamedTuple

from bot.files.spreadsheets import cells
from bot.files.spreadsheets.table import Spreadsheet, letters, tidy
from bot.files.spreadsheets.times import looks_like_time
from bot.files.spreadsheets.values import is_an_outcome

OF_A_QUESTION = (
    "channel",
    "question",
    "opened",
    "closes",
    "resolved_at",
    "outcome",
    "tags",
    "kind",
    "visibility",
)
OF_A_FORECAST = ("forecaster", "at", "probability", "option")
JOINING = ("id", "question_id")

_SAMPLE = 50
_WHEN = "(at|on|time|date|timestamp|datetime|utc)*"


def _most(test: Callable[[str], object]) -> Callable[[Collection[str]], bool]:
    return lambda values: 2 * sum(bool(test(value)) for value in values) >= len(values)


_TIMES = _most(looks_like_time)
_NUMBERS = _most(lambda text: (found := cells.number(text)) and 0 <= found[0] <= 100)
_NAMES = _most(lambda text: not text.isdigit())
_WORDS = _most(lambda text: " " in text and not looks_like_time(text[:12]))


class _Hint(NamedTuple):
    """Patterns for the letters of a field's heading, best first, and a test of the values under it."""

    field: str
    patterns: tuple[str, ...]
    fits: Callable[[Collection[str]], bool] = bool


_HINTS = (
    _Hint("question_id", ("(question|ifp|contract|market|prediction|q)id",)),
    _Hint("id", ("(question|ifp|contract|market|prediction|q)id", "id")),
    _Hint(
        "question",
        ("(question|q|market|prediction)?(title|text)|question(name)?",),
        _NAMES,
    ),
    _Hint(
        "question",
        ("description|statement|claim|prediction|forecast|event|market|what", ".*(title|question).*", "name"),
        _WORDS,
    ),
    _Hint(
        "question",
        (
            "(keyresult|kr|okr|goal|milestone|deliverable|bet)(name)?",
            "(objective|project|feature|deal|task|item)(name)?",
        ),
        _NAMES,
    ),
    _Hint(
        "outcome",
        (
            "(question|final|actual)?(resolution|outcome|result)",
            "judge?ment|verdict|resolved(as|to)|(didit)?(happen(ed)?|cametrue|cometrue)|correct|right|actual|truth",
        ),
        lambda values: not _TIMES(values),
    ),
    _Hint("outcome", ("ontime|achieved|met|hit|done|delivered|shipped|won|status",), _most(is_an_outcome)),
    _Hint(
        "probability",
        (
            "(prob(ability)?|p)(of)?yes",
            "(my|your)?(prob(ability)?|confidence|credence|chance|likelihood|percent(age)?|forecast|prediction|estimate|value|p)|%",
            "(?!resolution|.*(resolution|bound|before)).*(prob|confidence|credence|chance|likel).*",
        ),
        _NUMBERS,
    ),
    _Hint(
        "forecaster",
        (
            "(forecaster|user|predictor|member|participant)(user)?(name|label)?",
            "who|person|name|by|author|(forecast|predicted|made)by",
            "owner|assignee|teammember",
            "(forecaster|user|predictor|member|participant)(id|anonymized)",
        ),
        lambda values: not _TIMES(values) or _most(str.isdigit)(values),
    ),
    _Hint(
        "resolved_at",
        (
            "actualresol.*",
            "resolutionknown.*|dateclosed",
            f"{_WHEN}(question)?(resolved|resolution|(last)?judge?ment|judged|settled|known|outcome){_WHEN}",
            f"resolve{_WHEN}|{_WHEN}(delivered|shipped|completed|finished){_WHEN}",
        ),
        _TIMES,
    ),
    _Hint(
        "closes",
        (
            "scheduledclose.*|datesuspend",
            ".*(deadline|clos(e|ing)|due|resolves?by|expir).*",
            f"{_WHEN}(by|ends?|target){_WHEN}",
        ),
        _TIMES,
    ),
    _Hint(
        "at",
        (
            f"(forecast(ed)?|prediction|predicted|response|submitted|lastbet)(created|made)?{_WHEN}|timestamp",
            f"fcast{_WHEN}",
        ),
        _TIMES,
    ),
    _Hint(
        "opened",
        (
            f"{_WHEN}(question|q)?(open(ed)?|asked){_WHEN}",
            f"{_WHEN}(question|q|post)?(creat(ed|ion)|publish(ed)?|start(ed)?|added){_WHEN}",
        ),
        _TIMES,
    ),
    _Hint("at", (f"{_WHEN}(made|when|day|start|created)?{_WHEN}",), _TIMES),
    _Hint("opened", (f"{_WHEN}(made|when|day)?{_WHEN}",), _TIMES),
    _Hint("kind", (".*(type|kind|options)",), lambda values: any(map(cells.is_yes_no, values))),
    _Hint("option", ("(answer)?option",), _most(lambda text: re.fullmatch("[a-z]|yes|no", text.casefold()))),
    _Hint(
        "option",
        (
            "(my|your)?(predict(ion|ed)|forecast|expected|call|pick|answer|side|guess|bet|vote)(outcome|result)?",
        ),
        _most(lambda text: re.fullmatch("y(es)?|no?|true|false", text.casefold())),
    ),
    _Hint("visibility", ("visibility",), lambda values: any(map(cells.is_private, values))),
    _Hint("tags", ("tag|categor(y|ies)|topics?",)),
)
_FAMILIAR = re.compile(
    "|".join(pattern for hint in _HINTS for pattern in hint.patterns if not pattern.startswith((".*", "(?!")))
)


def is_familiar(heading: str) -> bool:
    """Whether these letters are likely to be a heading."""
    return bool(_FAMILIAR.fullmatch(heading))


def guess(table: Spreadsheet, fields: Collection[str]) -> dict[str, str]:
    """Headings for some of these fields, from among the columns that the table does not read yet."""
    values, found = _samples(table), dict[str, str]()
    for field, patterns, fits in _HINTS:
        no_forecasts = "probability" not in found and "probability" not in table.columns
        if field not in fields or field in found or (field in ("forecaster", "at") and no_forecasts):
            continue
        named = (name for pattern in patterns for name in values if re.fullmatch(pattern, letters(name)))
        if heading := next((name for name in named if fits(values[name])), None):
            found[field] = heading
            del values[heading]
    chosen = table.columns | found
    untimed = "at" in fields and "at" not in chosen and chosen.keys() >= {"question", "probability"}
    if untimed and "opened" in found and _varies(table, found["opened"], within=chosen["question"]):
        found["at"] = found.pop("opened")
    return {
        field: tidy(found[field]) for field in (*JOINING, *OF_A_QUESTION, *OF_A_FORECAST) if field in found
    }


def _samples(table: Spreadsheet) -> dict[str, set[str]]:
    """Some of the values in each column that is not read yet, has any, and has a heading of its own."""
    unread, values = set(table.unread()), defaultdict[str, set[str]](set)
    places = {k: name for k, name in enumerate(table.header[:200]) if name in unread and len(name) <= 80}
    for _, row in table.body():
        for place, name in places.items():
            if place < len(row) and len(values[name]) < _SAMPLE and not cells.is_blank(row[place]):
                values[name].add(row[place])
    return {name: some for name, some in values.items() if some and len(table.places(name)) == 1}


def _varies(table: Spreadsheet, heading: str, *, within: str) -> bool:
    """Whether rows that agree in one column differ in another."""
    a, b = table.places(within)[0], table.places(heading)[0]
    pairs = {(row[a], row[b]) for _, row in table.body() if len(row) > max(a, b)}
    return len(pairs) > len(dict(pairs))
