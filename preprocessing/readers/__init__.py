"""One reader for each dictionary format. For each row a reader yields a Sense, or why it is of no use."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from revdict.preprocessing.lexicon import Sense


class Dropped(StrEnum):
    """Why a row was left out, as the report words it."""

    LANGUAGE = "in other languages"
    EMPTY = "without a word or a definition"
    PLACEHOLDER = "placeholders"
    FORM = "inflections and other spellings"
    REFERENCE = "cross-references"
    NAME = "names of people and places"
    REPEATED = "repeated"
    TOO_LONG = "too long for a word and its definition"
    NO_SYNSET = "not linked to a WordNet 3.0 synset"


class Lemma(NamedTuple):
    """A word that takes its gloss from a synset of the embedded WordNet."""

    synset: str
    word: str


class Licence(NamedTuple):
    """The terms that a file states for itself."""

    text: str


Rows = Iterator[Sense | Lemma | Licence | Dropped]


@lru_cache(maxsize=1 << 14)
def is_other_language(code: str, lang: str) -> bool:
    """Whether `code` is a language tag, such as "fr", "fra" or "fr-CA", and not one of `lang`."""
    from langcodes import Language, tag_is_valid

    return tag_is_valid(code) and Language.get(code).language not in (None, Language.get(lang).language)


@dataclass(frozen=True)
class ReadOptions:
    """A column is given by its name, or by its number from 1 in a table that has no header."""

    word_column: str = ""
    definition_column: str = ""
    pos_column: str = ""
    encoding: str = ""  # by default UTF-8, or UTF-16 where the file marks itself so
    keep_names: bool = False
