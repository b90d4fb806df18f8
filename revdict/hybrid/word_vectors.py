"""The vectors that stand for words, and the two forms in which a weights folder holds them."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from revdict.hybrid.blends import Blends, blended
from revdict.hybrid.encoder import Encoder
from revdict.hybrid.packing import main_axes
from revdict.hybrid.senses import encode_all
from revdict.hybrid.vectors import quantize
from revdict.preprocessing.arrays import Array, Arrays, runs, unit

_COMPONENTS, _STEP = 128, 0.03  # they compress to about 60 bytes


class WordVectors(NamedTuple):
    words: list[str]
    vectors: Array  # word by word; a word's weightiest comes first
    described: Array  # for each word, whether informal descriptions went into its vectors
    counts: Array  # of each word's vectors

    def listed(self) -> dict[str, Array]:
        words = np.frombuffer("\n".join(self.words).encode(), np.uint8)
        return {"words": words, "described": self.described, "counts": self.counts.astype(np.uint8)}


def as_components(learned: WordVectors) -> dict[str, Array]:
    """The form for a few thousand vectors. For more, there is `training.pursuit.as_blends`."""
    centre, axes = main_axes(learned.vectors, _COMPONENTS)
    codes = quantize(axes @ (learned.vectors - centre).T, 1 / _STEP)
    return {**learned.listed(), "codes": codes, "axes": (axes * _STEP).astype(np.float16), "centre": centre}


def atoms_of(words: list[str], encoder: Encoder, kept: Path | None = None) -> Array:
    """What blends are made of: the words themselves, as the encoder of descriptions reads them."""
    vectors = encode_all(encoder, lambda rows: words[rows.start : rows.stop], len(words), "words", kept)
    return unit(vectors - vectors.mean(axis=0, dtype=np.float32))


def in_turns(counts: Array) -> Array:
    """The order of blends: each word's first vector, then its second. So one can draw on another."""
    return np.argsort(runs(np.zeros(len(counts), int), counts), kind="stable")


def restored(stored: Arrays, encoder: Encoder, kept: Path | None = None) -> WordVectors:
    """From either form. `encoder` is the folder's own, for descriptions; what it makes is `kept` there."""
    words = stored["words"].tobytes().decode().split("\n")
    stored = _from_earlier_formats(stored, len(words))
    counts = stored["counts"].astype(int)
    if "codes" in stored:
        vectors = unit(stored["codes"].T @ stored["axes"].astype(np.float32) + stored["centre"])
    else:
        vectors = blended(atoms_of(words, encoder, kept), Blends.of_arrays(stored))
        vectors = vectors[in_turns(counts).argsort()]
    return WordVectors(words, vectors, stored["described"], counts)


def _from_earlier_formats(stored: Arrays, words: int) -> Arrays:
    """Both had one vector a word. In the first, each dimension was one of four multiples of its spread."""
    stored = {"counts": np.ones(words), "described": np.zeros(words, bool), **stored}
    if "spread" in stored:
        codes = stored["codes"][:, :, None] >> np.array([0, 2, 4, 6], np.uint8) & 3
        stored["codes"] = np.array([-1.510, -0.453, 0.453, 1.510], np.float32)[codes.reshape(words, -1).T]
        stored["axes"] = np.diag(stored["spread"])
    return stored
