"""Glossaries: tables with a word and its definition in each row."""

from collections.abc import Mapping
from pathlib import Path

from revdict.preprocessing.lexicon import Sense
from revdict.preprocessing.readers import Dropped, ReadOptions, Rows, is_other_language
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
        "lang": ("lang code", "language code", "lang", "language"),
    }
    return Columns(
        names,
        ("word", "definition", "pos") if options.pos_column else ("word", "definition"),
        "Name them with --word-column and --definition-column, by number if there is no header row.",
    )


def read_glossary(path: Path, lang: str, options: ReadOptions) -> Rows:
    for _, record in read_table(path, glossary_columns(options), options.encoding):
        yield glossary_row(record, lang)


def glossary_row(record: Mapping[str, str], lang: str) -> Sense | Dropped:
    if (code := record.get("lang")) and is_other_language(code, lang):
        return Dropped.LANGUAGE
    examples = (example,) if (example := record.get("example")) else ()
    pos, key = record.get("pos", ""), record.get("id", "")
    return Sense((record.get("word", ""),), record.get("definition", ""), pos, examples, id=key)
