"""Fits the tagger that finds names, and tells people, organizations, places and other names apart."""

import random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from textual import corpus, tagged
from textual.features import for_names
from textual.network import Network, fit
from textual.tagged import Tagged
from textual.words import PACKAGE, Shape, Word, split

# Tag 0 is outside any name; then each type has a tag for a name's first word and one for the others.
TYPES = ("PER", "ORG", "LOC", "MISC")
_TAGS = 1 + 2 * len(TYPES)


def _allowed(example: Tagged, words: list[Word]) -> NDArray[np.bool_]:
    """Return the tags that each word may have."""
    allowed = np.zeros((len(words), _TAGS), np.bool_)
    allowed[:, 0] = True
    if not example.marks_other and example.language != "de":
        allowed[:, -2:] = [[word.shape > Shape.LOWER] for word in words]
    for start, end, label in example.spans:
        inside = [i for i, word in enumerate(words) if word.end > start and word.start < end]
        allowed[inside] = False
        for i in inside:
            allowed[i, 1 + 2 * TYPES.index(label) + (i != inside[0])] = True
    return allowed


def train(tune: bool) -> None:
    chance = random.Random(1)
    web = [e for e in tagged.public("ner-uner-english-web") if not (tune and corpus.held_out(e.text))]
    social, taught, translated = tagged.public("ner-wnut17"), tagged.taught(), tagged.translated()
    nameless, german = tagged.nameless(), tagged.german_nouns() + [e for e in translated if e.language == "de"] * 2
    vary = tagged.Variations(web + social + taught, chance)
    extras = ((social, 1500), (translated, 2500), (nameless, 2000), (german, 700))
    frames = corpus.written("frames.txt")

    def epoch(share: float) -> list[Tagged]:
        drawn = [e for pool, count in extras for e in chance.sample(pool, count)]
        return (
            web * 2
            + chance.sample(taught, int(len(taught) * share))
            + drawn
            + [vary.fill(frame) for frame in frames * 30]
        )

    # People's labels weigh more at the end.
    epochs = [epoch(share) for share in (1, 1, 1, 1, 1, 0.7, 0.5, 0.3)]
    network = Network(bits=15, hidden=96, outputs=_TAGS, dropout=0.15, forget=[0.35, 0.2, 0.2, 0.2, 0.1, 0, 0])

    def loss(batch: list[Tagged]) -> Tensor:
        varied = [vary(example) for example in batch]
        inputs = [for_names(split(example.text), example.language) for example in varied]
        allowed = np.concatenate([_allowed(example, item.words) for example, item in zip(varied, inputs, strict=True)])
        scores: Tensor = network(inputs).log_softmax(1)
        return -scores.masked_fill(torch.from_numpy(~allowed), -1e4).logsumexp(1).mean()

    fit(network, epochs, loss, 0.007)
    network.write(PACKAGE / "models" / "names.bin")
