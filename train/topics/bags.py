"""Texts as sparse rows of squared token weights, which add up when texts are joined."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_matrix

from topics.encoder import Encoder


def bags(encoder: Encoder, texts: Iterable[str]) -> csr_matrix:
    starts, rows, squares = [0], [], []
    for text in texts:
        for row, weight in encoder.tokens(text):
            rows.append(row)
            squares.append(weight * weight)
        starts.append(len(rows))
    matrix = csr_matrix((np.array(squares, np.float32), rows, starts), shape=(len(starts) - 1, len(encoder.vectors)))
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return matrix
