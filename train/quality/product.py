"""Asks the built binary."""

import json
import subprocess
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from topics.paths import ROOT, WORK


@cache
def _binary() -> Path:
    subprocess.run(["go", "build", "-o", WORK / "sitelens", "./cmd/sitelens"], cwd=ROOT, check=True)
    return WORK / "sitelens"


def categorize(texts: Sequence[str]) -> list[dict[str, Any]]:
    """Return the command's JSON row for each text."""
    rows = "".join(json.dumps({"text": text}) + "\n" for text in texts)
    with tempfile.TemporaryDirectory() as empty:
        command = [str(_binary()), "categorize", "--offline", "--data-dir", empty, "--text-rows", "--input", "-"]
        output = subprocess.run(command, input=rows.encode(), stdout=subprocess.PIPE, check=False).stdout
    answers = [json.loads(line) for line in output.splitlines()]
    if len(answers) != len(texts):
        raise RuntimeError(f"{len(answers)} answers to {len(texts)} texts")
    return answers


def first_topics(texts: Sequence[str]) -> list[tuple[str, float]]:
    """Return the first IAB v3 path and its confidence; a failed row has neither."""
    firsts = (answer.get("categories") or [{"name": "", "confidence": 0}] for answer in categorize(texts))
    return [(categories[0]["name"], categories[0]["confidence"]) for categories in firsts]
