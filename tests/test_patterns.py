import re
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from revdict import RevdictError
from revdict.filters.options import Filters, read_filters, split_description
from revdict.filters.spelling import Spelling
from revdict.index import Index
from revdict.preprocessing.text import fold

SYMBOLS = {"*": ".*", "?": r"\w", "@": "[aeя]", "#": "[bд語]"}


def spelling(words):
    return Spelling(Index(SimpleNamespace(words=words)))


def by_regex(pattern, words):
    expression = re.compile("".join(SYMBOLS.get(symbol) or re.escape(symbol) for symbol in pattern))
    return [bool(expression.fullmatch(fold(word))) for word in words]


@settings(max_examples=200)
@given(
    st.lists(st.text("abéдя語1 -.", min_size=1, max_size=20).filter(str.strip), min_size=1, max_size=70),
    st.text("**?@#abeд語1 .z", min_size=1, max_size=6),
)
def test_patterns_match_as_regular_expressions_do(words, pattern):
    assert spelling(words).matching(pattern).tolist() == by_regex(pattern, words)


@given(st.randoms(use_true_random=True))
def test_a_pattern_made_from_a_word_of_any_length_finds_it(random):
    lengths = [1, 2, 15, 16, 17, 31, 32, 33, 63, 64, 65, 130] * 8
    words = ["".join(random.choices("abeя", k=length)) for length in lengths]
    word = random.choice(words)
    symbols = [random.choice([letter, letter, "?"]) for letter in word]
    for _ in range(2):
        start = random.randrange(len(symbols))
        symbols[start : start + random.randrange(9)] = "*"
    found = spelling(words).matching("".join(symbols))
    assert found[words.index(word)]
    assert found.tolist() == by_regex(symbols, words)


def test_a_pattern_that_makes_regular_expressions_backtrack_is_answered():
    assert spelling(["a" * 500, "a" * 499 + "b"]).matching("*a" * 9 + "*b").tolist() == [False, True]


def test_a_large_alphabet_takes_few_planes():
    words = [chr(0x4E00 + n) + chr(0x4E01 + n) for n in range(5000)]
    assert np.flatnonzero(spelling(words).matching("*" + chr(0x4E00 + 77))).tolist() == [76]


def test_length_counts_letters_and_digits():
    assert spelling(["ice cream", "x-ray", "café", "mp3", "o'clock"]).letters.tolist() == [8, 4, 4, 3, 6]


@pytest.mark.parametrize(
    ("description", "parts"),
    [
        ("bl*:snow", ("bl*", "snow")),
        ("???:frozen water", ("???", "frozen water")),
        ("b??r", ("b??r", "")),
        ("happy?", ("", "happy?")),
        ("???", ("", "???")),
        ("note: a short letter", ("", "note: a short letter")),
        ("what is it?: a box", ("", "what is it?: a box")),
    ],
)
def test_onelook_forms_are_told_from_plain_descriptions(description, parts):
    assert split_description(description) == parts


@pytest.mark.parametrize(
    ("given", "span"), [(5, (5, 5)), ("5-7", (5, 7)), (" 5 – 7", (5, 7)), ((5, 7), (5, 7)), ("-7", (1, 7))]
)
def test_spans(given, span):
    assert read_filters(length=given)[0].length == span


def test_empty_filters_are_off():
    assert read_filters(pos="", pattern=" ", length="", syllables=None, rhymes="") == (Filters(), "")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        *(({"length": bad}, "length can't be") for bad in (0, -3, "7-5", "-", "five", "1-2-3", 2.5)),
        ({"syllables": "x"}, "number of syllables"),
        ({"pos": "nown"}, "not a part of speech"),
        ({"pattern": "a" * 101}, "101 characters"),
        ({"pattern": "*a" * 11}, "11 stars"),
        ({"rhymes": "!!"}, "no letters"),
        ({"order": "random"}, "no order"),
        ({"colour": "red"}, "no filter 'colour'"),
    ],
)
def test_bad_filters_name_their_cause(options, cause):
    with pytest.raises(RevdictError, match=cause):
        read_filters(**options)
