"""Writes internal/classify/model.bin."""

import hashlib
import json
import struct
from dataclasses import asdict

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from topics import encoder, taxonomy
from topics.network import SPREAD, Network
from topics.paths import ROOT
from topics.settings import Settings

FILE = ROOT / "internal" / "classify" / "model.bin"


def write(network: Network, evidence: tuple[Tensor, Tensor], subjects: NDArray[np.float16], settings: Settings) -> None:
    outputs, strengths = evidence
    gates = (network.gates(network.vectors) * 65535).round().long()
    records = torch.hstack([gates[:, None], outputs | (strengths.clamp(0, 1) * 63).round().long() << 10])
    matrices = (network.hidden.weight * SPREAD, *network.heads())
    body = b"".join(encoder.matrix_bytes(m.numpy()) for m in matrices) + records.numpy().astype("<u2").tobytes()

    bias = network.bias.clone()
    bias[len(subjects) :] += settings.filter_shift
    header = {
        "version": hashlib.sha256(body + repr(settings).encode()).hexdigest()[:12],
        "topics": taxonomy.topic_ids(),
        "filters": [np.flatnonzero(row).tolist() for row in subjects],
        "hidden_bias": network.hidden.bias.double().round(decimals=4).tolist(),
        "bias": bias.double().round(decimals=4).tolist(),
        **asdict(settings),
    }
    text = json.dumps(header, separators=(",", ":")).encode()
    FILE.write_bytes(struct.pack("<I", len(text)) + text + body)
