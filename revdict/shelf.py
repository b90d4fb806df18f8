"""The named indexes in the data folder: building, opening, listing and removing them.

`indexes/NAME/manifest.json` names the folder beside it that holds the arrays. A build fills a new folder
and then replaces the manifest, so that one rename separates the old index from the new.
"""

import json
import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from revdict.index import Index, damaged, locked, open_arrays
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.lexicon import Lexicon, Source
from revdict.preprocessing.progress import say
from revdict.preprocessing.storage import data_home, save_arrays
from revdict.preprocessing.tables import Tables

FORMAT = 1
DEFAULT = "en"
_NAME = re.compile(r"\w[\w.-]{0,63}")
_CONTENTS = re.compile(r"data-[0-9a-f]+")


class Listing(NamedTuple):
    name: str
    lang: str
    words: int
    senses: int
    sources: tuple[Source, ...]
    bytes: int


def names() -> list[str]:
    """The indexes that have been built."""
    return sorted(path.parent.name for path in (data_home() / "indexes").glob("*/manifest.json"))


def describe(name: str) -> Listing:
    manifest = _manifest(name)
    size = sum(path.stat().st_size for path in (_folder(name) / manifest["contents"]).rglob("*.npy"))
    sources = tuple(Source(*source) for source in manifest["sources"])
    return Listing(name, manifest["lang"], manifest["words"], manifest["senses"], sources, size)


def open_index(name: str = DEFAULT) -> Index:
    """The index called `name`. The default one builds itself from WordNet."""
    if name == DEFAULT and not _exists(name):
        from revdict.preprocessing.readers.wordnet import embedded_wordnet

        with _building(name):
            if not _exists(name):
                say(f"Indexing WordNet in {_folder(name)}; this happens once.")
                _build(name, embedded_wordnet, "", lambda index: None)
    manifest = _manifest(name)
    return _open(name, _folder(name) / manifest["contents"], manifest["encoder"])


def build_index(
    name: str,
    read: Callable[[], Lexicon],
    *,
    replace: bool = False,
    encoder: str = "",
    prepare: Callable[[Index], object] = lambda index: None,
) -> Index:
    """Index what `read` returns. `prepare` builds the parts that must be there before the index appears."""
    with _building(name):
        if _exists(name) and not replace:
            raise RevdictError(f"The index {name!r} exists. Choose another name, or add --replace.")
        return _build(name, read, encoder, prepare)


def remove_index(name: str) -> None:
    if not _folder(name).is_dir():
        raise _missing(name)
    with _building(name):
        (_folder(name) / "manifest.json").unlink(missing_ok=True)
        shutil.rmtree(_folder(name))


def _build(name: str, read: Callable[[], Lexicon], encoder: str, prepare: Callable[[Index], object]) -> Index:
    home = _folder(name)
    contents = _write_tables(home, read)
    index = _open(name, contents, encoder)
    prepare(index)
    tables = index.tables
    manifest = {
        "format": FORMAT,
        "contents": contents.name,
        "lang": tables.lang,
        "words": len(tables.words),
        "senses": len(tables.glosses),
        "sources": tables.sources,
        "encoder": encoder,
    }
    draft = home / "manifest.new"
    with draft.open("w", encoding="utf-8") as file:
        json.dump(manifest, file, indent=2)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(home / "manifest.json")
    for other in home.iterdir():
        if other.is_dir() and other != contents:
            shutil.rmtree(other, ignore_errors=True)
    return index


def _write_tables(home: Path, read: Callable[[], Lexicon]) -> Path:
    """Writes the tables to a new folder, or finds the one that an interrupted build of the same data left."""
    from hashlib import sha256

    from revdict.preprocessing.compiling import compile_lexicon
    from revdict.preprocessing.storage import whole_folder

    arrays = compile_lexicon(read()).arrays
    digest = sha256()
    for array in arrays.values():
        digest.update(array.data)
    manifest = home / "manifest.json"
    if manifest.exists() and f"data-{digest.hexdigest()[:12]}".encode() in manifest.read_bytes():
        digest.update(b"again")  # never build inside the index that is in use
    contents = home / f"data-{digest.hexdigest()[:12]}"
    with whole_folder(contents / "tables") as folder:
        save_arrays(folder, arrays)
    return contents


def _open(name: str, contents: Path, encoder: str) -> Index:
    return Index(Tables(open_arrays(contents / "tables", name)), name, contents, encoder)


def _folder(name: str) -> Path:
    if not _NAME.fullmatch(name):
        raise RevdictError(f"{name!r} can't name an index. Use up to 64 letters, digits, dots and hyphens.")
    return data_home() / "indexes" / name


def _exists(name: str) -> bool:
    return (_folder(name) / "manifest.json").exists()


def _building(name: str) -> Any:
    lock = _folder(name).with_name(f".{name}.lock")
    lock.parent.mkdir(parents=True, exist_ok=True)
    return locked(lock, f"Waiting for another process to index {name!r}")


def _missing(name: str) -> RevdictError:
    return RevdictError(f"There is no index {name!r}. See 'revdict list', or make it with 'revdict build'.")


def _manifest(name: str) -> dict[str, Any]:
    if not _exists(name):
        raise _missing(name)
    try:
        manifest = json.loads((_folder(name) / "manifest.json").read_bytes())
        if manifest["format"] > FORMAT:
            raise damaged(name, f"has format {manifest['format']}, which needs a newer revdict")
        whole = manifest.keys() >= {"lang", "words", "senses", "sources", "encoder"}
        if whole and _CONTENTS.fullmatch(manifest["contents"]):
            return manifest
    except (ValueError, KeyError, TypeError):
        pass
    raise damaged(name, "is damaged: its manifest.json can't be read")
