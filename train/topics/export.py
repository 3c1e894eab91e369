"""Writes internal/classify/model.bin."""

import hashlib
import json
import struct
from dataclasses import asdict

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from topics import encoder, settings, taxonomy
from topics.evidence import Table
from topics.network import SPREAD, Network
from topics.paths import ROOT

FILE = ROOT / "internal" / "classify" / "model.bin"


def _packed(table: Table, first_target: int) -> Tensor:
    targets, strengths = table
    return targets + first_target | (strengths.clamp(0, 1) * 63).round().long() << 10


def _characters(keys: NDArray[np.int64], table: Table, first_branch: int) -> bytes:
    rows = np.column_stack([keys & 0xFFFF, keys >> 16, _packed(table, first_branch)])
    return bytes(rows.astype("<u2").tobytes())


def _records(gates: Tensor, trust: Tensor, evidence: list[Table], subjects: NDArray[np.float16]) -> bytes:
    firsts = (0, *np.cumsum(subjects.shape))  # Targets are topics, then filtering categories, then branches.
    tables = [_packed(table, int(first)) for table, first in zip(evidence, firsts, strict=True)]
    head = (gates * 255).round().long() | (trust * 255).round().long() << 8
    return bytes(torch.hstack([head[:, None], *tables]).numpy().astype("<u2").tobytes())


def write(
    network: Network,
    centroids: Tensor,
    trust: Tensor,
    evidence: list[Table],
    characters: tuple[NDArray[np.int64], Table],
    subjects: NDArray[np.float16],
) -> None:
    is_filter = torch.arange(len(centroids)) >= len(subjects)
    scale = torch.where(is_filter, settings.FILTER_NETWORK, 1.0)
    matrices = (network.hidden.weight * SPREAD, *(head * scale[:, None] for head in network.heads()), centroids)
    body = b"".join(encoder.matrix_bytes(matrix.numpy()) for matrix in matrices)
    body += _records(network.gates(network.vectors), trust, evidence, subjects)
    body += _characters(*characters, first_branch=len(centroids))

    bias = network.bias * scale
    bias[is_filter] += torch.tensor(
        [settings.FILTER_SHIFT + settings.FILTER_PRIORS.get(n, 0) for n in taxonomy.filtering()]
    )
    header = {
        "rows": len(trust),
        "topics": taxonomy.topic_ids(),
        "branches": taxonomy.branch_matrix().argmax(1).tolist(),
        "branch_priors": [settings.BRANCH_PRIORS.get(name, 0) for name in taxonomy.branches()],
        "filters": [np.flatnonzero(row).tolist() for row in subjects],
        "harms": [taxonomy.filtering().index(name) for name in settings.HARMS],
        "discussions": [taxonomy.filtering().index(name) for name in settings.DISCUSSIONS],
        "hidden_bias": network.hidden.bias.double().round(decimals=4).tolist(),
        "bias": bias.double().round(decimals=4).tolist(),
        **asdict(settings.Settings()),
    }
    version = hashlib.sha256(body + repr(header).encode()).hexdigest()[:12]
    text = json.dumps({"version": version} | header, separators=(",", ":")).encode()
    FILE.write_bytes(struct.pack("<I", len(text)) + text + body)
