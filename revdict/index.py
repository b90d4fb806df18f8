"""An index: a lexicon's tables, and the parts that search methods derive from them."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from revdict.preprocessing.arrays import Arrays
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.lexicon import Lexicon
from revdict.preprocessing.storage import map_arrays, save_arrays, whole_folder
from revdict.preprocessing.tables import Tables


@contextmanager
def locked(path: Path, waiting: str) -> Iterator[None]:
    """Holds a lock across processes, saying `waiting` if another has it."""
    from filelock import FileLock, Timeout

    from revdict.preprocessing.progress import say

    lock = FileLock(path)
    try:
        lock.acquire(timeout=1)
    except Timeout:
        say(waiting)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def damaged(name: str, cause: str) -> RevdictError:
    again = "revdict remove en" if name == "en" else f"revdict build {name} SOURCE... --lang XX --replace"
    return RevdictError(f"The index {name!r} {cause}. To rebuild it, run: {again}")


class Index:
    """On disk if it has a `folder`; otherwise it lasts as long as the object."""

    def __init__(self, tables: Tables, name: str = "", folder: Path | None = None, encoder: str = "") -> None:
        self.tables = tables
        self.name = name
        self.folder = folder
        self.encoder = encoder  # a model's name or folder; empty for the language's default
        self._parts: dict[str, Arrays] = {}

    @classmethod
    def of(cls, lexicon: Lexicon, encoder: str = "") -> "Index":
        """An index in memory."""
        from revdict.preprocessing.compiling import compile_lexicon

        return cls(compile_lexicon(lexicon), encoder=encoder)

    def part(self, name: str, build: Callable[[], Arrays]) -> Arrays:
        """Arrays derived from the tables: built when first asked for, then kept.

        `name` is `KIND-VERSION`. Change the version when `build` changes; other versions are then deleted.
        """
        if name not in self._parts:
            self._parts[name] = build() if self.folder is None else self._stored(self.folder / name, build)
        return self._parts[name]

    def forget(self, name: str) -> None:
        """Lets go of a stored part, so that its arrays leave memory when their users are done with them."""
        if self.folder is not None:
            self._parts.pop(name, None)

    def scratch(self, name: str) -> Path | None:
        """Where the builder of a part may keep work to resume from. It goes when the part is whole."""
        return None if self.folder is None else self.folder / f".{name}.partial"

    def _stored(self, folder: Path, build: Callable[[], Arrays]) -> Arrays:
        kind = folder.name.rpartition("-")[0]
        if not folder.exists():
            with locked(
                folder.parent / f"{kind}.lock", f"Waiting for another process to index {self.name!r}"
            ):
                if not folder.exists():
                    with whole_folder(folder) as new:
                        save_arrays(new, build())
                    for other in folder.parent.iterdir():
                        if other != folder and other.name.lstrip(".").rpartition("-")[0] == kind:
                            shutil.rmtree(other, ignore_errors=True)
        return open_arrays(folder, self.name)


class _Stored(dict):  # type: ignore[type-arg]
    index = ""

    def __missing__(self, key: str) -> None:
        raise damaged(self.index, f"is damaged: {key}.npy is missing")


def open_arrays(folder: Path, index: str) -> Arrays:
    try:
        arrays = _Stored(map_arrays(folder))
    except (ValueError, EOFError) as error:
        raise damaged(index, f"is damaged: a file in {folder.name}/ is cut off or overwritten") from error
    arrays.index = index
    return arrays
