"""The model's labels, read from the tables that the Go code embeds."""

from functools import cache

from topics.paths import ROOT

SEPARATOR = " > "


def _table(name: str) -> dict[str, str]:
    lines = (ROOT / "internal" / "taxonomy" / "tables" / name).read_text(encoding="utf-8").splitlines()
    return {row[1]: row[0] for row in (line.split("\t") for line in lines) if len(row) == 2}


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


def subtree(name: str) -> list[int]:
    """Return the outputs for the IAB v3 category with this last name and for all below it."""
    (root,) = (path for path in v3().values() if path.rpartition(SEPARATOR)[2] == name)
    return [i for i, path in enumerate(v3().values()) if (path + SEPARATOR).startswith(root + SEPARATOR)]
