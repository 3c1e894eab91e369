"""Trains the classifier on the encoder that is in the tree."""

import numpy as np
import torch
from torch import Tensor

from topics import centroids, characters, evidence, export, network, samples, settings, vocabulary
from topics.bags import bags
from topics.encoder import Encoder
from topics.pieces import Pieces

MIXED_DOCUMENTS, EXAMPLE_DOCUMENTS = 120_000, 130_000


def vector_trust(encoder: Encoder) -> Tensor:
    trust = torch.ones(len(encoder.vectors))
    trust[bags(encoder, [*vocabulary.chinese_glosses()[0], *vocabulary.chinese_terms()]).indices] = (
        settings.CHINESE_TRUST
    )
    return trust


def main() -> None:
    torch.manual_seed(0)
    encoder = Encoder()
    vectors = torch.from_numpy(encoder.vectors)
    pieces = Pieces(encoder)
    public, public_shares = samples.public_documents(encoder, pieces)
    mixer = samples.Mixer(encoder, pieces)
    documents = samples.join([mixer.documents(MIXED_DOCUMENTS), mixer.examples(EXAMPLE_DOCUMENTS), public])
    shares = np.r_[np.full(MIXED_DOCUMENTS + EXAMPLE_DOCUMENTS, 1 / MIXED_DOCUMENTS), public_shares]

    model = network.Network(vectors, pieces.by_output())
    network.train(model, documents, shares)
    export.write(
        model,
        centroids.build(vectors * model.gates(vectors)[:, None], pieces),
        vector_trust(encoder),
        evidence.build(evidence.Smoother(vectors, np.unique(pieces.bags.indices)), pieces, public, public_shares),
        characters.build(pieces),
        pieces.subjects,
    )


if __name__ == "__main__":
    main()
