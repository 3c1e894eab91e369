"""Prints every quality figure: python -m quality [--half study] [--no-peers]."""

import argparse
import subprocess
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from quality import homepages, peers, product, sets, speed
from quality.sets import Case
from topics import teacher
from topics.paths import ROOT
from topics.taxonomy import SEPARATOR

PEER_ROWS = 400  # of each set
ZERO_SHOT_ROWS = 100
# The Go tests that measure every other feature, and log their figures.
MEASURING_TESTS = "HeldOut|Adult|Labelled|Accuracy|SavedPages|ChildDirected|RealPage"


def accuracy(cases: Sequence[Case], paths: Sequence[str]) -> float:
    return float(np.mean([case.is_right(path) for case, path in zip(cases, paths, strict=False)]))


def print_ours(topic_sets: dict[str, list[Case]]) -> dict[str, list[str]]:
    paths = {}
    print("set                     rows  accuracy")
    for name, cases in topic_sets.items():
        paths[name], confidences = map(list, zip(*product.first_topics([case.text for case in cases]), strict=True))
        right = np.array([case.is_right(path) for case, path in zip(cases, paths[name], strict=True)])
        gaps = np.bincount(np.minimum(np.multiply(confidences, 10).astype(int), 9), right - np.array(confidences))
        calibration = f"  calibration error {np.abs(gaps).sum() / len(cases):.3f}" if name.endswith(":fine") else ""
        print(f"{name:22} {len(cases):5}  {right.mean():.3f}{calibration}")

    by_language = defaultdict(list)
    for case, path in zip(topic_sets["sib200"], paths["sib200"], strict=True):
        by_language[case.language].append(case.is_right(path))
    print(
        "\nsib200 by language:",
        ", ".join(f"{code} {np.mean(right):.2f}" for code, right in sorted(by_language.items())),
    )
    return paths


def print_peers(topic_sets: dict[str, list[Case]], ours: dict[str, list[str]]) -> None:
    print(f"\nOn up to {PEER_ROWS} rows   sitelens  MiniLM names  mpnet names  MiniLM catalog  mpnet catalog")
    for name, cases in topic_sets.items():
        texts = [case.text for case in cases[:PEER_ROWS]]
        answers = [ours[name][:PEER_ROWS]] + [
            peer(model, texts)
            for peer in (peers.by_name, peers.by_catalog)
            for model in (peers.MINILM, teacher.ENGLISH)
        ]
        print(f"{name:22}", "          ".join(f"{accuracy(cases, paths):.3f}" for paths in answers), flush=True)

    cases = topic_sets["iab-tier2-pages"][:ZERO_SHOT_ROWS]
    cases = [Case(c.text, c.language, tuple(path.partition(SEPARATOR)[0] for path in c.accepted)) for c in cases]
    theirs = accuracy(cases, peers.zero_shot([case.text for case in cases]))
    print(
        f"Tier 1, {len(cases)} rows of iab-tier2-pages: sitelens {accuracy(cases, ours['iab-tier2-pages']):.2f},",
        end=" ",
    )
    print(f"{peers.ZERO_SHOT} {theirs:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=["study", "report"], default="report")
    parser.add_argument(
        "--no-peers", action="store_true", help="skip the transformers, which take half an hour at first"
    )
    args = parser.parse_args()

    topic_sets = sets.topic_sets(args.half)
    ours = print_ours(topic_sets)
    print("homepage2vec-crowd macro-F1 {:.3f} on {} rows".format(*homepages.macro_f1(args.half)))
    if not args.no_peers:
        print_peers(topic_sets, ours)
        print(
            "CPU ms for 2 kB: sitelens {:.3f}, MiniLM on 128 tokens {:.1f}, on all {:.1f}".format(*speed.milliseconds())
        )
    print(flush=True)
    subprocess.run(["go", "test", "-v", "-run", MEASURING_TESTS, "./..."], cwd=ROOT, check=True)


main()
