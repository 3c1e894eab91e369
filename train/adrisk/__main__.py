"""Run as `python -m adrisk` from train/. It reads `train` files and examples/ only."""

from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import LinearSVC

from linear.features import Shape
from linear.model import Design
from topics.datasets import train_rows
from topics.paths import ROOT

EXAMPLES = Path(__file__).parent / "examples"
WEIGHTS = ROOT / "internal" / "adrisk" / "weights"
FOLDS = 5


def examples(name: str) -> list[str]:
    lines = (EXAMPLES / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def best_threshold(scores: NDArray[np.float64], labels: NDArray[np.bool_]) -> float:
    """Return the cut with the best F1, averaged with its neighbours' so that a few rows cannot decide it."""
    cuts = np.linspace(-0.8, 0.8, 65)
    smoothed = np.convolve([f1_score(labels, scores > cut) for cut in cuts], np.ones(9), "same")
    return float(cuts[smoothed.argmax()])


def fit(name: str, design: Design, labels: NDArray[np.bool_], public: int, cost: float) -> None:
    """Write a model whose threshold, from cross-validation on the first `public` rows, lies at probability 0.5."""
    rows, own = design.training, np.arange(public, len(labels))
    model = LinearSVC(C=cost, class_weight="balanced", random_state=0)
    scores, truth = np.zeros(public), labels[:public]
    for train, test in StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(scores, truth):
        used = np.concatenate([train, own])
        scores[test] = model.fit(rows[used], labels[used]).decision_function(rows[test])
    threshold = best_threshold(scores, truth)
    slope = LogisticRegression().fit(scores[:, None], truth).coef_[0, 0]
    found = scores > threshold
    print(f"{name}: cross-validated F1 {f1_score(truth, found):.3f}, accuracy {(found == truth).mean():.3f}")
    model.fit(rows, labels)
    design.write(WEIGHTS / f"{name}.bin", slope * model.coef_, slope * (model.intercept_ - threshold))


def clickbait() -> None:
    rows, bait, plain = list(train_rows("clickbait")), examples("clickbait"), examples("not-clickbait")
    labels = [row["labels"] == ["clickbait"] for row in rows] + [True] * len(bait) + [False] * len(plain)
    design = Design([row["text"] for row in rows] + bait + plain, Shape(19, pieces=False), dense=0.3)
    fit("clickbait", design, np.array(labels), len(rows), cost=1)


def site_name(url: str) -> str:
    """Return the host without www and its last label, as adrisk.summary writes it.

    The path is left out on purpose: in the public set nearly every child-directed row is a home page,
    which says how the set was gathered and nothing about a page.
    """
    return " ".join((urlsplit(url).hostname or "").removeprefix("www.").split(".")[:-1])


def child_directed() -> None:
    rows, children, adults = list(train_rows("child-directed-pages")), examples("child-directed"), examples("general")
    labels = [row["labels"] == ["child-directed"] for row in rows] + [True] * len(children) + [False] * len(adults)
    texts = [f"{site_name(row['url'])} {row['text']}" for row in rows] + children + adults
    fit("child-directed", Design(texts, Shape(18), dense=0.5, least=2), np.array(labels), len(rows), cost=0.5)


if __name__ == "__main__":
    child_directed()
    clickbait()
