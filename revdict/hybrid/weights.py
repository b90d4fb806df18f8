"""Weights folders: what `train.py --model hybrid` makes, and the package ships.

`weights.json` names the base encoder. Beside it are `ranker.npz` and, for a tuned encoder, `deltas.npz`
(low-rank changes to its kernels) and `words.npz` (a learned vector for each of the likelier words).
"""

import json
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import numpy as np

from revdict.preprocessing.arrays import Array, Arrays, unit
from revdict.preprocessing.errors import RevdictError

FORMAT = 1
SHIPPED = Path(__file__).parent / "shipped"
# The four values that best stand for a normal variable (Max, 1960), and the cuts between them.
_LEVELS, _CUTS = np.array([-1.510, -0.453, 0.453, 1.510], np.float32), np.array([-0.982, 0, 0.982])
_SHIFTS = np.array([0, 2, 4, 6], np.uint8)


class Weights(NamedTuple):
    base: str  # the pretrained encoder
    lang: str  # of the descriptions that it reads; empty for any
    version: str  # changes whenever the vectors would
    folder: Path
    tuned: bool = True

    def ranker(self) -> dict[str, Array]:
        return self._load("ranker")

    def deltas(self) -> dict[str, Array]:
        stored = self._load("deltas") if self.tuned else {}
        return {name: value * stored[f"{name}.scale"] for name, value in stored.items() if value.ndim == 2}

    def word_vectors(self) -> tuple[list[str], Array] | None:
        stored = self._load("words") if self.tuned else {}
        if not stored:
            return None
        codes = (stored["codes"][:, :, None] >> _SHIFTS & 3).reshape(len(stored["codes"]), -1)
        words = stored["words"].tobytes().decode().split("\n")
        return words, unit(_LEVELS[codes] * stored["spread"] + stored["centre"])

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
    folder: Path, base: str, lang: str, deltas: Arrays, word_vectors: tuple[list[str], Array] | None = None
) -> None:
    """Writes everything but the ranker: deltas in 8 bits a value, word vectors in 2."""
    files: dict[str, dict[str, Array]] = {}
    for name, value in deltas.items():
        scale = np.maximum(np.abs(value).max(axis=0), 1e-12) / 127
        files.setdefault("deltas", {})[name] = np.rint(value / scale).astype(np.int8)
        files["deltas"][f"{name}.scale"] = scale.astype(np.float32)
    if word_vectors:
        words, vectors = word_vectors
        centre, spread = vectors.mean(axis=0), vectors.std(axis=0) + 1e-9
        codes = _CUTS.searchsorted((vectors - centre) / spread).astype(np.uint8)
        files["words"] = {
            "words": np.frombuffer("\n".join(words).encode(), np.uint8),
            "codes": (codes.reshape(len(codes), -1, 4) << _SHIFTS).sum(axis=2, dtype=np.uint8),
            "centre": centre,
            "spread": spread,
        }
    digest = sha256(base.encode())
    for name, arrays in files.items():
        np.savez_compressed(folder / f"{name}.npz", allow_pickle=False, **arrays)
        for array in arrays.values():
            digest.update(array.tobytes())
    about = {"format": FORMAT, "base": base, "lang": lang, "version": digest.hexdigest()[:12]}
    (folder / "weights.json").write_text(json.dumps(about, indent=2) + "\n", encoding="utf-8")
