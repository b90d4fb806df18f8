"""Weights folders: what `train.py --model hybrid` makes, and the package ships.

`weights.json` names the base encoder. Beside it are `ranker.npz` and, where they were trained:

- `deltas.npz`: low-rank changes to the encoder's kernels.
- `query.npz`: changes that take their place when the encoder reads a description.
- `words.npz`, or `words-LANG.npz` for each of several languages: vectors of the likelier words, in a
  form of `word_vectors.py`.
"""

import json
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_LZMA, ZipFile

import numpy as np

from revdict.preprocessing.arrays import Array, Arrays
from revdict.preprocessing.errors import RevdictError

FORMAT = 3
SHIPPED = Path(__file__).parent / "shipped"
_LEVELS = 15  # of a stored delta, on each side of 0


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

    def word_vectors(self, lang: str) -> dict[str, Array]:
        """As they are stored, for `word_vectors.restored`; nothing if the language has none."""
        return self._load(_words_file(self.lang, lang)) if self.tuned else {}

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
    folder: Path, base: str, lang: str, deltas: Arrays, query: Arrays, words: Mapping[str, Arrays]
) -> None:
    """Writes everything but the ranker. `words` has each language's word vectors."""
    files = {_words_file(lang, own): dict(stored) for own, stored in words.items()}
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
