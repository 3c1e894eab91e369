"""What a team could run in place of sitelens."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import pipeline

from topics import catalog, taxonomy, teacher

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ZERO_SHOT = "facebook/bart-large-mnli"
ZERO_SHOT_WORDS = 50  # It reads the text once for each label, so its cost is 37 times this.


def _unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def _embed(model: str, texts: Sequence[str]) -> NDArray[np.float32]:
    """Read the first 128 tokens, the length that the multilingual model was trained for."""
    name = "measured-" + model.rpartition("/")[2]
    return teacher.cached(name, texts, partial(teacher.encode, model)).astype(np.float32)


def by_name(model: str, texts: Sequence[str]) -> list[str]:
    """Answer with the category whose path is nearest to the text."""
    paths = list(taxonomy.v3().values())
    return [paths[i] for i in (_embed(model, texts) @ _embed(model, paths).T).argmax(1)]


@cache
def _catalog_centroids(model: str) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    entries = {entry.key: entry for entry in catalog.topics()}
    groups = [
        [entry.path, ", ".join(entry.terms[:25])]
        + [text for kind, text in entry.passages + entry.pages if kind in catalog.PASSAGE_KINDS]
        for entry in map(entries.__getitem__, taxonomy.v3())
    ]
    vectors = teacher.embed(model, [text for group in groups for text in group]).astype(np.float32)
    mean = vectors.mean(0)
    starts = np.cumsum([0, *map(len, groups[:-1])])
    return _unit(np.add.reduceat(vectors - mean, starts)), mean


def by_catalog(model: str, texts: Sequence[str]) -> list[str]:
    """Answer with the nearest centroid of the catalog's English text, within the likeliest tier-1 category."""
    centroids, mean = _catalog_centroids(model)
    chances = np.exp(30 * _unit(_embed(model, texts) - 0.7 * mean) @ centroids.T)
    branches = taxonomy.branch_matrix()[: len(centroids)]
    inside = branches[:, (chances @ branches).argmax(1)].T
    paths = list(taxonomy.v3().values())
    return [paths[i] for i in (chances * inside).argmax(1)]


def zero_shot(texts: Sequence[str]) -> list[str]:
    """Answer with a tier-1 category by entailment."""

    def compute(missing: list[str]) -> NDArray[np.int64]:
        classify = pipeline("zero-shot-classification", ZERO_SHOT, dtype=torch.bfloat16, batch_size=37)
        answers = (
            classify(text, taxonomy.branches(), hypothesis_template="This text is about {}.") for text in missing
        )
        return np.array([[taxonomy.branches().index(answer["labels"][0])] for answer in answers])

    starts = [" ".join(text.split()[:ZERO_SHOT_WORDS]) for text in texts]
    return [taxonomy.branches()[row[0]] for row in teacher.cached("measured-zero-shot", starts, compute)]
