"""Syllables, rhymes and words that sound alike. Words are filed under keys made from their sounds."""

import re
from collections.abc import Callable, Iterable, Sequence
from zlib import crc32

import numpy as np

from revdict.filters.cmudict import (
    CONSONANTS,
    STRESS_MARKS,
    VOWELS,
    guess_sound,
    guess_syllables,
    read_cmudict,
)
from revdict.index import Index
from revdict.preprocessing.arrays import Array, Arrays, Ragged, Strings, pack_strings
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.tables import Tables
from revdict.preprocessing.text import fold

_MOST_SYLLABLES = 31  # a word's counts are the bits of a uint32
_LONGEST_EDITED = 24  # phonemes; the neighbours of a longer phrase would cost more than the search
_PLAIN = str.maketrans({"ɚ": "ər"} | dict.fromkeys(STRESS_MARKS))
_NO_VOWELS = str.maketrans(dict.fromkeys(VOWELS, "."))
_VOWEL = re.compile(f"[{VOWELS}]")
_PART = re.compile(r"[^\s-]+")


def _syllables(sound: str) -> int:
    return len(_VOWEL.findall(sound))


def _plain(sound: str) -> str:
    return sound.translate(_PLAIN)


def _outline(sound: str) -> str:
    """The consonants, and where the vowels stand. The glide in "onion" counts as a vowel."""
    outline = _plain(sound).translate(_NO_VOWELS)
    return outline.replace("ny.", "n..").replace("ly.", "l..")


def _rhyme(sound: str) -> str:
    """From the last stressed vowel on; where none is stressed, from the last vowel."""
    stressed = max(map(sound.rfind, STRESS_MARKS))
    return _plain(sound[stressed if stressed >= 0 else max(0, *map(sound.rfind, VOWELS)) :])


_KEYS = {"plain": _plain, "outline": _outline, "rhyme": _rhyme}


def _ending(text: str) -> int:
    """A hash of a phrase's last word."""
    return crc32("".join(_PART.findall(text)[-1:]).encode())


def _sounds_of(text: str, look_up: Callable[[str], Sequence[str]]) -> Sequence[str]:
    """The sounds of a word, or of a phrase whose words are all known. Only its last word varies."""
    if whole := look_up(text):
        return whole
    parts = [look_up(part) for part in _PART.findall(text)]
    if not parts or not all(parts):
        return []
    return ["".join(part[0] for part in parts[:-1]) + last for last in parts[-1]]


def _one_edit_away(sound: str, phonemes: str) -> list[str]:
    """What dropping, changing or adding one of `phonemes` makes of a sound."""
    near = []
    for i in range(len(sound) + 1):
        head, tail, rest = sound[:i], sound[i:], sound[i + 1 :]
        near += [f"{head}{phoneme}{tail}" for phoneme in phonemes]
        if tail and tail[0] in phonemes:
            near += [f"{head}{phoneme}{rest}" for phoneme in ("", *phonemes)]
    return near


def _counts(text: str, look_up: Callable[[str], Sequence[str]]) -> list[int]:
    """The syllables of each sound; without one, a count from the spelling of the parts that CMUdict lacks."""
    if sounds := _sounds_of(text, look_up):
        return list(map(_syllables, sounds))
    parts = _PART.findall(text)
    return [sum(_syllables(own[0]) if (own := look_up(part)) else guess_syllables(part) for part in parts)]


def _filed(tables: Tables) -> Arrays:
    known = read_cmudict()
    words = [fold(word) for word in tables.words]
    sure = [_sounds_of(word, lambda part: known.get(part, ())) for word in words]
    rough = [
        sounds or _sounds_of(word, lambda part: known.get(part) or _guessed(part))
        for word, sounds in zip(words, sure, strict=True)
    ]
    counts = [
        sum({1 << min(count, _MOST_SYLLABLES) for count in _counts(word, lambda part: known.get(part, ()))})
        for word in words
    ]
    arrays = {
        "syllables": np.array(counts, np.uint32),
        "sure": np.array([bool(sounds) for sounds in sure]),
        "endings": np.array([_ending(word) for word in words], np.uint32),
        **pack_strings("known", known, searchable=True),
        **pack_strings("sounds", map(" ".join, known.values())),
    }
    for kind, key in _KEYS.items():
        filed = sure if kind == "rhyme" else rough
        keys: dict[str, int] = {}
        rows = np.array([keys.setdefault(key(sound), len(keys)) for own in filed for sound in own], np.intp)
        owners = np.repeat(np.arange(len(filed)), [len(own) for own in filed])
        arrays |= pack_strings(kind, keys, searchable=True)
        arrays |= Ragged.grouping(rows, owners, len(keys)).arrays(f"{kind}_words")
    return arrays


class Sounds:
    """Text is folded. Words come back as ids, perhaps repeated.

    Only `alike` and `with_syllables` give words that CMUdict lacks.
    """

    def __init__(self, index: Index) -> None:
        if index.tables.lang != "en":
            raise RevdictError(
                f"Syllables, rhymes and sounds are known for English only; this dictionary "
                f"({index.tables.lang}) lacks them. Filter by letter pattern or length instead."
            )
        arrays = index.part("sounds-5", lambda: _filed(index.tables))
        self._words, self._syllables = index.tables.words, arrays["syllables"]
        self._endings, self._sure = arrays["endings"], arrays["sure"]
        self._known, self._sounds = Strings(arrays, "known"), Strings(arrays, "sounds")
        self._filed = {
            kind: (Strings(arrays, kind), Ragged.stored(arrays, f"{kind}_words")) for kind in _KEYS
        }

    def of(self, text: str) -> Sequence[str]:
        """The ways to say a word or phrase, the usual one first."""
        return _sounds_of(text, self._look_up)

    def guess(self, text: str) -> Sequence[str]:
        """Like `of`, but a word that CMUdict lacks is read from its spelling."""
        return _sounds_of(text, lambda part: self._look_up(part) or _guessed(part))

    def count(self, text: str) -> int:
        """The syllables in the usual way to say it."""
        return _counts(text, self._look_up)[0]

    def with_syllables(self, low: int, high: int) -> Array:
        """A mask of the words that can be said in `low` to `high` syllables."""
        wanted = sum(1 << count for count in range(low, min(high, _MOST_SYLLABLES) + 1))
        return self._syllables & np.uint32(wanted) != 0

    def rhymes(self, text: str) -> Array:
        """A word is no rhyme for itself, so "sweet orange" is none for "orange"."""
        return self._rhyming(text, map(_rhyme, self.of(text)))

    def near_rhymes(self, text: str) -> Array:
        """Words that would rhyme but for one consonant."""
        near = [key for sound in self.of(text) for key in _one_edit_away(_rhyme(sound), CONSONANTS)]
        return np.setdiff1d(self._rhyming(text, near), self.rhymes(text))

    def homophones(self, text: str) -> Array:
        return self._others(text, self._under("plain", map(_plain, self.of(text))))

    def same_consonants(self, text: str) -> Array:
        return self._others(text, self._under("outline", map(_outline, self.of(text))))

    def alike(self, text: str) -> list[Array]:
        """Words that sound the same, then those a phoneme away, then those with other vowels."""
        sounds = self.guess(text)
        plain = [_plain(sound) for sound in sounds]
        edited = plain and len(plain[0]) <= _LONGEST_EDITED
        return [
            self._under("plain", plain),
            self._under("plain", _one_edit_away(plain[0], VOWELS + CONSONANTS) if edited else ()),
            self._under("outline", map(_outline, sounds)),
        ]

    def _look_up(self, word: str) -> list[str]:
        place = self._known.find(word)
        return self._sounds[place].split() if place >= 0 else []

    def _under(self, kind: str, keys: Iterable[str]) -> Array:
        strings, words = self._filed[kind]
        rows = strings.find_all(list(keys))
        return words.take(rows[rows >= 0])

    def _rhyming(self, text: str, rhymes: Iterable[str]) -> Array:
        words = self._under("rhyme", rhymes)
        return words[self._endings[words] != _ending(text)]

    def _others(self, text: str, words: Array) -> Array:
        """Those of the words that CMUdict has, without `text` itself."""
        return words[(words != self._words.find(text)) & self._sure[words]]


def _guessed(part: str) -> list[str]:
    """A phrase gets no guess as a whole, so that its known words keep their sounds."""
    sound = guess_sound(part) if _PART.fullmatch(part) else ""
    return [sound] if sound else []
