import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from revdict.preprocessing.arrays import Ragged, Strings, best_first, pack_strings
from revdict.preprocessing.text import fold, normalize, tidy, tokenize


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Дом, ДОМ и до́м", ["дом", "дом", "и", "дом"]),
        ("L’eau d'été", ["l", "eau", "d", "été"]),
        (unicodedata.normalize("NFD", "Café-crème"), ["café", "crème"]),
        ("soft\xadhyphen\x00 snake_case 42", ["softhyphen", "snake", "case", "42"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
    ],
)
def test_tokenize(text, tokens):
    assert tokenize(text) == tokens


def test_folding_drops_accents_but_keeps_letters():
    assert fold("Cœur ÉLÈVE niño ёлка йод") == "coeur eleve nino елка йод"
    assert normalize("Côté") != normalize("côte")


@given(st.text("aeiouñéÈçœЁёйЙиД \t-'"))
def test_case_and_normal_form_do_not_change_the_folded_text(text):
    assert fold(unicodedata.normalize("NFD", text.upper())) == fold(text) == fold(fold(text))


@given(st.text(st.characters()))
def test_tidy_text_is_one_printable_line(text):
    assert len(tidy(text).splitlines()) <= 1
    assert b"\x1b" not in tidy(text).encode()


@given(st.lists(st.text(), unique=True), st.text())
def test_strings_are_found_where_they_were_packed(strings, other):
    packed = Strings(pack_strings("s", strings, searchable=True), "s")
    assert list(packed) == strings
    assert packed.find_all(strings).tolist() == list(range(len(strings)))
    assert packed.find(other) == (strings.index(other) if other in strings else -1)


def test_strings_with_one_checksum_are_told_apart():
    packed = Strings(pack_strings("s", ["plumless", "buckeroo"], searchable=True), "s")
    assert packed.find_all(["buckeroo", "plumless"]).tolist() == [1, 0]


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 99))), st.lists(st.integers(0, 5)))
def test_ragged_rows(pairs, wanted):
    rows, values = np.array(pairs, np.int32).reshape(-1, 2).T
    taken = Ragged.grouping(rows, values, 6).take(np.array(wanted, np.int32))
    assert taken.tolist() == [value for row in wanted for owner, value in pairs if owner == row]


@given(st.lists(st.sampled_from([-np.inf, 0.0, 1.0, 2.5])), st.integers(1, 8))
def test_best_first_is_a_stable_sort_of_the_finite_scores(scores, k):
    finite = [i for i, score in enumerate(scores) if score > -np.inf]
    assert best_first(np.array(scores), k).tolist() == sorted(finite, key=lambda i: -scores[i])[:k]
