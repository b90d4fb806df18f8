"""Builds the parts of an index that `hybrid` reads. Imported only when one is missing."""

from pathlib import Path

import numpy as np

from revdict.hybrid.encoder import Encoder
from revdict.hybrid.export import export_encoder
from revdict.hybrid.senses import encode_all, encode_senses
from revdict.hybrid.vectors import pack_vectors
from revdict.hybrid.weights import Weights, WordVectors
from revdict.preprocessing.arrays import Array, Arrays
from revdict.preprocessing.pretrained import DownloadError, load_checkpoint
from revdict.preprocessing.tables import Tables

# What a step of Zipf frequency adds to a cosine in the scans, so that a vague description finds common words.
_SENSE_BONUS, _WORD_BONUS = 0.02, 0.04


def encoder_part(weights: Weights) -> dict[str, Array]:
    """The encoder of descriptions."""
    return _exported(weights, weights.query_deltas())


def vectors_part(
    tables: Tables, weights: Weights, encoder: Encoder, scratch: Path | None
) -> dict[str, Array]:
    """Two views: a vector for each sense, and one for each likelier word."""
    senses = encode_senses(Encoder(_exported(weights, weights.deltas())), tables, scratch)
    words, vectors, described = _word_vectors(tables, weights, encoder, scratch)
    word_row = np.full(len(tables.words), -1, np.int32)
    word_row[words] = np.arange(len(words))
    sense_zipf = np.zeros(len(tables.glosses), np.float32)
    np.maximum.at(sense_zipf, tables.entry_sense, tables.word_zipf[tables.entry_word])
    return {
        **pack_vectors("senses", senses, _SENSE_BONUS * sense_zipf),
        **pack_vectors("words", vectors, _WORD_BONUS * tables.word_zipf[words]),
        "row_word": words,
        "word_row": word_row,
        "described": described,
    }


def _exported(weights: Weights, deltas: Arrays) -> dict[str, Array]:
    try:
        return export_encoder(load_checkpoint(weights.base), deltas)
    except DownloadError as error:
        raise DownloadError(f"{error} Until then use --method graph, which needs no encoder.") from error


def _word_vectors(
    tables: Tables, weights: Weights, encoder: Encoder, scratch: Path | None
) -> tuple[Array, Array, Array]:
    """The learned ones. Weights for many languages have few in each, so other words' spellings fill in."""
    learned = weights.word_vectors(tables.lang) or WordVectors(
        [], np.zeros((0, encoder.size)), np.zeros(0, bool)
    )
    places = tables.words.find_all(learned.words)
    known = places >= 0
    others = np.setdiff1d(np.flatnonzero(tables.word_zipf > 0), places)[: 0 if weights.lang else None]
    spelled = encode_all(
        encoder, lambda rows: [tables.words[others[i]] for i in rows], len(others), "words", scratch
    )
    return (
        np.concatenate([places[known], others]),
        np.concatenate([learned.vectors[known], spelled], dtype=np.float16),
        np.pad(learned.described[known], (0, len(others))),
    )
