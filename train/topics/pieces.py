"""The catalog's text as bags of tokens."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from topics import catalog, taxonomy
from topics.bags import bags
from topics.encoder import Encoder

Indexes = NDArray[np.int64]
OWN_POOLS = ("term", "example", "zh term", "zh", "zh example")


class Pieces:
    """Every term, passage and example of the catalog. Outputs are numbered topics, then filtering categories."""

    def __init__(self, encoder: Encoder) -> None:
        self.topic_count = len(taxonomy.topic_ids())
        self.output_of = {key: i for i, key in enumerate(taxonomy.topic_ids() + taxonomy.filtering())}
        self.entries = {self.output_of[entry.key]: entry for entry in catalog.topics() + catalog.filtering()}
        listed: list[tuple[int, str, str]] = []  # output, kind, text
        for output, entry in self.entries.items():
            name = entry.path.rpartition(taxonomy.SEPARATOR)[2]
            listed += [(output, "term", text) for text in [*entry.terms, name, name]]
            listed += [(output, "zh term", text) for text in entry.chinese_terms]
            listed += [(output, kind, text) for kind, text in entry.passages]
            listed += [(output, "zh example" if kind == "zh" else "example", text) for kind, text in entry.pages]
            listed += [(self.output_of[name], "near", text) for name, text in entry.near]
        self.outputs = np.array([output for output, _, _ in listed])
        self.kinds = [kind for _, kind, _ in listed]
        self.texts = [text for _, _, text in listed]
        self.bags = bags(encoder, self.texts)
        self.clutter = bags(encoder, catalog.clutter())

        pools = defaultdict(list)
        for piece, (output, kind, _) in enumerate(listed):
            pool = kind if kind in OWN_POOLS else "foreign" if len(kind) == 2 else "passage"
            pools[output, pool].append(piece)
        self.pools: dict[tuple[int, str], Indexes] = {key: np.array(pieces) for key, pieces in pools.items()}

        self.subjects = np.zeros((self.topic_count, len(taxonomy.filtering())), np.float16)
        for topic in range(self.topic_count):
            self.subjects[topic, [self.output_of[name] - self.topic_count for name in self.entries[topic].filters]] = 1

    def of_kind(self, *kinds: str) -> Indexes:
        return np.flatnonzero(np.isin(self.kinds, kinds))

    def by_output(self) -> csr_matrix:
        """Return one bag for each output, of all its pieces. Those with rougher vectors or labels count less."""
        weights = np.array(
            [0.3 if len(kind) == 2 or kind.startswith(("site", "zh")) else 1 for kind in self.kinds], np.float32
        )
        return csr_matrix((weights, (self.outputs, np.arange(len(weights))))) @ self.bags
