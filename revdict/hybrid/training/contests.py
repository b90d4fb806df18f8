"""Batches for tuning the query side alone: each clue must pick its word from thousands of entries."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from revdict.hybrid.encoder import MAX_SENSE_TOKENS, Encoder
from revdict.hybrid.training.pairs import MAX_DESCRIPTION_TOKENS, Clue
from revdict.hybrid.training.words import Groups
from revdict.models.bert import pack
from revdict.models.tuning import Batch
from revdict.preprocessing.arrays import Array, unit
from revdict.preprocessing.tables import Tables

DESCRIPTIONS = 192  # in a batch
_LIKELY, _ANY = 9000, 2000  # wrong answers: entries of words that clues ask for, and of any word
_GLOSS_SHARE = 0.2  # of the descriptions; they keep the encoder able to read a dictionary's voice


class Corpus(NamedTuple):
    tables: Tables
    senses: Array  # their vectors
    clues: Sequence[Clue]
    stressed: int = 0  # if any, so many of the last clues are asked, and only as many of the others


class Field:
    """One language's entries, in two views: the sense's vector, and the mean of that and the word's."""

    def __init__(self, corpus: Corpus, clue_vectors: Array) -> None:
        self._tables, self._senses, self.clues, stressed = corpus
        groups = Groups.by_word(self.clues)
        self._words, self._sums = groups.words[groups.owners], groups.sums(clue_vectors)
        self._shares = clue_vectors * groups.weights[:, None].astype(np.float16)
        self._rows = np.full(len(self._tables.words), -1)
        self._rows[groups.words] = np.arange(len(groups.words))
        is_gloss = np.array([clue.pos > 0 for clue in self.clues])
        described, glosses = np.flatnonzero(~is_gloss), np.flatnonzero(is_gloss)
        random = np.random.default_rng(0)
        if stressed:
            described = np.append(random.permutation(described[:-stressed])[:stressed], described[-stressed:])
        self.asked = np.append(described, random.permutation(glosses)[: int(_GLOSS_SHARE * len(described))])

    def contest(self, clues: Array, random: np.random.Generator) -> tuple[Array, Array]:
        """The views of some entries, and which of them are each clue's word."""
        tables, wanted = self._tables, self._words[clues]
        likely = self._words[random.choice(self.asked, _LIKELY)]
        first, last = tables.word_entries.starts[likely], tables.word_entries.starts[likely + 1]
        places = first + ((last - first) * random.random(_LIKELY) ** 2).astype(int)  # mostly early senses
        anywhere = random.integers(len(tables.entry_word), size=_ANY)
        entries = np.unique(
            np.concatenate([tables.word_entries.take(wanted), tables.word_entries.values[places], anywhere])
        )
        words = tables.entry_word[entries]
        senses = self._senses[tables.entry_sense[entries]].astype(np.float32)

        # A word's vector must lack the clue that asks for it, as it will lack a user's description.
        rows, before = self._rows[wanted], self._sums[self._rows[wanted]]
        np.subtract.at(self._sums, rows, self._shares[clues])
        sums = self._sums[self._rows[words]]
        self._sums[rows] = before
        lacking = (self._rows[words] < 0) | (np.einsum("ij,ij->i", sums, sums) < 1e-3)
        sums[lacking] = senses[lacking]
        return np.stack([senses, 0.6 * (senses + unit(sums))]), words == wanted[:, None]


def batches(fields: Sequence[Field], encoder: Encoder, random: np.random.Generator) -> Iterator[Batch]:
    """Batches without end, each in one language."""
    while True:
        todo = [
            (field, clues)
            for field in fields
            for clues in np.resize(
                random.permutation(field.asked), (-(-len(field.asked) // DESCRIPTIONS), DESCRIPTIONS)
            )
        ]
        for i in random.permutation(len(todo)):
            field, clues = todo[i]
            views, right = field.contest(clues, random)
            texts = [encoder.tokenize(field.clues[clue].text, MAX_DESCRIPTION_TOKENS) for clue in clues]
            yield (
                pack(texts, MAX_SENSE_TOKENS) | {"views": views},
                np.tile(right.astype(np.float32), (len(views), 1)),
            )
