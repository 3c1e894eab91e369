"""Trains the classifier on the encoder that is in the tree."""

import numpy as np
import torch

from topics import evidence, export, network, samples
from topics.encoder import Encoder
from topics.settings import Settings

CATALOG_DOCUMENTS = 200_000


def main() -> None:
    torch.manual_seed(0)
    encoder = Encoder()
    vectors = torch.from_numpy(encoder.vectors)
    pieces = samples.Pieces(encoder)
    public, public_shares = samples.public_documents(encoder, pieces)
    documents = samples.join([samples.Mixer(encoder, pieces).documents(CATALOG_DOCUMENTS), public])
    shares = np.r_[np.full(CATALOG_DOCUMENTS, 1 / CATALOG_DOCUMENTS), public_shares]

    model = network.Network(vectors, pieces.by_output())
    network.train(model, documents, shares)
    export.write(model, evidence.build(vectors, pieces.by_output(), pieces.subjects), pieces.subjects, Settings())


if __name__ == "__main__":
    main()
