"""Fits the model that tells a company from an institution, and a product from an event, by the name alone."""

from collections import Counter

from sklearn.linear_model import LogisticRegression

from linear.features import Shape
from linear.model import Design
from textual import corpus, tagged
from textual.words import PACKAGE

# In the order of the model's outputs, which end with people and places. Each has a model-written file in names/.
KINDS = ("company", "organization", "product", "event", "technology", "topic", "none")
_NOT_COMPANIES = (
    "adult",
    "government",
    "education",
    "society",
    "sport",
    "health",
    "developer",
    "games",
    "ai",
    "network",
)


def train() -> None:
    names = {name: index for index, kind in enumerate(KINDS) for name in corpus.names_of(kind)}
    weights = dict.fromkeys(names, 1.0)
    for name in corpus.site_names(leave_out=_NOT_COMPANIES):
        names.setdefault(name, 0)
    taught = Counter((e.text[start:end], label) for e in tagged.taught() for start, end, label in e.spans)
    for offset, wanted in enumerate(("PER", "LOC")):
        for name in [name for (name, label), _ in taught.most_common() if label == wanted][:2500]:
            names.setdefault(name, len(KINDS) + offset)
    design = Design(list(names), Shape(bits=15), dense=1.5)
    model = LogisticRegression(C=20, max_iter=200, tol=1e-3)
    model.fit(design.training, list(names.values()), [weights.get(name, 0.12) for name in names])
    design.write(PACKAGE / "models" / "kinds.bin", model.coef_, model.intercept_)
