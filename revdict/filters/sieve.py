"""Turns filters into masks over the words and senses of one index."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from revdict.filters.options import Filters
from revdict.filters.spelling import Spelling
from revdict.index import Index
from revdict.preprocessing.arrays import Array
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.lexicon import PARTS_OF_SPEECH, SLUR
from revdict.preprocessing.ranking import Allowed

if TYPE_CHECKING:
    from revdict.filters.sounds import Sounds

_ABOVE_ANY_ZIPF = 10


def favouring(merits: Array, groups: Sequence[Array]) -> Array:
    """Merits under which each group of words comes before the next."""
    raised = merits.copy()
    for steps, words in enumerate(reversed(groups)):
        raised[words] = merits[words] + steps * _ABOVE_ANY_ZIPF
    return raised


class Sieve:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._by_sense: dict[tuple[frozenset[str], bool], Allowed] = {}

    @cached_property
    def spelling(self) -> Spelling:
        return Spelling(self._index)

    @cached_property
    def sounds(self) -> "Sounds":
        from revdict.filters.sounds import Sounds

        return Sounds(self._index)

    def prepare(self) -> None:
        """Builds now what the first use of each filter would."""
        _ = self.spelling, self._index.tables.lang == "en" and self.sounds

    def allowed(self, filters: Filters) -> Allowed:
        """Without a filter on the words themselves, equal filters give the same object. Don't write to it."""
        key = filters.pos, filters.slurs
        if key not in self._by_sense:
            self._by_sense[key] = self._sifted_senses(*key)
        allowed = self._by_sense[key]
        for mask in self._word_masks(filters):
            allowed = Allowed(allowed.words & mask, allowed.senses)
        return allowed

    def merits(self, filters: Filters) -> Array:
        """How words rank without a description: the nearest in sound first, then the commonest."""
        zipf = self._index.tables.word_zipf
        return favouring(zipf, self.sounds.alike(filters.sounds_like)) if filters.sounds_like else zipf

    def mask(self, words: Array) -> Array:
        mask = np.zeros(len(self._index.tables.words), bool)
        mask[words] = True
        return mask

    def _sifted_senses(self, pos: frozenset[str], slurs: bool) -> Allowed:
        tables = self._index.tables
        senses = np.array([slurs or SLUR not in labels for labels in tables.label_sets])[tables.sense_labels]
        if pos:
            if not tables.sense_pos.any():
                raise RevdictError("This dictionary gives no parts of speech. Leave that filter out.")
            senses &= np.array([name in pos for name in PARTS_OF_SPEECH])[tables.sense_pos]
        return Allowed(self.mask(tables.entry_word[senses[tables.entry_sense]]), senses)

    def _word_masks(self, filters: Filters) -> Iterator[Array]:
        for pattern in filters.patterns:
            yield self.spelling.matching(pattern)
        if filters.length:
            yield self.spelling.letters >= filters.length[0]
            yield self.spelling.letters <= filters.length[1]
        if filters.syllables:
            yield self.sounds.with_syllables(*filters.syllables)
        if filters.rhymes:
            if not self.sounds.of(filters.rhymes):
                raise RevdictError(
                    f"The pronunciation of {filters.rhymes!r} is unknown. Give a commoner word to rhyme with."
                )
            yield self.mask(self.sounds.rhymes(filters.rhymes))
        if filters.sounds_like:
            yield self.mask(np.concatenate(self.sounds.alike(filters.sounds_like)))
