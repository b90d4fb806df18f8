"""Principal component analysis, to bring vectors to another width."""

import numpy as np

from revdict.preprocessing.arrays import Array


def projected(vectors: Array, training: Array, dimensions: int) -> Array:
    """`vectors` on the principal axes of `training`, padded with zeros if they are too narrow."""
    _, axes = np.linalg.eigh(np.cov(training, rowvar=False, bias=True))
    axes = axes[:, ::-1][:, :dimensions]
    axes = np.pad(axes, ((0, 0), (0, dimensions - axes.shape[1]))).astype(np.float32)
    return (vectors - training.mean(axis=0)) @ axes
