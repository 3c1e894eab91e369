"""The model's labels, read from the tables that the Go code embeds."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from topics.paths import ROOT

SEPARATOR = " > "


def _rows(name: str) -> list[list[str]]:
    lines = (ROOT / "internal" / "taxonomy" / "tables" / name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if "\t" in line]


@cache
def _table(name: str) -> dict[str, str]:
    return {node_id: path for path, node_id in _rows(name)}


@cache
def v3() -> dict[str, str]:
    """Map each IAB v3 id to its path."""
    return _table("iab-v3.tsv")


@cache
def topic_ids() -> list[str]:
    """List the topics in the order of the model's outputs: IAB v3, then those that only v2 has."""
    return list(v3() | _table("iab-v2.tsv"))


@cache
def filtering() -> list[str]:
    """List the filtering categories in the order of the model's outputs."""
    return list(_table("filtering.tsv").values())


@cache
def branches() -> list[str]:
    """List the tier-1 categories of IAB v3."""
    return [path for path in v3().values() if SEPARATOR not in path]


@cache
def branch_matrix() -> NDArray[np.float32]:
    """Return which tier-1 category of IAB v3 each topic is in, as rows with one 1."""
    counterpart = {row[0]: row[1] for row in _rows("crosswalk.tsv")}
    names = [v3()[i if i in v3() else counterpart[i]].partition(SEPARATOR)[0] for i in topic_ids()]
    return np.eye(len(branches()), dtype=np.float32)[[branches().index(name) for name in names]]


def filtering_name(filter_id: str) -> str:
    return _table("filtering.tsv")[filter_id]


def subtree(name: str) -> list[int]:
    """Return the outputs for the IAB v3 category with this last name and for all below it."""
    (root,) = (path for path in v3().values() if path.rpartition(SEPARATOR)[2] == name)
    return [i for i, path in enumerate(v3().values()) if (path + SEPARATOR).startswith(root + SEPARATOR)]
