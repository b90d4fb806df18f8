"""The sheets of an xlsx workbook, as rows of text."""

import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from openpyxl import load_workbook

from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.readers.files import open_bytes


def sheets(path: Path) -> Iterator[Iterator[tuple[int, list[str]]]]:
    """For each visible sheet, its numbered rows that aren't empty. A formula gives its saved value."""
    with open_bytes(path, lambda: 1) as binary:
        with _refusing_damage(path), warnings.catch_warnings(action="ignore"):  # they are about styles
            book = load_workbook(binary, read_only=True, data_only=True)
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                yield _rows(path, sheet)


def _rows(path: Path, sheet: Any) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # some programs state them wrongly
    with _refusing_damage(path):
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            cells = ["" if value is None else str(value) for value in values]
            if any(cells):
                yield number, cells


@contextmanager
def _refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, KeyError, EOFError, ValueError, ParseError, zlib.error) as error:
        raise RevdictError(
            f"{path} is empty, cut off, locked with a password or not a workbook. Save it again as .xlsx."
        ) from error
