"""Writes internal/page/spelling.bin: how likely each run of letters is in each language of the Latin script."""

import numpy as np
import wordfreq

from topics import words
from topics.paths import ROOT

# As in internal/page/spelling.go.
LANGUAGES = "en de es fr pt it nl pl tr id vi sv da nb fi cs sk hu ro ca sh sl lt lv".split()
BUCKET_BITS = 16
LONGEST_RUN = 5
STEPS_PER_NAT = 8


def buckets(word: str) -> list[int]:
    padded = f" {word} "
    runs = (padded[i : i + n] for n in range(3, LONGEST_RUN + 1) for i in range(len(padded) - n + 1))
    return [words.key(run) * words.GOLDEN % 2**64 >> 64 - BUCKET_BITS for run in runs]


counts = np.zeros((2**BUCKET_BITS, len(LANGUAGES)))
english = wordfreq.get_frequency_dict("en")
for column, language in enumerate(LANGUAGES):
    frequency = wordfreq.get_frequency_dict(language)
    for word in wordfreq.top_n_list(language, 25_000):
        # Every list holds English words, from titles and quotations.
        if word.isalpha() and (language == "en" or frequency[word] > english.get(word, 0) / 2):
            # The root gives rare words a say: titles and queries are made of them.
            counts[buckets(word), column] += frequency[word] ** 0.5
shares = counts / counts.sum(0) + 0.02 / len(counts)
surprise = np.log(shares.max(1, keepdims=True) / shares) * STEPS_PER_NAT
(ROOT / "internal" / "page" / "spelling.bin").write_bytes(surprise.round().clip(0, 255).astype(np.uint8).tobytes())
