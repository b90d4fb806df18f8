"""Indexes saved by released versions keep opening. Add a zip for each new format; never remake an old one."""

from pathlib import Path
from zipfile import ZipFile

import pytest

from revdict import ReverseDictionary
from revdict.shelf import FORMAT


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_stored_index_opens_whole(home, version):
    with ZipFile(Path(__file__).parent / "stored" / f"index-format-{version}.zip") as stored:
        stored.extractall(home)
    words = ReverseDictionary.load("latin")
    assert [(sense.words, sense.pos, sense.gloss) for sense in words.index.tables.lexicon().senses] == [
        (("apis",), "noun", "animal quod mel facit"),
        (("navis",), "noun", "vehiculum quod in mari natat"),
    ]
    for method in ("bm25", "graph-weighted"):  # one whose part is stored, and one that must derive its own
        assert words.search("mel", method=method)[0].word == "apis"
