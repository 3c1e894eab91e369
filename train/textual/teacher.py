"""Has a BERT tagger mark the names in openly licensed text. It can be stopped and resumed."""

import json
import random
from collections.abc import Iterator
from typing import TYPE_CHECKING

from textual.corpus import catalog_sentences, sentences
from topics.datasets import train_rows
from topics.paths import WORK

if TYPE_CHECKING:
    from tokenizers import Encoding

MODEL = "dslim/bert-base-NER"
FILE = WORK / "names.jsonl"

Span = tuple[int, int, str]  # start, end, label


def _texts() -> list[str]:
    chance = random.Random(1)
    shares = {
        "sentiment-entities-newsmtsc": 3000,
        "dmoz-en-topics": 7000,
        "dmoz-regional": 2000,
        "wikipedia-subjects": 7000,
        "sentiment-vader": 3000,
    }
    texts = []
    for name, count in shares.items():
        named = [text for text in sentences(name) if not text[1:].islower()]
        texts += chance.sample(named, min(count, len(named)))
    chance.shuffle(texts)
    texts += [text for text in catalog_sentences("en") if not text[1:].islower()]
    return [row["text"] for row in train_rows("sib200") if row["lang"] == "en"] + texts


def labelled() -> dict[str, list[Span]]:
    """Return the names in each text that has been labelled so far."""
    lines = FILE.read_text(encoding="utf-8").splitlines() if FILE.exists() else []
    return {text: [tuple(span) for span in spans] for text, spans in map(json.loads, lines)}


def _spans(encoding: "Encoding", tags: list[str]) -> list[Span]:
    """Join the tags of each word's first piece into spans."""
    spans: list[Span] = []
    previous_word, previous_tag = None, "O"
    for word, (start, end), piece_tag in zip(encoding.word_ids, encoding.offsets, tags, strict=True):
        if word is None:
            continue
        tag = previous_tag if word == previous_word else piece_tag
        if tag != "O":
            if word == previous_word or (tag[0] == "I" and previous_tag != "O"):
                spans[-1] = (spans[-1][0], end, spans[-1][2])
            else:
                spans.append((start, end, tag[2:]))
        previous_word, previous_tag = word, tag
    return spans


def _batches(texts: list[str], size: int) -> Iterator[list[str]]:
    return (texts[start : start + size] for start in range(0, len(texts), size))


def label() -> None:
    """Label the texts that are not in the work folder yet."""
    done = labelled()
    missing = [text for text in _texts() if text not in done]
    if not missing:
        return
    import torch
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForTokenClassification.from_pretrained(MODEL, dtype=torch.bfloat16).eval()
    WORK.mkdir(exist_ok=True)
    with torch.inference_mode(), FILE.open("a", encoding="utf-8", buffering=1) as out:
        for chunk in _batches(missing, 1000):
            # Texts of like length need little padding.
            for batch in _batches(sorted(chunk, key=lambda text: len(tokenizer.tokenize(text))), 40):
                inputs = tokenizer(batch, padding=True, return_tensors="pt")
                best = model(**inputs).logits.argmax(-1).tolist()
                for text, encoding, tags in zip(batch, inputs.encodings, best, strict=True):
                    print(json.dumps([text, _spans(encoding, [model.config.id2label[tag] for tag in tags])]), file=out)
