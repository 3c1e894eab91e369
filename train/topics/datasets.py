"""Reads the `train` files of public data sets. Nothing here opens a `dev` file."""

import gzip
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from topics import taxonomy
from topics.paths import CATALOG, DATASETS


@dataclass(frozen=True)
class Row:
    """A text whose topic is one of several outputs."""

    source: str
    text: str
    language: str
    topics: tuple[int, ...]


def train_rows(name: str) -> Iterator[dict[str, Any]]:
    with gzip.open(DATASETS / name / "train.jsonl.gz", "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def labelled() -> list[Row]:
    """Return every row that a table in catalog/mappings gives topics to."""
    rows = []
    for table in sorted((CATALOG / "mappings").glob("*.tsv")):
        pairs = (line.split("\t") for line in table.read_text(encoding="utf-8").splitlines()[1:])
        mapping = {label: [i for name in names.split("; ") for i in taxonomy.subtree(name)] for label, names in pairs}
        for row in train_rows(table.stem):
            topics = sorted({i for label in row["labels"] for i in mapping.get(label, [])})
            if topics:
                rows.append(Row(table.stem, row["text"], row["lang"], tuple(topics)))
    return rows
