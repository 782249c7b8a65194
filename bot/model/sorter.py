"""The adapted model: the encoder, and the small layers that turn its vectors into chances."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from bot.model.encoder import TRAINED, Array, Encoder
from bot.model.inputs import Vocabulary
from bot.model.sorting import ACTS, LEANS, MarkedWord, Marks, Sorting

ADAPTER = TRAINED / "adapter.safetensors"


class Sorter:
    """Sorts messages, in one pass over the question and the message together. The first takes a moment."""

    def __init__(self, base: Path, adapter: Path = ADAPTER) -> None:
        self._base, self._adapter = base, adapter
        self._heads = {
            name: tensor for name, tensor in _tensors(adapter).items() if name.startswith("heads.")
        }

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self._base)

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self._base, _tensors(self._adapter))

    def sort(self, text: str, *, title: str, kind: str, options: Sequence[str], after_aside: bool) -> Sorting:
        """What a message says about a question."""
        row = self._vocabulary.row(text, title=title, kind=kind, options=options, after_aside=after_aside)
        encoded = self._encoder.encode([piece.id for piece in row.pieces], row.roles)
        question, vectors = encoded[: row.first], encoded[row.first :]
        hoped, feared = _softmax(self._head("wish", question.mean(axis=0)))
        summary = _softmax(self._head("attention", vectors)[:, 0]) @ vectors
        acts = _softmax(self._head("act", summary)).tolist()
        leans = _softmax(self._turned_head("lean", summary, hoped - feared)).tolist()
        marks = _softmax(self._turned_head("mark", vectors, hoped - feared)).tolist()
        words = [
            MarkedWord(piece.start, piece.end, Marks(same, opposite, total))
            for piece, (_, same, opposite, total) in zip(row.pieces[row.first :], marks, strict=True)
        ]
        return Sorting(dict(zip(ACTS, acts, strict=True)), dict(zip(LEANS, leans, strict=True)), words)

    def _turned_head(self, name: str, vectors: Array, sign: float) -> Array:
        """Scores of which one part turns with the question: good news is for a launch, but against a delay.

        `sign` runs from 1, if the question's event is hoped for, to -1 if it is feared.
        """
        return self._head(name, vectors) + sign * self._head(f"{name}.turned", vectors)

    def _head(self, name: str, vectors: Array) -> Array:
        return vectors @ self._heads[f"heads.{name}.weight"].T + self._heads[f"heads.{name}.bias"]


def _tensors(file: Path) -> dict[str, Array]:
    return {name: tensor.astype(np.float32) for name, tensor in load_file(file).items()}


def _softmax(scores: Array) -> Array:
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))
