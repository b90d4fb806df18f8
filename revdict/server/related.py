"""Words related to a given word: by the dictionary's relations, or by spelling."""

from bisect import bisect_left
from weakref import WeakKeyDictionary

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from revdict.preprocessing.arrays import Array
from revdict.preprocessing.lexicon import RELATIONS
from revdict.preprocessing.query import one_edit_away
from revdict.preprocessing.tables import Tables
from revdict.preprocessing.text import fold, normalize

_SHORTEST_WITH_TWO_TYPOS = 6
_FOLDED: WeakKeyDictionary[Tables, list[str]] = WeakKeyDictionary()


def related(tables: Tables, text: str, kinds: tuple[str, ...], senses_allowed: Array) -> list[Array]:
    """The words that `kinds` link a word to (no kinds: its synonyms), in groups, the likeliest first."""
    word = tables.words.find(normalize(text))
    if word < 0:
        return []
    links, wanted = tables.relations, [RELATIONS.index(kind) for kind in kinds]
    own = tables.entry_sense[tables.word_entries.row(word)]
    found = []
    for sense in own[senses_allowed[own]].tolist():
        if kinds:
            places = np.arange(*links.targets.starts[sense : sense + 2])
            places = places[
                np.isin(links.kinds[places], wanted) & senses_allowed[links.targets.values[places]]
            ]
            of_sense, of_word = places[links.words[places] < 0], places[links.words[places] == word]
            found.append(links.target_words[of_word])
            targets = links.targets.values[of_sense]
        else:
            targets = np.array([sense])
        entries = tables.sense_words.spans(targets)[0]
        words = tables.entry_word[entries]
        usual = tables.entry_number[entries] == 0  # a car has a "window" before it has a "low"
        found += [words[usual], words[~usual]]
    return [words[words != word] for words in found]


def spelled_like(tables: Tables, text: str) -> list[Array]:
    """The word itself, then those no, one and two typos away from it. Accents are not typos."""
    folded = fold(text)
    most = 1 + (len(folded) >= _SHORTEST_WITH_TWO_TYPOS)
    typos = cdist([folded], _folded(tables), scorer=OSA.distance, score_cutoff=most, dtype=np.uint8)[0]
    itself = tables.words.find_all([normalize(text)])
    return [itself[itself >= 0], *(np.flatnonzero(typos == count) for count in range(most + 1))]


def starting_nearly(tables: Tables, text: str) -> Array:
    """The words that start with what one typo makes of folded text."""
    spans = [
        np.arange(bisect_left(tables.words, start), bisect_left(tables.words, start + "\U0010ffff"))
        for start in set(one_edit_away(text))
    ]
    return np.concatenate(spans)


def _folded(tables: Tables) -> list[str]:
    if tables not in _FOLDED:
        _FOLDED[tables] = [word if word.isascii() else fold(word) for word in tables.words]
    return _FOLDED[tables]
