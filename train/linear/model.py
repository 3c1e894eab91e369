"""Turns texts into a matrix for scikit-learn, and writes the fitted weights for internal/linear."""

import struct
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from linear.features import Shape
from topics.encoder import Encoder

_MAGIC = b"SLLIN\x00\x00\x01"


class Design:
    """The columns of a model: n-gram buckets at unit length, then the encoder's vector.

    An n-gram counts by its rarity in the training texts; one seen in fewer than `least` of them is ignored.
    `dense` scales the encoder's vector: the higher, the more the fit leans on meaning and less on wording.
    """

    def __init__(self, texts: Sequence[str], shape: Shape, dense: float = 1.0, least: int = 1) -> None:
        self.shape, self.dense, self._encoder = shape, dense, Encoder()
        presence = self._presence(texts)
        seen = np.asarray(presence.sum(0)).ravel()
        rarity = np.log((1 + len(texts)) / (1 + seen)) + 1
        self._used = np.flatnonzero(seen >= least)
        self._values = np.round(rarity[self._used] * 255 / rarity.max())
        self.training = self._join(presence, texts)

    def matrix(self, texts: Sequence[str]) -> sparse.csr_matrix:
        """Return the rows of other texts; those of the training texts are in `training`."""
        return self._join(self._presence(texts), texts)

    def _presence(self, texts: Sequence[str]) -> sparse.csr_matrix:
        rows = [self.shape.buckets(text) for text in texts]
        columns, starts = np.concatenate(rows), np.cumsum([0, *map(len, rows)])
        return sparse.csr_matrix((np.ones(len(columns), np.float32), columns, starts), (len(rows), 2**self.shape.bits))

    def _join(self, presence: sparse.csr_matrix, texts: Sequence[str]) -> sparse.csr_matrix:
        grams = presence[:, self._used] @ sparse.diags(self._values)
        lengths = np.sqrt(np.asarray(grams.power(2).sum(1)).ravel())
        vectors = np.stack([self._encoder.embed(text) for text in texts]) * self.dense
        return sparse.hstack([sparse.diags(1 / np.maximum(lengths, 1)) @ grams, vectors], "csr")

    def write(self, file: Path, coefficients: NDArray[np.float64], intercepts: ArrayLike) -> None:
        """Store a fit, as in `coef_` and `intercept_`, with one byte for each n-gram weight."""
        rows = np.atleast_2d(coefficients)
        grams, dense = np.hsplit(rows, [len(self._used)])
        steps = np.abs(grams).max(1) / 127
        table = np.zeros((2**self.shape.bits, 1 + len(rows)), np.uint8)
        table[self._used, 0] = self._values
        table[self._used, 1:] = np.round(grams.T / steps).astype(np.int8).view(np.uint8)
        outputs = np.column_stack([np.atleast_1d(intercepts), steps, dense * self.dense]).astype("<f4")
        header = _MAGIC + struct.pack("<B?B", self.shape.bits, self.shape.pieces, len(rows))
        file.write_bytes(header + outputs.tobytes() + table.tobytes())
