"""Builds the parts of an index that `hybrid` reads. Imported only when one is missing."""

import shutil
from pathlib import Path

import numpy as np

from revdict.hybrid.encoder import Encoder
from revdict.hybrid.export import export_encoder
from revdict.hybrid.packing import pack_vectors
from revdict.hybrid.senses import encode_all, encode_senses, meant_entries
from revdict.hybrid.weights import Weights
from revdict.hybrid.word_vectors import WordVectors, restored
from revdict.index import locked
from revdict.preprocessing.arrays import Array, Arrays, starts_of
from revdict.preprocessing.pretrained import DownloadError, load_checkpoint
from revdict.preprocessing.storage import data_home
from revdict.preprocessing.tables import Tables

# What a step of Zipf frequency adds to a cosine in the scans, so that a vague description finds common words.
_SENSE_BONUS, _WORD_BONUS = 0.02, 0.04
_CACHED = 2  # weights folders whose atoms are kept
_WORD_COMPONENTS = 255  # the rest of a stored word vector is mostly noise


def encoder_part(weights: Weights) -> dict[str, Array]:
    """The encoder of descriptions."""
    return _exported(weights, weights.query_deltas())


def vectors_part(
    tables: Tables, weights: Weights, encoder: Encoder, scratch: Path | None
) -> dict[str, Array]:
    """Two views: a vector for each sense, and one or more for each likelier word."""
    senses = encode_senses(Encoder(_exported(weights, weights.deltas())), tables, scratch)
    words, counts, vectors, described = _word_vectors(tables, weights, encoder, scratch)
    row_word, word_row = words.repeat(counts).astype(np.int32), np.full(len(tables.words), -1, np.int32)
    word_row[words] = starts_of(counts)[:-1]
    sense_zipf = np.zeros(len(tables.glosses), np.float32)
    np.maximum.at(sense_zipf, tables.entry_sense, tables.word_zipf[tables.entry_word])
    return {
        **pack_vectors("senses", senses, _SENSE_BONUS * sense_zipf),
        **pack_vectors("words", vectors, _WORD_BONUS * tables.word_zipf[row_word], _WORD_COMPONENTS),
        "row_word": row_word,
        "row_entry": meant_entries(tables, senses, row_word, vectors)[0],
        "word_row": word_row,
        "described": described.repeat(counts),
    }


def _exported(weights: Weights, deltas: Arrays) -> dict[str, Array]:
    try:
        return export_encoder(load_checkpoint(weights.base), deltas)
    except DownloadError as error:
        raise DownloadError(f"{error} Until then use --method graph, which needs no encoder.") from error


def _word_vectors(
    tables: Tables, weights: Weights, encoder: Encoder, scratch: Path | None
) -> tuple[Array, Array, Array, Array]:
    """The learned ones. Weights for many languages have few in each, so other words' spellings fill in."""
    learned = _learned(weights, tables.lang, encoder)
    places = tables.words.find_all(learned.words)
    known = places >= 0
    others = np.setdiff1d(np.flatnonzero(tables.word_zipf > 0), places)[: 0 if weights.lang else None]
    spelled = encode_all(
        encoder, lambda rows: [tables.words[others[i]] for i in rows], len(others), "words", scratch
    )
    return (
        np.concatenate([places[known], others]),
        np.pad(learned.counts[known], (0, len(others)), constant_values=1),
        np.concatenate([learned.vectors[known.repeat(learned.counts)], spelled], dtype=np.float16),
        np.pad(learned.described[known], (0, len(others))),
    )


def _learned(weights: Weights, lang: str, encoder: Encoder) -> WordVectors:
    """Unpacking them takes longer than the rest of a small index, so indexes share that work."""
    if not (stored := weights.word_vectors(lang)):
        return WordVectors([], np.zeros((0, encoder.size)), np.zeros(0, bool), np.zeros(0, int))
    cache = data_home() / "cache" / "atoms"
    cache.mkdir(parents=True, exist_ok=True)
    with locked(cache.with_suffix(".lock"), "Waiting for another process to unpack the word vectors"):
        learned = restored(stored, encoder, cache / f"{lang}-{weights.version}")
        for old in sorted(cache.iterdir(), key=lambda folder: folder.stat().st_mtime)[:-_CACHED]:
            shutil.rmtree(old, ignore_errors=True)
    return learned
