"""Unlabelled text: the train files, and the project's own model-written catalog and site table."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from topics.datasets import train_rows
from topics.paths import CATALOG, ROOT

_SENTENCE_END = re.compile(r"\n|(?<=[a-z)][.!?]) +(?=[A-Z])")
_ENGLISH_FIELDS = ("article", "news", "home", "shop", "forum", "blog", "page")


def _split(text: str) -> Iterator[str]:
    return (sentence for sentence in _SENTENCE_END.split(text) if 8 < len(sentence) < 260)


def sentences(name: str) -> Iterator[str]:
    """Yield the English sentences of a train file."""
    for row in train_rows(name):
        if row["lang"] == "en":
            yield from _split(row["text"])


def _catalog(*fields: str) -> Iterator[str]:
    for file in sorted((CATALOG / "topics").glob("*.txt")):
        for line in file.read_text(encoding="utf-8").splitlines():
            field, _, text = line.partition(": ")
            if field in fields:
                yield text


def catalog_sentences(language: str) -> Iterator[str]:
    for text in _catalog(*(_ENGLISH_FIELDS if language == "en" else [language])):
        yield from _split(text)


def catalog_terms() -> Iterator[str]:
    """Yield each telling term in a frame, so that its case counts as in running text."""
    for text in _catalog("terms"):
        yield from (f"it is about the {term} and more" for term in text.split(", "))


def site_names(leave_out: tuple[str, ...] = ()) -> list[str]:
    """Return the names of well-known sites, except those of some sectors."""
    tables = sorted(file for file in (ROOT / "internal/knownsite/sites").glob("*.tsv") if file.stem not in leave_out)
    lines = (line for file in tables for line in file.read_text(encoding="utf-8").splitlines())
    return [line.split("\t")[1] for line in lines if "\t" in line and line[0] != "#"]


def written(file: str) -> list[str]:
    """Return the lines of one of this folder's model-written files, without its opening comment."""
    return (Path(__file__).parent / file).read_text(encoding="utf-8").splitlines()[1:]


def names_of(kind: str) -> list[str]:
    return [name for line in written(f"names/{kind}.txt") for name in line.split(", ")]


def held_out(text: str) -> bool:
    """Tell whether a train row is in the fifth that settings are chosen on."""
    return zlib.crc32(text.encode()) % 5 == 0
