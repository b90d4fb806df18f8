"""Tar and zip archives, unpacked for as long as they are read."""

import re
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO

from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.readers.files import BROKEN_STREAM

ARCHIVE = re.compile(r"\.(?:zip|tgz|tar(?:\.(?:gz|bz2|xz))?)$", re.IGNORECASE)
MAX_FILES = 100_000
MAX_BYTES = 32 << 30


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """A temporary folder with the archive's plain files. Links are skipped, and no path leaves the folder."""
    with TemporaryDirectory(prefix="revdict-") as name:
        total = 0
        for count, (member, size, blocks) in enumerate(_members(path), 1):
            total += size
            if count > MAX_FILES or total > MAX_BYTES:
                limits = f"over {MAX_FILES:,} files or {MAX_BYTES >> 30} GB"
                raise RevdictError(f"{path} holds {limits}. Unpack it, and name the dictionary's own file.")
            parts = [part for part in PurePosixPath(member).parts if part.strip("/.")]
            if parts and not any(part.startswith((".", "__MACOSX")) or "\\" in part for part in parts):
                target = Path(name, *parts)
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("wb") as copy:
                    copy.writelines(blocks)
        yield Path(name)


def _members(path: Path) -> Iterator[tuple[str, int, Iterator[bytes]]]:
    with _refusing_damage(path):
        if path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as zipped:
                for info in zipped.infolist():
                    if not info.is_dir():
                        yield info.filename, info.file_size, _blocks(path, zipped.open(info))
        else:
            with tarfile.open(path) as tar:
                for member in tar:
                    if member.isfile() and (file := tar.extractfile(member)):
                        yield member.name, member.size, _blocks(path, file)


def _blocks(path: Path, file: IO[bytes]) -> Iterator[bytes]:
    with _refusing_damage(path), file:
        yield from iter(lambda: file.read(1 << 20), b"")


@contextmanager
def _refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except (tarfile.TarError, zipfile.BadZipFile, RuntimeError, *BROKEN_STREAM) as error:
        raise RevdictError(f"{path} is empty, cut off, locked or not an archive. Get it again.") from error
