"""Glossaries and query files, as people save them."""

import bz2
import csv
import gzip
import io
import lzma

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.readers import ReadOptions
from revdict.preprocessing.readers.formats import read_rows
from revdict.preprocessing.readers.queries import Description, read_lines, read_queries, read_word_list

ROWS = [
    ("café", "a small place that sells coffee, tea; and cake"),
    ("inch", '"a twelfth" of a foot'),
    ("null", "having no legal force"),
    ("ёж", "колючий зверёк"),
    ("kite", "a toy that flies on a string"),
]
HEADER = ("word", "definition")


def table(rows, separator=",", end="\n", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end, **options).writerows(rows)
    return text.getvalue()


def read(tmp_path, content, name="words.csv", **options):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return [(sense.words[0], sense.gloss) for sense in read_rows(path, "en", ReadOptions(**options))]


CLEAN = table([HEADER, *ROWS])
SAVED = {
    "semicolons": table([HEADER, *ROWS], ";"),
    "tabs": table([HEADER, *ROWS], "\t"),
    "bars": table([HEADER, *ROWS], "|"),
    "unquoted tabs": "".join(f"{word}\t{gloss}\n" for word, gloss in [HEADER, *ROWS]),
    "all quoted": table([HEADER, *ROWS], "\t", quoting=csv.QUOTE_ALL),
    "crlf": table([HEADER, *ROWS], end="\r\n"),
    "cr": table([HEADER, *ROWS], end="\r"),
    "no last line end": CLEAN.rstrip(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "header case": table([(" WORD", "Definition "), *ROWS]),
    "french header": table([("Mot", "Définition"), *ROWS], ";"),
    "empty rows": table([(), ("", ""), HEADER, *ROWS[:2], (), ("", ""), *ROWS[2:], ()]),
    "title": "Words, and what they mean\n\n" + table([HEADER, *ROWS], ";"),
    "header again": table([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]),
    "other columns": table([(n, gloss, "x", word) for n, (word, gloss) in enumerate([HEADER, *ROWS])]),
}


@pytest.mark.parametrize("way", SAVED)
def test_however_it_was_saved_a_table_reads_the_same(tmp_path, way):
    assert read(tmp_path, SAVED[way]) == ROWS
    assert read_queries(tmp_path / "words.csv") == [Description(*row) for row in ROWS]


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files_are_read_and_cut_off_ones_refused(tmp_path, suffix, module):
    packed = module.compress(CLEAN.encode())
    assert read(tmp_path, packed, f"words.csv.{suffix}") == ROWS
    with pytest.raises(RevdictError, match=rf"words.csv.{suffix}, line \d+: the file is cut off"):
        read(tmp_path, packed[:-12], f"words.csv.{suffix}")


LINES = st.text('ab é",;|', min_size=1, max_size=5).map(str.strip).filter(bool)
CELLS = st.lists(LINES, min_size=1, max_size=3).map("\n".join)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=6), st.sampled_from(",;|\t"))
def test_what_a_spreadsheet_writes_comes_back(tmp_path_factory, rows, separator):
    assert read(tmp_path_factory.mktemp("table"), table([HEADER, *rows], separator)) == rows


@given(st.lists(st.text('ab "', max_size=6).map(lambda text: f"{text}.".strip()), min_size=1, max_size=6))
def test_stray_quotes_in_an_unquoted_tsv_swallow_no_rows(tmp_path_factory, glosses):
    text = "word\tdefinition\n" + "".join(f"w{n}\t{gloss}\n" for n, gloss in enumerate(glosses))
    assert read(tmp_path_factory.mktemp("tsv"), text) == [(f"w{n}", gloss) for n, gloss in enumerate(glosses)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "line 1: the file is empty"),
        ("\n \n", "the file is empty"),
        (b"word,definition\na,b\n\x00\x01\x02", "line 3: this is binary"),
        ("word,definition\ntea,a drink\ncafé,a place\n".encode("cp1252"), "line 3: .*encoding is not UTF-8"),
        ("word,definition\ntea,a hot, brown drink\n", "line 2: the row has 3 cells"),
        ('word,definition\ntea,"a drink\nkite,a toy\n', "line 2: a quote is left open"),
        ("word,definition\ntea,a drink\nki", "line 3: the file ends in the middle of a row"),
        ("word,pos,definition\ntea,n,a drink\nkite,n", "line 3: the file ends in the middle of a row"),
        ("foo,bar\ntea,a drink\n", "among 'foo', 'bar'. Name them with --word-column"),
        ("word,definition,Definition\ntea,a,b\n", "2 columns are called"),
    ],
)
def test_a_bad_file_is_refused_by_name_and_line(tmp_path, content, message):
    with pytest.raises(RevdictError, match=f"words.csv.*{message}"):
        read(tmp_path, content)


def test_columns_and_encoding_can_be_named(tmp_path):
    named = table([("Foo", "Bar"), *ROWS])
    assert read(tmp_path, named, word_column="foo", definition_column="bar") == ROWS
    assert read(tmp_path, table(ROWS, ";"), word_column="1", definition_column="2") == ROWS
    assert read(tmp_path, table([HEADER, ROWS[3]]).encode("cp1251"), encoding="cp1251") == [ROWS[3]]
    with pytest.raises(RevdictError, match="can't tell which columns"):
        read(tmp_path, table(ROWS), word_column="1", definition_column="3")


def test_a_workbook_gives_every_sheet_that_has_the_columns(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on this glossary"])
    for rows in ([("My words",), (), HEADER, *ROWS[:2]], [HEADER, *ROWS[2:], (404, "not found")]):
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    assert read(tmp_path, saved.getvalue(), "words.xlsx") == [*ROWS, ("404", "not found")]
    with pytest.raises(RevdictError, match=r"words\.xlsx is empty, cut off"):
        read(tmp_path, saved.getvalue()[:900], "words.xlsx")


def test_half_a_query_is_refused(tmp_path):
    (path := tmp_path / "queries.tsv").write_text("word\tdescription\nkite\tflies\ntea\t\n")
    with pytest.raises(RevdictError, match="line 3: the row has no description"):
        read_queries(path)


def test_lists_of_words_and_lines(tmp_path):
    (path := tmp_path / "list.txt").write_text("kite\r\n\r\n ice cream \r\nkite", encoding="utf-16")
    assert read_word_list(path) == ["kite", "ice cream"]
    assert read_lines(path) == ["kite", "ice cream", "kite"]
    with pytest.raises(RevdictError, match="There is no file"):
        read_lines(tmp_path / "absent.txt")
