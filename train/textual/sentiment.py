"""Fits the sentiment of sentences and toward names: a window network, and an n-gram model beside it for English."""

import random
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import ndtr
from sklearn.linear_model import Ridge
from torch import Tensor

from linear.features import Shape
from linear.model import Design
from textual import corpus, lexicon
from textual.features import for_sentiment
from textual.network import Input, Network, fit
from textual.words import PACKAGE, split
from topics.datasets import train_rows

LABELS = ("negative", "neutral", "positive")
_SENTENCE, _TARGET = slice(0, 3), slice(3, 6)


@dataclass
class Example:
    input: Input
    pool: NDArray[np.float32]  # each word's share in the scores
    outputs: slice
    chances: NDArray[np.float32]


def _chances(score: float) -> NDArray[np.float32]:
    """Spread a mean rating from -4 to 4 over the labels, whose edges are at -0.5 and 0.5."""
    return np.diff([0, *ndtr((np.array([-0.5, 0.5]) - score) / 0.4), 1]).astype(np.float32)


def _sentence(text: str, score: float, english: bool = True) -> Example:
    words = split(text)
    return Example(
        for_sentiment(words, english), np.full(len(words), len(words) ** -0.5, np.float32), _SENTENCE, _chances(score)
    )


def _target(text: str, start: int, end: int, chances: NDArray[np.float32]) -> Example:
    """The name itself has no share, so that no one is judged by what the training texts said of them."""
    words = split(text)
    inside = [i for i, word in enumerate(words) if word.end > start and word.start < end] or [0]
    distances = np.array([max(inside[0] - i, i - inside[-1], 0) for i in range(len(words))])
    pool = (distances > 0) / (1 + distances / 4) / 2
    return Example(for_sentiment(words, True), pool.astype(np.float32), _TARGET, chances)


def _scores(network: Network, batch: list[Example]) -> Tensor:
    words = (
        network([example.input for example in batch])
        * torch.from_numpy(np.concatenate([e.pool for e in batch]))[:, None]
    )
    owners = torch.from_numpy(np.repeat(np.arange(len(batch)), [len(example.pool) for example in batch]))
    sums = torch.zeros(len(batch), 6).index_add(0, owners, words)
    return torch.where(
        torch.tensor([[example.outputs == _TARGET] for example in batch]), sums[:, _TARGET], sums[:, _SENTENCE]
    )


def _plain_facts(chance: random.Random) -> list[str]:
    """Return sentences with no rated word. Reviews lack plain statements, of which most pages consist."""
    sources = (
        corpus.sentences("wikipedia-subjects"),
        corpus.sentences("dmoz-en-topics"),
        corpus.catalog_sentences("en"),
    )
    drawn = (text for source in sources for text in chance.sample(list(source), 2000))
    return [text for text in drawn if all(abs(lexicon.valences().get(word.text, 0)) < 1 for word in split(text))]


def _verdicts(chance: random.Random) -> list[tuple[str, float]]:
    """Return short verdicts and their denials: the rated sentences have too few to learn negation from."""
    subjects = (
        "The service",
        "This product",
        "The food",
        "It",
        "The app",
        "The room",
        "Their support",
        "The screen",
        "Delivery",
    )
    good = "good great happy nice helpful friendly reliable comfortable useful impressive"
    good += " safe easy clean pleasant worthwhile fun"
    bad = "bad terrible awful rude useless disappointing horrible annoying poor boring dirty broken unreliable painful"
    denials = (
        "is not {}.",
        "was not {} at all.",
        "isn't very {}.",
        "wasn't {}.",
        "is never {}.",
        "is not really {}.",
        "is no longer {}.",
    )
    verbs = ("like", "love", "recommend", "enjoy", "trust")
    rated = []
    for _ in range(200):
        subject, denial = chance.choice(subjects), chance.choice(denials)
        praise, blame = chance.choice(good.split()), chance.choice(bad.split())
        rated += [(f"{subject} {denial.format(praise)}", -1.5), (f"{subject} is {praise}.", 1.8)]
        rated += [(f"{subject} {denial.format(blame)}", 0.5), (f"{subject} was {blame}.", -1.8)][chance.randrange(2) :]
    for verb in verbs:
        rated += [
            (f"I {denial} {verb} {thing}.", -1.6)
            for denial in ("do not", "don't", "would never", "cannot")
            for thing in ("it", "them")
        ]
        rated += [(f"{who} {verb} {thing}.", 1.8) for who in ("I", "We really") for thing in ("it", "them")]
    return rated


def _targets(rows: list[dict[str, Any]]) -> list[Example]:
    sure = np.eye(3, dtype=np.float32)
    return [
        _target(row["text"], e["start"], e["end"], sure[LABELS.index(e["label"])])
        for row in rows
        for e in row["entities"]
    ]


def _fit_network(rated: list[tuple[str, float]], news: list[dict[str, Any]], chance: random.Random) -> Network:
    english = [_sentence(text, score) for text, score in rated]
    # The encoder puts translations close together, so English seen through vectors alone teaches the other languages.
    vectors_only = [_sentence(text, score, False) for text, score in rated]
    words = [_sentence(word, value, False) for word, value in lexicon.valences().items()]
    # News is all politics; reviews show what is said of things.
    things = [
        _target(text, at, at + 1, _chances(score))
        for text, score in rated
        for at in [chance.randrange(len(text) // 2 + 1)]
    ]
    targets = _targets(news)
    extras = ((vectors_only, 5000), (words, 3000), (things, 2500), (targets, 4500))
    epochs = [english + [e for pool, count in extras for e in chance.sample(pool, count)] for _ in range(6)]
    network = Network(bits=14, hidden=64, outputs=6, dropout=0.25, forget=[0.5, 0.25, 0, 0])

    def loss(batch: list[Example]) -> Tensor:
        return torch.nn.functional.cross_entropy(
            _scores(network, batch), torch.from_numpy(np.array([e.chances for e in batch]))
        )

    fit(network, epochs, loss, 0.005)
    return network


def _fit_grams(rated: list[tuple[str, float]]) -> tuple[Design, Ridge]:
    design = Design([text for text, _ in rated], Shape(bits=18), dense=1.0, least=2)
    return design, Ridge(alpha=1.5, tol=1e-3).fit(design.training, [_chances(score) for _, score in rated])


def _report(network: Network, design: Design, grams: Ridge) -> None:
    rows = [row for row in train_rows("sentiment-vader") if corpus.held_out(row["text"])]
    truth = np.array([LABELS.index(row["labels"][0]) for row in rows])
    by_network = _scores(network, [_sentence(row["text"], 0) for row in rows]).numpy()
    by_grams = grams.predict(design.matrix([row["text"] for row in rows]))
    for share in (0, 1, 2, 3, 5, 100):
        print(f"n-grams at {share}: {np.mean((by_network + share * by_grams).argmax(1) == truth):.3f}")
    for scale in (0.6, 0.8, 1, 1.2):
        loss = torch.nn.functional.cross_entropy(torch.tensor(by_network + 3 * by_grams) * scale, torch.tensor(truth))
        print(f"log loss with scores times {scale}: {loss:.3f}")
    targets = _targets([row for row in train_rows("sentiment-entities-newsmtsc") if corpus.held_out(row["text"])])
    right = _scores(network, targets).numpy().argmax(1) == [example.chances.argmax() for example in targets]
    print(f"toward names: {right.mean():.3f}")


def train(tune: bool) -> None:
    chance = random.Random(1)
    reviews, news = (
        [row for row in train_rows(name) if not (tune and corpus.held_out(row["text"]))]
        for name in ("sentiment-vader", "sentiment-entities-newsmtsc")
    )
    rated = (
        [(row["text"], row["score"]) for row in reviews]
        + [(text, 0.0) for text in _plain_facts(chance)]
        + _verdicts(chance)
    )
    network = _fit_network(rated, news, chance)
    design, grams = _fit_grams(rated)
    network.write(PACKAGE / "models" / "sentiment.bin")
    design.write(PACKAGE / "models" / "sentiment-grams.bin", grams.coef_, grams.intercept_)
    if tune:
        _report(network, design, grams)
