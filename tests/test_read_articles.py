"""StarDict and dictd dictionaries."""

import gzip
import struct

import pytest

from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.readers.articles import article_senses
from revdict.preprocessing.sources import read_sources

WEBSTER = """Kite \\Kite\\, n. [OE. kyte. See Sky.]
   1. A bird of prey with a
      forked tail; as, the red kite.
      [1913 Webster]

            The kite wheels above us. --Anon.

   2. A toy flown on a string.

   Box kite, a kite made of two open boxes.
"""
ARTICLES = {"kite": "a toy flown on a string", "tea": "1. a hot drink\n2. an afternoon meal"}
EXPECTED = [("kite", ARTICLES["kite"]), ("tea", "a hot drink"), ("tea", "an afternoon meal")]


def glosses(word, article):
    return [(sense.pos, sense.gloss) for sense in article_senses(word, article)]


def test_websters_layout():
    assert glosses("Kite", WEBSTER) == [
        ("noun", "A bird of prey with a forked tail"),
        ("noun", "A toy flown on a string."),
    ]
    assert glosses("Box kite", WEBSTER) == [("", "a kite made of two open boxes.")]
    assert glosses("Kites", WEBSTER) == []


def test_marked_up_layouts():
    french = "<i>(té) s. m.</i>\n\n<b>1°</b> Boisson.\n\n<b>2°</b> Repas."
    french += "\n\n<b><big>HISTORIQUE</big></b>\nXVIIe s."
    assert glosses("THÉ", french) == [("noun", "Boisson."), ("noun", "Repas.")]
    assert glosses("tea", "<b>tea</b><br><ol><li>a drink</li><li>a meal</li></ol>") == [
        ("", "a drink"),
        ("", "a meal"),
    ]


def dictionary(folder, kind):
    """Writes ARTICLES, and returns the file to name."""
    text = index = b""
    digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
    for word, article in ARTICLES.items():
        if kind == "stardict":
            index += word.encode() + b"\0" + struct.pack(">II", len(text), len(article))
        else:
            index += f"{word}\t{digits[len(text)]}\t{digits[len(article)]}\n".encode()
        text += article.encode()
    (folder / "mini.dict.dz").write_bytes(gzip.compress(text))
    (folder / ("mini.idx" if kind == "stardict" else "mini.index")).write_bytes(index)
    if kind == "dictd":
        return folder / "mini.index"
    about = f"version=2.4.2\nbookname=mini\nwordcount=2\nidxfilesize={len(index)}\nsametypesequence=m\n"
    (folder / "mini.ifo").write_text(f"StarDict's dict ifo file\n{about}")
    return folder / "mini.ifo"


@pytest.mark.parametrize("kind", ["stardict", "dictd"])
def test_reading_through_pyglossary(tmp_path, kind):
    pytest.importorskip("pyglossary")
    path = dictionary(tmp_path, kind)
    assert [(s.words[0], s.gloss) for s in read_sources([str(path)], "en").senses] == EXPECTED
    (tmp_path / "mini.dict.dz").write_bytes(gzip.compress(b"a toy"))
    with pytest.raises(RevdictError, match="cut off"):
        read_sources([str(path)], "en")
    (tmp_path / "mini.dict.dz").unlink()
    with pytest.raises(RevdictError, match="lacks a file"):
        read_sources([str(path)], "en")


def test_without_the_extra_the_message_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setattr("revdict.preprocessing.errors.find_spec", lambda name: None)
    with pytest.raises(RevdictError, match="needs the 'pyglossary' extra"):
        read_sources([str(dictionary(tmp_path, "dictd"))], "en")
