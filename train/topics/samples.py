"""Makes training documents by mixing pieces of the catalog with the clutter of real pages."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
import wordfreq
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, vstack

from topics import catalog, datasets, taxonomy
from topics.bags import bags
from topics.encoder import Encoder

Indexes = NDArray[np.int64]
# The filtering category that a kind of passage suggests, and how strongly.
KIND_FILTERS = {"shop": ("Shopping", 0.8), "news": ("News/Media", 0.5), "forum": ("Forums / Message Boards", 0.3)}
KIND_FILTERS |= {"blog": ("Blogs/Personal Sites", 0.3)}
# Each data set's share of the documents, against 1 for the catalog's.
DATASET_SHARES = {"sib200": 0.1, "huffpost": 0.12, "dmoz-en-topics": 0.12, "wikipedia-subjects": 0.03}


@dataclass
class Documents:
    bags: csr_matrix
    topics: NDArray[np.bool_]  # any of these is right
    filters: NDArray[np.float16]  # the chance of each

    def __getitem__(self, rows: Indexes) -> "Documents":
        return Documents(self.bags[rows], self.topics[rows], self.filters[rows])


def join(parts: list[Documents]) -> Documents:
    return Documents(
        vstack([p.bags for p in parts], "csr"), np.vstack([p.topics for p in parts]), np.vstack([p.filters for p in parts])
    )


class Pieces:
    """Every term and passage of the catalog. Outputs are numbered topics first, then filtering categories."""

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
            listed += [(self.output_of[name], "near", text) for name, text in entry.near]
        self.outputs = np.array([output for output, _, _ in listed])
        self.kinds = [kind for _, kind, _ in listed]
        self.bags = bags(encoder, (text for _, _, text in listed))

        pools = defaultdict(list)
        for piece, (output, kind, _) in enumerate(listed):
            pool = kind if kind in ("term", "zh term", "zh") else "foreign" if len(kind) == 2 else "passage"
            pools[output, pool].append(piece)
        self.pools: dict[tuple[int, str], Indexes] = {key: np.array(pieces) for key, pieces in pools.items()}

        self.subjects = np.zeros((self.topic_count, len(taxonomy.filtering())), np.float16)
        for topic in range(self.topic_count):
            self.subjects[topic, [self.output_of[name] - self.topic_count for name in self.entries[topic].filters]] = 1

    def by_output(self) -> csr_matrix:
        """Return one bag for each output, of all its pieces."""
        count = len(self.outputs)
        return csr_matrix((np.ones(count, np.float32), (self.outputs, np.arange(count)))) @ self.bags


class Mixer:
    """Draws documents from one term to a long page, in the catalog's languages."""

    def __init__(self, encoder: Encoder, pieces: Pieces) -> None:
        self.pieces = pieces
        self.random = np.random.default_rng(0)
        common = wordfreq.top_n_list("en", 12_000)[60:]
        self.common_shares = np.cumsum([wordfreq.word_frequency(word, "en") ** 0.9 for word in common])
        self.all_bags = vstack([pieces.bags, bags(encoder, common)], "csr")
        self.passages = np.concatenate([pieces.pools[topic, "passage"] for topic in range(pieces.topic_count)])
        paths = [pieces.entries[topic].path for topic in range(pieces.topic_count)]
        parents = [path.rpartition(taxonomy.SEPARATOR)[0] for path in paths]
        self.relatives = [
            [i for i, path in enumerate(paths) if parent and parent in (path, parents[i])] for parent in parents
        ]
        # The catalog says more of common subjects, so its size stands in for how common one is.
        sizes = np.array([len(pieces.pools[output, "passage"]) for output in range(len(pieces.entries))], float)
        self.popularity = sizes / sizes.sum()
        self.topics_of = {
            output: [i for name in entry.topics for i in taxonomy.subtree(name)] for output, entry in pieces.entries.items()
        }

    def _pick(self, output: int, pool: str, count: int) -> Indexes:
        pieces = self.pieces.pools.get((output, pool), self.pieces.pools[output, "term"])
        return pieces[self.random.integers(len(pieces), size=count)]

    def _content(self, output: int, size: float) -> Indexes:
        poisson = self.random.poisson
        return np.r_[self._pick(output, "passage", poisson(size * 0.3)), self._pick(output, "term", 1 + poisson(size * 1.5))]

    def _clutter(self, output: int, size: float) -> Indexes:
        random = self.random
        shares = random.random(random.poisson(size * 12 * random.random())) * self.common_shares[-1]
        parts = [
            self.passages[random.integers(len(self.passages), size=random.poisson(size * 0.15))],
            len(self.pieces.outputs) + np.searchsorted(self.common_shares, shares),
        ]
        if output < self.pieces.topic_count and self.relatives[output] and random.random() < 0.4:
            relative = self.relatives[output][random.integers(len(self.relatives[output]))]
            parts.append(self._pick(relative, "term", random.poisson(size * 0.6)))
        return np.concatenate(parts)

    def _draw(self, output: int) -> tuple[Indexes, Indexes]:
        """Return the pieces that carry the label, and those that do not."""
        random, none = self.random, np.empty(0, np.int64)
        language = random.random()
        if language < 0.14:
            return np.r_[self._pick(output, "zh term", random.integers(1, 4)), self._pick(output, "zh", random.integers(2))], none
        if language < 0.2:
            return self._pick(output, "foreign", int(random.integers(1, 3))), none
        size = float(np.exp(random.uniform(0, 2.5)))
        return self._content(output, size), self._clutter(output, size)

    def documents(self, count: int) -> Documents:
        pieces, random = self.pieces, self.random
        topics = np.zeros((count, pieces.topic_count), bool)
        filters = np.zeros((count, len(taxonomy.filtering())), np.float16)
        chosen, repeats = [], []
        for row, output in enumerate(random.choice(len(self.popularity), count, p=self.popularity)):
            content, clutter = self._draw(output)
            topic = output
            if output >= pieces.topic_count:
                filters[row, output - pieces.topic_count] = 1
                topics[row, self.topics_of[output] or slice(None)] = True
                if not self.topics_of[output] and random.random() < 0.5:  # A forum or a shop is about something.
                    topic = pieces.outputs[random.choice(self.passages)]
                    content = np.r_[content, self._content(topic, len(content) / 2)]
            if topic < pieces.topic_count:
                topics[row] = np.arange(pieces.topic_count) == topic
                filters[row] = np.maximum(filters[row], pieces.subjects[topic] * (0.9 if topic == output else 0.6))
                kinds = [pieces.kinds[piece] for piece in content if pieces.kinds[piece] != "term"]
                for kind in KIND_FILTERS.keys() & kinds:
                    name, strength = KIND_FILTERS[kind]
                    column = pieces.output_of[name] - pieces.topic_count
                    filters[row, column] = max(filters[row, column], strength * kinds.count(kind) / len(kinds))
            chosen.append(np.r_[content, clutter])
            repeats.append(np.r_[np.exp(random.uniform(0, 1.3, len(content))), np.ones(len(clutter))])
        starts = np.r_[0, np.cumsum([len(part) for part in chosen])]
        shape = (count, self.all_bags.shape[0])
        mixed = csr_matrix((np.concatenate(repeats, dtype=np.float32), np.concatenate(chosen), starts), shape) @ self.all_bags
        mixed.data *= random.random(mixed.nnz) > 0.15
        mixed.eliminate_zeros()
        return Documents(mixed, topics, filters)


def public_documents(encoder: Encoder, pieces: Pieces) -> tuple[Documents, NDArray[np.float64]]:
    """Return the rows of the public train sets, and the share of training that each should get."""
    rows = datasets.labelled()
    topics = np.zeros((len(rows), pieces.topic_count), bool)
    for index, row in enumerate(rows):
        topics[index, row.topics] = True
    filters = topics.astype(np.float32) @ pieces.subjects.astype(np.float32) / topics.sum(1, keepdims=True)
    sizes = Counter(row.source for row in rows)
    shares = np.array([DATASET_SHARES[row.source] / sizes[row.source] for row in rows])
    return Documents(bags(encoder, (row.text[:1500] for row in rows)), topics, filters.astype(np.float16)), shares
