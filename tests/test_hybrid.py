"""The default method, with the shipped weights, on small cuts of WordNet."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from revdict import DescriptionError, RevdictError, ReverseDictionary
from revdict.hybrid.encoder import Encoder
from revdict.hybrid.variants import word_families
from revdict.hybrid.weights import SHIPPED
from revdict.index import Index
from revdict.preprocessing.lexicon import Lexicon, Sense
from revdict.preprocessing.readers.queries import read_queries
from revdict.shelf import build_index

DEV = read_queries(Path(__file__).parents[1] / "data" / "descriptions" / "en-dev.tsv")[::4]
EXTRA = """colour, color, gray, grey, glass, glasses, ice cream, icecream, flip, flap, tire, tired, apiary,
    procrastinate, umbrella, bee, honey, rain, dentist, opus, piece, inn, inning""".replace(
    "\n    ", " "
).split(", ")
GLOSSARY = [
    Sense(("jib",), "a triangular sail in front of the mast"),
    Sense(("keel",), "the beam along the bottom of a hull"),
    Sense(("galley",), "the kitchen of a ship"),
    Sense(("bilge",), "the lowest space inside a hull, where water gathers"),
    Sense(("tiller",), "a lever that turns the rudder"),
]


@pytest.fixture(scope="module")
def lexicon(wordnet):
    return wordnet.restrict([*EXTRA, *(word for word, _ in DEV), *wordnet.words[::150]])


@pytest.fixture(scope="module")
def words(lexicon):
    return ReverseDictionary(build_index("hybrid-cut", lambda: lexicon))


def found(words, description, **options):
    return [match.word for match in words.search(description, **options)]


def test_it_is_the_default_and_needs_no_word_in_common(words):
    assert found(words, "thing you hold over your head when it rains")[0] == "umbrella"
    assert words.search("place where bees live") == words.search("place where bees live", method="hybrid")


def test_it_beats_bm25_by_far(words):
    answers, descriptions = zip(*DEV, strict=True)
    right = {
        method: np.mean([
            [match.word.lower() for match in result.matches] == [word.lower()]
            for word, result in zip(answers, words.answers(descriptions, 1, method), strict=True)
        ])
        for method in ("hybrid", "bm25")
    }  # fmt: skip
    assert right["hybrid"] > max(0.6, right["bm25"] + 0.25)


def test_plain_embedding_search_gives_synonyms_in_the_dictionarys_order(words):
    assert found(words, "frozen dessert", method="embedding", k=2) == ["ice cream", "icecream"]


def test_a_typo_changes_nothing(words):
    assert words.search("somone who fixes your teeht") == words.search("someone who fixes your teeth")


def test_a_batch_gives_what_single_queries_give(words):
    descriptions = [description for _, description in DEV[:40]]
    for batched, description in zip(words.search_many(descriptions), descriptions, strict=True):
        alone = words.search(description)
        assert [match.word for match in batched] == [match.word for match in alone]
        assert [match.score for match in batched] == pytest.approx([match.score for match in alone], rel=1e-4)


def test_an_opposite_is_understood(wordnet):
    words = ReverseDictionary(Index.of(wordnet.restrict(["hot", "cold", "warm", "scorching", "heated"])))
    assert found(words, "opposite of hot")[0] == "cold"


def test_the_querys_own_words_are_demoted(words):
    assert found(words, "sweet sticky stuff that a bee makes")[0] == "honey"


def test_variants_share_a_family_and_only_one_is_shown(words):
    tables = words.index.tables
    family = dict(zip(tables.words, word_families(tables).numbers, strict=True))
    for a, b in [("colour", "color"), ("gray", "grey"), ("glass", "glasses"), ("ice cream", "icecream")]:
        assert family[a] == family[b]
    assert family["opus"] != family["piece"]
    assert family["inn"] != family["inning"]
    assert family["flip"] != family["flap"]
    assert family["tire"] != family["tired"]
    assert len({"gray", "grey"} & set(found(words, "halfway between black and white", k=100))) == 1


def test_a_family_is_shown_in_its_usual_spelling_unless_a_filter_wants_another(wordnet):
    words = ReverseDictionary(Index.of(wordnet.restrict(["ice cream", "icecream", "apologise", "apologize"])))
    assert found(words, "cold treat in a cone", k=1) == ["ice cream"]
    assert found(words, "say that you are sorry", k=1) == ["apologize"]
    assert found(words, "say that you are sorry", pattern="*ise") == ["apologise"]


@pytest.mark.parametrize(
    ("description", "word", "meaning"),
    [
        ("place where bees live", "hive", "bees"),
        ("British word for the cash register", "till", "cash"),
        ("a bit of freedom to do things your way", "leeway", "freedom"),
    ],
)
def test_a_word_is_shown_in_the_sense_that_was_described(wordnet, description, word, meaning):
    words = ReverseDictionary(Index.of(wordnet.restrict([word, *EXTRA])))
    assert meaning in words.search(description, pattern=word)[0].definition


def test_a_filter_finds_its_word_however_far_it_is(words):
    assert found(words, "frozen dessert", pattern="umbrell?") == ["umbrella"]
    assert found(words, "frozen dessert", pattern="zzzz*") == []
    assert {match.pos for match in words.search("frozen dessert", pos="verb")} == {"verb"}


def test_function_words_that_tell_something_are_a_description(wordnet):
    words = ReverseDictionary(Index.of(wordnet.restrict(["ample", "repeatedly", "scarce", "dog", "blue"])))
    assert found(words, "more than enough")[0] == "ample"
    assert found(words, "again and again")[0] == "repeatedly"
    with pytest.raises(DescriptionError, match="function words"):
        words.search("more than enough", method="bm25")


def test_gibberish_is_refused(words):
    with pytest.raises(DescriptionError, match="spelling"):
        words.search("qzxjkv wwpqzx")


def test_a_look_up_imports_nothing_heavy(words):
    words.search("frozen dessert")
    script = (
        "import sys; from revdict.cli import main\n"
        "main(['frozen dessert', '--index', 'hybrid-cut', '--explain'])\n"
        "heavy = set('tensorflow scipy numba pandas fastapi huggingface_hub simplemma onnx'.split())\n"
        "sys.exit(' '.join(heavy & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "cream" in done.stdout


def test_a_glossary_of_five_rows_works():
    assert found(ReverseDictionary(Index.of(Lexicon("en", GLOSSARY))), "where sailors cook")[0] == "galley"


def test_a_second_index_encodes_nothing_but_its_own_senses(words, monkeypatch):
    words.search("frozen dessert")
    encode, encoded = Encoder.encode, []
    monkeypatch.setattr(Encoder, "encode", lambda *given: encoded.extend(given[1]) or encode(*given))
    ReverseDictionary(Index.of(Lexicon("en", GLOSSARY))).searcher("hybrid")
    assert len(encoded) == len(GLOSSARY)


def test_an_interrupted_build_resumes(home, monkeypatch):
    monkeypatch.setattr("revdict.hybrid.senses._STEP", 2)
    monkeypatch.setattr("revdict.hybrid.weights.Weights.word_vectors", lambda *_: {})  # count senses alone
    encode, encoded = Encoder.encode, []

    def stopping(self, texts, *limit):
        if len(encoded) == 2 and stop:
            raise KeyboardInterrupt
        encoded.append(len(texts))
        return encode(self, texts, *limit)

    def build():
        return build_index(
            "ship", lambda: Lexicon("en", GLOSSARY), prepare=lambda i: ReverseDictionary(i).searcher("hybrid")
        )

    monkeypatch.setattr(Encoder, "encode", stopping)
    stop = True
    with pytest.raises(KeyboardInterrupt):
        build()
    stop = False
    build()
    assert encoded == [2, 2, 1]
    assert found(ReverseDictionary.load("ship"), "where sailors cook")[0] == "galley"
    assert not list(home.rglob("*.partial"))


def test_two_processes_may_start_the_same_build(home):
    build_index("ship", lambda: Lexicon("en", GLOSSARY))
    command = [sys.executable, "-m", "revdict", "where sailors cook", "--index", "ship", "--json"]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    first, second = (process.communicate()[0] for process in processes)
    assert [process.returncode for process in processes] == [0, 0]
    assert first == second
    assert '"matches": [{"word": "galley"' in first


def test_without_the_encoder_it_names_the_graph(monkeypatch):
    def offline(*_):
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_: None)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    words = ReverseDictionary(Index.of(Lexicon("en", GLOSSARY)))
    with pytest.raises(RevdictError, match=r"can't be downloaded.*--method graph"):
        words.search("kitchen")
    assert found(words, "kitchen", method="bm25") == ["galley"]


def test_a_description_in_one_language_finds_words_in_another():
    glosses = {
        "abeja": "insecto que produce miel",
        "árbol": "planta de tronco leñoso",
        "silla": "asiento con respaldo",
    }
    words = ReverseDictionary(Index.of(Lexicon("es", [Sense((w,), gloss) for w, gloss in glosses.items()])))
    assert found(words, "an insect that makes honey")[0] == "abeja"
    assert found(words, "мебель, на которой сидят")[0] == "silla"
    assert words.search("PLANTA de tronco LENOSO") == words.search("planta de tronco leñoso")
    assert found(words, "planta grande con ramas")[0] == "árbol"


def test_the_shipped_weights_stay_small():
    assert 0 < sum(path.stat().st_size for path in SHIPPED.rglob("*.*")) <= 8_000_000


def test_a_forked_process_can_search_a_batch(words):
    script = (
        "import os; from revdict import ReverseDictionary\n"
        "words, batch = ReverseDictionary.load('hybrid-cut'), ['frozen dessert', 'it keeps you dry'] * 20\n"
        "before = words.search_many(batch)\n"
        "os._exit(words.search_many(batch) != before if os.fork() == 0 else os.wait()[1] != 0)"
    )
    assert subprocess.run([sys.executable, "-c", script], timeout=60).returncode == 0
