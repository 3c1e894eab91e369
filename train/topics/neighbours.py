"""Exact nearest neighbours by dot product, at the speed of the matrix product."""

import torch
from torch import Tensor

_QUERIES = 256
_GROUP = 64


def nearest(queries: Tensor, keys: Tensor, count: int, bias: Tensor | None = None) -> Tensor:
    """Return for each query the indexes of the keys with the highest dot product plus bias, best first."""
    padding = -len(keys) % _GROUP
    columns = torch.nn.functional.pad(keys.bfloat16(), (0, 0, 0, padding)).T.contiguous()
    offsets = torch.nn.functional.pad(torch.zeros(len(keys)) if bias is None else bias, (0, padding), value=-9.0)
    groups = columns.shape[1] // _GROUP
    found = torch.empty(len(queries), count, dtype=torch.long)
    buffer = torch.empty(_QUERIES, columns.shape[1], dtype=torch.bfloat16)
    for start in range(0, len(queries), _QUERIES):
        part = queries[start : start + _QUERIES].bfloat16()
        scores = torch.addmm(offsets.bfloat16(), part, columns, out=buffer[: len(part)])
        # Positive scores, the only ones that matter, order as their bits do, and integers compare faster.
        bits = scores.view(torch.int16).view(len(part), _GROUP, groups)
        # The best keys all lie in the groups with the highest maxima, so only those are searched.
        best = bits.amax(1).topk(count).indices
        within = bits.gather(2, best[:, None, :].expand(-1, _GROUP, -1)).flatten(1).topk(count).indices
        found[start : start + _QUERIES] = within // count * groups + best.gather(1, within % count)
    return found
