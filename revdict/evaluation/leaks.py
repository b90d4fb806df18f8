"""Finds queries that are a dictionary's own glosses, which a system must not have seen."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from revdict.preprocessing.cleaning import gloss_key
from revdict.preprocessing.lexicon import Sense
from revdict.preprocessing.tables import Tables
from revdict.preprocessing.text import normalize, tokenize

_OVERLAP = 0.7  # Dice's coefficient over the distinct tokens
_CONTAINED, _CONTAINED_FROM = 0.9, 4  # the share of the shorter text in the longer, from this many tokens
# People sometimes hit on a gloss's words. Above these shares of the queries, it is no accident.
_SAME_BY_CHANCE, _NEAR_BY_CHANCE = 0.05, 0.25


def is_near_copy(a: str, b: str) -> bool:
    """Whether two glosses of a word are alike but for labels, punctuation, case, a clause or some words."""
    key, other = gloss_key(a), gloss_key(b)
    if key == other or key in _clauses(b) or other in _clauses(a):
        return True
    first, second = set(tokenize(key)), set(tokenize(other))
    common, shorter = len(first & second), min(len(first), len(second))
    contained = shorter >= _CONTAINED_FROM and common >= _CONTAINED * shorter
    return contained or 2 * common >= _OVERLAP * (len(first) + len(second)) > 0


def _clauses(gloss: str) -> list[str]:
    return [gloss_key(clause) for clause in re.split("[.:;]", gloss) if clause.strip()]


class Copies(NamedTuple):
    """Of `queries`, `near` have a near-copy among `senses`; `same` of those have the very same gloss key."""

    queries: int
    near: int
    same: int
    senses: frozenset[int] = frozenset()

    @property
    def beyond_chance(self) -> bool:
        return self.same > _SAME_BY_CHANCE * self.queries or self.near > _NEAR_BY_CHANCE * self.queries


def find_copies(
    senses: Mapping[int, Sense], descriptions: Sequence[str], answers: Sequence[Sequence[str]]
) -> Copies:
    """The senses, by number, that are near-copies of a description under one of its (normalized) answers."""
    by_word: dict[str, list[int]] = {word: [] for words in answers for word in words}
    for number, sense in senses.items():
        for word in by_word.keys() & map(normalize, sense.words):
            by_word[word].append(number)
    near, same, found = 0, 0, set()
    for description, words in zip(descriptions, answers, strict=True):
        copies = {i for word in words for i in by_word[word] if is_near_copy(description, senses[i].gloss)}
        near += bool(copies)
        same += any(gloss_key(senses[i].gloss) == gloss_key(description) for i in copies)
        found |= copies
    return Copies(len(descriptions), near, same, frozenset(found))


def senses_of(tables: Tables, words: Iterable[str]) -> dict[int, Sense]:
    """The words and gloss of each sense of these normalized words, by its number in the tables."""
    places = tables.words.find_all(list(words))
    senses = np.unique(tables.entry_sense[tables.word_entries.take(places[places >= 0])])
    return {
        i: Sense(tuple(tables.words[word] for word in tables.sense_words.row(i).tolist()), tables.glosses[i])
        for i in senses.tolist()
    }
