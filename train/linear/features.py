"""Hashes a text's n-grams exactly as internal/linear does. Running this module rewrites their golden file."""

import json
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from topics.paths import ROOT

_MASK = 2**32 - 1
_FNV_OFFSET, _FNV_PRIME = 2166136261, 16777619
_SHORTEST_PIECE, _LONGEST_PIECE = 3, 5
_LONGEST_WORD = 32
_FOLDED = dict.fromkeys("0123456789", "0") | {"\u2019": "'"}


def _joins_word(letter: str) -> bool:
    unspaced = "\u0e00" <= letter <= "\u0eff" or "\u3040" <= letter <= "\u9fff"
    return not unspaced and unicodedata.category(letter).startswith(("L", "M", "Nd"))


def _words(text: str) -> Iterator[str]:
    for run in text.split():
        word = ""
        for letter in run:
            folded = _FOLDED.get(letter) or letter.lower()[0]
            if _joins_word(letter):
                word += folded
            else:
                yield from filter(None, (word[:_LONGEST_WORD], folded))
                word = ""
        if word:
            yield word[:_LONGEST_WORD]


@cache
def _hash(letters: str) -> int:
    state = _FNV_OFFSET
    for letter in letters:
        state = (state ^ ord(letter)) * _FNV_PRIME & _MASK
    return state


def _pair(first: int, second: int) -> int:
    return ((first * 31 + 1) * _FNV_PRIME ^ second) * _FNV_PRIME & _MASK


@cache
def _pieces(word: str) -> list[int]:
    edged = f" {word} "
    sizes = range(_SHORTEST_PIECE, _LONGEST_PIECE + 1)
    return [_hash(edged[start : start + size]) ^ _MASK for size in sizes for start in range(len(edged) - size + 1)]


@dataclass(frozen=True)
class Shape:
    """Which n-grams a model sees. Its file takes 2**bits bytes for each output, and as many again."""

    bits: int = 18
    pieces: bool = True  # letter n-grams, besides words and word pairs

    def buckets(self, text: str) -> list[int]:
        hashes, previous = [], 0
        for word in _words(text):
            hashes += [_hash(word), _pair(previous, _hash(word))]
            previous = _hash(word)
            if self.pieces and len(word) >= _SHORTEST_PIECE:
                hashes += _pieces(word)
        hashes.append(_pair(previous, 0))
        return sorted({(value * 0x9E3779B1 & _MASK) >> 32 - self.bits for value in hashes})


if __name__ == "__main__":
    texts = ["", "17 Cats You Won\u2019t Believe!", "Größe, İzmir; ДЕТИ", "子どもゲーム ok", "a\tof " + "long" * 12]
    golden = {text: Shape(12).buckets(text) for text in texts}
    (ROOT / "internal/linear/testdata/buckets.json").write_text(json.dumps(golden) + "\n", encoding="utf-8")
