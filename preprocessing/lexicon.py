"""The Lexicon: what every reader produces and every method starts from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from revdict.preprocessing.text import normalize

# Indexes store positions in these two tuples: add at the end only.
PARTS_OF_SPEECH = ("", "noun", "verb", "adjective", "adverb", "other")
RELATIONS = (
    "hypernym", "hyponym", "instance_hypernym", "instance_hyponym",
    "member_holonym", "substance_holonym", "part_holonym",
    "member_meronym", "substance_meronym", "part_meronym",
    "antonym", "similar", "also", "attribute", "derivation", "pertainym", "participle",
    "entails", "causes", "verb_group", "topic", "region", "usage",
)  # fmt: skip
SLUR = "slur"  # the label of a sense that is hidden unless asked for


class Relation(NamedTuple):
    """A link to the sense of the same source whose id is `target`. Some hold between two words only."""

    kind: str
    target: str
    word: str = ""
    target_word: str = ""


class Source(NamedTuple):
    name: str
    licence: str = ""


@dataclass(frozen=True, slots=True)
class Sense:
    """One meaning, and the words that have it. `counts` and `numbers` are empty or run beside `words`."""

    words: tuple[str, ...]  # as properly spelled
    gloss: str
    pos: str = ""
    examples: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()  # lower case: "archaic", "slang", SLUR
    id: str = ""
    relations: tuple[Relation, ...] = ()
    counts: tuple[int, ...] = ()  # uses of each word in this sense, in a tagged corpus
    numbers: tuple[int, ...] = ()  # this sense's place among each word's; by default, order of appearance
    source: str = ""  # a Source's name

    def keeping(self, places: Sequence[int]) -> "Sense":
        """This sense with only the words at `places`."""
        return replace(
            self,
            words=tuple(self.words[i] for i in places),
            counts=self.counts and tuple(self.counts[i] for i in places),
            numbers=self.numbers and tuple(self.numbers[i] for i in places),
        )


@dataclass(frozen=True)
class Lexicon:
    lang: str
    senses: Sequence[Sense]
    sources: tuple[Source, ...] = ()

    @cached_property
    def words(self) -> list[str]:
        """The normalized words, sorted. A word's id is its place here."""
        return sorted({normalize(word) for sense in self.senses for word in sense.words})

    def restrict(self, words: Iterable[str]) -> "Lexicon":
        """The lexicon cut to a word list."""
        wanted = {normalize(word) for word in words}
        senses = []
        for sense in self.senses:
            if places := [i for i, word in enumerate(sense.words) if normalize(word) in wanted]:
                senses.append(sense.keeping(places))
        return replace(self, senses=senses)
