"""Seeded train, dev and test splits. Glosses that are near-copies of each other stay on one side."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from revdict.preprocessing.cleaning import gloss_key
from revdict.preprocessing.lexicon import Lexicon, Sense
from revdict.preprocessing.text import normalize

_MOST_HELD_OUT = 3000  # groups, for each of dev and test
_HELD_OUT_SHARE = 1 / 6
_MOST_SYNONYMS = 30  # a gloss that more words share, such as "a surname", describes none of them


class Splits(NamedTuple):
    """Dev and test are in seeded random order, with one sense for each gloss, which has all its words."""

    train: Lexicon
    dev: list[Sense]
    test: list[Sense]


def split_lexicon(lexicon: Lexicon, seed: int) -> Splits:
    """Holds out glosses that have a word with another sense in training, so that any system can find it."""
    senses = lexicon.senses
    groups = _shuffled_groups((sense.gloss for sense in senses), seed)
    words = [dict.fromkeys(normalize(word) for i in group for word in senses[i].words) for group in groups]
    left = Counter(word for synonyms in words for word in synonyms)

    def can_spare(synonyms: dict[str, None]) -> bool:
        return len(synonyms) <= _MOST_SYNONYMS and any(left[word] > 1 for word in synonyms)

    wanted = 2 * min(_MOST_HELD_OUT, round(sum(map(can_spare, words)) * _HELD_OUT_SHARE))
    held: list[Sense] = []
    gone: set[int] = set()
    for group, synonyms in zip(groups, words, strict=True):
        if len(held) < wanted and can_spare(synonyms):
            left.subtract(list(synonyms))
            gone.update(group)
            examples = tuple(example for i in group for example in senses[i].examples)
            held.append(Sense(tuple(synonyms), senses[group[0]].gloss, senses[group[0]].pos, examples))
    train = [sense for i, sense in enumerate(senses) if i not in gone]
    return Splits(replace(lexicon, senses=train), held[::2], held[1::2])


def split_rows(glosses: Sequence[str], seed: int) -> tuple[list[int], list[int], list[int]]:
    """The train, dev and test rows of a list of glosses."""
    groups = _shuffled_groups(glosses, seed)
    size = round(len(groups) * _HELD_OUT_SHARE)
    dev, test, train = (
        sorted(row for group in part for row in group)
        for part in (groups[:size], groups[size : 2 * size], groups[2 * size :])
    )
    return train, dev, test


def _shuffled_groups(glosses: Iterable[str], seed: int) -> list[list[int]]:
    by_key: dict[str, list[int]] = {}
    for row, gloss in enumerate(glosses):
        by_key.setdefault(gloss_key(gloss), []).append(row)
    groups = [by_key[key] for key in sorted(by_key)]
    random.Random(seed).shuffle(groups)
    return groups
