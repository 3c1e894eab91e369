"""Makes training documents by mixing pieces of the catalog with the clutter of real pages."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import wordfreq
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, vstack

from topics import catalog, datasets, taxonomy
from topics.bags import bags
from topics.encoder import Encoder
from topics.pieces import Indexes, Pieces

# The filtering category that a kind of passage suggests, and how strongly.
KIND_FILTERS = {"shop": ("Shopping", 0.8), "news": ("News/Media", 0.5), "forum": ("Forums / Message Boards", 0.3)}
KIND_FILTERS |= {"blog": ("Blogs/Personal Sites", 0.3)}
# Each data set's share of the documents, against 1 for those mixed from the catalog.
DATASET_SHARES = {"sib200": 0.3, "huffpost": 0.18, "dmoz-en-topics": 0.18, "wikipedia-subjects": 0.045}


@dataclass
class Documents:
    bags: csr_matrix
    topics: NDArray[np.bool_]  # any of these is right
    filters: NDArray[np.float16]  # the chance of each

    def __getitem__(self, rows: Indexes) -> "Documents":
        return Documents(self.bags[rows], self.topics[rows], self.filters[rows])


def join(parts: list[Documents]) -> Documents:
    return Documents(
        vstack([p.bags for p in parts], "csr"),
        np.vstack([p.topics for p in parts]),
        np.vstack([p.filters for p in parts]),
    )


class Mixer:
    """Draws documents from one term to a long page, in the catalog's languages."""

    def __init__(self, encoder: Encoder, pieces: Pieces) -> None:
        self.pieces = pieces
        self.random = np.random.default_rng(0)
        common = wordfreq.top_n_list("en", 12_000)[60:]
        self.common_shares = np.cumsum([wordfreq.word_frequency(word, "en") ** 0.9 for word in common])
        self.all_bags = vstack([pieces.bags, bags(encoder, common), pieces.clutter], "csr")
        self.boilerplate = np.arange(len(pieces.outputs) + len(common), self.all_bags.shape[0])
        self.passages = np.concatenate([pieces.pools[topic, "passage"] for topic in range(pieces.topic_count)])
        paths = [pieces.entries[topic].path for topic in range(pieces.topic_count)]
        parents = [path.rpartition(taxonomy.SEPARATOR)[0] for path in paths]
        self.relatives = [
            [i for i, path in enumerate(paths) if parent and parent in (path, parents[i])] for parent in parents
        ]
        # The catalog says more of common subjects, so its size stands in for how common one is. Wide branches
        # are held back, and the filtering entries get a tenth of the documents.
        sizes = np.bincount(pieces.outputs, [kind in catalog.PASSAGE_KINDS for kind in pieces.kinds])
        branches = [pieces.entries[i].path.partition(taxonomy.SEPARATOR)[0] for i in range(len(sizes))]
        widths = Counter(branches)
        sizes = sizes * np.array([widths[branch] for branch in branches]) ** -0.3
        sizes[pieces.topic_count :] *= 0.12 * sizes[: pieces.topic_count].sum() / sizes[pieces.topic_count :].sum()
        self.popularity = sizes / sizes.sum()
        self.topics_of = {
            output: [i for name in entry.topics for i in taxonomy.subtree(name)]
            for output, entry in pieces.entries.items()
        }

    def _pick(self, output: int, pool: str, count: int) -> Indexes:
        pieces = self.pieces.pools.get((output, pool), self.pieces.pools[output, "term"])
        return pieces[self.random.integers(len(pieces), size=count)]

    def _content(self, output: int, size: float) -> Indexes:
        poisson = self.random.poisson
        return np.r_[
            self._pick(output, "passage", poisson(size * 0.3)), self._pick(output, "term", 1 + poisson(size * 1.5))
        ]

    def _clutter(self, output: int, size: float) -> Indexes:
        random = self.random
        shares = random.random(random.poisson(size * 30 * random.random())) * self.common_shares[-1]
        parts = [
            self.passages[random.integers(len(self.passages), size=random.poisson(size * 0.1))],
            len(self.pieces.outputs) + np.searchsorted(self.common_shares, shares),
            self.boilerplate[random.integers(len(self.boilerplate), size=random.poisson(6 * random.random()))],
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
            return np.r_[
                self._pick(output, "zh term", int(random.integers(1, 4))),
                self._pick(output, "zh", int(random.integers(2))),
            ], none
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
        return Documents(self._mix(chosen, repeats), topics, filters)

    def examples(self, count: int) -> Documents:
        """Draw example pages, the English ones among clutter and now and then beside a teaser for another page."""
        pieces, random = self.pieces, self.random
        english, chinese = pieces.of_kind("example"), pieces.of_kind("zh example")
        drawn = np.r_[random.choice(english, count * 3 // 4), random.choice(chinese, count // 4)]
        chosen, repeats = [], []
        for piece in drawn:
            is_page = pieces.kinds[piece] == "example"
            clutter = random.choice(self.boilerplate, is_page * random.poisson(4 * random.random()))
            teaser = random.choice(english, int(is_page and random.random() < 0.3))
            chosen.append(np.r_[piece, clutter, teaser])
            repeats.append(np.r_[1.5, np.ones(len(clutter)), np.full(len(teaser), 0.3)])
        outputs = pieces.outputs[drawn]
        topics = outputs[:, None] == np.arange(pieces.topic_count)
        return Documents(self._mix(chosen, repeats), topics, pieces.subjects[outputs] * np.float16(0.9))

    def _mix(self, chosen: list[Indexes], repeats: list[NDArray[np.float64]]) -> csr_matrix:
        """Add up each document's pieces, and drop some of its tokens."""
        starts = np.r_[0, np.cumsum([len(part) for part in chosen])]
        shape = (len(chosen), self.all_bags.shape[0])
        mixed = (
            csr_matrix((np.concatenate(repeats, dtype=np.float32), np.concatenate(chosen), starts), shape)
            @ self.all_bags
        )
        mixed.data *= self.random.random(mixed.nnz) > 0.15
        mixed.eliminate_zeros()
        return mixed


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
