"""What each single word is evidence for: its counts in the training text, smoothed by words of similar meaning.

Counting generalizes better here than fitting, which learns the quirks of mixed-up catalog text.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, diags
from torch import Tensor

from topics import taxonomy
from topics.neighbours import nearest
from topics.pieces import Pieces
from topics.samples import Documents

NEIGHBOURS = 16
SHARED_WORD = 0.47  # the strength up to which a word is not yet explicit
TERM_COUNT = 8  # a listed term counts as this many uses in passages
EXAMPLE_COUNT = 2.5  # and a use in an example page as this many
Table = tuple[Tensor, Tensor]  # for each encoder row: the outputs that it points to, and how strongly, from 0 to 1


def balanced(counts: csr_matrix, balance: float) -> csr_matrix:
    """Even out the sizes of the outputs, which are the columns: not at all at 0, and fully at 1."""
    sizes = np.asarray(counts.sum(0))[0] + 1e-6
    return counts @ diags((sizes / sizes.mean()) ** -balance)


def strongest(chances: Tensor, slots: int) -> Table:
    """Keep each row's likeliest outputs, measured from the first one left out: an even spread is no evidence."""
    values, indexes = chances.float().topk(slots + 1)
    return indexes[:, :-1], values[:, :-1].sqrt() - values[:, -1:].sqrt()


class Smoother:
    """Lends each row the counts of the catalog's rows that are nearest to it."""

    def __init__(self, vectors: Tensor, seen: NDArray[np.int64]) -> None:
        keys = vectors[seen]
        found = nearest(vectors, keys, NEIGHBOURS)
        parts = zip(vectors.split(2048), found.split(2048), strict=True)
        cosines = np.concatenate([torch.bmm(keys[near], part[:, :, None])[..., 0].numpy() for part, near in parts])
        self.closeness = np.exp((cosines - 1) / 0.2)
        self.neighbours = seen[found.numpy()]
        self.seen = seen

    def table(self, counts: csr_matrix, slots: int, balance: float, borrowed: float) -> Table:
        """Turn counts by row and output into evidence. The neighbours together count as `borrowed` uses."""
        counts = balanced(counts, balance)
        totals = np.asarray(counts.sum(1))[:, 0] + 1e-6
        shares = self.closeness * np.sqrt(totals[self.neighbours] / np.median(totals[self.seen]))
        shares /= shares.sum(1, keepdims=True) + 0.1  # A row far from all gets little.
        starts = np.arange(0, shares.size + 1, NEIGHBOURS)
        kernel = csr_matrix((shares.ravel(), self.neighbours.ravel(), starts), shape=(len(totals), len(totals)))
        chances = diags(1 / totals) @ counts

        outputs, strengths = torch.empty(len(totals), slots, dtype=torch.long), torch.empty(len(totals), slots)
        for start in range(0, len(totals), 4096):
            part = slice(start, start + 4096)
            smoothed = (counts[part] + borrowed * kernel[part] @ chances).toarray() / (totals[part, None] + borrowed)
            outputs[part], strengths[part] = strongest(torch.from_numpy(smoothed), slots)
        return outputs, strengths


def _catalog_counts(pieces: Pieces) -> csr_matrix:
    present = pieces.bags.sign()
    is_term = np.array([kind.endswith("term") for kind in pieces.kinds])
    weights = np.where(is_term, TERM_COUNT / np.maximum(present.getnnz(1), 1), 1)
    weights[pieces.of_kind("example", "zh example")] = EXAMPLE_COUNT
    return csr_matrix(present.T @ csr_matrix((weights, (np.arange(len(weights)), pieces.outputs))))


def build(smoother: Smoother, pieces: Pieces, public: Documents, shares: NDArray[np.float64]) -> list[Table]:
    """Return the evidence for topics, for filtering categories and for tier-1 branches."""
    counts = _catalog_counts(pieces)
    topics, filters = counts[:, : pieces.topic_count], counts[:, pieces.topic_count :]
    branches = csr_matrix(taxonomy.branch_matrix())
    # The public sets' labels are too coarse to say more than the branch.
    labels = csr_matrix(public.topics, dtype=np.float32) @ branches
    labels = diags(0.5 * shares / shares.mean() / np.asarray(labels.sum(1))[:, 0]) @ labels
    # A word that a topic uses also speaks for that topic's subject, though less than a filtering entry's own.
    filter_counts = filters + 0.3 * topics @ csr_matrix(pieces.subjects.astype(np.float32))
    targets, strengths = smoother.table(filter_counts, slots=3, balance=0.5, borrowed=5)
    # Adult's evidence is weighed many times over, so words that it merely shares ("toys", "dolls") must not count.
    explicit = ((strengths - SHARED_WORD) / (1 - SHARED_WORD)).clamp(min=0)
    return [
        smoother.table(topics, slots=7, balance=0.5, borrowed=50),
        (targets, torch.where(targets == taxonomy.filtering().index("Adult"), explicit, strengths)),
        smoother.table(topics @ branches + public.bags.sign().T @ labels, slots=9, balance=0.7, borrowed=5),
    ]
