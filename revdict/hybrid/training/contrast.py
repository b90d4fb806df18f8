"""Takes out of a group's clues what they share with the clues that are mistaken for them."""

import numpy as np
from keras import ops

from revdict.hybrid.training.words import Groups
from revdict.preprocessing.arrays import Array, unit

# Each round meets the rivals that the last one left: 1 / temperature, and the share of them then taken out.
_ROUNDS = (16, 0.8), (20, 0.94), (22, 1.0)
_SAMPLE, _BATCH = 60_000, 1024  # clues
_PRIOR = 0.03  # in cosine, for each step in the logarithm of a group's number of descriptions


def contrasted(groups: Groups, vectors: Array) -> Array:
    """The clues' vectors, each less the mean of its group's rivals, as in Rocchio's classifier."""
    if groups.words[0] == groups.words[-1]:
        return vectors
    means, prior = groups.sums(vectors) / groups.totals()[:, None], _PRIOR * np.log(groups.described + 0.3)
    random, found, rivals = np.random.default_rng(0), [], np.zeros_like(means)
    for sharpness, share in _ROUNDS:
        sample = np.argsort(random.exponential(1 / groups.weights))[:_SAMPLE]
        scorer = sharpness * np.column_stack([unit(means - rivals), prior])
        found.append(_rival_means(scorer, groups.words, vectors[sample], groups.words[groups.owners[sample]]))
        rivals = share * np.mean(found, axis=0)
    return vectors - rivals.astype(vectors.dtype)[groups.owners]


def _rival_means(groups: Array, words: Array, clues: Array, meant: Array) -> Array:
    """For each group, the mean of other words' clues, weighted by how likely each is to be taken for it.

    A clue's logit for a group is their product, plus the last column of `groups`.
    """
    scorer = ops.cast(groups.astype(np.float32), "bfloat16")
    sums = ops.zeros(scorer.shape)
    for start in range(0, len(clues), _BATCH):
        rows = slice(start, start + _BATCH)
        batch = ops.cast(np.pad(clues[rows], ((0, 0), (0, 1)), constant_values=1), "bfloat16")
        own = ops.cast(words[None], "int32") == ops.cast(meant[rows, None], "int32")
        mistaken = ops.softmax(ops.where(own, -99.0, ops.matmul(batch, ops.transpose(scorer))))
        sums += ops.cast(ops.matmul(ops.transpose(mistaken), batch), "float32")
    totals = ops.convert_to_numpy(sums)
    return totals[:, :-1] / np.maximum(totals[:, -1:], 1e-20)
