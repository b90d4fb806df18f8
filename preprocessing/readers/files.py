"""Files as streams of bytes or lines, plain or compressed. A fault is reported with the file and the line."""

import bz2
import gzip
import io
import json
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from revdict.preprocessing.errors import RevdictError

MAX_LINE = 16_000_000  # characters

_OPENERS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".dz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
BROKEN_STREAM = (EOFError, OSError, lzma.LZMAError, zlib.error)
_UNDECODED = re.compile("[\udc80-\udcff]")


def fault(path: Path, line: int, problem: str) -> RevdictError:
    return RevdictError(f"{path}, line {line}: {problem}")


def plain_name(path: Path) -> Path:
    """The file's name without its compression: `words.tsv` for `data/words.tsv.gz`."""
    return Path(path.stem if path.suffix.lower() in _OPENERS else path.name)


def check_exists(path: Path) -> None:
    if not path.exists():
        raise RevdictError(f"There is no file {path}. Check the path.")


@contextmanager
def open_bytes(path: Path, line: Callable[[], int]) -> Iterator[Any]:
    """The file, decompressed. `line` tells how far the reader has come, in case the stream breaks."""
    check_exists(path)
    with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as binary:
        try:
            yield binary
        except BROKEN_STREAM as error:
            if getattr(error, "errno", None):  # the disk's fault, not the file's
                raise
            raise fault(path, line(), f"the file is cut off or damaged ({error}). Get it again.") from error


def pieces(path: Path, encoding: str = "", size: int = 1 << 16) -> Iterator[tuple[int, str]]:
    """The text with its line numbers, a line at a time, and a long line in pieces of `size` characters."""
    number, blank = 1, True
    with open_bytes(path, lambda: number) as binary:
        try:
            encoding = encoding or json.detect_encoding(binary.peek(4)[:4])
            text = io.TextIOWrapper(binary, encoding, errors="surrogateescape")
            while piece := text.readline(size):
                if "\0" in piece:
                    raise fault(path, number, "this is binary data, not text. Save it as UTF-8 text.")
                if not piece.isascii() and _UNDECODED.search(piece):
                    raise UnicodeError
                blank = blank and piece.isspace()
                yield number, piece
                number += piece.endswith("\n")
        except UnicodeError:
            problem = f"the file's encoding is not {encoding.upper().removesuffix('-SIG')}"
            raise fault(path, number, f"{problem}, or it is binary or cut off. Save it as UTF-8.") from None
    if blank:
        raise fault(path, 1, "the file is empty. Check that it was saved or downloaded whole.")


def lines(path: Path, encoding: str = "") -> Iterator[tuple[int, str]]:
    """Numbered lines. Whatever ended a line in the file, it ends in a line feed here."""
    for number, line in pieces(path, encoding, MAX_LINE + 1):
        if len(line) > MAX_LINE:
            raise fault(
                path, number, f"the line has over {MAX_LINE:,} characters. Put each entry on its own."
            )
        yield number, line
