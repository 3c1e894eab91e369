"""Rebuilds the files in internal/textual/models."""

import argparse
from collections.abc import Callable

import torch

from textual import entities, features, kinds, lexicon, sentiment, teacher

parser = argparse.ArgumentParser(prog="python -m textual", description=__doc__)
parser.add_argument(
    "steps", nargs="*", help="any of teacher, lexicon, golden, entities, kinds, sentiment; by default all"
)
parser.add_argument("--tune", action="store_true", help="leave out a fifth of the train rows, to choose settings on")
options = parser.parse_args()
steps: dict[str, Callable[[], None]] = {
    "teacher": teacher.label,
    "lexicon": lexicon.build,
    "golden": features.write_golden,
    "entities": lambda: entities.train(options.tune),
    "kinds": kinds.train,
    "sentiment": lambda: sentiment.train(options.tune),
}
if unknown := set(options.steps) - set(steps):
    parser.error(f"no such step: {', '.join(unknown)}")
for step in options.steps or steps:
    torch.manual_seed(1)
    steps[step]()
