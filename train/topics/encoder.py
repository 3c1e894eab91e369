"""Reads and writes internal/encoder/encoder.bin, and tokenizes as the Go code does."""

import struct
from dataclasses import dataclass
from enum import IntFlag
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from topics import words
from topics.paths import ROOT

FILE = ROOT / "internal" / "encoder" / "encoder.bin"
DIM = 256
_HEADER = struct.Struct("<8sII")
_MAGIC = b"SLENC\x00\x00\x01"
# The best even spacing of 16 levels for a normal variable is 0.335 of its deviation, here 1/16.
_STEP = 0.335 / 16
_ROW_BITS, _WEIGHT_BITS = 19, 8
LONGEST_WORD = 48

Token = tuple[int, float]  # row, weight


class Flag(IntFlag):
    ENGLISH = 1  # evidence that the text is English
    FOREIGN = 2  # evidence that it is not
    TWO_SENSES = 4  # has another entry for text that is not English
    STARTS_PHRASE = 8
    FUNCTION = 16  # does not interrupt a phrase


@dataclass
class Entry:
    row: int
    weight: float  # 0 to 1
    flags: Flag = Flag(0)


def _place(key: int, slots: int) -> tuple[int, int]:
    """Return the first slot to try for a key, and the non-zero fingerprint stored there."""
    mixed = (key ^ key >> 32) * words.GOLDEN % 2**64
    return (mixed >> 32) * slots >> 32, mixed & 0xFFFFFFFF | 1


def write(entries: dict[int, Entry], vectors: NDArray[np.float32], file: Path = FILE) -> None:
    """Store a hash table of the entries, and the unit vectors at four bits a number."""
    table = [0] * (len(entries) * 4 // 3)
    # Light words are the common ones: inserted first, they are found at the first probe.
    for key, entry in sorted(entries.items(), key=lambda item: item[1].weight):
        slot, fingerprint = _place(key, len(table))
        while table[slot]:
            slot = (slot + 1) % len(table)
        payload = entry.row | round(entry.weight * 255) << _ROW_BITS | entry.flags << _ROW_BITS + _WEIGHT_BITS
        table[slot] = fingerprint << 32 | payload
    levels = np.clip(np.floor(vectors / _STEP + 8), 0, 15).astype(np.uint8)
    packed = levels[:, : DIM // 2] | levels[:, DIM // 2 :] << 4
    file.write_bytes(
        _HEADER.pack(_MAGIC, len(table), len(vectors)) + np.array(table, "<u8").tobytes() + packed.tobytes()
    )


def _shortest_piece(word: str) -> int:
    """Return the fewest letters that carry a meaning in the word's script."""
    if word[0] >= "\u3040":
        return 1 if words.is_unspaced(word) else 2
    if words.is_unspaced(word):
        return 2
    return 3 if word[0] >= "\u0590" else 4


def _longest_piece(first: str) -> int:
    return 6 if first >= "\u3400" else 16


class Encoder:
    """The built-in encoder, as the product sees it."""

    def __init__(self, file: Path = FILE) -> None:
        data = file.read_bytes()
        _, slots, rows = _HEADER.unpack_from(data)
        self._table: list[int] = np.frombuffer(data, "<u8", slots, _HEADER.size).tolist()
        packed = np.frombuffer(data, np.uint8, offset=_HEADER.size + 8 * slots).reshape(rows, DIM // 2)
        self.vectors: NDArray[np.float32] = (np.hstack([packed & 15, packed >> 4]).astype(np.float32) - 7.5) * _STEP
        self._word = cache(self._look_up)

    def _find(self, key: int) -> Entry | None:
        slot, fingerprint = _place(key, len(self._table))
        while stored := self._table[slot]:
            if stored >> 32 == fingerprint:
                weight = stored >> _ROW_BITS & 255
                return Entry(stored & 2**_ROW_BITS - 1, weight / 255, Flag(stored >> _ROW_BITS + _WEIGHT_BITS & 31))
            slot = (slot + 1) % len(self._table)
        return None

    def _look_up(self, word: str) -> list[tuple[int, Entry, float]]:
        """Return the key, entry and share of the word, or else of its longest known pieces from left to right."""
        unspaced = words.is_unspaced(word)
        if not word or (len(word) > LONGEST_WORD and not unspaced):
            return []
        if entry := self._find(words.key(word)):
            return [(words.key(word), entry, 1.0)]
        pieces, start, shortest = [], 0, _shortest_piece(word)
        while start < len(word):
            for end in range(min(len(word), start + _longest_piece(word[start])), start + shortest - 1, -1):
                if entry := self._find(key := words.key(word[start:end])):
                    pieces.append((key, entry, 1.0 if unspaced else (end - start) / len(word)))
                    start = end - 1
                    break
            start += 1
        return pieces

    def tokens(self, text: str) -> list[Token]:
        found: list[tuple[int, Entry, float]] = []
        previous, english = 0, 0
        for word, joined in words.split(text):
            pieces = self._word(word)
            found += pieces
            if len(pieces) != 1 or pieces[0][2] != 1:
                previous = 0
                continue
            key, entry, _ = pieces[0]
            english += (Flag.ENGLISH in entry.flags) - (Flag.FOREIGN in entry.flags)
            previous *= joined
            if Flag.FUNCTION in entry.flags:
                continue
            if previous and (phrase := self._find(words.pair_key(previous, key))):
                found.append((0, phrase, 1.0))
            previous = key if Flag.STARTS_PHRASE in entry.flags else 0
        tokens = []
        for key, entry, share in found:
            other = english < 0 and Flag.TWO_SENSES in entry.flags and self._find(words.pair_key(key, 0))
            sense = other or entry
            tokens.append((sense.row, sense.weight * share))
        return tokens

    def embed(self, text: str) -> NDArray[np.float32]:
        """Return the text's unit vector, or zeros if it has no known word."""
        total = np.zeros(DIM, np.float32)
        for row, weight in self.tokens(text):
            total += weight * self.vectors[row]
        return total / max(float(np.linalg.norm(total)), 1e-9)


def matrix_bytes(rows: NDArray[np.float32]) -> bytes:
    """Serialize rows of DIM numbers for encoder.ReadMatrix."""
    scales = np.maximum(np.abs(rows).max(1), 1e-12) / 127
    levels = np.round(rows / scales[:, None]).astype(np.int8)
    return struct.pack("<I", len(rows)) + scales.astype("<f4").tobytes() + levels.tobytes()
