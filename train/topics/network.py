"""The network that reads the mean of a document's vectors, and its training."""

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from torch import Tensor, nn
from torch.nn import functional

from topics import taxonomy
from topics.encoder import DIM
from topics.samples import Documents

BATCH = 512
SCALE = 20  # turns cosines into log-odds
LEAST_GATE = 0.15  # without a floor, the gate shuts out every word that the catalog lacks
SPREAD = 8  # brings the numbers of a unit vector near the size that layers start out for


class Network(nn.Module):
    """Starts as a nearest-centroid classifier, and is kept near one because the catalog is small."""

    def __init__(self, vectors: Tensor, catalog_bags: csr_matrix) -> None:
        super().__init__()
        self.vectors = vectors
        # How much a word says about any topic is read off its vector, so it holds for unseen words too.
        self.gate = nn.Sequential(nn.Linear(DIM, 32), nn.ReLU(), nn.Linear(32, 1), nn.Sigmoid())
        centroids = functional.normalize(torch.from_numpy(catalog_bags.sqrt() @ vectors.numpy()))
        self.centroids = functional.normalize(centroids - centroids.mean(0))
        self.offsets = nn.Parameter(torch.zeros_like(self.centroids))
        self.bias = nn.Parameter(torch.where(torch.arange(len(centroids)) < len(taxonomy.topic_ids()), 0.0, -6.0))
        self.metric = nn.Parameter(torch.zeros(DIM, DIM))
        self.hidden = nn.Linear(DIM, DIM)
        self.unhide = nn.Linear(DIM, DIM, bias=False)

    def gates(self, vectors: Tensor) -> Tensor:
        gates: Tensor = self.gate(vectors * SPREAD)
        return LEAST_GATE + (1 - LEAST_GATE) * gates[:, 0]

    def heads(self) -> tuple[Tensor, Tensor]:
        """Return the output weights for the document's vector and for the hidden layer."""
        outputs = SCALE * (self.centroids + self.offsets)
        return outputs @ (torch.eye(DIM) + self.metric / 4), outputs @ self.unhide.weight / SPREAD

    def forward(self, bags: csr_matrix) -> Tensor:
        rows, places = torch.from_numpy(bags.indices).long().unique(return_inverse=True)
        vectors = self.vectors[rows]
        weights = torch.from_numpy(np.sqrt(bags.data)) * self.gates(vectors)[places]
        starts = torch.from_numpy(bags.indptr[:-1]).long()
        mean = functional.normalize(
            functional.embedding_bag(places, vectors, starts, mode="sum", per_sample_weights=weights)
        )
        mean = functional.dropout(mean, 0.1, self.training)
        hidden = functional.dropout(functional.relu(self.hidden(mean * SPREAD)), 0.2, self.training)
        from_vector, from_hidden = self.heads()
        return mean @ from_vector.T + hidden @ from_hidden.T + self.bias


def train(network: Network, documents: Documents, shares: NDArray[np.float64], steps: int = 1200) -> None:
    """Draw documents by their shares. A document with several right topics may be given any of them."""
    optimizer = torch.optim.Adam(network.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 3e-3, total_steps=steps, pct_start=0.1)
    branches = torch.from_numpy(taxonomy.branch_matrix())
    for rows in np.random.default_rng(0).choice(len(shares), (steps, BATCH), p=shares / shares.sum()):
        batch = documents[rows]
        right = torch.from_numpy(batch.topics).float()
        topics, filters = network(batch.bags).split([len(branches), batch.filters.shape[1]], 1)
        chances = topics.softmax(1)
        loss = -((chances * right).sum(1) + 1e-6).log().mean()
        loss -= 0.5 * (((chances @ branches) * (right @ branches).clamp(max=1)).sum(1) + 1e-6).log().mean()
        loss += 20 * functional.binary_cross_entropy_with_logits(filters, torch.from_numpy(batch.filters).float())
        loss += network.offsets.square().sum(1).mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    network.eval().requires_grad_(False)
