"""A round of tuning: find each clue's sense and near misses with the encoder as it stands, then train."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from revdict.hybrid.encoder import Encoder
from revdict.hybrid.export import export_encoder
from revdict.hybrid.senses import encode_all, encode_senses
from revdict.hybrid.training.pairs import DESCRIPTIONS, SENSES, Clue, align, batches
from revdict.models.tuning import SenseMatcher, tune
from revdict.preprocessing.arrays import Array, Arrays
from revdict.preprocessing.pretrained import Checkpoint
from revdict.preprocessing.storage import map_arrays, save_arrays, whole_folder
from revdict.preprocessing.tables import Tables


def encode_clues(encoder: Encoder, clues: Sequence[Clue], scratch: Path) -> Array:
    return encode_all(encoder, lambda rows: [clues[i].text for i in rows], len(clues), "clues", scratch)


class Round(NamedTuple):
    folder: Path  # work that is kept here is not done again
    clues: Sequence[Clue]
    passes: int
    rate: float
    seed: int


def tuning_round(checkpoint: Checkpoint, deltas: Arrays, tables: Tables, plan: Round) -> Arrays:
    folder = plan.folder
    if not (folder / "deltas").exists():
        encoder = Encoder(export_encoder(checkpoint, deltas))
        senses = encode_senses(encoder, tables, folder)
        pairs = align(plan.clues, encode_clues(encoder, plan.clues, folder), tables, senses)
        stream = batches(pairs, tables, encoder, senses, np.random.default_rng(plan.seed))
        steps = max(1, round(plan.passes * len(pairs) / DESCRIPTIONS))
        model = SenseMatcher(checkpoint, DESCRIPTIONS, SENSES)
        tuned = tune(model, deltas, stream, steps, plan.rate, folder / "backup")
        with whole_folder(folder / "deltas") as new:
            save_arrays(new, tuned)
    return map_arrays(folder / "deltas")
