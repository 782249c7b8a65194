"""How alike two texts are, by the base model as it was published."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from bot.model.encoder import Array, Encoder
from bot.model.inputs import OPENING, SEPARATOR, Vocabulary

_PIECES = 254
"""The base model was made to read 256, with the opening and the separator."""
_REMEMBERED = 1024
"""Each new line of a trail is compared with much the same earlier ones, so their meanings are kept."""


class Comparer:
    """Compares texts. It takes no memory until it is first used."""

    def __init__(self, base: Path) -> None:
        self._base = base
        self._meaning = lru_cache(maxsize=_REMEMBERED)(self._read)

    def likeness(self, text: str, others: Sequence[str]) -> list[float]:
        """The cosine between the meaning of `text` and that of each of `others`."""
        meaning = self._meaning(text)
        return [float(meaning @ self._meaning(other)) for other in others]

    def _read(self, text: str) -> Array:
        """The mean of the pieces' vectors, scaled to a length of 1."""
        ids = [OPENING, *self._vocabulary.ids(text)[:_PIECES], SEPARATOR]
        mean = self._encoder.encode(ids, roles=[0] * len(ids)).mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean))

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self._base)

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self._base, adapter={})
