"""Sentence encoders that the static vectors are distilled from."""

import json
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel, AutoTokenizer

from topics.paths import WORK

ENGLISH = "sentence-transformers/all-mpnet-base-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
TOKENS_PER_BATCH = 2048


def encode(model_name: str, texts: Sequence[str], max_tokens: int = 128) -> NDArray[np.float16]:
    """Return a unit vector for each text."""
    tokenizer = AutoTokenizer.from_pretrained(model_name)
    model = AutoModel.from_pretrained(model_name, dtype=torch.bfloat16).eval()
    ids = tokenizer(list(texts), truncation=True, max_length=max_tokens)["input_ids"]
    # Batches of one length need no padding, which would be most of the work for single words.
    by_length = defaultdict(list)
    for index, tokens in enumerate(ids):
        by_length[len(tokens)].append(index)
    vectors = np.empty((len(texts), model.config.hidden_size), np.float16)
    with torch.inference_mode():
        for length, indexes in by_length.items():
            size = max(1, TOKENS_PER_BATCH // length)
            for start in range(0, len(indexes), size):
                batch = indexes[start : start + size]
                states = model(input_ids=torch.tensor([ids[i] for i in batch])).last_hidden_state
                vectors[batch] = torch.nn.functional.normalize(states.float().mean(1)).numpy()
    return vectors


def cached(name: str, texts: Sequence[str], compute: Callable[[list[str]], NDArray[Any]]) -> NDArray[Any]:
    """Return compute's row for each text; each is computed once and then kept in the work folder."""
    folder = WORK / name
    folder.mkdir(parents=True, exist_ok=True)
    known: dict[str, NDArray[Any]] = {}
    for shard in sorted(folder.glob("*.json")):
        rows = np.asarray(np.load(shard.with_suffix(".npy"), mmap_mode="r"))
        known.update(zip(json.loads(shard.read_text()), rows, strict=True))
    missing = [text for text in dict.fromkeys(texts) if text not in known]
    if missing:
        rows, shard = compute(missing), folder / f"{time.time_ns()}.json"
        np.save(shard.with_suffix(".npy"), rows)
        shard.write_text(json.dumps(missing))
        known.update(zip(missing, rows, strict=True))
    return np.array([known[text] for text in texts])


def embed(model_name: str, texts: Sequence[str]) -> NDArray[np.float16]:
    """Like encode, through the cache."""
    return cached(model_name.rpartition("/")[2], texts, partial(encode, model_name))
