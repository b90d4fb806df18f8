"""Why a word was found: chains of definitions that lead to it from the description's words. NumPy only."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from revdict.preprocessing.arrays import Array, run_starts
from revdict.preprocessing.tables import Tables

MAX_STEPS = 3  # by four, nearly every word leads to every other
_OTHER_SENSE = 1000.0  # more than any chain of hubs costs
_USES: WeakKeyDictionary[Tables, Array] = WeakKeyDictionary()


class _Level(NamedTuple):
    """The terms that are equally many definitions behind a word, sorted."""

    terms: Array
    defined: Array  # for each, the place in the previous level of the word that it defines


def explain_paths(tables: Tables, terms: Array, word: int, sense: int) -> list[tuple[str, ...]]:
    """For each term, a shortest chain from it to `word`, each word being used in a definition of the next.

    Of the shortest chains, one that ends in the gloss of `sense` is preferred, then one through rare words.
    Where no chain has MAX_STEPS steps or fewer, the term stands alone.
    """
    entries = tables.word_entries.row(word)
    matched = entries[tables.entry_sense[entries] == sense]
    result = tables.spellings[int(matched[0] if len(matched) else entries[0])]
    chains: dict[int, tuple[str, ...]] = {term: (_name(tables, term),) for term in map(int, terms)}
    pending = {term for term in chains if tables.term_word[term] != word}
    levels: list[_Level] = []
    words, costs = np.array([word]), np.zeros(1)
    while pending and len(levels) < MAX_STEPS:
        used, defined, senses = _definitions(tables, words)
        costs = costs[defined] + (0 if levels else _OTHER_SENSE * (senses != sense))
        kept = tables.term_word[used] != word
        if len(levels) == MAX_STEPS - 1:  # nothing lies behind the last level, so only the terms matter
            kept &= np.isin(used, list(pending), kind="sort")
        used, defined, costs = used[kept], defined[kept], costs[kept]
        order = np.lexsort((costs, used))
        cheapest = order[run_starts(used[order])]
        levels.append(_Level(used[cheapest], defined[cheapest]))
        for term in pending.intersection(levels[-1].terms.tolist()):
            chains[term] = (*_chain(tables, levels, term), result)
            pending.remove(term)
        if pending and len(levels) < MAX_STEPS:
            words = tables.term_word[levels[-1].terms]
            costs = costs[cheapest] + np.log(_uses(tables)[levels[-1].terms])
    return [chains[int(term)] for term in terms]


def _definitions(tables: Tables, words: Array) -> tuple[Array, Array, Array]:
    """Every use of a term in the words' glosses: the term, the word's place in `words`, and the sense."""
    places = np.flatnonzero(words >= 0)
    entries, counts = tables.word_entries.spans(words[places])
    senses = tables.entry_sense[tables.word_entries.values[entries]]
    uses, lengths = tables.sense_terms.spans(senses)
    return tables.sense_terms.values[uses], places.repeat(counts).repeat(lengths), senses.repeat(lengths)


def _chain(tables: Tables, levels: list[_Level], term: int) -> list[str]:
    names, place = [], levels[-1].terms.searchsorted(term)
    for level in reversed(levels):
        names.append(_name(tables, int(level.terms[place])))
        place = level.defined[place]
    return names


def _name(tables: Tables, term: int) -> str:
    word = int(tables.term_word[term])
    return tables.words[word] if word >= 0 else tables.terms[term]


def _uses(tables: Tables) -> Array:
    if tables not in _USES:
        _USES[tables] = np.bincount(tables.sense_terms.values, minlength=len(tables.terms))
    return _USES[tables]
