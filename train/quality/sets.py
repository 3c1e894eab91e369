"""The labelled dev rows, and when an answer to one is right."""

import gzip
import json
import zlib
from dataclasses import dataclass
from typing import Any

from topics.paths import DATASETS
from topics.taxonomy import SEPARATOR


@dataclass(frozen=True)
class Case:
    text: str
    language: str
    accepted: tuple[str, ...]  # IAB v3 paths

    def is_right(self, path: str) -> bool:
        return (path + SEPARATOR).startswith(tuple(accepted + SEPARATOR for accepted in self.accepted))


def dev_rows(name: str, half: str) -> list[dict[str, Any]]:
    """Return the "study" or the "report" half of a set."""
    with gzip.open(DATASETS / name / "dev.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [row for row in map(json.loads, lines) if zlib.crc32(row["text"].encode()) % 2 == (half == "report")]


def topic_sets(half: str) -> dict[str, list[Case]]:
    labels = json.loads((DATASETS.parent / "scoring" / "labels.json").read_text(encoding="utf-8"))
    sets = {}
    for name, accepted in labels.items():
        cases = (
            Case(row["text"], row.get("lang", ""), tuple(p for label in row["labels"] for p in accepted.get(label, [])))
            for row in dev_rows(name.partition(":")[0], half)
        )
        # In hash order, so that the first rows are a fair sample.
        sets[name] = sorted((case for case in cases if case.accepted), key=lambda case: zlib.crc32(case.text.encode()))
    return sets
