"""Glosses and target vectors for one language and target. `preparing.py` makes and caches them."""

import gzip
import json
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from revdict.preprocessing.arrays import Array
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.lexicon import Lexicon, Relation, Sense, Source
from revdict.preprocessing.storage import save_arrays

FORMAT = 1
SPLITS = ("train", "dev", "test")
_SENSE_FIELDS = [field.name for field in fields(Sense)]


@dataclass(frozen=True, eq=False)
class Pairs:
    """Glosses and their targets.

    `words` has each gloss's normalized synonyms, and the vector is the first one's. From a dictionary, dev
    and test have a row for each gloss, and train a row for each of its synonyms that has a vector.
    """

    ids: Sequence[str]
    glosses: Sequence[str]
    words: Sequence[tuple[str, ...]] | None  # None where the data has no words
    vectors: Array | None  # float32 [n, d]; None for unlabelled test items

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, rows: Sequence[int]) -> "Pairs":
        return Pairs(
            [self.ids[i] for i in rows],
            [self.glosses[i] for i in rows],
            None if self.words is None else [self.words[i] for i in rows],
            None if self.vectors is None else self.vectors[list(rows)],
        )


@dataclass(frozen=True, eq=False)
class Dataset:
    lang: str
    target: str
    target_source: str  # what really made the vectors
    train: Pairs
    dev: Pairs
    test: Pairs
    candidates: Sequence[str]  # the normalized words that have a target vector, sorted
    candidate_vectors: Array
    training_split: Lexicon | Path | None  # read it as `lexicon`; a stored one is loaded on first use

    @cached_property
    def lexicon(self) -> Lexicon | None:
        """The senses that a system may be fitted on. None where the data has no words."""
        if not isinstance(self.training_split, Path):
            return self.training_split
        with _reading(self.training_split.parent):
            stored = _read_json(self.training_split)
            senses = [_sense(*row) for row in stored["senses"]]
            return Lexicon(self.lang, senses, tuple(Source(*source) for source in stored["sources"]))

    @cached_property
    def fingerprint(self) -> str:
        """Equal for two data sets only if their glosses, words and vectors are."""
        digest = sha256(json.dumps([self._about(), self._texts()]).encode())
        for vectors in self._vectors().values():
            digest.update(np.ascontiguousarray(vectors, np.float32).data)
        return digest.hexdigest()[:16]

    def save(self, folder: Path) -> None:
        """Fills an existing folder."""
        distinct: dict[bytes, int] = {}  # a word's vector is stored once, however many senses it has
        arrays = {
            name: np.array([distinct.setdefault(row.tobytes(), len(distinct)) for row in vectors], np.int32)
            for name, vectors in self._vectors().items()
        }
        table = np.frombuffer(b"".join(distinct), np.float32).reshape(-1, self.candidate_vectors.shape[1])
        save_arrays(folder, {**arrays, "vectors": table})
        _write_json(folder / "texts.json.gz", self._texts())
        if self.lexicon is not None:
            senses = [[getattr(sense, name) for name in _SENSE_FIELDS] for sense in self.lexicon.senses]
            _write_json(folder / "lexicon.json.gz", {"sources": self.lexicon.sources, "senses": senses})
        about = {
            "format": FORMAT,
            **self._about(),
            "fingerprint": self.fingerprint,
            "arrays": list(arrays),
            "lexicon": self.lexicon is not None,
        }
        (folder / "dataset.json").write_text(json.dumps(about, indent=2), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Dataset":
        with _reading(folder):
            about, texts = describe(folder), _read_json(folder / "texts.json.gz")
            table = np.load(folder / "vectors.npy")
            vectors = {name: table[np.load(folder / f"{name}.npy")] for name in about["arrays"]}
            train, dev, test = (
                Pairs(ids, glosses, words and [tuple(row) for row in words], vectors.get(name))
                for name, (ids, glosses, words) in ((name, texts[name]) for name in SPLITS)
            )
            lexicon = folder / "lexicon.json.gz" if about["lexicon"] else None
            names = about["lang"], about["target"], about["target_source"]
            return cls(*names, train, dev, test, texts["candidates"], vectors["candidates"], lexicon)

    def _about(self) -> dict[str, str]:
        return {"lang": self.lang, "target": self.target, "target_source": self.target_source}

    def _splits(self) -> dict[str, Pairs]:
        return dict(zip(SPLITS, (self.train, self.dev, self.test), strict=True))

    def _texts(self) -> dict[str, Any]:
        splits = {name: (pairs.ids, pairs.glosses, pairs.words) for name, pairs in self._splits().items()}
        return {**splits, "candidates": self.candidates}

    def _vectors(self) -> dict[str, Array]:
        labelled = {
            name: pairs.vectors for name, pairs in self._splits().items() if pairs.vectors is not None
        }
        every = {**labelled, "candidates": self.candidate_vectors}
        return {name: np.asarray(vectors, np.float32) for name, vectors in every.items()}


def describe(folder: Path) -> dict[str, Any]:
    """A stored data set's `lang`, `target`, `target_source` and `fingerprint`, without loading it."""
    with _reading(folder):
        about = json.loads((folder / "dataset.json").read_bytes())
        if about["format"] > FORMAT:
            raise RevdictError(f"{folder} has format {about['format']}. Upgrade revdict to read it.")
        return about


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except (
        FileNotFoundError,
        gzip.BadGzipFile,
        zlib.error,
        EOFError,
        LookupError,
        TypeError,
        ValueError,
    ) as error:
        raise RevdictError(f"The data set in {folder} is damaged. Delete it and train again.") from error


def _sense(*values: Any) -> Sense:
    named = {
        name: tuple(v) if isinstance(v, list) else v for name, v in zip(_SENSE_FIELDS, values, strict=True)
    }
    named["relations"] = tuple(Relation(*relation) for relation in named["relations"])
    return Sense(**named)  # type: ignore[arg-type]


def _write_json(path: Path, value: object) -> None:
    path.write_bytes(gzip.compress(json.dumps(value, separators=(",", ":")).encode(), 1, mtime=0))


def _read_json(path: Path) -> Any:
    return json.loads(gzip.decompress(path.read_bytes()))
