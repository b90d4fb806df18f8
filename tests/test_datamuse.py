"""The unmodified python-datamuse client against `revdict serve`."""

import pytest
from datamuse import Datamuse

from benchmarks.serving import serving
from tests.little import little_home  # noqa: F401


@pytest.fixture(scope="module")
def api():
    with serving("--method", "bm25") as server:
        client = Datamuse()
        client.api_root = server.url
        yield client


def listed(items):
    scores = [item["score"] for item in items]
    assert all(type(score) is int for score in scores)
    assert scores == sorted(scores, reverse=True)
    return [item["word"] for item in items]


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ({"ml": "huge animal", "max": 2}, ["elephant", "hippopotamus"]),
        ({"ml": "qwzxqwzx"}, []),
        ({"ml": "snow", "sp": "b*"}, ["blizzard"]),
        ({"ml": "flying", "rel_rhy": "cat"}, ["bat"]),
        ({"sp": "b??t"}, ["boat"]),
        ({"sp": "bl*:snow"}, ["blizzard"]),
        ({"sp": "hipopatamus"}, ["hippopotamus"]),
        ({"sp": "coarse"}, ["coarse", "course"]),
        ({"sp": "cafe"}, ["café", "cake"]),
        ({"sp": "z*"}, []),
        ({"sl": "jirraf"}, ["giraffe"]),
        ({"rel_syn": "Ocean"}, ["sea"]),
        ({"rel_syn": "qwzx"}, []),
        ({"rel_ant": "cold"}, ["hot"]),
        ({"rel_ant": "chilly"}, []),
        ({"rel_spc": "gondola"}, ["boat"]),
        ({"rel_gen": "boat"}, ["gondola"]),
        ({"rel_com": "boat"}, ["keel"]),
        ({"rel_par": "keel"}, ["boat"]),
        ({"rel_rhy": "cat"}, ["hat", "bat", "acrobat"]),
        ({"rel_rhy": ["cat", "hat"]}, ["bat", "acrobat"]),
        ({"rel_rhy": "qwzx"}, []),
        ({"rel_nry": "forest"}, ["chorus"]),
        ({"rel_hom": "course"}, ["coarse"]),
        ({"rel_cns": "sample"}, ["simple"]),
        ({"rel_rhy": "cat", "topics": "circus"}, ["acrobat", "hat", "bat"]),
        ({"rel_rhy": "cat", "topics": "qwzx"}, ["hat", "bat", "acrobat"]),
        ({"ml": "ladra", "v": "es"}, ["perro"]),
        ({"sp": "paj*", "v": "spanish"}, ["pájaro"]),
        ({"rel_rhy": "cat", "qe": "rel_rhy", "max": 2}, ["cat", "hat"]),
        ({"sp": "coarse", "qe": "sp"}, ["coarse", "course"]),
        ({}, []),
    ],
)
def test_words(api, parameters, expected):
    assert listed(api.words(**parameters)) == expected


def test_metadata(api):
    (item,) = api.words(sp="ice", qe="sp", md="dpsrf", max=1)
    *tags, frequency = item["tags"]
    assert tags == ["query", "n", "v", "pron:AY1 S"]
    assert 50 < float(frequency.removeprefix("f:")) < 200
    assert item["defs"] == ["n\tfrozen water", "v\tcover a cake with sugar"]
    assert item["numSyllables"] == 1
    assert api.words(sp="bat", md="d")[0]["defs"] == ["n\ta small flying animal"]
    assert list(api.words(sp="b??t")[0]) == ["word", "score"]
    assert api.words(sl="elefint")[0]["numSyllables"] == 3
    assert api.words(sp="perro", v="es", md="p")[0]["tags"] == ["u"]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["ic"], ["ice", "ice cream"]),
        (["IC", 1], ["ice"]),
        (["hipop"], ["hippopotamus"]),
        (["elefint"], ["elephant"]),
        (["paj", 5, "es"], ["pájaro"]),
        ([""], []),
    ],
)
def test_suggestions(api, arguments, expected):
    assert listed(api.suggest(*arguments)) == expected


def test_ten_suggestions_by_default(api):
    assert len(api.suggest("peb")) == 10


@pytest.mark.parametrize("name", ["rel_jja", "rel_jjb", "rel_trg", "rel_bga", "rel_bgb", "lc", "rc"])
def test_parameters_that_need_corpus_counts_are_refused_by_name(api, name):
    assert api.words(ml="water", **{name: "ocean"})["error"].startswith(
        f"{name}: revdict has no corpus counts"
    )


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"max": 1001}, "max: "),
        ({"md": "x"}, "md: "),
        ({"qe": "sl"}, "qe is 'sl'"),
        ({"rel_xyz": "a"}, "rel_xyz: there is no such parameter"),
        ({"topics": "a b c d e f"}, "topics has 6 words"),
        ({"sp": ["a*", "b*"]}, "sp is given 2 times"),
        ({"v": "enwiki"}, "no index 'enwiki'"),
        ({"v": "es", "rel_rhy": "gato"}, "English only"),
        ({"v": "es", "rel_ant": "perro"}, "rel_ant needs"),
    ],
)
def test_refusals(api, parameters, cause):
    assert cause in api.words(ml="animal", **parameters)["error"]
