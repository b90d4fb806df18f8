"""Wiktionary entries as wiktextract writes them, from any edition. The dumps are at kaikki.org."""

import re
from typing import Any

from revdict.preprocessing.labels import is_usage
from revdict.preprocessing.lexicon import Sense
from revdict.preprocessing.readers import Dropped, Rows
from revdict.preprocessing.text import normalize

LICENCE = "CC BY-SA 4.0, Wiktionary's contributors"
_MAX_EXAMPLES = 3
_SHORTENINGS = {"abbreviation", "initialism", "acronym", "ellipsis"}  # their glosses spell the meaning out
_NOT_WORDS = {"romanization", "soft-redirect", "hard-redirect"}
_NARROWING = re.compile(r"\(?(?:of|especially|specifically|in particular|particularly)\b", re.IGNORECASE)


def is_wiktextract(entry: Any) -> bool:
    return isinstance(entry, dict) and ("redirect" in entry or ("lang_code" in entry and "senses" in entry))


def wiktextract_rows(entry: dict[str, Any], lang: str) -> Rows:
    """The senses of one entry: a word in one language, as one part of speech."""
    word, pos = entry.get("word"), str(entry.get("pos") or "")
    senses = _all(entry, "senses", dict)
    if "redirect" in entry or pos in _NOT_WORDS:
        yield Dropped.REFERENCE
    elif entry["lang_code"] != lang:
        yield from [Dropped.LANGUAGE] * len(senses)
    else:
        for sense in senses:
            yield (
                _sense(word, pos, sense, _all(entry, "tags", str)) if isinstance(word, str) else Dropped.EMPTY
            )


def _sense(word: str, pos: str, sense: dict[str, Any], entry_tags: list[str]) -> Sense | Dropped:
    tags = [*_all(sense, "tags", str), *_all(sense, "raw_tags", str)]
    is_form = "form_of" in sense or "alt_of" in sense or "form-of" in tags or "alt-of" in tags
    if (is_form and _SHORTENINGS.isdisjoint(tags)) or "form-of" in entry_tags:
        return Dropped.FORM
    glosses = _all(sense, "glosses", str)  # a sense's parents, then the sense
    if not glosses or glosses[-1].endswith(":"):  # no gloss yet, or the heading of nested senses
        return Dropped.PLACEHOLDER
    gloss = " ".join(glosses[-2:]) if _NARROWING.match(glosses[-1]) else glosses[-1]
    examples = [text for e in _all(sense, "examples", dict) if isinstance(text := e.get("text"), str)]
    labels = filter(is_usage, map(normalize, tags))
    return Sense((word,), gloss, pos, tuple(sorted(examples, key=len)[:_MAX_EXAMPLES]), tuple(labels))


def _all(record: dict[str, Any], key: str, kind: type) -> list[Any]:
    items = record.get(key)
    return [item for item in items if isinstance(item, kind)] if isinstance(items, list) else []
