"""Reads a description the way the glosses were read, mending typos."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from revdict.preprocessing.arrays import Array
from revdict.preprocessing.errors import DescriptionError
from revdict.preprocessing.function_words import LANGUAGES, TELLING, function_words
from revdict.preprocessing.tables import Tables
from revdict.preprocessing.text import TOKEN, fold

MAX_DESCRIPTION = 1000  # characters
_MENDED_LENGTHS = range(4, 25)
_COMMONER_BY = 1.5  # Zipf; how much commoner than a listed misspelling its word is
_LATIN, _CYRILLIC = "abcdefghijklmnopqrstuvwxyz", "абвгдежзийклмнопрстуфхцчшщъыьэюя"


class Query(NamedTuple):
    description: str  # as typed
    text: str  # lower case, with typos mended and accents restored: the same however they were typed
    terms: Array  # distinct term ids, in order; empty if the dictionary has none of the words
    known: bool = True  # whether it has a word of the language that tells something
    bare: bool = False  # whether all are function words, as in "more than enough"


def parse_query(tables: Tables, description: str) -> Query:
    if len(description) > MAX_DESCRIPTION:
        raise DescriptionError(
            f"The description has {len(description):,} characters. Cut it to {MAX_DESCRIPTION:,} or fewer."
        )
    folded = fold(description)
    tokens = TOKEN.findall(folded)
    if not tokens:
        raise DescriptionError(
            "The description has no words. Describe the word, as in: place where bees live"
        )
    stop = function_words(tables.lang)
    bare = stop.issuperset(tokens)
    if bare and TELLING.isdisjoint(tokens):
        raise only_function_words()
    found = zip(tokens, tables.forms.find_all(tokens).tolist(), strict=True)
    foreign = _is_foreign(tokens, tables.lang)
    forms = {token: form if foreign else _mended(tables, token, form) for token, form in dict(found).items()}
    spelled = {token: tables.form_spellings[form] for token, form in forms.items() if form >= 0}
    terms = dict.fromkeys(int(tables.form_term[form]) for form in forms.values() if form >= 0)
    terms.pop(-1, None)
    text = folded if foreign else TOKEN.sub(lambda token: spelled.get(token[0], token[0]), folded)
    known = not stop.issuperset(tables.forms[form] for form in forms.values() if form >= 0)
    return Query(description, text, np.array(list(terms), np.int32), known or bare, bare)


def only_function_words() -> DescriptionError:
    return DescriptionError(
        "The description has only function words, such as 'the' and 'of'. Add a noun, verb or adjective."
    )


def no_known_word() -> DescriptionError:
    return DescriptionError(
        "The dictionary's definitions use no word of the description. Check the spelling, or try other words."
    )


def one_edit_away(token: str) -> Iterator[str]:
    """Every string that a dropped, swapped, changed or added letter makes of a folded token."""
    letters = _CYRILLIC if token[0] in _CYRILLIC else _LATIN
    for i in range(len(token) + 1):
        head, tail = token[:i], token[i:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in letters:
            yield head + letter + tail[1:]
            yield head + letter + tail


def _is_foreign(tokens: list[str], lang: str) -> bool:
    """Whether its function words say that a description is in another language, whose words aren't typos."""
    counts = {other: sum(map(function_words(other).__contains__, tokens)) for other in LANGUAGES}
    return lang in counts and counts[lang] < max(counts.values()) >= 2


def _mended(tables: Tables, token: str, form: int) -> int:
    """`form`, unless it looks like a typo: then the likeliest form that is one edit away, if any."""
    if form >= 0 and (tables.form_sound[form] or tables.form_term[form] >= 0):
        return form
    if len(token) not in _MENDED_LENGTHS or not token.isalpha():
        return form
    near = tables.forms.find_all(list(one_edit_away(token)))
    near = np.unique(near[near >= 0])
    least = tables.form_zipf[form] + _COMMONER_BY if form >= 0 else 0
    near = near[tables.form_sound[near] & (tables.form_zipf[near] >= least)]
    if not len(near):
        return form
    # People seldom get the first letter wrong, and more often drop or swap letters than add them.
    likely = [
        tables.form_zipf[i]
        + (text[0] == token[0])
        + (len(text) > len(token) or sorted(text) == sorted(token))
        for i, text in ((i, tables.forms[i]) for i in near.tolist())
    ]
    return int(near[np.argmax(likely)])
