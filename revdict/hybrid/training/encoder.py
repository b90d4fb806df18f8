"""Rounds of tuning: of the whole encoder, and of its reading of descriptions or of senses alone."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from revdict.hybrid.encoder import Encoder
from revdict.hybrid.export import export_encoder
from revdict.hybrid.senses import encode_all, encode_senses
from revdict.hybrid.training import claims, contests
from revdict.hybrid.training.contrast import contrasted
from revdict.hybrid.training.pairs import DESCRIPTIONS, SENSES, Clue, align, batches
from revdict.hybrid.training.words import Groups
from revdict.models.tuning import ClueMatcher, QueryMatcher, SenseMatcher, tune
from revdict.preprocessing.arrays import Array, Arrays
from revdict.preprocessing.pretrained import Checkpoint
from revdict.preprocessing.storage import map_arrays, save_arrays, whole_folder
from revdict.preprocessing.tables import Tables


def encode_clues(encoder: Encoder, clues: Sequence[Clue], scratch: Path) -> Array:
    return encode_all(encoder, lambda rows: [clues[i].text for i in rows], len(clues), "clues", scratch)


class Round(NamedTuple):
    folder: Path  # work that is kept here is not done again
    rank: int
    passes: float
    rate: float
    seed: int

    def steps(self, clues: int, batch: int) -> int:
        return max(1, round(self.passes * clues / batch))

    def kept(self, train: Callable[[], Arrays]) -> Arrays:
        if not (self.folder / "deltas").exists():
            deltas = train()
            with whole_folder(self.folder / "deltas") as new:
                save_arrays(new, deltas)
        return map_arrays(self.folder / "deltas")


def joint_round(
    checkpoint: Checkpoint, deltas: Arrays, tables: Tables, clues: Sequence[Clue], plan: Round
) -> Arrays:
    """Finds each clue's sense and near misses with the encoder as it stands, then trains both sides."""

    def train() -> Arrays:
        encoder = Encoder(export_encoder(checkpoint, deltas))
        senses = encode_senses(encoder, tables, plan.folder)
        pairs = align(clues, encode_clues(encoder, clues, plan.folder), tables, senses)
        stream = batches(pairs, tables, encoder, senses, np.random.default_rng(plan.seed))
        model = SenseMatcher(checkpoint, plan.rank, DESCRIPTIONS, SENSES)
        steps = plan.steps(len(pairs), DESCRIPTIONS)
        return tune(model, deltas, stream, steps, plan.rate, plan.folder / "backup")

    return plan.kept(train)


def query_round(
    checkpoint: Checkpoint,
    deltas: Arrays,
    corpora: Sequence[contests.Corpus],
    plan: Round,
    *,
    contrast: bool = False,
) -> Arrays:
    """Trains the side that reads descriptions, against senses and word vectors that stay as they are."""

    def train() -> Arrays:
        encoder, fields = Encoder(export_encoder(checkpoint, deltas)), []
        for corpus in corpora:
            vectors = encode_clues(encoder, corpus.clues, plan.folder / corpus.tables.lang)
            vectors = contrasted(Groups.by_word(corpus.clues), vectors) if contrast else vectors
            fields.append(contests.Field(corpus, vectors))
        stream = contests.batches(fields, encoder, np.random.default_rng(plan.seed))
        model = QueryMatcher(checkpoint, plan.rank, contests.DESCRIPTIONS)
        steps = plan.steps(sum(len(field.asked) for field in fields), contests.DESCRIPTIONS)
        return tune(model, deltas, stream, steps, plan.rate, plan.folder / "backup")

    return plan.kept(train)


def sense_round(
    checkpoint: Checkpoint, deltas: Arrays, query: Arrays, corpus: contests.Corpus, plan: Round
) -> Arrays:
    """Trains the side that reads senses, against clues as the `query` deltas read them."""

    def train() -> Arrays:
        encoder = Encoder(export_encoder(checkpoint, query))
        vectors = encode_clues(encoder, corpus.clues, plan.folder)
        claimed = claims.Claims(corpus.tables, corpus.senses, corpus.clues, vectors)
        stream = claimed.batches(encoder, np.random.default_rng(plan.seed))
        model = ClueMatcher(checkpoint, plan.rank, claims.SENSES)
        steps = plan.steps(claimed.claimants, claims.SENSES)
        return tune(model, deltas, stream, steps, plan.rate, plan.folder / "backup")

    return plan.kept(train)
