"""Families of words that are inflections or spellings of one another. Results show one of each."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from revdict.preprocessing.arrays import Array, paired, run_maxima, run_starts, run_tops
from revdict.preprocessing.lemmatizers import Simplemma
from revdict.preprocessing.lexicon import PARTS_OF_SPEECH
from revdict.preprocessing.tables import Tables
from revdict.preprocessing.text import TOKEN, fold

_SAME_SOUND = [("ught", "ft"), ("ough", "ow"), ("ph", "f"), ("ce$", "se"), ("[kq]", "c"), ("z", "s")]
_SOUNDS = [(re.compile(letters), sound) for letters, sound in _SAME_SOUND]
_VOWELS, _DOUBLES = re.compile("[aeiouyh]"), re.compile(r"(\D)\1")
_SHARED_SENSES = 0.6
_VERB = 1 << PARTS_OF_SPEECH.index("verb")
_FUNCTION_ZIPF = 5.5  # commoner words are mostly function words, whose uses nobody counts
_LEAST_STANDING = 1 / 4  # about what WordNet's inflected headwords have, taken together


class Families(NamedTuple):
    numbers: Array  # for each word, one that it shares with its variants only
    standing: Array  # a factor on each word's odds of being the one of its family that is shown


def families_part(tables: Tables) -> dict[str, Array]:
    families = word_families(tables)
    return {**families._asdict(), "usual": _usual_entries(tables, families.numbers)}


def _usual_entries(tables: Tables, families: Array) -> Array:
    """For each entry, its sense's commonest variant; or its first, since phrases' frequencies are guesses."""
    keys = paired(tables.entry_sense, families[tables.entry_word])
    entries = np.argsort(keys, kind="stable")
    words, firsts = tables.entry_word[entries], run_starts(keys[entries])
    is_phrase = np.array([not word.isalpha() for word in tables.words], bool)
    zipf = tables.word_zipf[words] * ~run_maxima(is_phrase[words], firsts)
    usual = np.empty(len(entries), np.int32)
    usual[entries] = entries[run_tops(zipf, firsts)].repeat(np.diff(firsts, append=len(entries)))
    return usual


def word_families(tables: Tables) -> Families:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    words = list(tables.words)
    inflections = list(_inflections(tables, words))
    links = [*_joined(words), *inflections, *_spellings(tables, words)]
    first, second = np.array(links, np.int32).reshape(-1, 2).T
    graph = coo_array((np.ones(len(links), bool), (first, second)), shape=(len(words), len(words)))
    standing = _standing(tables, words, [word for word, _ in inflections])
    return Families(connected_components(graph, directed=False)[1], standing)


def _standing(tables: Tables, words: list[str], inflected: list[int]) -> Array:
    """The share of an inflected word's frequency that is its own, by the dictionary's counts of uses, if any.

    The noun "screaming" is credited with the verb's uses, so the ranker overrates it; "building" has its own.
    """
    counts, frequencies = np.bincount(tables.entry_word, tables.entry_count), 10.0**tables.word_zipf
    content = np.array([word.isalpha() for word in words], bool) & (tables.word_zipf < _FUNCTION_ZIPF)
    expected = frequencies * counts[content].sum() / max(frequencies[content].sum(), 1)
    standing = np.ones(len(words), np.float32)
    standing[inflected] = np.clip((counts + 1) / (expected + 1), _LEAST_STANDING, 1)[inflected]
    return standing


def _joined(words: list[str]) -> Iterator[tuple[int, int]]:
    """ice cream, ice-cream, icecream."""
    first: dict[str, int] = {}
    for i, word in enumerate(words):
        if (other := first.setdefault(word.replace(" ", "").replace("-", ""), i)) != i:
            yield i, other


def _inflections(tables: Tables, words: list[str]) -> Iterator[tuple[int, int]]:
    """glasses and glass; not tired and tire, since inflecting a word keeps its part of speech."""
    kinds = np.zeros(len(words), np.uint8)
    np.bitwise_or.at(kinds, tables.entry_word, 1 << tables.sense_pos[tables.entry_sense])
    ids, lemmatizer = {word: i for i, word in enumerate(words)}, Simplemma(tables.lang)
    for i, word in enumerate(words):
        head, space, last = word.rpartition(" ")
        if TOKEN.fullmatch(last) and (tables.word_zipf[i] or last.endswith("s")):
            other = ids.get(head + space + lemmatizer.lemma(last), i)
            clipped = len(words[other]) > len(word) + 2  # the lemmatizer takes hippo for hippopotamus
            unlike = tables.lang == "en" and last.endswith("ing") and not kinds[other] & _VERB  # inning, inn
            if other != i and kinds[i] & kinds[other] and not (clipped or unlike):
                yield i, other


def _spellings(tables: Tables, words: list[str]) -> Iterator[tuple[int, int]]:
    """colour and color: synonyms that sound alike and share most senses, as flip and flap don't."""
    for sense in np.flatnonzero(tables.sense_words.lengths() > 1).tolist():
        first: dict[str, int] = {}
        for word in tables.sense_words.row(sense).tolist():
            other = first.setdefault(_skeleton(words[word], tables.lang), word)
            if other != word:
                senses = [tables.entry_sense[tables.word_entries.row(w)] for w in (word, other)]
                own, others = (set(s[tables.sense_source[s] == tables.sense_source[sense]]) for s in senses)
                if len(own & others) >= _SHARED_SENSES * min(len(own), len(others)):
                    yield word, other


def _skeleton(word: str, lang: str) -> str:
    letters = "".join(TOKEN.findall(fold(word)))
    if lang != "en":
        return letters
    for pattern, sound in _SOUNDS:
        letters = pattern.sub(sound, letters)
    opening = "a" if letters.startswith(tuple("aeiou")) else ""  # opus is no spelling of piece
    return opening + _DOUBLES.sub(r"\1", _VOWELS.sub("", letters))
