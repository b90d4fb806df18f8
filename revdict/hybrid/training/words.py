"""A vector for each word: the mean of what the tuned encoder makes of the texts that describe it."""

from collections.abc import Sequence

import numpy as np

from revdict.hybrid.training.pairs import Clue
from revdict.hybrid.weights import WordVectors
from revdict.preprocessing.arrays import Array, unit
from revdict.preprocessing.tables import Tables

MAX_WORDS = 52_000  # what the package has room for
_DESCRIPTION_WEIGHT = 2.0  # a word's first gloss has 1
_OWN_SENSES = 3
_TIERS = {12_000: 240, 33_000: 128, MAX_WORDS: 88}  # main components, for each word up to that place


def clue_weights(clues: Sequence[Clue]) -> Array:
    return np.array([1 / (1 + c.number) if c.pos else _DESCRIPTION_WEIGHT for c in clues], np.float32)


def clue_sums(clues: Sequence[Clue], vectors: Array) -> tuple[Array, Array]:
    """The words that have a clue, and the weighted sum of each one's clues' vectors."""
    words, owners = np.unique([clue.word for clue in clues], return_inverse=True)
    sums = np.zeros((len(words), vectors.shape[1]), np.float32)
    np.add.at(sums, owners, vectors * clue_weights(clues)[:, None])
    return words, sums


def word_vectors(tables: Tables, clues: Sequence[Clue], vectors: Array) -> WordVectors:
    """The words that have a clue; or, of too many, the described ones and the commonest others."""
    words, sums = clue_sums(clues, vectors)
    described = np.isin(words, [clue.word for clue in clues if not clue.pos])
    kept = np.sort(_likeliest_first(tables, words, described)[:MAX_WORDS])
    return WordVectors([tables.words[w] for w in words[kept].tolist()], unit(sums[kept]), described[kept])


def with_own_senses(
    tables: Tables, senses: Array, clues: Sequence[Clue], vectors: Array
) -> tuple[list[Clue], Array]:
    """Adds each word's first senses, with the standing of glosses. They steady a word that has few clues."""
    words = np.unique([clue.word for clue in clues])
    entries = tables.word_entries.values[tables.word_entries.spans(words, _OWN_SENSES)[0]]
    own = [Clue(int(tables.entry_word[e]), "", 1, int(tables.entry_number[e])) for e in entries]
    return [*clues, *own], np.concatenate([vectors, senses[tables.entry_sense[entries]]])


def in_tiers(tables: Tables, learned: WordVectors) -> WordVectors:
    """Gives the likelier words more of the room. A tier's words stay in order, which compresses best."""
    places = np.argsort(_likeliest_first(tables, tables.words.find_all(learned.words), learned.described))
    components = np.select([places < words for words in _TIERS], list(_TIERS.values()))
    order = np.argsort(-components, kind="stable")
    words = [learned.words[i] for i in order]
    return WordVectors(words, learned.vectors[order], learned.described[order], components[order])


def _likeliest_first(tables: Tables, words: Array, described: Array) -> Array:
    return np.lexsort((-tables.word_zipf[words], ~described))
