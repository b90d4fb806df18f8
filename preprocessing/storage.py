"""Folders that appear whole or not at all, and arrays kept in them."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from revdict.preprocessing.arrays import Array, Arrays


def data_home() -> Path:
    """Where indexes, downloads and caches live."""
    if home := os.environ.get("REVDICT_HOME"):
        return Path(home).expanduser()
    from platformdirs import user_data_path

    return user_data_path("revdict", appauthor=False)


@contextmanager
def whole_folder(folder: Path) -> Iterator[Path]:
    """Yields an empty folder, which takes the place of `folder` if the block ends without an error."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    holder = Path(tempfile.mkdtemp(prefix=f".{folder.name}.", dir=folder.parent))
    new, old = holder / "new", holder / "old"
    try:
        new.mkdir()
        yield new
        if folder.exists():
            folder.rename(old)
        new.rename(folder)
    finally:
        if old.exists() and not folder.exists():
            old.rename(folder)
        shutil.rmtree(holder, ignore_errors=True)


def save_arrays(folder: Path, arrays: Arrays) -> None:
    for name, array in arrays.items():
        with (folder / f"{name}.npy").open("wb") as file:
            np.save(file, array, allow_pickle=False)
            file.flush()
            os.fsync(file.fileno())
            if os.fstat(file.fileno()).st_size < file.tell():  # NumPy misses a failure of its last write
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), file.name)


def map_arrays(folder: Path) -> dict[str, Array]:
    """The folder's arrays, read-only and memory-mapped, so that processes share them."""
    return {path.stem: np.asarray(np.load(path, mmap_mode="r")) for path in folder.glob("*.npy")}
