"""Nearest centroids. Having no fitted weights, they tell siblings apart on wording that the catalog lacks."""

import torch
from scipy.sparse import csr_matrix
from torch import Tensor
from torch.nn.functional import normalize

from topics import catalog
from topics.encoder import DIM
from topics.pieces import Pieces


def build(gated_vectors: Tensor, pieces: Pieces) -> Tensor:
    """Return a row for each output, such that its dot product with a document's vector is about a cosine."""

    def embed(bags: csr_matrix) -> Tensor:
        return normalize(torch.from_numpy(bags.sqrt() @ gated_vectors.numpy()))

    centroids = embed(pieces.by_output())
    centroids = normalize(centroids - centroids.mean(0))

    # Directions in which passages of one category differ, or in which clutter lies, count for less.
    is_passage = pieces.of_kind(*catalog.PASSAGE_KINDS, "example")
    passages, own = embed(pieces.bags[is_passage]), centroids[pieces.outputs[is_passage]]
    residuals, clutter = passages - own * (passages * own).sum(1, keepdim=True), embed(pieces.clutter)
    scatter = residuals.T @ residuals / len(residuals) + 0.2 * clutter.T @ clutter / len(clutter)
    variances, axes = torch.linalg.eigh(scatter / scatter.trace() * DIM)
    whitening: Tensor = axes * (0.5 + 0.5 * variances) ** -0.5
    return normalize(centroids @ whitening) @ whitening.T
