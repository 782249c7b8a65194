"""The model in PyTorch: the frozen base, the adapter that is learned, and the heads."""

from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from bot.model.base import WEIGHTS
from bot.model.encoder import POSITIONS, ROLES, WORDS, in_graph
from bot.model.sorting import ACTS, LEANS
from training.graph import EPSILON, HEADS, LAYERS, WIDTH
from training.messages import MARKS

RANK = 56
"""The highest that keeps the adapter under 5 MB."""
DROPOUT = 0.1

_HEAD_SIZES = {
    "attention": 1,
    "wish": 2,
    "act": len(ACTS),
    "lean": len(LEANS),
    "lean.turned": len(LEANS),
    "mark": len(MARKS),
    "mark.turned": len(MARKS),
}


class Scores(NamedTuple):
    """Scores before the softmax, or the right answers, for each head."""

    act: Tensor
    lean: Tensor
    mark: Tensor
    wish: Tensor


class Network:
    """The same arithmetic as `bot.model.sorter`, for a batch. `adapter` holds all that is learned."""

    def __init__(self, base: Path) -> None:
        self._base = load_file(base / WEIGHTS)
        self.adapter = {ROLES: self._base[ROLES].repeat(2, 1)}
        for name in sorted(filter(in_graph, self._base)):
            tensor = self._base[name]
            if tensor.ndim == 1:
                self.adapter[name] = tensor.clone()
            else:
                self._base[name] = tensor.bfloat16()
                outputs, inputs = tensor.shape
                self.adapter[f"{name}.up"] = torch.zeros(outputs, RANK)
                self.adapter[f"{name}.down"] = torch.randn(RANK, inputs) / inputs**0.5
        for name, size in _HEAD_SIZES.items():
            self.adapter[f"heads.{name}.weight"] = torch.randn(size, WIDTH) * 0.02
            self.adapter[f"heads.{name}.bias"] = torch.zeros(size)
        for tensor in self.adapter.values():
            tensor.requires_grad_()

    @torch.no_grad()
    def start_from(self, files: list[Path]) -> None:
        """Take the mean of some adapters that were trained from the same seed (Wortsman and others, 2022).

        The mean of their changes to a matrix has too high a rank, so its strongest directions are kept.
        """
        adapters = [{name: tensor.float() for name, tensor in load_file(file).items()} for file in files]
        for name, tensor in self.adapter.items():
            if name.endswith(".up"):
                down = name.removesuffix(".up") + ".down"
                change = torch.stack([each[name] @ each[down] for each in adapters]).mean(dim=0)
                left, strengths, right = torch.linalg.svd(change, full_matrices=False)
                tensor.copy_(left[:, :RANK] * strengths[:RANK])
                self.adapter[down].copy_(right[:RANK])
            elif not name.endswith(".down"):
                tensor.copy_(torch.stack([each[name] for each in adapters]).mean(dim=0))

    def scores(self, ids: Tensor, roles: Tensor) -> Scores:
        """Score rows that are padded with id 0. Dropout applies while gradients are being kept."""
        embedded = self._base[WORDS][ids] + self._base[POSITIONS][: ids.shape[1]]
        embedded = embedded + functional.embedding(roles, self.adapter[ROLES])
        vectors = _dropout(self._normalise("embeddings.LayerNorm", embedded))
        with torch.autocast("cpu", torch.bfloat16):
            for number in range(LAYERS):
                vectors = self._layer(f"encoder.layer.{number}", vectors, padding=ids == 0)
        in_question = (roles % 2 == 0).unsqueeze(-1)
        attention = self._head("attention", vectors).masked_fill(in_question, -torch.inf).softmax(dim=1)
        summary = _dropout((attention * vectors).sum(dim=1))
        question = vectors.masked_fill(~in_question | (ids == 0).unsqueeze(-1), 0)
        first = (roles % 2).argmax(dim=1, keepdim=True)
        wish = self._head("wish", question.sum(dim=1) / first)
        hoped, feared = wish.detach().softmax(dim=1).split(1, dim=1)
        sign = hoped - feared
        lean = self._head("lean", summary) + sign * self._head("lean.turned", summary)
        mark = self._head("mark", vectors) + sign.unsqueeze(1) * self._head("mark.turned", vectors)
        return Scores(self._head("act", summary), lean, mark, wish)

    def _layer(self, name: str, vectors: Tensor, padding: Tensor) -> Tensor:
        query, key, value = (
            self._linear(f"{name}.attention.self.{part}", vectors).unflatten(-1, (HEADS, -1)).transpose(1, 2)
            for part in ("query", "key", "value")
        )
        # On a CPU, this trains several times as fast as `scaled_dot_product_attention`.
        affinity = query @ key.transpose(2, 3) / (WIDTH / HEADS) ** 0.5
        attended = affinity.masked_fill(padding[:, None, None], -torch.inf).softmax(dim=-1) @ value
        change = self._linear(f"{name}.attention.output.dense", attended.transpose(1, 2).flatten(2))
        vectors = self._normalise(f"{name}.attention.output.LayerNorm", vectors + _dropout(change))
        activated = functional.gelu(self._linear(f"{name}.intermediate.dense", vectors))
        change = self._linear(f"{name}.output.dense", activated)
        return self._normalise(f"{name}.output.LayerNorm", vectors + _dropout(change))

    def _linear(self, name: str, vectors: Tensor) -> Tensor:
        vectors = vectors.bfloat16()
        narrow = functional.linear(vectors, self.adapter[f"{name}.weight.down"])
        change = functional.linear(narrow, self.adapter[f"{name}.weight.up"], self.adapter[f"{name}.bias"])
        return functional.linear(vectors, self._base[f"{name}.weight"]) + change

    def _normalise(self, name: str, vectors: Tensor) -> Tensor:
        weight, bias = self.adapter[f"{name}.weight"], self.adapter[f"{name}.bias"]
        return functional.layer_norm(vectors, [WIDTH], weight, bias, EPSILON)

    def _head(self, name: str, vectors: Tensor) -> Tensor:
        return functional.linear(
            vectors, self.adapter[f"heads.{name}.weight"], self.adapter[f"heads.{name}.bias"]
        )


def _dropout(vectors: Tensor) -> Tensor:
    return functional.dropout(vectors, DROPOUT, training=torch.is_grad_enabled())
