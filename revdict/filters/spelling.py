"""Letter patterns, matched against all words at once, 64 words to a machine operation.

Words of about one length form a *tier*: a table with a row for each place in a word and a bit for each
word. A *plane* is such a table for one property, as "a vowel stands here". Matching keeps a table of the
places that the pattern so far can end at, and each symbol costs one pass over it, so nothing backtracks.
"""

from math import isqrt

import numpy as np

from revdict.index import Index
from revdict.preprocessing.arrays import Array, Arrays, Ragged, starts_of
from revdict.preprocessing.tables import Tables
from revdict.preprocessing.text import TOKEN, fold

_VOWELS = frozenset("aeiouøıаеиоуыэюяієαεηιουω")
_CLASSES = {"?": 0, "@": 1, "#": 2}  # planes
_END = 3  # the plane of "the word ends here"
_DIGITS = 4  # from here, planes for the two digits of a character's number: few, whatever the alphabet
_FIRST_TIER = 16  # rows; each later tier has twice as many


def _base(alphabet: int) -> int:
    return isqrt(alphabet) + 1


def _planes(tables: Tables) -> Arrays:
    words = [fold(word) for word in tables.words]
    sizes = np.array([len(word) for word in words])
    alphabet, codes = np.unique(np.frombuffer("".join(words).encode("utf-32-le"), "<u4"), return_inverse=True)
    text = Ragged(starts_of(sizes), codes)

    base, characters = _base(len(alphabet)), [chr(point) for point in alphabet.tolist()]
    end, nothing = len(alphabet), len(alphabet) + 1
    properties = np.zeros((_DIGITS + 2 * base, nothing + 1), bool)
    properties[_END, end] = True
    for code, character in enumerate(characters):
        vowel = character in _VOWELS
        properties[:_END, code] = bool(TOKEN.match(character)), vowel, character.isalpha() and not vowel
        properties[[_DIGITS + code % base, _DIGITS + base + code // base], code] = True

    letters = np.diff(starts_of(properties[_CLASSES["?"], codes])[text.starts])
    arrays = {"alphabet": alphabet, "letters": letters.astype(np.min_scalar_type(letters.max()))}
    tier_of = np.frexp(sizes // _FIRST_TIER)[1]
    bits, used = np.empty(len(words), np.intp), 0
    for i, tier in enumerate(np.unique(tier_of).tolist()):
        members = np.flatnonzero(tier_of == tier)
        table = np.full((sizes[members].max() + 1, -(-len(members) // 64) * 64), nothing, np.int32)
        places, lengths = text.spans(members)
        columns = np.repeat(np.arange(len(members)), lengths)
        table[places - text.starts[members][columns], columns] = codes[places]
        table[lengths, np.arange(len(members))] = end
        arrays[f"tier{i}"] = np.array([np.packbits(has[table], axis=1) for has in properties]).view(np.uint64)
        bits[members] = used + np.arange(len(members))
        used += table.shape[1]
    return {**arrays, "bits": bits, "tiers": np.array([i + 1])}


class Spelling:
    def __init__(self, index: Index) -> None:
        arrays = index.part("spelling-1", lambda: _planes(index.tables))
        self.letters = arrays["letters"]  # how many each word has, digits included
        self._bits = arrays["bits"]  # where each word is among the tiers' columns
        self._tiers = [arrays[f"tier{i}"] for i in range(arrays["tiers"][0])]
        base = _base(len(arrays["alphabet"]))
        self._planes: dict[str, tuple[int, ...]] = {
            chr(point): (_DIGITS + code % base, _DIGITS + base + code // base)
            for code, point in enumerate(arrays["alphabet"].tolist())
        }
        self._planes |= {symbol: (plane,) for symbol, plane in _CLASSES.items()} | {"*": ()}

    def matching(self, pattern: str) -> Array:
        """A mask of the words that fit a folded pattern."""
        if not self._planes.keys() >= set(pattern):
            return np.zeros(len(self._bits), bool)
        found = np.concatenate([self._match(tier, pattern) for tier in self._tiers])
        return np.unpackbits(found.view(np.uint8)).view(bool).take(self._bits, mode="wrap")

    def _match(self, tier: Array, pattern: str) -> Array:
        # Row i of `reached` holds the words whose first `at + i` characters fit the pattern so far.
        height, width = tier.shape[1:]
        spare = height - len(pattern.replace("*", ""))  # places that a run of the pattern can start at
        if spare < 1:
            return np.zeros(width, np.uint64)
        reached, at = np.full((1, width), ~np.uint64(0)), 0
        for symbol in pattern.removesuffix("*"):
            if symbol != "*":
                for plane in self._planes[symbol]:
                    reached &= tier[plane, at : at + len(reached)]
                at += 1
            elif len(reached) == 1:
                reached = reached.repeat(spare, axis=0)
            else:
                np.bitwise_or.accumulate(reached, axis=0, out=reached)
        if not pattern.endswith("*"):
            reached &= tier[_END, at : at + len(reached)]
        return np.bitwise_or.reduce(reached, axis=0)
