"""Tables as people save them: CSV with any common separator, TSV and xlsx, with or without a title on top."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.readers.files import MAX_LINE, fault, lines, plain_name
from revdict.preprocessing.text import fold, tokenize

WORKBOOKS = (".xlsx", ".xlsm")
HEADER_WITHIN = 50  # rows that aren't empty
_SEPARATORS = "\t;,|"
_CELL_LINES = 200
_OPEN_CELL = re.compile(r'(?:^|\t)"(?:[^"\t]|"")*+$')

Line = tuple[int, str]
Row = tuple[int, list[str]]
Record = tuple[int, dict[str, str]]


class Columns(NamedTuple):
    """What to look for. `names` gives each role's possible headers, the likeliest first."""

    names: Mapping[str, Sequence[str]]
    required: tuple[str, ...]
    advice: str  # the next step, for a table without them

    def find(self, header: Sequence[str]) -> dict[str, list[int]] | None:
        """Where each role's header stands, or None if a required one is absent."""
        keys = [header_key(cell) for cell in header]
        places: dict[str, list[int]] = {}
        for role, names in self.names.items():
            taken = {keys[found[0]] for found in places.values()}
            if key := next((k for k in map(header_key, names) if k in keys and k not in taken), None):
                places[role] = [i for i, other in enumerate(keys) if other == key]
        return places if all(role in places for role in self.required) else None

    def numbers(self) -> dict[str, int] | None:
        """The places of columns given by number, which means that the table has no header."""
        places = {role: int(names[0]) - 1 for role, names in self.names.items() if names[0].isdecimal()}
        return places if all(places.get(role, -1) >= 0 for role in self.required) else None

    def unclear(self, path: Path, line: int, header: Sequence[str]) -> RevdictError:
        wanted = " and the ".join(self.required)
        found = ", ".join(repr(cell.strip()[:40]) for cell in header[:20])
        return fault(path, line, f"can't tell which columns hold the {wanted} among {found}. {self.advice}")


def header_key(cell: str) -> str:
    return "".join(tokenize(fold(cell)))


def read_table(path: Path, columns: Columns, encoding: str = "") -> Iterator[Record]:
    """Each row that isn't empty, with its line number, as role -> cell."""
    if plain_name(path).suffix.lower() in WORKBOOKS:
        return _read_workbook(path, columns)
    return _read_text(path, columns, encoding)


def _read_text(path: Path, columns: Columns, encoding: str) -> Iterator[Record]:
    rest = lines(path, encoding)
    top = list(islice((line for line in rest if not line[1].isspace()), HEADER_WITHIN))
    splits = {s: [(number, _split(text, s)) for number, text in top] for s in _SEPARATORS}
    headers = [
        (row[0], separator, row)
        for separator, rows in splits.items()
        if (row := _find_header(rows, columns)) is not None
    ]
    if headers:
        start, separator, header = min(headers)
    else:  # the separator that splits the most lines
        separator = max(splits, key=lambda s: sum(len(cells) > 1 for _, cells in splits[s]))
        start, header = 0, _widest(splits[separator])
        if not columns.numbers():
            raise columns.unclear(path, *header)
    found = columns.find(header[1])
    needed = max(found[role][0] for role in columns.required) if found else 1
    body = _whole(path, chain((line for line in top if line[0] > start), rest), separator, needed)
    rows = _tab_rows(body) if separator == "\t" else _csv_rows(path, body, separator)
    yield from _records(path, header, rows, columns, separator)


def _whole(path: Path, body: Iterable[Line], separator: str, needed: int) -> Iterator[Line]:
    """Refuses a last line that lacks both its line end and some of the `needed` separators."""
    for number, text in body:
        if text[-1] != "\n" and '"' not in text and text.strip() and text.count(separator) < needed:
            raise fault(path, number, "the file ends in the middle of a row. Check whether it was cut off.")
        yield number, text


def _read_workbook(path: Path, columns: Columns) -> Iterator[Record]:
    """Every sheet that has the columns. Others hold notes."""
    from revdict.preprocessing.readers.workbook import sheets

    unclear, found = [], False
    for rows in sheets(path):
        top = list(islice(rows, HEADER_WITHIN))
        header = _find_header(top, columns)
        if header or (top and columns.numbers() and not found):
            found = True
            body = chain((row for row in top if not header or row[0] > header[0]), rows)
            yield from _records(path, header or _widest(top), body, columns, "")
        elif top:
            unclear.append(_widest(top))
    if not found:
        raise columns.unclear(path, *_widest(unclear)) if unclear else fault(path, 1, "the file is empty.")


def _find_header(rows: Iterable[Row], columns: Columns) -> Row | None:
    return None if columns.numbers() else next((row for row in rows if columns.find(row[1])), None)


def _widest(rows: Sequence[Row]) -> Row:
    """The first row of the commonest width above one: the header, if there is any."""
    widths = [sum(map(bool, cells)) for _, cells in rows]
    return rows[widths.index(max(widths, key=lambda width: (width > 1, widths.count(width))))]


def _records(
    path: Path, header: Row, rows: Iterable[Row], columns: Columns, separator: str
) -> Iterator[Record]:
    line, names = header
    places = columns.numbers() or {}
    if not places:
        for role, found in (columns.find(names) or {}).items():
            if len(found) > 1 and role in columns.required:
                raise fault(path, line, f"{len(found)} columns are called {names[found[0]]!r}. Rename one.")
            places[role] = found[0]
    elif max(places.values()) >= len(names):
        raise columns.unclear(path, *header)
    repeats = [] if columns.numbers() else names
    for line, cells in rows:
        if separator and len(cells) > len(names) and "".join(cells[len(names) :]).strip():
            problem = f"the row has {len(cells)} cells, but the table has {len(names)} columns."
            raise fault(path, line, f"{problem} Put quotes around text that holds {separator!r}.")
        record = {role: cells[i].strip() if i < len(cells) else "" for role, i in places.items()}
        if any(record.values()) and cells != repeats:
            yield line, record


def _split(text: str, separator: str) -> list[str]:
    return next(csv.reader([text[:20_000]], delimiter=separator, skipinitialspace=True))


def _csv_rows(path: Path, body: Iterable[Line], separator: str) -> Iterator[Row]:
    held: list[Line] = []

    def feed() -> Iterator[str]:
        for line in body:
            held.append(line)
            yield line[1]

    csv.field_size_limit(MAX_LINE)
    try:
        for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
            yield held[0][0], cells
            held.clear()
    except csv.Error:
        problem = (
            "a quote is left open, or the file is cut off. Close it, and double any quote inside a cell."
        )
        raise fault(path, held[0][0], problem) from None


def _tab_rows(body: Iterator[Line]) -> Iterator[Row]:
    """Spreadsheets quote cells in a TSV file and other programs don't, so only well-formed quoting counts."""
    ahead: list[Line] = []
    while line := ahead.pop() if ahead else next(body, None):
        number, text = line
        cells = None
        if '"' in text:
            more: list[Line] = []
            while len(more) < _CELL_LINES and _OPEN_CELL.search(text):
                if not (following := ahead.pop() if ahead else next(body, None)):
                    break
                more.append(following)
                text += following[1]
            if not more or not any("\t" in cell for cell in _quoted(text) or "\t"):
                cells = _quoted(text)
            else:
                ahead.extend(reversed(more))
        yield number, cells or line[1].removesuffix("\n").split("\t")


def _quoted(text: str) -> list[str] | None:
    try:
        return next(csv.reader([text], delimiter="\t", strict=True))
    except csv.Error:
        return None
