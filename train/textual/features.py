"""The inputs of the two networks, exactly as internal/textual/features.go makes them."""

import json

import numpy as np

from textual import lexicon
from textual.network import Input
from textual.words import PACKAGE, Shape, Word, feature, hash_text, split

# "t" is what remains of "n't".
_NEGATIONS = {"not", "no", "never", "t", "nothing", "without", "hardly", "cannot", "nor", "neither", "dont", "lacks"}
_NEGATIONS |= {
    "nicht",
    "kein",
    "keine",
    "nie",
    "pas",
    "jamais",
    "non",
    "não",
    "nunca",
    "niet",
    "geen",
    "не",
    "لا",
    "ليس",
}
_CONTRASTS = {"but", "however", "yet", "aber", "mais", "pero", "mas", "ma", "maar", "но", "لكن"}


def _style(words: list[Word]) -> int:
    """Return 0 for running text, 1 without capitals, 2 where nearly every word has one, 3 for capitals alone."""
    shapes = [word.shape for word in words if word.shape > Shape.NUMBER]
    small = sum(word.shape == Shape.LOWER and len(word.text) > 3 for word in words)
    if all(shape == Shape.LOWER for shape in shapes):
        return 1
    if all(shape == Shape.UPPER for shape in shapes):
        return 3
    return 0 if small * 6 > len(shapes) else 2


def for_names(words: list[Word], language: str) -> Input:
    style, group = _style(words), {"en": 0, "de": 1}.get(language, 2)
    rows = []
    for i, word in enumerate(words):
        known = lexicon.entry(word.text)
        opens = i == 0 or words[i - 1].text in (".", ":", '"', "\u201c", "!", "?")
        rows.append(
            [
                feature(1, hash_text(word.text)),
                feature(2, hash_text(word.text[-3:])),
                feature(3, hash_text(word.text[:3])),
                feature(4, word.shape, known & 15, min(group, 1)),
                feature(5, word.shape, known & lexicon.CASE, style, opens),
                feature(6, word.shape, group, opens),
                feature(7, word.shape, min(len(word.text), 6)),
            ]
        )
    # The last of a run of capitalised words often tells its type.
    anchors = list(range(len(words)))
    for i in reversed(range(len(words) - 1)):
        if min(words[i].shape, words[i + 1].shape) >= Shape.CAPITALISED:
            anchors[i] = anchors[i + 1]
    return Input(words, np.array(rows), anchors)


def for_sentiment(words: list[Word], english: bool) -> Input:
    """Outside English a word's spelling does not count. Its valence does, which the product looks up by language."""
    contrast = max((i for i, word in enumerate(words) if word.text in _CONTRASTS), default=-1)
    rows, negated = [], False
    for i, word in enumerate(words):
        side = 0 if contrast < 0 else 1 if i < contrast else 2
        negated = negated and i != contrast and word.text not in ",.;:!?"
        valence = lexicon.entry(word.text) >> lexicon.VALENCE_SHIFT & 7
        rows.append(
            [
                feature(1, hash_text(word.text)) * (english or word.shape == Shape.SIGN),
                feature(2, valence, negated, english) * (english or valence != 0),
                feature(3, negated, side, word.text in _NEGATIONS),
                feature(4, i * 3 // len(words), english),
            ]
        )
        negated = negated or word.text in _NEGATIONS
    return Input(words, np.array(rows), [max(i - 3, 0) for i in range(len(words))])


def write_golden() -> None:
    """Record sums of each word's features, which do not depend on the encoder, for the Go tests."""
    texts = [
        "AT&T didn\u2019t buy the U.S. iPhone maker, but: Acme Corp did!",
        "Über 30 Größen In KÖLN",
        "no good",
        "BIG 5",
    ]
    golden = {
        text: {
            "names": for_names(split(text), "de").features.sum(1).tolist(),
            "sentiment": for_sentiment(split(text), True).features.sum(1).tolist(),
        }
        for text in texts
    }
    (PACKAGE / "testdata" / "features.json").write_text(json.dumps(golden) + "\n", encoding="utf-8")
