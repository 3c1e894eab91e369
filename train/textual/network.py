"""A small network that scores each word from the five words around it, as internal/textual applies it."""

import random
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from textual.words import Word
from topics.encoder import DIM, Encoder, matrix_bytes

WIDTH = 48
REACH = 2
_ANCHOR_WIDTH = DIM - WIDTH * (2 * REACH + 1)
_MAGIC = b"SLWIN\x00\x00\x01"
_VECTOR_GAIN = 8  # brings a unit vector's numbers near the size of the other inputs
_encoder = cache(Encoder)


@cache
def vector(text: str) -> NDArray[np.float32]:
    return _encoder().embed(text)


@dataclass
class Input:
    """A sentence. Each word has hashed features, of which 0 means none, and a farther word that it also sees."""

    words: list[Word]
    features: NDArray[np.int64]
    anchors: list[int]


class Network(nn.Module):
    def __init__(self, bits: int, hidden: int, outputs: int, dropout: float, forget: Sequence[float]) -> None:
        """`forget` is, for each feature of a word, the chance that a training step goes without it."""
        super().__init__()
        self.bits, self.forget = bits, torch.tensor(forget)
        self.table = nn.Parameter(torch.zeros(2**bits, WIDTH))
        self.project = nn.Linear(DIM, WIDTH, bias=False)
        self.hidden = nn.Linear(DIM, hidden)
        self.output = nn.Linear(hidden, outputs)
        self.dropout = dropout

    def _drop(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        return values * ((torch.rand_like(values) > self.dropout) / (1 - self.dropout))

    def forward(self, batch: Sequence[Input]) -> Tensor:
        """Return a row of scores for each word of the batch."""
        features = torch.from_numpy(np.concatenate([item.features for item in batch]))
        present = features != 0
        if self.training:
            present &= torch.rand(features.shape) >= self.forget
        vectors = torch.from_numpy(np.array([vector(word.text) for item in batch for word in item.words]))
        rows = nn.functional.embedding(features >> 32 - self.bits, self.table)
        words = self._drop((rows * present[..., None]).sum(1) + self.project(self._drop(vectors) * _VECTOR_GAIN))
        lengths = [len(item.words) for item in batch]
        # Sentences are laid end to end with empty words between them.
        places = torch.from_numpy(np.arange(len(words)) + REACH * np.repeat(np.arange(len(batch)) + 1, lengths))
        line = torch.zeros(len(words) + REACH * (len(batch) + 1), WIDTH).index_copy(0, places, words)
        anchors = np.concatenate([item.anchors for item in batch]) + np.repeat(np.cumsum([0, *lengths[:-1]]), lengths)
        window = [line.index_select(0, places + offset) for offset in range(-REACH, REACH + 1)]
        seen = torch.cat([*window, words[:, :_ANCHOR_WIDTH].index_select(0, torch.from_numpy(anchors))], 1)
        scores: Tensor = self.output(self._drop(self.hidden(seen).relu()))
        return scores

    def write(self, file: Path) -> None:
        weights = {name: value.numpy() for name, value in self.state_dict().items()}
        step = float(np.abs(weights["table"]).max()) / 127
        parts = [
            _MAGIC + struct.pack("<BBBf", self.bits, self.hidden.out_features, self.output.out_features, step),
            *(weights[name].astype("<f4").tobytes() for name in ("hidden.bias", "output.bias", "output.weight")),
            matrix_bytes(weights["project.weight"] * _VECTOR_GAIN),
            matrix_bytes(weights["hidden.weight"]),
            np.round(weights["table"] / step).astype(np.int8).tobytes(),
        ]
        file.write_bytes(b"".join(parts))


Example = TypeVar("Example")


def fit(network: Network, epochs: list[list[Example]], loss: Callable[[list[Example]], Tensor], rate: float) -> None:
    """Train on each epoch's examples in turn, with a rate that falls to zero."""
    size, chance = 96, random.Random(1)
    shuffled = (chance.sample(examples, len(examples)) for examples in epochs)
    batches = [examples[start : start + size] for examples in shuffled for start in range(0, len(examples), size)]
    optimizer = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(batches))
    network.train()
    for batch in batches:
        optimizer.zero_grad()
        torch.autograd.backward(loss(batch))
        optimizer.step()
        schedule.step()
    network.eval().requires_grad_(False)
