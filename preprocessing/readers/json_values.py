"""The entries of a JSON or JSON Lines file, one at a time, however large the file."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import ijson

from revdict.preprocessing.readers.files import MAX_LINE, fault, lines, pieces, plain_name

MAX_DEPTH = 2_000
_OPENING = 2_000  # events read to find where the entries are
_MEND = "Mend it, or get the file again."


def json_entries(
    path: Path, encoding: str, is_entry: Callable[[tuple[str, ...]], bool]
) -> Iterator[tuple[int, str | None, Any]]:
    """(line, key, value) for each entry. Only a file that is one object of word -> definition has keys.

    `is_entry` tells from an object's keys whether it is an entry, to find a list that is wrapped in metadata.
    """
    if _is_json_lines(path, encoding):
        for number, line in lines(path, encoding):
            if not line.isspace():
                try:
                    value = json.loads(line)
                except (ValueError, RecursionError):
                    raise fault(path, number, f"the line is cut off or not valid JSON. {_MEND}") from None
                yield number, None, value
    elif (prefix := _place_of_entries(path, encoding, is_entry)) is None:
        for number, (key, value) in _stream(path, encoding, ijson.kvitems_coro, ""):
            yield number, key, value
    else:
        for number, value in _stream(path, encoding, ijson.items_coro, prefix):
            yield number, None, value


def _is_json_lines(path: Path, encoding: str) -> bool:
    """Whether the first line is a whole object, and the name or a second line says that more follow."""
    top = list(islice((text for _, text in pieces(path, encoding, MAX_LINE) if not text.isspace()), 2))
    named = plain_name(path).suffix.lower() in (".jsonl", ".ndjson")
    if top[0].lstrip().startswith("{") and (named or (len(top) > 1 and top[0].endswith("\n"))):
        with suppress(ValueError, RecursionError):
            return json.loads(top[0]) is not None
    return named and top[0].lstrip().startswith('{"')


def _place_of_entries(path: Path, encoding: str, is_entry: Callable[[tuple[str, ...]], bool]) -> str | None:
    keys: dict[str, tuple[str, ...]] = {}
    for _, (prefix, event, value) in islice(_stream(path, encoding, ijson.parse_coro), _OPENING):
        if not prefix and event == "start_array":
            return "item"
        if event == "start_map":
            keys[prefix] = ()
        elif event == "map_key":
            keys[prefix] += (value,)
            if prefix.endswith(".item") and is_entry(keys[prefix]):
                return prefix
        elif not prefix and event == "end_map" and len(keys[""]) <= 4 and is_entry(keys[""]):
            return ""  # the file is a single entry
    return None


def _stream(path: Path, encoding: str, coroutine: Any, *prefix: str) -> Iterator[tuple[int, Any]]:
    found = ijson.sendable_list()
    parser = coroutine(found, *prefix, use_float=True)
    number = size = depth = 0  # the last two count since the latest entry
    try:
        for number, text in pieces(path, encoding):
            size += len(text)
            depth += text.count("[") + text.count("{") - text.count("]") - text.count("}")
            if size > MAX_LINE or depth > MAX_DEPTH:
                limits = f"over {MAX_LINE:,} characters or {MAX_DEPTH:,} levels"
                raise fault(path, number, f"an entry has {limits}. Give a list of words and definitions.")
            parser.send(text.encode())
            if found:
                size = depth = 0
                yield from ((number, value) for value in found)
                found.clear()
        parser.close()
    except (ijson.JSONError, UnicodeError):
        raise fault(path, number, f"the JSON is cut off or not valid. {_MEND}") from None
    finally:
        with suppress(ijson.JSONError):  # a reader that stops early leaves the parser in mid-value
            parser.close()
    yield from ((number, value) for value in found)
