"""What each single word is evidence for: the catalog's counts, lent to words of similar meaning."""

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, diags
from torch import Tensor

from topics.neighbours import nearest

NEIGHBOURS = 16
TOPIC_SLOTS, FILTER_SLOTS = 9, 2


def _kernel(vectors: Tensor, seen: NDArray[np.int64], counts: NDArray[np.float32], width: float) -> csr_matrix:
    """Spread each row over the seen rows nearest to it. The shares of a row far from all sum to less than 1."""
    keys = vectors[seen]
    found = nearest(vectors, keys, NEIGHBOURS)
    parts = zip(vectors.split(2048), found.split(2048), strict=True)
    cosines = np.concatenate([torch.bmm(keys[near], part[:, :, None])[..., 0].numpy() for part, near in parts])
    shares = np.exp((cosines - 1) / width) * np.sqrt(counts[found.numpy()] / np.median(counts))
    shares /= shares.sum(1, keepdims=True) + 0.1
    starts = np.arange(0, shares.size + 1, NEIGHBOURS)
    return csr_matrix((shares.ravel(), found.numpy().ravel(), starts), shape=(len(vectors), len(seen)))


def _strongest(kernel: csr_matrix, chances: csr_matrix, slots: int) -> tuple[Tensor, Tensor]:
    outputs = torch.empty(kernel.shape[0], slots, dtype=torch.long)
    strengths = torch.empty(kernel.shape[0], slots)
    for start in range(0, kernel.shape[0], 4096):
        part = slice(start, start + 4096)
        values, indexes = torch.from_numpy((kernel[part] @ chances).toarray()).float().sqrt().topk(slots + 1)
        # Measured from the first one left out, so that a word spread evenly is evidence for nothing.
        outputs[part], strengths[part] = indexes[:, :-1], values[:, :-1] - values[:, -1:]
    return outputs, strengths


def build(vectors: Tensor, catalog_bags: csr_matrix, subjects: NDArray[np.float16], width: float = 0.15) -> tuple[Tensor, Tensor]:
    """Return, for each encoder row, the outputs that it points to and how strongly, from 0 to 1."""
    counts = catalog_bags.sqrt()
    counts = (diags(np.asarray(counts.sum(1))[:, 0] ** -0.5) @ counts).T.tocsr()
    seen = np.flatnonzero(counts.getnnz(1))
    counts = counts[seen]
    totals = np.asarray(counts.sum(1))[:, 0]
    kernel = _kernel(vectors, seen, totals, width)

    topic_count = len(subjects)
    topics = counts[:, :topic_count]
    # A word that a topic uses also speaks for that topic's subject, though less than a filtering entry's own.
    filters = counts[:, topic_count:] + 0.4 * topics @ csr_matrix(subjects.astype(np.float32))
    topic_outputs, topic_strengths = _strongest(kernel, diags(1 / totals) @ topics, TOPIC_SLOTS)
    filter_outputs, filter_strengths = _strongest(kernel, diags(1 / totals) @ filters, FILTER_SLOTS)
    return torch.hstack([topic_outputs, filter_outputs + topic_count]), torch.hstack([topic_strengths, filter_strengths])
