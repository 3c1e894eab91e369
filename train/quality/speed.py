"""CPU time for a text, beside the smallest transformer peer on one thread."""

import resource
import time

import torch
from transformers import AutoModel, AutoTokenizer

from quality import peers, product, sets

TEXT_LENGTH = 2000


def milliseconds() -> tuple[float, float, float]:
    """Return ours through the command line, then the peer's on its usual 128 tokens and on the whole text."""
    rows = sets.dev_rows("weborganizer", "report")
    texts = [row["text"][:TEXT_LENGTH] for row in rows if len(row["text"]) >= TEXT_LENGTH]

    def children() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    product.categorize(texts[:1])  # builds the binary
    start = children()
    product.categorize(texts)
    ours = (children() - start) / len(texts)

    torch.set_num_threads(1)
    tokenizer = AutoTokenizer.from_pretrained(peers.MINILM)
    model = AutoModel.from_pretrained(peers.MINILM).eval()

    def peer(tokens: int, count: int = 50) -> float:
        start = time.process_time()
        with torch.inference_mode():
            for text in texts[:count]:
                model(**tokenizer(text, truncation=True, max_length=tokens, return_tensors="pt"))
        return (time.process_time() - start) / count

    return 1000 * ours, 1000 * peer(128), 1000 * peer(512)
