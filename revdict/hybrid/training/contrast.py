"""Takes out of a word's clues what they share with the clues that are mistaken for that word."""

from collections.abc import Sequence

import numpy as np
from keras import ops

from revdict.hybrid.training.pairs import Clue
from revdict.hybrid.training.words import clue_sums, clue_weights
from revdict.preprocessing.arrays import Array, unit

# Each round meets the rivals that the last one left: 1 / temperature, and the share of them then taken out.
_ROUNDS = (16, 0.8), (20, 0.94), (22, 1.0)
_SAMPLE, _BATCH = 100_000, 1024  # clues
_PRIOR = 0.03  # in cosine, for each step in the logarithm of a word's number of descriptions


def contrasted(clues: Sequence[Clue], vectors: Array) -> Array:
    """The clues' vectors, each less the mean of its word's rivals, as in Rocchio's classifier."""
    words, sums = clue_sums(clues, vectors)
    if len(words) < 2:
        return vectors
    owners, weights = words.searchsorted([clue.word for clue in clues]), clue_weights(clues)
    means = sums / np.bincount(owners, weights)[:, None]
    prior = _PRIOR * np.log(np.bincount(owners, [not clue.pos for clue in clues]) + 0.3)
    random, found, rivals = np.random.default_rng(0), [], np.zeros_like(means)
    for sharpness, share in _ROUNDS:
        sample = np.argsort(random.exponential(1 / weights))[:_SAMPLE]
        scorer = sharpness * np.column_stack([unit(means - rivals), prior])
        found.append(_rival_means(scorer, vectors[sample], owners[sample]))
        rivals = share * np.mean(found, axis=0)
    return vectors - rivals.astype(vectors.dtype)[owners]


def _rival_means(words: Array, clues: Array, owners: Array) -> Array:
    """For each word, the mean of other words' clues, weighted by how likely each is to be taken for it.

    A clue's logit for a word is their product, plus the last column of `words`.
    """
    scorer = ops.cast(words.astype(np.float32), "bfloat16")
    sums = ops.zeros(scorer.shape)
    for start in range(0, len(clues), _BATCH):
        rows = slice(start, start + _BATCH)
        batch = ops.cast(np.pad(clues[rows], ((0, 0), (0, 1)), constant_values=1), "bfloat16")
        own = ops.arange(len(words))[None] == ops.cast(owners[rows, None], "int32")
        mistaken = ops.softmax(ops.where(own, -99.0, ops.matmul(batch, ops.transpose(scorer))))
        sums += ops.cast(ops.matmul(ops.transpose(mistaken), batch), "float32")
    totals = ops.convert_to_numpy(sums)
    return totals[:, :-1] / np.maximum(totals[:, -1:], 1e-20)
