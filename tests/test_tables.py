import math
import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from revdict import DescriptionError, ReverseDictionary
from revdict.bm25 import Bm25
from revdict.index import Index
from revdict.preprocessing.lexicon import Lexicon, Relation, Sense, Source
from revdict.preprocessing.query import parse_query

SENSES = [
    Sense(("hive", "beehive"), "a box where bees live", "noun", ("the hive hums",), (), "1",
          (Relation("hypernym", "2"),), (3, 0), (1, 1), "toy"),
    Sense(("box",), "a wooden container", "noun", (), ("old",), "2",
          (Relation("derivation", "3", "box", "box"),), (0,), (1,), "toy"),
    Sense(("box",), "to put in a container", "verb", (), (), "3", (), (7,), (1,), "toy"),
    Sense(("Apis",), "the genus of bees that receive pollen", "noun", (), (), "4", (), (0,), (1,), "toy"),
]  # fmt: skip
LEXICON = Lexicon("en", SENSES, (Source("toy", "CC0"),))


@pytest.fixture(scope="module")
def index():
    return Index.of(LEXICON)


def terms(tables, description):
    return [tables.terms[term] for term in parse_query(tables, description).terms]


def test_tables_give_back_their_lexicon(index):
    assert index.tables.lexicon() == LEXICON


def test_a_words_most_used_sense_comes_first(index):
    tables = index.tables
    assert tables.entry_sense[tables.word_entries.row(tables.words.find("box"))].tolist() == [2, 1]
    assert tables.spelling(tables.words.find("apis")) == "Apis"


def test_a_word_list_cuts_words_and_their_relations():
    cut = Index.of(LEXICON.restrict(["BEEHIVE"])).tables.lexicon()
    assert [(sense.words, sense.counts, sense.relations) for sense in cut.senses] == [
        (("beehive",), (0,), ())
    ]


def test_descriptions_are_read_as_lemmas_of_content_words(index):
    assert terms(index.tables, "The BOXES where a bee lived") == ["box", "bee", "live"]


@pytest.mark.parametrize(
    ("typo", "meant"), [("contaner", "container"), ("recieve", "receive"), ("woodden", "wooden")]
)
def test_typos_are_mended(index, typo, meant):
    assert parse_query(index.tables, f"a {typo}").text == f"a {meant}"


def test_real_words_and_other_languages_are_not_typos(index):
    assert parse_query(index.tables, "beer wives").text == "beer wives"
    assert parse_query(index.tables, "una caja para las abejas").text == "una caja para las abejas"


@pytest.mark.parametrize(
    ("description", "cause"),
    [("", "no words"), (" ?! ", "no words"), ("of the", "function words"), ("a" * 1001, "1,000")],
)
def test_useless_descriptions_are_refused(index, description, cause):
    with pytest.raises(DescriptionError, match=cause):
        parse_query(index.tables, description)


def test_accents_case_and_elision_do_not_change_a_query():
    tables = Index.of(Lexicon("fr", [Sense(("école",), "lieu où l’élève étudie")])).tables
    typed = ["l'élève étudie", "L’ELEVE ETUDIE", unicodedata.normalize("NFD", "l'Élève étudie")]
    assert {parse_query(tables, text).text for text in typed} == {"l'élève étudie"}
    assert {len(terms(tables, text)) for text in typed} == {2}


WORDS = ["cat", "dog", "fish", "bird"]


@settings(max_examples=6)
@given(
    st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=5), min_size=2, max_size=8),
    st.sets(st.sampled_from(WORDS), min_size=1),
)
def test_bm25_follows_its_formula(glosses, asked):
    index = Index.of(Lexicon("en", [Sense((f"w{i}",), " ".join(gloss)) for i, gloss in enumerate(glosses)]))
    (scores,) = Bm25(index).scores([parse_query(index.tables, " ".join(asked))])
    mean = np.mean([len(gloss) for gloss in glosses])
    for gloss, score in zip(glosses, scores, strict=True):
        expected = 0
        for word in asked:
            holders, uses = sum(word in other for other in glosses), gloss.count(word)
            rarity = math.log(1 + (len(glosses) - holders + 0.5) / (holders + 0.5))
            expected += rarity * uses * 2.2 / (uses + 1.2 * (0.25 + 0.75 * len(gloss) / mean))
        assert score == pytest.approx(expected or -np.inf, rel=1e-5)


def test_a_slur_among_ordinary_synonyms_is_hidden_alone(wordnet):
    words = ReverseDictionary(Index.of(wordnet.restrict(["idiot", "retard"])))
    shown = [words.search("subnormal intelligence", method="bm25", slurs=slurs) for slurs in (False, True)]
    assert [{match.word for match in matches} for matches in shown] == [{"idiot"}, {"idiot", "retard"}]
