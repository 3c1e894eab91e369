"""Reads the category catalog; catalog/README.md describes the format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from topics import taxonomy
from topics.paths import CATALOG, ROOT

PASSAGE_KINDS = ("article", "news", "home", "shop", "forum", "blog", "page")


@dataclass
class Entry:
    """What the catalog says of one category."""

    key: str  # an IAB id, or the name of a filtering category
    path: str
    filters: list[str] = field(default_factory=list)
    topics: list[str] = field(default_factory=list)
    terms: list[str] = field(default_factory=list)
    chinese_terms: list[str] = field(default_factory=list)
    passages: list[tuple[str, str]] = field(default_factory=list)  # kind or language, text
    pages: list[tuple[str, str]] = field(default_factory=list)  # like passages, but as loose as real text
    near: list[tuple[str, str]] = field(default_factory=list)  # the category that it really is, text

    def add(self, key: str, value: str) -> None:
        if key == "filter":
            self.filters += [name.strip() for name in value.split(";")]
        elif key == "topics":
            self.topics += value.split("; ")
        elif key == "terms":
            self.terms += [term.strip() for term in value.split(",") if term.strip()]
        elif key == "zh":
            terms, *headlines = value.split("|")
            self.chinese_terms += terms.split()
            self.passages += [("zh", headline.strip()) for headline in headlines]
        elif key.startswith("near "):
            self.near.append((key.removeprefix("near "), value))
        elif key in (*PASSAGE_KINDS, "about") or re.fullmatch("[a-z]{2}", key):
            self.passages.append((key, value))
        else:
            raise ValueError(f"{self.path}: unknown field {key!r}")


def _read(folder: str) -> Iterator[tuple[str, str, str]]:
    for file in sorted((CATALOG / folder).rglob("*.txt")):
        heading = ""
        for line in file.read_text(encoding="utf-8").splitlines():
            if line.startswith("# "):
                heading = line[2:].strip()
            elif line.strip() and not line.startswith("//"):
                key, _, value = line.partition(": ")
                yield heading, key, value.strip()


def _known_sites() -> Iterator[tuple[str, list[str], list[str]]]:
    """Yield the description, IAB ids and filtering ids of each site in the product's own table."""
    for file in sorted((ROOT / "internal" / "knownsite" / "sites").glob("*.tsv")):
        for line in file.read_text(encoding="utf-8").splitlines():
            if line and not line.startswith("#"):
                _, name, _, description, topic_ids, filter_ids = line.split("\t")[:6]
                yield f"{name}. {description}", topic_ids.split("|"), filter_ids.split("|")


def topics() -> list[Entry]:
    """Return the IAB entries; a heading that stands more than once adds to one entry."""
    entries: dict[str, Entry] = {}
    for heading, key, value in _read("topics"):
        topic_id, _, path = heading.partition(" ")
        entries.setdefault(topic_id, Entry(topic_id, path)).add(key, value)
    for heading, key, value in _read("pages"):
        texts = value.split("|") if key == "zh" else [value]
        entries[heading.partition(" ")[0]].pages += [(key, text.strip()) for text in texts if text.strip()]
    for text, topic_ids, _ in _known_sites():
        entries[topic_ids[0]].passages.append(("site", text))
    return list(entries.values())


def filtering() -> list[Entry]:
    """Return the web-filtering entries."""
    entries: dict[str, Entry] = {}
    for heading, key, value in _read("filtering"):
        entries.setdefault(heading, Entry(heading, heading)).add(key, value)
    for text, _, filter_ids in _known_sites():
        entries[taxonomy.filtering_name(filter_ids[0])].passages.append(("site", text))
    return list(entries.values())


def clutter() -> list[str]:
    """Return text that any page may hold, whatever its subject."""
    return (CATALOG / "clutter.txt").read_text(encoding="utf-8").splitlines()[1:]
