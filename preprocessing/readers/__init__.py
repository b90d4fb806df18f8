"""One reader for each dictionary format. A reader yields a Sense for each row, or why the row is of no use."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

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


Rows = Iterator[Sense | Dropped]


@dataclass(frozen=True)
class ReadOptions:
    """A column is given by its name, or by its number from 1 in a table that has no header."""

    word_column: str = ""
    definition_column: str = ""
    pos_column: str = ""
    encoding: str = ""  # by default UTF-8, or UTF-16 where the file marks itself so
    keep_names: bool = False
