"""Splits text into words exactly as internal/encoder does; a golden file holds the two together."""

import unicodedata
from collections.abc import Iterator

import regex

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_LETTER = r"\p{L}\p{M}\p{Nd}"
_WORD = regex.compile(rf"(?V1)[[{_LETTER}]&&[{_UNSPACED}]]+|[[{_LETTER}]--[{_UNSPACED}]]+")
_IS_UNSPACED = regex.compile(f"[{_UNSPACED}]")
_JOINS = regex.compile("[ \\-'\u2019&\u00a0]*")
# Vowel points and the tatweel are optional in Hebrew and Arabic; U+0307 is left over from a Turkish capital I.
_DROPPED = [0x0307, 0x0640, *range(0x0591, 0x05C8), *range(0x064B, 0x0660)]
_FOLDED: dict[int, str | None] = {ord("ß"): "ss", ord("ς"): "\u03c3"} | dict.fromkeys(_DROPPED)

_MASK = 2**64 - 1
_FNV_OFFSET, _FNV_PRIME = 0xCBF29CE484222325, 0x100000001B3
GOLDEN = 0x9E3779B97F4A7C15


def fold(word: str) -> str:
    """Return the form under which a word is listed."""
    return word.lower() if word.isascii() else unicodedata.normalize("NFKC", word).lower().translate(_FOLDED)


def split(text: str) -> Iterator[tuple[str, bool]]:
    """Yield each folded word, and whether it may form a phrase with the one before."""
    end = 0
    for match in _WORD.finditer(text):
        yield fold(match[0]), bool(_JOINS.fullmatch(text, end, match.start()))
        end = match.end()


def is_word(text: str) -> bool:
    return bool(_WORD.fullmatch(text)) and not text.isdigit()


def is_unspaced(word: str) -> bool:
    """Tell whether the word is in a script that puts no spaces between words."""
    return bool(_IS_UNSPACED.match(word))


def key(word: str) -> int:
    """Hash a folded word: FNV-1a over its code points."""
    state = _FNV_OFFSET
    for letter in word:
        state = (state ^ ord(letter)) * _FNV_PRIME & _MASK
    return state


def pair_key(first: int, second: int) -> int:
    """Return the key of a phrase. With 0 as second, it is the key of a word's sense outside English."""
    return ((first * GOLDEN & _MASK) >> 7 ^ first ^ second) * _FNV_PRIME & _MASK
