"""The files of CODWOE (SemEval-2022 Task 1): JSON lists of glosses with their words' vectors."""

import codecs
import hashlib
import json
from array import array
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from revdict.preprocessing.arrays import Array
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.storage import data_home, map_arrays, save_arrays, whole_folder

TARGETS = ("sgns", "char", "electra")
DIMENSIONS = 256
_CACHE_FORMAT = 1
_TEXTS = ("id", "gloss", "word", "pos", "example")
_NAMES = {
    "train": ("train",),
    "dev": ("dev",),
    "test": ("test.revdict.complete", "test.complete", "test.revdict", "test"),  # those with vectors first
    "trial": ("trial.complete", "trial"),
}


@dataclass(frozen=True)
class CodwoeFile:
    """The lists and the rows of `vectors` run beside `ids`. A missing `pos` or example is empty."""

    path: Path
    digest: str  # SHA-256 of the file
    ids: list[str]
    glosses: list[str]
    words: list[str] | None
    pos: list[str]
    examples: list[str]
    vectors: dict[str, Array]  # by target; float32, read-only; the published test files have none


def find_files(folder: Path, lang: str) -> dict[str, Path]:
    """The language's files in `folder` or one level below, by split: train, dev, test and trial."""
    if not folder.is_dir():
        raise RevdictError(f"{folder} is not a folder. Give the one that holds files like {lang}.train.json.")
    paths = {path.name.lower(): path for depth in ("*/*", "*") for path in sorted(folder.glob(depth))}
    return {
        split: found[0]
        for split, names in _NAMES.items()
        if (found := [paths[key] for name in names if (key := f"{lang}.{name}.json") in paths])
    }


def read_codwoe(path: Path) -> CodwoeFile:
    """Reads and checks a file. Its vectors are memory-mapped from a cache, which a changed file replaces."""
    from filelock import FileLock

    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    place = hashlib.sha256(bytes(path.resolve())).hexdigest()[:16]
    cache = data_home() / "cache" / "codwoe" / place
    cache.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(cache.with_suffix(".lock")):
        with suppress(OSError, ValueError, KeyError, EOFError):  # no cache yet, or a damaged one
            about = json.loads((cache / "items.json").read_bytes())
            if (about["format"], about["digest"]) == (_CACHE_FORMAT, digest):
                return _cached(path, cache, about)
        texts, vectors = _parse(path, ("id", "gloss"))
        about = {"format": _CACHE_FORMAT, "digest": digest, "targets": list(vectors), **texts}
        with whole_folder(cache) as new:
            save_arrays(new, vectors)
            (new / "items.json").write_text(json.dumps(about), encoding="utf-8")
        return _cached(path, cache, about)


def read_submission(path: Path) -> tuple[list[str], dict[str, Array]]:
    """A submission's ids, and its vectors by target."""
    texts, vectors = _parse(path, ("id",))
    return texts["id"], vectors


def write_submission(
    path: Path, ids: Sequence[str], vectors: Mapping[str, Array], **texts: Sequence[str]
) -> None:
    """Writes `{"id", TARGET: [...]}` for each id, and any `texts`. The file appears whole or not at all."""
    for target, rows in vectors.items():
        if len(rows) != len(ids) or not np.isfinite(rows).all():
            raise RevdictError(
                f"The {target} predictions are not one finite vector for each item. Train the model again."
            )
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.partial")
    try:
        with draft.open("w", encoding="utf-8") as file:
            file.write("[")
            for i, name in enumerate(ids):
                item = {"id": name, **{key: column[i] for key, column in texts.items()}}
                item |= {target: rows[i].tolist() for target, rows in vectors.items()}
                file.write(("," if i else "") + "\n" + json.dumps(item))
            file.write("\n]\n")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _cached(path: Path, cache: Path, about: dict[str, Any]) -> CodwoeFile:
    stored = map_arrays(cache)
    return CodwoeFile(
        path,
        about["digest"],
        about["id"],
        about["gloss"],
        about["word"] if any(about["word"]) else None,
        about["pos"],
        about["example"],
        {target: stored[target] for target in about["targets"]},
    )


def _parse(path: Path, required: tuple[str, ...]) -> tuple[dict[str, list[str]], dict[str, Array]]:
    texts: dict[str, list[str]] = {key: [] for key in _TEXTS}
    numbers = {target: array("f") for target in TARGETS}
    seen: dict[str, int] = {}
    first: dict[str, Any] = {}
    for number, item in enumerate(_items(path), 1):
        if not isinstance(item, dict):
            raise _refusal(path, number, None, 'is not an object such as {"id": ..., "gloss": ...}')
        name, first = item.get("id"), first or item
        for key in (*required, "word", *TARGETS):
            if key not in item and (key in required or key in first):
                raise _refusal(path, number, name, f"has no {key!r}")
            if key in item and key not in first:
                raise _refusal(path, 1, first["id"], f"has no {key!r}, which item {number} has")
        for key, column in texts.items():
            text = item.get(key)
            if not isinstance(text, str) and key in required:
                raise _refusal(path, number, name, f"has a value for {key!r} that is not text")
            column.append(text if isinstance(text, str) else "")
        if seen.setdefault(item["id"], number) != number:
            raise _refusal(path, number, name, f"has a duplicate id: item {seen[item['id']]} has it too")
        for target in TARGETS:
            if target in item and (fault := _append(numbers[target], item[target])):
                raise _refusal(path, number, name, f"has a vector {target!r} {fault}")
    if not seen:
        raise RevdictError(f'{path} has no items. Give a JSON list of objects such as {{"id": ...}}.')
    shaped = {
        key: np.frombuffer(row, np.float32).reshape(-1, DIMENSIONS) for key, row in numbers.items() if row
    }
    return texts, shaped


def _append(numbers: "array[float]", vector: Any) -> str:
    """Adds a vector, or says what is wrong with it."""
    if not isinstance(vector, list):
        return f"that is not a list of {DIMENSIONS} numbers"
    if len(vector) != DIMENSIONS:
        return f"of size {len(vector)}, not {DIMENSIONS}"
    try:
        numbers.fromlist(vector)
    except TypeError:
        return "with a value that is not a number"
    return "" if np.isfinite(numbers[-DIMENSIONS:]).all() else "with NaN or an infinite value"


def _items(path: Path) -> Iterator[Any]:
    import ijson

    def stream(prefix: str) -> Iterator[Any]:
        with path.open("rb") as file:
            if file.read(3) != codecs.BOM_UTF8:
                file.seek(0)
            yield from ijson.items(file, prefix, use_float=True)

    whole = 0
    try:
        for item in stream("item"):
            yield item
            whole += 1
    except (ijson.JSONError, UnicodeDecodeError) as error:
        ids: list[Any] = []
        with suppress(ijson.JSONError, UnicodeDecodeError):  # the broken item's id may precede the fault
            for name in stream("item.id"):
                ids.append(name)
        said = str(error)
        if "premature EOF" in said or "Incomplete" in said:
            fault = "is cut off: the JSON ends early"
        elif "NaN" in said or "Infinity" in said:
            fault = "has NaN or an infinite value"
        else:
            fault = "is not valid JSON in UTF-8"
        raise _refusal(path, whole + 1, ids[whole] if len(ids) > whole else None, fault) from error


def _refusal(path: Path, number: int, name: object, fault: str) -> RevdictError:
    item = f"item {number}" if name is None else f"item {number} (id {str(name)[:80]!r})"
    return RevdictError(f"{path}: {item} {fault}. Mend it, or get the file again.")
