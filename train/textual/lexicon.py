"""What is known of each English word out of context: its usual case, whether it is a noun, its valence."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import chain

import numpy as np

from textual import corpus
from textual.words import PACKAGE, Shape, hash_text, split

FILE = PACKAGE / "models" / "lexicon.bin"
# An entry is 24 bits of the word's hash above these 8.
CASE = 3  # 0 unknown, 1 nearly always lower case, 2 either, 3 nearly always capitalised
COMPANY = 4
NOT_NOUN = 8
VALENCE_SHIFT = 4  # 0 none, else 1 to 7 for -3 to 3
VERB = 128

_DETERMINERS = {"the", "a", "an", "their", "its", "your", "our", "his", "of", "for", "in", "on", "with"}
_AFTER_NOUN = set(".,;:)") | {"of", "and", "or", "is", "are", "was", "in", "for", "that", "with", "to", "has", "on"}
_BEFORE_VERB = {"to", "can", "will", "you", "we", "it", "they", "that", "which", "who", "i", "not", "also"}
_BEFORE_OTHER = _BEFORE_VERB | {"is", "are", "be", "was", "more", "very"}


@cache
def valences() -> dict[str, float]:
    """Return the VADER lexicon: the mean rating of each word, from -4 to 4."""
    lines = (files("vaderSentiment") / "vader_lexicon.txt").read_text(encoding="utf-8").splitlines()
    return {word: float(value) for word, value, *_ in (line.split("\t") for line in lines) if word.isalpha()}


def _texts() -> Iterator[str]:
    names = (
        "wikipedia-subjects",
        "sentiment-entities-newsmtsc",
        "dmoz-en-topics",
        "dmoz-regional",
        "ner-uner-english-web",
    )
    return chain(*map(corpus.sentences, names), corpus.catalog_sentences("en"), corpus.catalog_terms())


def _counted() -> dict[str, int]:
    small, capital, noun, other, verb = (Counter[str]() for _ in range(5))
    for text in _texts():
        words = split(text)
        running = sum(word.shape == Shape.LOWER for word in words) * 2 > len(words)
        texts = ["", "", *(word.text for word in words), "."]
        for i, word in enumerate(words):
            if word.shape == Shape.LOWER:
                small[word.text] += 1
                before, after = texts[i + 1], texts[i + 3]
                if after in _AFTER_NOUN and before not in _BEFORE_OTHER:
                    noun[word.text] += before in _DETERMINERS or texts[i] in _DETERMINERS
                other[word.text] += before in _BEFORE_OTHER or after in ("the", "a", "your")
                verb[word.text] += before in _BEFORE_VERB or after in ("the", "a", "an", "your", "you")
            elif word.shape > Shape.LOWER and running and i and texts[i + 1] not in '.:"\u201c':
                capital[word.text] += 1
    entries = {}
    for text, count in (small + capital).items():
        if count >= 2:
            share = capital[text] / count
            entries[text] = 1 if share < 0.25 else 2 if share < 0.8 else 3
            rarely_noun = noun[text] < small[text] * 0.045 and small[text] >= 12
            entries[text] |= NOT_NOUN * (rarely_noun or other[text] > 1 + noun[text] * 3)
            entries[text] |= VERB * (verb[text] > max(noun[text], small[text] * 0.22, 1))
    return entries


def build() -> None:
    entries = Counter(_counted())
    for text, value in valences().items():
        entries[text] |= round(min(max(value, -3), 3)) + 4 << VALENCE_SHIFT
    for line in corpus.written("valences.txt"):
        language, valence, *stems = line.split()
        for stem in stems:
            entries[f"{language}:{stem}"] = int(valence) + 4 << VALENCE_SHIFT
    for name in corpus.site_names():
        entries[name.lower()] |= COMPANY
    packed = {hash_text(text) & ~255: entry for text, entry in entries.items()}
    np.array(sorted(high | low for high, low in packed.items()), "<u4").tofile(FILE)


@cache
def _table() -> dict[int, int]:
    return {entry >> 8: entry & 255 for entry in np.fromfile(FILE, "<u4").tolist()}


def entry(text: str) -> int:
    return _table().get(hash_text(text) >> 8, 0)
