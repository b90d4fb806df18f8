"""Dictionaries in JSON and JSON Lines: glossaries, CODWOE files that have words, and wiktextract dumps."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.readers import Dropped, Licence, ReadOptions, Rows
from revdict.preprocessing.readers.files import fault
from revdict.preprocessing.readers.glossary import glossary_columns, glossary_row
from revdict.preprocessing.readers.json_values import json_entries
from revdict.preprocessing.readers.table import HEADER_WITHIN, Columns
from revdict.preprocessing.readers.wiktextract import LICENCE, is_wiktextract, wiktextract_rows

_CODWOE_ID = re.compile(r"([a-z]{2})\.(?:trial|train|dev|test)\b")
_MAX_NESTING = 8

Roles = Callable[[tuple[str, ...]], dict[str, str]]  # an object's keys -> the key of each role


def read_json(path: Path, lang: str, options: ReadOptions) -> Rows:
    columns = glossary_columns(options)

    @lru_cache(maxsize=256)
    def roles(keys: tuple[str, ...]) -> dict[str, str]:
        found = columns._replace(required=()).find(keys) or {}
        return {role: keys[places[0]] for role, places in found.items()}

    entries = json_entries(path, options.encoding, lambda keys: roles(keys).keys() >= {"word", "definition"})
    unclear: list[RevdictError] = []
    understood = credited = False
    for line, key, value in entries:
        if key is None and is_wiktextract(value):
            if not credited:
                yield Licence(LICENCE)
            understood = credited = True
            yield from wiktextract_rows(value, lang)
            continue
        whole = False
        if key is not None or isinstance(value, dict):
            for record in _records(value, {} if key is None else {"word": key}, roles, 0):
                if codwoe := _CODWOE_ID.match(record.get("id", "")):
                    record["lang"] = codwoe[1]
                if record.keys() >= {*columns.required}:
                    understood = whole = True
                    yield glossary_row(record, lang)
        if not whole:
            inner = value[0] if isinstance(value, list) and value else value
            if key is not None and inner and isinstance(inner, dict):  # then the other keys are metadata
                raise _unclear(path, line, inner, columns)
            if not understood:
                unclear.append(_unclear(path, line, value, columns))
                if len(unclear) == HEADER_WITHIN:
                    break
            yield Dropped.EMPTY
    if unclear and not understood:
        raise unclear[0]


def _records(value: Any, above: dict[str, str], roles: Roles, depth: int) -> Iterator[dict[str, str]]:
    """A flat record for each definition under `value`, which may be text, a list or an object."""
    if depth > _MAX_NESTING:
        return
    if isinstance(value, list):
        for item in value:
            yield from _records(item, above, roles, depth + 1)
    elif isinstance(value, dict):
        keys = dict(roles(tuple(value)))
        if "definition" not in keys:
            return
        definition = value[keys.pop("definition")]
        fields = {role: value[key] for role, key in keys.items() if role != "word" or role not in above}
        words = fields.pop("word", None)
        own = above | {role: texts[0] for role, field in fields.items() if (texts := _texts(field))}
        for record in [own | {"word": word} for word in _texts(words)] or [own]:
            yield from _records(definition, record, roles, depth + 1)
    else:
        yield above | {"definition": "".join(_texts(value))}


def _texts(value: Any) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [str(item) for item in items if isinstance(item, str | int | float)]


def _unclear(path: Path, line: int, value: Any, columns: Columns) -> RevdictError:
    if not isinstance(value, dict):
        return fault(path, line, 'an entry should look like {"word": "…", "definition": "…"}. Rewrite it so.')
    if _CODWOE_ID.match(str(value.get("id"))) and "word" not in value:
        return fault(path, line, "this CODWOE file has no words. Use a '.complete' one, which has them.")
    advice = "Name them with --word-column and --definition-column."
    return columns._replace(advice=advice).unclear(path, line, list(value))
