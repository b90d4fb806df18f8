"""Glossaries: tables with a word and its definition in each row."""

from collections.abc import Mapping
from pathlib import Path

from revdict.preprocessing.lexicon import Sense
from revdict.preprocessing.readers import ReadOptions, Rows
from revdict.preprocessing.readers.table import Columns, read_table

WORD_HEADERS = (
    "word", "headword", "term", "lemma", "words", "terms", "entry", "expression", "title", "name", "front",
    "mot", "terme", "palabra", "término", "lema", "parola", "termine", "слово", "термин",
)  # fmt: skip
DEFINITION_HEADERS = (
    "definition", "gloss", "meaning", "definitions", "glosses", "meanings", "def", "description",
    "explanation", "senses", "back", "sens", "signification", "definición", "significado", "descripción",
    "definizione", "significato", "descrizione", "определение", "значение", "толкование", "описание",
)  # fmt: skip
_POS_HEADERS = (
    "pos", "part of speech", "word class", "nature", "catégorie grammaticale", "categoría gramatical",
    "categoria grammaticale", "часть речи",
)  # fmt: skip
_EXAMPLE_HEADERS = ("example", "examples", "exemple", "ejemplo", "esempio", "пример")


def glossary_columns(options: ReadOptions) -> Columns:
    names = {
        "word": (options.word_column,) if options.word_column else WORD_HEADERS,
        "definition": (options.definition_column,) if options.definition_column else DEFINITION_HEADERS,
        "pos": (options.pos_column,) if options.pos_column else _POS_HEADERS,
        "example": _EXAMPLE_HEADERS,
        "id": ("synset", "synset id", "id"),
    }
    return Columns(
        names,
        ("word", "definition", "pos") if options.pos_column else ("word", "definition"),
        "Name them with --word-column and --definition-column, by number if there is no header row.",
    )


def read_glossary(path: Path, options: ReadOptions) -> Rows:
    for _, record in read_table(path, glossary_columns(options), options.encoding):
        yield _sense(record)


def _sense(record: Mapping[str, str]) -> Sense:
    examples = (example,) if (example := record.get("example")) else ()
    return Sense(
        (record["word"],), record["definition"], record.get("pos", ""), examples, id=record.get("id", "")
    )
