"""Builds the encoder: one static vector for each word, all languages in the English teacher's space."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from topics import encoder, teacher, vocabulary, words
from topics.encoder import DIM, Entry, Flag
from topics.neighbours import nearest

ANCHORS = 45_000  # the English words that other languages are translated into
SAME_MEANING = 0.86  # from this cosine, a word of another language takes an English word's row
FOREIGN_ROWS = 50_000  # the other words share these
SMOOTHING = 3e-4  # a word this frequent counts half
CHUNK = 2048


def _teach(model: str, texts: list[str]) -> Tensor:
    return torch.from_numpy(teacher.embed(model, texts))


class Space:
    """Maps what either teacher says of a word to DIM numbers. It depends on no training text."""

    def __init__(self) -> None:
        anchors = list(vocabulary.common_english())[:ANCHORS]
        english, multilingual = (_teach(m, anchors).float() for m in (teacher.ENGLISH, teacher.MULTILINGUAL))
        self._english_mean, self._multilingual_mean = english.mean(0), multilingual.mean(0)
        # A rotation spreads the variance evenly, so that one quantization step suits every dimension.
        rotation = torch.linalg.qr(torch.randn(DIM, DIM, generator=torch.Generator().manual_seed(0))).Q
        self._project = self._whitening(english - self._english_mean, DIM, 0.5) @ rotation
        self.anchors = self.english(anchors)
        centred = multilingual - self._multilingual_mean
        self._whiten = self._whitening(centred, 320, 1.0)
        self._whitened_anchors = normalize(centred @ self._whiten).bfloat16()
        self._ridge = torch.linalg.solve(centred.T @ centred + torch.eye(centred.shape[1]), centred.T @ self.anchors)

    @staticmethod
    def _whitening(centred: Tensor, dimensions: int, power: float) -> Tensor:
        _, spread, axes = torch.linalg.svd(centred[:20_000], full_matrices=False)
        return axes[:dimensions].T / spread[:dimensions] ** power

    def english(self, texts: list[str]) -> Tensor:
        vectors = _teach(teacher.ENGLISH, texts).split(CHUNK)
        return torch.cat([normalize((part.float() - self._english_mean) @ self._project) for part in vectors])

    def foreign(self, texts: list[str]) -> Tensor:
        """Blend each word's likeliest English translations with a linear map. An unsure word comes out short."""
        centred = _teach(teacher.MULTILINGUAL, texts).float() - self._multilingual_mean
        likeliest = torch.from_numpy(teacher.cached("translations", texts, self._translations)).long()
        parts = []
        for part, candidates in zip(centred.split(CHUNK), likeliest.split(CHUNK), strict=True):
            similarity = (self._whitened_anchors[candidates].float() * normalize(part @ self._whiten)[:, None]).sum(2)
            shares = torch.softmax((similarity - self._rarity(candidates)) / 0.05, 1)
            parts.append(0.7 * (shares[..., None] * self.anchors[candidates]).sum(1) + 0.6 * part @ self._ridge)
        return torch.cat(parts)

    @staticmethod
    def _rarity(ranks: Tensor) -> Tensor:
        return 0.02 * torch.log(ranks + 100.0)

    def _translations(self, texts: list[str]) -> np.ndarray:
        whitened = normalize((_teach(teacher.MULTILINGUAL, texts).float() - self._multilingual_mean) @ self._whiten)
        return nearest(whitened, self._whitened_anchors, 12, -self._rarity(torch.arange(ANCHORS))).int().numpy()


def _share_rows(vectors: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Cluster the vectors around a sample of them; return the centres and each vector's centre."""
    directions = normalize(vectors)
    seeds = directions[torch.randperm(len(vectors), generator=torch.Generator().manual_seed(0))[:count]]
    used, rows = nearest(directions, seeds, 1)[:, 0].unique(return_inverse=True)
    return normalize(torch.zeros(len(used), DIM).index_add_(0, rows, vectors)), rows


def _weight(frequency: float) -> float:
    return SMOOTHING / (SMOOTHING + frequency)


class Builder:
    """Gathers the encoder's entries and rows."""

    def __init__(self) -> None:
        self.space = Space()
        self.english = vocabulary.english()
        self.listed, self.languages = vocabulary.foreign_lists()
        self.entries: dict[int, Entry] = {}
        self.blocks: list[Tensor] = []

    def _add_rows(self, vectors: Tensor) -> int:
        self.blocks.append(normalize(vectors))
        return sum(map(len, self.blocks[:-1]))

    def add_english(self) -> None:
        first = self._add_rows(self.space.english(list(self.english)))
        for row, (word, frequency) in enumerate(self.english.items(), first):
            elsewhere = self.listed.get(word, 0)
            flags = Flag.FUNCTION if frequency >= vocabulary.FUNCTION_WORD else Flag(0)
            if frequency > 5 * max(elsewhere, 2e-6):
                flags |= Flag.ENGLISH
            elif elsewhere > 10 * frequency:
                flags |= Flag.FOREIGN
            self.entries[words.key(word)] = Entry(row, _weight(frequency), flags)

        phrases = vocabulary.phrases(self.english)
        first = self._add_rows(self.space.english(list(phrases.values())))
        for row, (left, right) in enumerate(phrases, first):
            self.entries[words.key(left)].flags |= Flag.STARTS_PHRASE
            self.entries[words.pair_key(words.key(left), words.key(right))] = Entry(row, 1.0)

    def add_chinese(self) -> None:
        """Give a row to each word with a dictionary sense or a place in the catalog."""
        glosses, spellings = vocabulary.chinese_glosses()
        texts = list(dict.fromkeys([*glosses, *vocabulary.chinese_terms()]))
        vectors = self.space.foreign(texts)
        vectors[: len(glosses)] = 0.45 * vectors[: len(glosses)] + 0.7 * self.space.english(list(glosses.values()))
        for row, (word, length) in enumerate(
            zip(texts, vectors.norm(dim=1).tolist(), strict=True), self._add_rows(vectors)
        ):
            # A lone character is mostly the leftover of a name or of a longer word.
            weight = min(length, 1) * _weight(self.listed.get(word, 0)) * (0.4 if len(word) == 1 else 1)
            self.entries[words.key(word)] = Entry(row, weight, Flag.FOREIGN)
        self._add_spellings(spellings)

    def _foreign_senses(self, texts: list[str]) -> Tensor:
        languages = self.languages
        return self.space.foreign(
            [vocabulary.as_written(w, languages[w], w in self.english) if w in languages else w for w in texts]
        )

    def _place(self, vectors: Tensor) -> Tensor:
        """Return a row for each foreign vector. An English word's brings along all that is learned of that word."""
        directions, anchors = normalize(vectors), self.space.anchors  # The anchors are the first rows.
        rows = nearest(directions, anchors, 1)[:, 0]
        unmatched = (directions * anchors[rows]).sum(1) < SAME_MEANING
        centres, shared = _share_rows(vectors[unmatched], FOREIGN_ROWS)
        rows[unmatched] = shared + self._add_rows(centres)
        return rows

    def add_foreign(self) -> None:
        frequency = vocabulary.foreign_extras() | self.listed
        # "Die", "war" and "chat" are English words with another meaning elsewhere; names and loan words have the same.
        shared = [w for w, share in self.listed.items() if w in self.english and share > 0.35 * self.english[w]]
        likeness = (normalize(self._foreign_senses(shared)) * self.space.english(shared)).sum(1).tolist()
        two_senses = {
            word
            for word, alike in zip(shared, likeness, strict=True)
            if alike < 0.35 or self.listed[word] > max(SMOOTHING, 3 * self.english[word])
        }
        texts = [word for word in frequency if word in two_senses or words.key(word) not in self.entries]
        vectors = self._foreign_senses(texts)
        rows = self._place(vectors)
        lengths = ((vectors * torch.cat(self.blocks)[rows]).sum(1) * vectors.norm(dim=1) * 1.2).clamp(0, 1).tolist()
        for word, row, length in zip(texts, rows.tolist(), lengths, strict=True):
            key = words.key(word)
            entry = Entry(row, length * _weight(frequency[word]), Flag.FOREIGN)
            if word in two_senses:
                self.entries[key].flags |= Flag.TWO_SENSES
                key = words.pair_key(key, 0)
            self.entries[key] = entry
        self._add_spellings(vocabulary.serbian_cyrillic())

    def _add_spellings(self, spellings: dict[str, str]) -> None:
        for spelling, word in spellings.items():
            if entry := self.entries.get(words.key(word)):
                self.entries.setdefault(words.key(spelling), Entry(entry.row, entry.weight, Flag.FOREIGN))


def main() -> None:
    builder = Builder()
    builder.add_english()
    builder.add_chinese()
    builder.add_foreign()
    encoder.write(builder.entries, torch.cat(builder.blocks).numpy())
    print(f"encoder: {len(builder.entries)} entries, rows {[len(block) for block in builder.blocks]}")


if __name__ == "__main__":
    main()
