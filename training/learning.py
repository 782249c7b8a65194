"""Fitting the adapter to the messages, and its confidence to messages that it has not seen."""

import time
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from bot.model.inputs import ModelInput, Piece, Vocabulary
from bot.model.sorting import ACTS, LEANS
from training.messages import MARKS, Figure, Message
from training.network import Network, Scores
from training.phrasings import phrased
from training.variants import varied

WEIGHT_DECAY = 0.1
"""Pulls the matrices back toward the base model's, which helps with writers who are unlike ours."""
BATCH_PIECES = 1000
WARM_UP = 0.06
MASKED = 0.1
"""The share of uncommon pieces that is hidden, so that no message can be known by one of its words."""
TOO_SHORT_TO_MASK = 14
MASK, FIRST_UNCOMMON = 103, 3000
"""The base model's [MASK], and the piece at which its thousand commonest words end."""
UNLABELLED = -100
"""The answer that `cross_entropy` leaves out."""


class Batch(NamedTuple):
    """Rows of about the same length, padded with zeros, and their right answers."""

    ids: Tensor
    roles: Tensor
    answers: Scores


def learn(
    network: Network, vocabulary: Vocabulary, messages: list[Message], passes: int, rate: float
) -> None:
    """Train with AdamW, at a rate that rises briefly and then falls in a line to nothing."""
    random, began = Random(0), time.monotonic()
    changes = [tensor for name, tensor in network.adapter.items() if name.endswith((".up", ".down"))]
    others = [tensor for name, tensor in network.adapter.items() if not name.endswith((".up", ".down"))]
    groups = [{"params": changes, "weight_decay": WEIGHT_DECAY}, {"params": others, "weight_decay": 0}]
    optimiser = torch.optim.AdamW(groups, fused=True)
    for number in range(passes):
        batches, total = _batches(vocabulary, varied(messages + phrased(random), random)), 0.0
        random.shuffle(batches)
        for step, batch in enumerate(batches, start=1):
            done = (number + step / len(batches)) / passes
            for group in optimiser.param_groups:
                group["lr"] = rate * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
            loss = _loss(network.scores(_masked(batch), batch.roles), batch.answers)
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.adapter.values(), 1.0)
            optimiser.step()
            total += loss.item()
        print(
            f"Pass {number + 1}: loss {total / len(batches):.3f}, {time.monotonic() - began:.0f} s",
            flush=True,
        )


@torch.no_grad()
def calibrate(network: Network, vocabulary: Vocabulary, messages: list[Message]) -> None:
    """Divide each head by the temperature that best fits these messages (Guo and others, 2017)."""
    batches = _batches(vocabulary, messages)
    scored = [network.scores(batch.ids, batch.roles) for batch in batches]
    for head in "act", "lean", "mark":
        scores = torch.cat([getattr(each, head).flatten(end_dim=-2) for each in scored])
        answers = torch.cat([getattr(batch.answers, head).flatten() for batch in batches])
        temperatures = torch.arange(0.5, 4, 0.05)
        losses = torch.stack([functional.cross_entropy(scores / each, answers) for each in temperatures])
        temperature = temperatures[losses.argmin()]
        for name, tensor in network.adapter.items():
            if name.startswith(f"heads.{head}."):
                tensor /= temperature
        print(f"Temperature of the {head} head: {temperature:.2f}")


def _masked(batch: Batch) -> Tensor:
    """The batch's pieces, with a few of each message's hidden.

    A statement's figures never are. Nor is any word of a short message or of one about the opposite event,
    since the label may turn on it.
    """
    marks, in_message = batch.answers.mark, batch.roles % 2 == 1
    can_hide = (batch.ids >= FIRST_UNCOMMON) & in_message & (marks <= MARKS.index("none"))
    can_hide &= ~(marks == MARKS.index("opposite")).any(dim=1, keepdim=True)
    can_hide &= in_message.sum(dim=1, keepdim=True) > TOO_SHORT_TO_MASK
    return batch.ids.masked_fill(can_hide & (torch.rand(batch.ids.shape) < MASKED), MASK)


def _loss(scores: Scores, answers: Scores) -> Tensor:
    """Every message weighs the same, however many share its batch."""
    act = functional.cross_entropy(scores.act, answers.act, reduction="sum", label_smoothing=0.02)
    lean = functional.cross_entropy(scores.lean, answers.lean, reduction="sum", label_smoothing=0.05)
    mark = functional.cross_entropy(scores.mark.transpose(1, 2), answers.mark, reduction="sum")
    wish = functional.cross_entropy(scores.wish, answers.wish, reduction="sum", label_smoothing=0.02)
    return (act + lean + 0.5 * mark + 0.3 * wish) / 32


def _batches(vocabulary: Vocabulary, messages: list[Message]) -> list[Batch]:
    rows = [(vocabulary.row(message.text, **message.setting), message) for message in messages]
    groups = [[]]
    for row, message in sorted(rows, key=lambda pair: len(pair[0].pieces)):
        if (len(groups[-1]) + 1) * len(row.pieces) > BATCH_PIECES:
            groups.append([])
        groups[-1].append((row, message))
    return [_batch(group) for group in groups]


def _batch(group: list[tuple[ModelInput, Message]]) -> Batch:
    ids, roles, acts, leans, marks, wishes = [], [], [], [], [], []
    for row, message in group:
        ids.append([piece.id for piece in row.pieces])
        roles.append(row.roles)
        acts.append(ACTS.index(message.act))
        leans.append(LEANS.index(message.lean) if message.lean else UNLABELLED)
        marks.append(_marks(row, message))
        wishes.append(LEANS.index(message.wish) if message.wish else UNLABELLED)
    answers = Scores(
        torch.tensor(acts), torch.tensor(leans), _padded(marks, UNLABELLED), torch.tensor(wishes)
    )
    return Batch(_padded(ids, 0), _padded(roles, 0), answers)


def _marks(row: ModelInput, message: Message) -> list[int]:
    """Talk teaches no marks, so a mark's chance is its chance given that the message states something."""
    if message.act in ("talk", "aside"):
        return [UNLABELLED] * len(row.pieces)
    figures = message.figures
    return [UNLABELLED] * row.first + [_mark(piece, figures) for piece in row.pieces[row.first :]]


def _mark(piece: Piece, figures: list[Figure]) -> int:
    for figure in figures:
        if figure.start < piece.end and piece.start < figure.end:
            return MARKS.index(figure.mark)
    return MARKS.index("none")


def _padded(rows: list[list[int]], padding: int) -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=padding)
