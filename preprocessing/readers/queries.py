"""Files of descriptions to search for, and lists of words."""

from pathlib import Path
from typing import NamedTuple

from revdict.preprocessing.readers.files import fault, lines
from revdict.preprocessing.readers.glossary import DEFINITION_HEADERS, WORD_HEADERS
from revdict.preprocessing.readers.table import Columns, read_table
from revdict.preprocessing.text import tidy

_COLUMNS = Columns(
    {
        "word": (*WORD_HEADERS, "target", "answer"),
        "description": ("description", "query", "phrase", "clue", *DEFINITION_HEADERS),
    },
    ("word", "description"),
    "Add a header row that calls them word and description.",
)


class Description(NamedTuple):
    word: str
    description: str


def read_queries(path: Path) -> list[Description]:
    """A table of words and their descriptions. Half a row is an error, since it would skew a score."""
    queries = []
    for line, record in read_table(path, _COLUMNS):
        query = Description(tidy(record["word"]), tidy(record["description"]))
        if not all(query):
            missing = "description" if query.word else "word"
            raise fault(path, line, f"the row has no {missing}. Fill it in, or delete the row.")
        queries.append(query)
    if not queries:
        raise fault(path, 1, "the file has a header but no rows. Add a word and a description on each line.")
    return queries


def read_word_list(path: Path) -> list[str]:
    """A word or phrase a line, each once, in the file's order."""
    words = []
    for number, line in lines(path):
        if "\t" in line.strip():
            raise fault(path, number, "the line has several columns. Give one word a line.")
        words.append(tidy(line))
    return list(dict.fromkeys(filter(None, words)))


def read_lines(path: Path) -> list[str]:
    """The lines that aren't empty."""
    return [text for _, line in lines(path) if (text := tidy(line))]
