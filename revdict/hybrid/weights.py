"""Weights folders: what `train.py --model hybrid` makes, and the package ships.

`weights.json` names the base encoder. Beside it are `ranker.npz` and, where they were trained:

- `deltas.npz`: low-rank changes to the encoder's kernels.
- `query.npz`: changes that take their place when the encoder reads a description.
- `words.npz`, or `words-LANG.npz` for each of several languages: vectors of the likelier words.
"""

import json
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_LZMA, ZipFile

import numpy as np

from revdict.hybrid.vectors import main_axes, quantize
from revdict.preprocessing.arrays import Array, Arrays, unit
from revdict.preprocessing.errors import RevdictError

FORMAT = 2
SHIPPED = Path(__file__).parent / "shipped"
_LEVELS = 15  # of a stored delta, on each side of 0
_STEP = 0.03  # of a word vector's stored components; 128 of them then compress to about 60 bytes


class WordVectors(NamedTuple):
    words: list[str]
    vectors: Array
    described: Array  # whether informal descriptions went into each
    components: Array | int = 128  # how many main ones of each are worth storing


class Weights(NamedTuple):
    base: str  # the pretrained encoder
    lang: str  # of the descriptions that it reads; empty for any
    version: str  # changes whenever the vectors would
    folder: Path
    tuned: bool = True

    def ranker(self) -> dict[str, Array]:
        return self._load("ranker")

    def deltas(self) -> dict[str, Array]:
        return self._kernels("deltas")

    def query_deltas(self) -> dict[str, Array]:
        return self._kernels("query") or self.deltas()

    def word_vectors(self, lang: str) -> WordVectors | None:
        stored = self._load(_words_file(self.lang, lang)) if self.tuned else {}
        if not stored:
            return None
        if "spread" in stored:
            stored |= _from_format_1(stored)
        vectors = unit(stored["codes"].T @ stored["axes"].astype(np.float32) + stored["centre"])
        return WordVectors(stored["words"].tobytes().decode().split("\n"), vectors, stored["described"])

    def _kernels(self, file: str) -> dict[str, Array]:
        stored = self._load(file) if self.tuned else {}
        return {name: value * stored[f"{name}.scale"] for name, value in stored.items() if value.ndim == 2}

    def _load(self, name: str) -> dict[str, Array]:
        path = self.folder / f"{name}.npz"
        if not path.exists():
            return {}
        with np.load(path) as stored:
            return dict(stored)


def find_weights(encoder: str, lang: str) -> Weights:
    """`encoder` is empty, `english`, `multilingual`, a weights folder, or any pretrained encoder."""
    encoder = encoder or ("english" if lang == "en" else "multilingual")
    folder = SHIPPED / encoder if encoder in ("english", "multilingual") else Path(encoder)
    if not (folder / "weights.json").is_file():
        return Weights(
            encoder, "", sha256(encoder.encode()).hexdigest()[:12], SHIPPED / "multilingual", False
        )
    about = json.loads((folder / "weights.json").read_bytes())
    if about["format"] > FORMAT:
        raise RevdictError(f"The weights in {folder} need a newer revdict. Upgrade it, or train them again.")
    return Weights(about["base"], about["lang"], about["version"], folder)


def save_encoder(
    folder: Path, base: str, lang: str, deltas: Arrays, query: Arrays, words: Mapping[str, WordVectors]
) -> None:
    """Writes everything but the ranker. `words` has each language's."""
    files = {_words_file(lang, own): _coded(vectors) for own, vectors in words.items()}
    for file, kernels in ("deltas", deltas), ("query", query):
        for name, value in kernels.items():
            scale = np.maximum(np.abs(value).max(axis=0), 1e-12) / _LEVELS
            files.setdefault(file, {})[name] = np.rint(value / scale).astype(np.int8)
            files[file][f"{name}.scale"] = scale.astype(np.float32)
    digest = sha256(base.encode())
    for name, arrays in files.items():
        with ZipFile(folder / f"{name}.npz", "w", ZIP_LZMA) as archive:  # smaller than NumPy's own deflating
            for key, array in arrays.items():
                with archive.open(f"{key}.npy", "w") as member:
                    np.save(member, array, allow_pickle=False)
                digest.update(array.tobytes())
    about = {"format": FORMAT, "base": base, "lang": lang, "version": digest.hexdigest()[:12]}
    (folder / "weights.json").write_text(json.dumps(about, indent=2) + "\n", encoding="utf-8")


def _words_file(weights_lang: str, lang: str) -> str:
    return "words" if weights_lang else f"words-{lang}"


def _coded(learned: WordVectors) -> dict[str, Array]:
    centre, axes = main_axes(learned.vectors, int(np.max(learned.components)))
    codes = quantize(axes @ (learned.vectors - centre).T, 1 / _STEP)
    return {
        "words": np.frombuffer("\n".join(learned.words).encode(), np.uint8),
        "described": learned.described,
        "codes": np.ascontiguousarray(codes * (np.arange(len(axes))[:, None] < learned.components)),
        "axes": (axes * _STEP).astype(np.float16),
        "centre": centre,
    }


def _from_format_1(stored: Arrays) -> dict[str, Array]:
    """There each dimension had two bits, for one of four multiples of its spread."""
    codes = stored["codes"][:, :, None] >> np.array([0, 2, 4, 6], np.uint8) & 3
    return {
        "codes": np.array([-1.510, -0.453, 0.453, 1.510], np.float32)[codes.reshape(len(codes), -1).T],
        "axes": np.diag(stored["spread"]),
        "described": np.zeros(len(codes), bool),
    }
