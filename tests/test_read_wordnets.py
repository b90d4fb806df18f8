"""WN-LMF, WordNet database folders, OMW tab files, and archives of them."""

import gzip
import shutil
import tempfile
import zipfile

import pytest

from revdict.preprocessing import sources
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.lexicon import SLUR, Relation
from revdict.preprocessing.slurs import slur_label
from revdict.preprocessing.sources import read_sources

LMF = """<?xml version="1.0" encoding="UTF-8"?>
<LexicalResource>
<Lexicon id="t" language="en-GB" license="CC0">
  <LexicalEntry id="e1"><Lemma writtenForm="hound"/><Sense id="s1" synset="dog"/></LexicalEntry>
  <LexicalEntry id="e2"><Lemma writtenForm="dog"/>
    <Sense id="s2" synset="dog"><Count>7</Count><SenseRelation relType="derivation" target="s3"/></Sense>
  </LexicalEntry>
  <LexicalEntry id="e3"><Lemma writtenForm="canine"/><Sense id="s3" synset="canine"/></LexicalEntry>
  <Synset id="dog" ili="i1" partOfSpeech="n" members="s2 s1">
    <Definition>a pet that barks &amp; bites</Definition><Example>"good dog"</Example>
    <SynsetRelation relType="hypernym" target="canine"/>
  </Synset>
  <Synset id="canine" partOfSpeech="s"><Definition>like a wolf</Definition></Synset>
</Lexicon>
<Lexicon id="u" language="fr">
  <LexicalEntry id="e4"><Lemma writtenForm="chien"/><Sense id="s4" synset="chien"/></LexicalEntry>
  <Synset id="chien" ili="i1" partOfSpeech="n"/>
</Lexicon>
</LexicalResource>
"""
DOG, PUPPY = "02084071-n", "01322604-n"
NOUNS = """  1 The licence.
00000001 05 n 02 dog 0 house_dog 0 001 @ 00000002 n 0000 | a pet that barks; "good dog"
00000002 05 n 01 animal 0 000 | a living thing
"""


@pytest.fixture
def write(tmp_path, monkeypatch, request):
    monkeypatch.setattr(sources, "embedded_wordnet", lambda: request.getfixturevalue("wordnet"))

    def write(name, content):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return str(path)

    return write


def test_lmf(write):
    lexicon = read_sources([write("net.xml.gz", gzip.compress(LMF.encode()))], "en")
    dog, canine = lexicon.senses
    assert (dog.words, dog.counts, dog.pos) == (("dog", "hound"), (7, 0), "noun")
    assert (dog.gloss, dog.examples) == ("a pet that barks & bites", ("good dog",))
    assert dog.relations == (
        Relation("hypernym", "canine"),
        Relation("derivation", "canine", "dog", "canine"),
    )
    assert (canine.pos, lexicon.sources) == ("adjective", (("net", "CC0"),))


def test_an_lmf_synset_without_a_definition_borrows_its_concepts(write):
    (sense,) = read_sources([write("net.xml", LMF)], "fr").senses
    assert (sense.words, sense.gloss) == (("chien",), "a pet that barks & bites")


@pytest.mark.parametrize(
    ("text", "message"),
    [(LMF[:300], "line 6: the XML is cut off"), ("", "line 1"), ("<html><p></html>", "not a WN-LMF wordnet")],
    ids=["cut off", "empty", "a web page"],
)
def test_bad_lmf(write, text, message):
    with pytest.raises(RevdictError, match=f"net.xml.*{message}"):
        read_sources([write("net.xml", text)], "en")


@pytest.mark.parametrize("packing", [None, "zip", "xztar"])
def test_a_database_folder_plain_or_in_an_archive(write, tmp_path, packing):
    write("dict/data.noun", NOUNS)
    source = str(tmp_path / "dict")
    if packing:
        source = shutil.make_archive(source, packing, tmp_path, "dict")
    dog, animal = read_sources([source], "en").senses
    assert (dog.words, dog.examples, dog.source) == (("dog", "house dog"), ("good dog",), "dict")
    assert dog.relations == (Relation("hypernym", animal.id),)


def test_a_cut_off_database_or_archive_is_refused(write, tmp_path):
    write("dict/data.noun", NOUNS[:-9])
    with pytest.raises(RevdictError, match=r"data\.noun, line 3: the line is cut off"):
        read_sources([str(tmp_path / "dict")], "en")
    shutil.make_archive(tmp_path / "dict", "gztar", tmp_path, "dict")
    with pytest.raises(RevdictError, match=r"dict\.tar\.gz/dict/data\.noun, line 3"):
        read_sources([str(tmp_path / "dict.tar.gz")], "en")
    with pytest.raises(RevdictError, match=r"cut\.tar\.gz is empty, cut off"):
        read_sources([write("cut.tar.gz", (tmp_path / "dict.tar.gz").read_bytes()[:120])], "en")


def test_an_archive_writes_nothing_outside_its_temporary_folder(tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    with zipfile.ZipFile(tmp_path / "words.zip", "w") as archive:
        archive.writestr("../../words.csv", "word,definition\nkite,a toy\n")
    assert read_sources([str(tmp_path / "words.zip")], "en").words == ["kite"]
    assert set(tmp_path.rglob("*")) == {scratch, tmp_path / "words.zip"}


def test_omw_sources_merge_their_lemmas_by_synset(write, wordnet, capsys):
    first = f"# One\tspa\thttp://example.org\tCC BY\n{DOG}\tlemma\tperro\n{PUPPY}\tlemma\tGAP!\n"
    second = (
        f"{DOG}\tspa:lemma\tperro\n{PUPPY}\tspa:lemma\tcachorro\n{DOG}\tfra:lemma\tchien\n"
        f"99999999-n\tspa:lemma\tnada\n{PUPPY}\tspa:def\t0\tperro joven\n"
    )
    third = f"""<LexicalResource><Lexicon language="es">
        <LexicalEntry id="e"><Lemma writtenForm="can"/><Sense id="s" synset="omw-es-{DOG}"/></LexicalEntry>
        <Synset id="omw-es-{DOG}" partOfSpeech="n"/></Lexicon></LexicalResource>"""
    lexicon = read_sources([write("a.tab", first), write("b.tab", second), write("c.xml", third)], "es")
    puppy, dog, native = lexicon.senses
    english = next(sense for sense in wordnet.senses if sense.id == DOG)
    assert (dog.words, dog.gloss, dog.pos, dog.id) == (("perro", "can"), english.gloss, "noun", DOG)
    assert (puppy.words, puppy.relations) == (("cachorro",), (Relation("hypernym", DOG),))
    assert (native.words, native.gloss) == (("cachorro",), "perro joven")
    assert lexicon.sources[0] == ("a", "CC BY")
    assert "1 not linked to a WordNet 3.0 synset" in capsys.readouterr().err


def test_wordnet_alone_comes_through_unchanged(write, wordnet):
    lexicon = read_sources(["wordnet"], "en")
    assert lexicon == wordnet
    assert len(lexicon.words) == 147_306
    with pytest.raises(RevdictError, match="wordnet has no words in 'fr'"):
        read_sources(["wordnet"], "fr")


def test_wordnets_slurs_are_labelled_and_its_ordinary_words_are_not(wordnet):
    hidden = {word for sense in wordnet.senses if SLUR in sense.labels for word in sense.words}
    assert hidden >= {"wog", "kaffir", "squaw", "polack", "shiksa", "Jap"}
    assert hidden.isdisjoint({"rabble", "runt", "apparatchik", "ethnic slur", "Black", "idiot", "dwarf"})
    (fool,) = (sense for sense in wordnet.senses if {"idiot", "retard"} <= set(sense.words))
    assert slur_label("retard") in fool.labels


@pytest.mark.parametrize("name", ["oewn-2021-noun.motive", "oewn-2021-verb.weather"])
def test_real_lmf_files_keep_every_word_of_every_synset(shared, name):
    path = shared / "formats" / "wn-lmf" / f"{name}.xml"
    senses, text = read_sources([str(path)], "en").senses, path.read_text(encoding="utf-8")
    assert len(senses) == text.count("<Synset ")
    assert sum(len(sense.words) for sense in senses) == text.count("<Sense ")
