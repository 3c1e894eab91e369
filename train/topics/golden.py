"""Writes the tokens of sample texts, which the Go tokenizer's test must reproduce."""

import json

from topics import catalog
from topics.encoder import FILE, Encoder

AWKWARD = [
    "League of Legends, real-estate agents; real. Estate & HOT DOGS don't",
    "bestcarinsurance wp2024x " + "long" * 20,
    "Die Straße war STRASSE: Fußballweltmeisterschaftsspiele",
    "İstanbul ΟΔΟΣ cafe\u0301 \uff21\uff22\uff23 ｶﾀｶﾅ",
    "كِتَـــاب שָׁלוֹם Фудбалска утакмица",
    "iPhone手机壳 電腦遊戲 2024年",
]


def main() -> None:
    encoder = Encoder()
    by_kind = {kind: text for entry in catalog.topics() for kind, text in entry.passages}
    rows = {
        text: [[row, round(weight, 4)] for row, weight in encoder.tokens(text)]
        for text in [*AWKWARD, *by_kind.values()]
    }
    lines = (f"{json.dumps(text, ensure_ascii=False)}: {json.dumps(tokens)}" for text, tokens in rows.items())
    (FILE.parent / "testdata" / "tokens.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
