"""The sentence model, which sorts messages and points at their figures. It runs in this process.

Importing this package is quick: the libraries are imported by `load`.
"""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from bot.model.sorting import Sorting

if TYPE_CHECKING:
    from bot.model.comparer import Comparer
    from bot.model.sorter import Sorter

# Both libraries report their use to their makers, unless told not to before they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

_sorter: "Sorter | None" = None
_comparer: "Comparer | None" = None


def load(folder: Path | None) -> bool:
    """Load the model, once, from `folder` or else Hugging Face's cache. False if it is missing or damaged.

    This never uses the network. The layers are built for the first sentence, so that `chat` starts quickly.
    """
    global _sorter, _comparer
    if _sorter:
        return True

    from bot.model.base import find

    base = find(folder)
    if base is None:
        return False

    from bot.model.comparer import Comparer
    from bot.model.sorter import Sorter

    _sorter, _comparer = Sorter(base), Comparer(base)
    return True


def is_loaded() -> bool:
    """Whether `load` has succeeded, so that sentences can be read."""
    return _sorter is not None


def sort(text: str, *, title: str, kind: str, options: Sequence[str], after_aside: bool) -> Sorting | None:
    """What a message says about a question, or None if no model is loaded. Any thread may call it.

    `after_aside` says that the message before it asked about something else.
    """
    if _sorter is None:
        return None
    return _sorter.sort(text, title=title, kind=kind, options=options, after_aside=after_aside)


def likeness(text: str, others: Sequence[str]) -> list[float] | None:
    """How alike in meaning `text` is to each of `others`, or None if no model is loaded.

    Unrelated texts get about 0, and the same text 1. The first call takes a moment.
    """
    if _comparer is None:
        return None
    return _comparer.likeness(text, others)
