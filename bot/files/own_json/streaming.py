"""Reading a JSON file a piece at a time."""

from collections.abc import Collection, Iterable, Iterator
from functools import partial
from typing import IO, Any, TextIO

import ijson

from bot.files.spool import Spool
from bot.files.spreadsheets.table import tidy
from core.refusal import Refusal

Events = Iterator[tuple[str, Any]]

_PIECE = 16_000
"""Characters. Even at four bytes each, they fit the buffer that the parser reads into."""
_END_OF_OBJECT, _END_OF_LIST = ("end_map", None), ("end_array", None)


class _Lines:
    """Gives the parser at most a line at a time, so that an error has a line number."""

    def __init__(self, parts: Iterable[TextIO]) -> None:
        self._pieces = (piece for part in parts for piece in iter(partial(part.readline, _PIECE), ""))
        self._ended, self.number = True, 0

    def read(self, size: int) -> bytes:
        piece = next(self._pieces, "") if size else ""
        if piece:
            self.number += 1 if self._ended else 0
            self._ended = piece.endswith("\n")
        return piece.encode()


def fields(
    parts: Iterable[TextIO], wanted: Collection[str], long: Collection[str], spare: IO[bytes]
) -> dict[str, Any]:
    """The `wanted` fields of the file's one object. Those that are `long` lists go to `spare` as spools."""
    lines, found = _Lines(parts), dict[str, Any]()
    events: Events = ijson.basic_parse(lines, use_float=True)  # without it, a huge integer crashes ijson
    try:
        if next(events)[0] != "start_map":
            return found
        for _, name in iter(events.__next__, _END_OF_OBJECT):
            event, value = next(events)
            if name in long and event == "start_array":
                found[name] = spool = Spool[Any](spare)
                for item in iter(events.__next__, _END_OF_LIST):
                    spool.append(_value(events, *item))
            elif name in wanted:
                found[name] = _value(events, event, value)
            else:
                _pass_over(events, event)
        next(events, None)  # the parser objects to anything after the object
    except UnicodeDecodeError:
        raise
    except (ijson.JSONError, RecursionError, ValueError) as error:
        cause = tidy(str(error).partition("\n")[0])[:100].rstrip(".")
        raise Refusal(
            f"The file starts like JSON, but is damaged or cut short: {cause} at line {lines.number}."
        ) from None
    return found


def _value(events: Events, event: str, value: Any) -> Any:
    """The value that starts with an event."""
    if event == "start_map":
        return {name: _value(events, *next(events)) for _, name in iter(events.__next__, _END_OF_OBJECT)}
    if event == "start_array":
        return [_value(events, *item) for item in iter(events.__next__, _END_OF_LIST)]
    return value


def _pass_over(events: Events, event: str) -> None:
    """Read to the end of the value that starts with an event, and keep none of it."""
    steps = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
    depth = steps.get(event, 0)
    while depth:
        depth += steps.get(next(events)[0], 0)
