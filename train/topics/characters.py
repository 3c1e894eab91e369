"""What Chinese characters, alone and in pairs, are evidence for. They catch names and slang that no word list has."""

import re

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from topics import taxonomy
from topics.evidence import Table, balanced, strongest
from topics.pieces import Pieces

SLOTS = 3
KIND_COUNTS = {"zh": 1.0, "zh term": 2.0, "zh example": 3.0}
UNSEEN_USES = 3  # holds back what was seen once or twice
_RUN = re.compile("[\u3400-\u9fff]+")


def _keys(text: str) -> set[int]:
    """A key has a character in its low 16 bits, and the one before it, or nothing, in the high ones."""
    runs = [list(map(ord, run)) for run in _RUN.findall(text)]
    return {
        key for run in runs for before, one in zip([0, *run], run, strict=False) for key in (one, before << 16 | one)
    }


def build(pieces: Pieces) -> tuple[NDArray[np.int64], Table]:
    """Return the keys in rising order, and the tier-1 branches that each points to."""
    branch_of = taxonomy.branch_matrix().argmax(1)
    uses = [
        (key, branch_of[pieces.outputs[piece]], KIND_COUNTS[pieces.kinds[piece]])
        for piece in pieces.of_kind(*KIND_COUNTS)
        if pieces.outputs[piece] < pieces.topic_count
        for key in _keys(pieces.texts[piece])
    ]
    found, branches, weights = zip(*uses, strict=True)
    keys, rows = np.unique(found, return_inverse=True)
    counts = balanced(csr_matrix((weights, (rows, branches))), 0.6).toarray()
    return keys, strongest(torch.from_numpy(counts / (counts.sum(1, keepdims=True) + UNSEEN_USES)), SLOTS)
