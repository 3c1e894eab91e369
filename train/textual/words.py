"""Splits text and hashes features exactly as internal/textual does; a golden file holds the two together."""

from enum import IntEnum
from functools import cache
from typing import NamedTuple

import regex

from topics.paths import ROOT
from topics.words import key

PACKAGE = ROOT / "internal" / "textual"
_WORD = regex.compile(r"[\p{L}\p{M}\p{Nd}]+(?:[.&][\p{L}\p{M}\p{Nd}]+)*|\S")


class Shape(IntEnum):
    SIGN = 0
    NUMBER = 1
    LOWER = 2
    CAPITALISED = 3
    UPPER = 4
    MIXED = 5


class Word(NamedTuple):
    text: str  # lower case
    shape: Shape
    start: int
    end: int


@cache
def _shape(text: str) -> Shape:
    capitals, letters = sum(map(str.isupper, text)), sum(map(str.isalpha, text))
    if not capitals:
        return Shape.LOWER if letters else Shape.NUMBER if any(map(str.isdecimal, text)) else Shape.SIGN
    if capitals == letters:
        return Shape.UPPER
    return Shape.CAPITALISED if capitals == 1 and text[0].isupper() else Shape.MIXED


def split(text: str) -> list[Word]:
    return [Word(m[0].lower().replace("\u2019", "'"), _shape(m[0]), *m.span()) for m in _WORD.finditer(text)]


@cache
def hash_text(text: str) -> int:
    return key(text) >> 16 & 0xFFFFFFFF


@cache
def feature(*values: int) -> int:
    """Hash a feature's kind and values."""
    state = 0
    for value in values:
        state = (state ^ state >> 15 ^ value) * 0x9E3779B1 + 1 & 0xFFFFFFFF
    return state
