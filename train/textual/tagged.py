"""Sentences with their names marked: public labels, the teacher's, their translations, and variations of them."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from textual import corpus, teacher
from textual.network import vector
from textual.teacher import Span
from textual.words import Shape, Word, split
from topics.datasets import train_rows

_WNUT = {
    "person": "PER",
    "location": "LOC",
    "corporation": "ORG",
    "group": "ORG",
    "product": "MISC",
    "creative-work": "MISC",
}
_CASED_LANGUAGES = ("de", "es", "fr", "it", "nl", "pt", "pl", "ru", "sv", "da", "nb", "ca", "ro", "cs", "id", "uk")
_PARTICLES = {"de", "del", "della", "di", "da", "do", "du", "des", "van", "von", "-"}


@dataclass(frozen=True)
class Tagged:
    text: str
    spans: list[Span]
    language: str = "en"
    marks_other: bool = True  # False if names of type MISC may have been left unmarked


def public(name: str) -> list[Tagged]:
    return [
        Tagged(
            row["text"],
            [(e["start"], e["end"], _WNUT.get(e["label"], e["label"])) for e in row["entities"]],
            marks_other=False,
        )
        for row in train_rows(name)
    ]


def _mended(text: str, spans: list[Span]) -> list[Span]:
    """Join the names that the teacher breaks at a dot, hyphen or apostrophe, as in "St. Louis"."""
    joined: list[Span] = []
    for start, end, label in spans:
        gap = text[joined[-1][1] : start] if joined else " "
        abbreviated = gap == ". " and joined[-1][1] - joined[-1][0] <= 2
        if abbreviated or gap in ("", ".", "'", "\u2019", "&") or (gap == "-" and label == joined[-1][2] != "LOC"):
            joined[-1] = (joined[-1][0], end, joined[-1][2])
        else:
            joined.append((start, end, label))
    return joined


def taught() -> list[Tagged]:
    return [Tagged(text, _mended(text, spans)) for text, spans in teacher.labelled().items()]


def _likeness(source: list[Word], target: list[Word]) -> float:
    def covered(words: list[Word], by: list[Word]) -> float:
        def alike(a: str, b: str) -> float:
            return max(float(vector(a) @ vector(b)), SequenceMatcher(None, a, b).ratio() - 0.1)

        named = [word for word in words if word.shape > Shape.LOWER] or words
        return sum(max(alike(word.text, other.text) for other in by) for word in named) / len(named)

    return (covered(source, target) + covered(target, source)) / 2


def _capitalised_runs(words: list[Word]) -> Iterator[list[Word]]:
    for start in (i for i, word in enumerate(words) if word.shape > Shape.LOWER):
        for end, word in enumerate(words[start : start + 6], start + 1):
            if word.shape > Shape.LOWER:
                yield words[start:end]
            elif word.text not in _PARTICLES:
                break


def translated() -> list[Tagged]:
    """Carry the teacher's names over to the translations in which each of them can be found."""
    labels, rows = teacher.labelled(), list(train_rows("sib200"))
    english = {row["sentence"]: row["text"] for row in rows if row["lang"] == "en"}
    found = []
    for row in (row for row in rows if row["lang"] in _CASED_LANGUAGES):
        source, runs = english[row["sentence"]], list(_capitalised_runs(split(row["text"])))
        spans: list[Span] = []
        for start, end, label in labels[source]:
            name = split(source[start:end])
            likeness, run = max(((_likeness(name, run), run) for run in runs), default=(0.0, []))
            if likeness > (0.8 if label == "MISC" else 0.5):
                spans.append((run[0].start, run[-1].end, label))
                runs = [other for other in runs if not set(other) & set(run)]
            elif label != "MISC":
                break
        else:
            found.append(Tagged(row["text"], sorted(spans), row["lang"], marks_other=False))
    return found


def nameless() -> list[Tagged]:
    """Return web copy without names, and its clauses as headings and buttons."""
    plain = [text for text in corpus.catalog_sentences("en") if text[1:].islower()]
    clauses = [part.strip(" .") for text in plain for part in text.split(",") if 0 < len(part.split()) < 7]
    return [Tagged(text, []) for text in plain + [clause.title() for clause in clauses if clause]]


def german_nouns() -> list[Tagged]:
    """German capitalises every noun. The catalog's German lines hold many nouns and few names."""
    return [Tagged(text, [], "de", marks_other=False) for text in corpus.catalog_sentences("de")]


class Variations:
    """Swaps names for others of their type and changes case, so that the tagger learns contexts."""

    def __init__(self, examples: list[Tagged], chance: random.Random) -> None:
        self._chance = chance
        self._names = defaultdict(list)
        for name, label in sorted({(e.text[start:end], label) for e in examples for start, end, label in e.spans}):
            if len(name) > 2 and name[0].isupper():
                self._names[label].append(name)
        self._names["ORG"] += corpus.site_names(leave_out=("adult", "government"))[::2]
        self._names["ORG"] += (corpus.names_of("company") + corpus.names_of("organization")) * 3
        self._names |= {kind: corpus.names_of(kind) for kind in ("product", "technology", "event", "topic")}

    def fill(self, frame: str) -> Tagged:
        """Put a name in each slot of a frame."""
        text, spans = "", []
        for i, part in enumerate(re.split("[{}]", frame)):
            piece = self._chance.choice(self._names[part]) if i % 2 else part
            if i % 2:
                spans.append((len(text), len(text) + len(piece), part if part.isupper() else "MISC"))
            text += piece
        return Tagged(text, spans)

    def _swap(self, example: Tagged) -> Tagged:
        text, spans, done = "", [], 0
        for start, end, label in example.spans:
            text += example.text[done:start]
            name = example.text[start:end] if label == "MISC" else self._chance.choice(self._names[label])
            spans.append((len(text), len(text) + len(name), label))
            text, done = text + name, end
        return replace(example, text=text + example.text[done:], spans=spans)

    def __call__(self, example: Tagged) -> Tagged:
        if self._chance.random() < 0.25:
            example = self._swap(example)
        draw, text = self._chance.random(), example.text
        if example.language == "en":
            text = (
                text.lower() if draw < 0.15 else text.title() if draw < 0.19 else text.upper() if draw < 0.2 else text
            )
        return replace(example, text=text) if len(text) == len(example.text) else example
