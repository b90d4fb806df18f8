"""JSON glossaries, CODWOE files and wiktextract dumps."""

import json
import tracemalloc

import pytest

from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.readers import ReadOptions
from revdict.preprocessing.sources import read_sources

PAIRS = [("kite", "a toy that flies"), ("kite", "a bird of prey"), ("data", "recorded facts")]
RECORDS = [{"word": word, "definition": gloss} for word, gloss in PAIRS]
SHAPES = {
    "list": json.dumps(RECORDS),
    "indented list": json.dumps(RECORDS, indent=2),
    "lines": "\n\n".join(map(json.dumps, RECORDS)),
    "wrapped": json.dumps({"title": "My words", "entries": RECORDS}, indent=2),
    "other keys": json.dumps([{"Term": word, "Meaning": gloss, "page": 1} for word, gloss in PAIRS]),
    "mapping": json.dumps({"kite": [PAIRS[0][1], PAIRS[1][1]], "data": PAIRS[2][1]}),
    "mapping of objects": json.dumps(
        {"kite": [{"gloss": gloss} for _, gloss in PAIRS[:2]], "data": {"gloss": PAIRS[2][1]}}
    ),
    "nested": json.dumps([{"word": w, "meanings": [{"definitions": [{"definition": g}]}]} for w, g in PAIRS]),
}


def read(tmp_path, text, name="words.json", lang="en", **options):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return read_sources([str(tmp_path / name)], lang, ReadOptions(**options))


def pairs(lexicon):
    return [(word, sense.gloss) for sense in lexicon.senses for word in sense.words]


def entry(word, *senses, lang="en", pos="noun"):
    return json.dumps({"word": word, "pos": pos, "lang_code": lang, "senses": senses}) + "\n"


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_senses(tmp_path, shape):
    assert pairs(read(tmp_path, SHAPES[shape])) == PAIRS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SHAPES["indented list"][:-20], r"line 12: the JSON is cut off"),
        (SHAPES["lines"][:-5], "line 5: the line is cut off"),
        ('[{"foo": "kite", "bar": "a toy"}]', "among 'foo', 'bar'. Name them with --word-column"),
        ('{"title": "Mine", "entries": [{"foo": "kite", "bar": "a toy"}]}', "among 'foo', 'bar'"),
        ('[["kite", "a toy"]]', "an entry should look like"),
        ('[{"id": "en.train.1", "gloss": "a toy", "sgns": [0.1]}]', "CODWOE file has no words"),
        ("[" * 100_000, "2,000 levels"),
        ("[]", "it has no rows"),
    ],
    ids=range(8),
)
def test_bad_json_is_refused(tmp_path, text, message):
    with pytest.raises(RevdictError, match=f"words.json.*{message}"):
        read(tmp_path, text)


def test_keys_can_be_named(tmp_path):
    lexicon = read(tmp_path, '[{"foo": "kite", "bar": "a toy"}]', word_column="foo", definition_column="bar")
    assert pairs(lexicon) == [("kite", "a toy")]


def test_a_codwoe_file_with_words(tmp_path):
    item = {"id": "en.trial.1", "word": "fly", "pos": "verb", "gloss": "To move , in air .", "sgns": [0.5]}
    (sense,) = read(tmp_path, json.dumps([item | {"example": "Birds fly"}])).senses
    assert (sense.gloss, sense.pos, sense.examples) == ("To move, in air.", "verb", ("Birds fly",))
    with pytest.raises(RevdictError, match=r"1 in other languages\. Check --lang"):
        read(tmp_path, json.dumps([item]), lang="fr")


def test_a_wiktextract_dump(tmp_path, capsys):
    dump = (
        '{"title": "Kites", "redirect": "kite", "pos": "hard-redirect"}\n'
        + entry("chat", {"glosses": ["cat"]}, lang="fr")
        + entry("kites", {"glosses": ["several"], "form_of": [{"word": "kite"}], "tags": ["form-of"]})
        + entry(
            "kite",
            {"glosses": ["Things that fly:"]},
            {"glosses": ["Things that fly:", "A toy."], "examples": [{"text": "Fly a kite."}]},
            {"glosses": ["A swindler."], "tags": ["obsolete", "masculine"]},
            {"tags": ["no-gloss"]},
        )
        + entry(
            "UFO", {"glosses": ["Initialism of unidentified flying object"], "tags": ["alt-of", "initialism"]}
        )
    )
    lexicon = read(tmp_path, dump, "dump.jsonl")
    assert pairs(lexicon)[:2] == [("kite", "A toy."), ("kite", "A swindler.")]
    assert lexicon.words == ["kite", "ufo"]
    assert (lexicon.senses[0].examples, lexicon.senses[1].labels) == (("Fly a kite.",), ("obsolete",))
    assert lexicon.sources[0].licence.startswith("CC BY-SA")
    report = capsys.readouterr().err
    assert "kept 3 rows, dropped 5: 2 placeholders" in report
    assert "1 in other languages" in report


def test_memory_does_not_grow_with_the_dump(tmp_path):
    line = entry("kite", {"glosses": ["A toy."], "translations": ["x" * 10_000]})
    peaks = []
    for copies in (10, 10, 1_000):  # the first run warms the caches
        (path := tmp_path / "dump.jsonl").write_text(line * copies)
        tracemalloc.start()
        read_sources([str(path)], "en")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] - peaks[1] < len(line) * 1_000 / 50


@pytest.mark.parametrize(
    ("name", "lang", "senses", "word", "absent"),
    [
        ("en-en", "en", 26, "falcon", "synonyme"),
        ("en-es", "en", 4, "fast", ""),
        ("es-es", "es", 10, "nieve", ""),
        ("fr-en", "fr", 20, "chambre", "démarche"),
        ("fr-fr", "fr", 14, "manger", "arrive"),
        ("it-it", "it", 6, "mangiare", "cartoccio"),
        ("ru-ru", "ru", 6, "снег", ""),
        ("simple-simple", "en", 2, "amount", ""),
    ],
)
def test_real_dumps(shared, name, lang, senses, word, absent):
    lexicon = read_sources([str(shared / "formats" / "kaikki" / f"{name}-extract.jsonl")], lang)
    assert len(lexicon.senses) == senses
    assert word in lexicon.words
    assert absent not in lexicon.words
