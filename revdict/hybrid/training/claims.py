"""Batches for tuning the sense side alone: each sense must tell its own clues from thousands of others."""

from collections.abc import Iterator, Sequence

import numpy as np
from keras import ops

from revdict.hybrid.encoder import MAX_SENSE_TOKENS, Encoder
from revdict.hybrid.senses import sense_texts
from revdict.hybrid.training.pairs import Clue, meant_senses
from revdict.models.bert import pack
from revdict.models.tuning import Batch, ClueMatcher
from revdict.preprocessing.arrays import Array, Ragged
from revdict.preprocessing.tables import Tables

SENSES = 128  # in a batch
_OTHERS = 12_000  # clues in a batch, besides its senses' own
_SAMPLE, _STEP = 12_000, 2048  # senses that a clue's par is worked out from; clues at a time


class Claims:
    """Which sense each clue means, and its par: the logit that a sense must reach to be a likely answer."""

    def __init__(self, tables: Tables, senses: Array, clues: Sequence[Clue], vectors: Array) -> None:
        self._tables, meant = tables, meant_senses(clues, vectors, tables, senses)
        self._meant, self._vectors = meant[meant >= 0], vectors[meant >= 0]
        self._own = Ragged.grouping(self._meant, np.arange(len(self._meant)), len(senses))
        self.claimants = len(np.unique(self._meant))
        weights = np.sqrt(self._own.lengths())
        self._chances = weights / weights.sum()
        sample = senses[np.random.default_rng(0).choice(len(senses), _SAMPLE, p=self._chances)]
        self._pars = _log_mean_odds(self._vectors, sample)

    def batches(self, encoder: Encoder, random: np.random.Generator) -> Iterator[Batch]:
        """Batches without end. A sense with many clues comes oftener."""
        while True:
            senses = random.choice(len(self._chances), SENSES, p=self._chances)
            clues = np.union1d(self._own.take(senses), random.integers(len(self._meant), size=_OTHERS))
            texts = [
                encoder.tokenize(text, MAX_SENSE_TOKENS) for text in sense_texts(self._tables, list(senses))
            ]
            fixed = {"clues": self._vectors[clues], "pars": self._pars[clues]}
            yield (
                pack(texts, MAX_SENSE_TOKENS) | fixed,
                (self._meant[clues] == senses[:, None]).astype(np.float32),
            )


def _log_mean_odds(clues: Array, senses: Array) -> Array:
    scorer, totals = ops.cast(ClueMatcher.SHARPNESS * senses.T, "bfloat16"), []
    for start in range(0, len(clues), _STEP):
        logits = ops.matmul(ops.cast(clues[start : start + _STEP], "bfloat16"), scorer)
        totals.append(ops.convert_to_numpy(ops.logsumexp(ops.cast(logits, "float32"), axis=1)))
    return np.concatenate(totals) - np.log(len(senses), dtype=np.float32)
