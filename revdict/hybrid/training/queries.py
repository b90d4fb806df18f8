"""Queries for the ranker, which must be new to the encoder and the word vectors, as a user's will be."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from revdict.preprocessing.lexicon import Lexicon
from revdict.preprocessing.readers.queries import Description
from revdict.preprocessing.text import normalize

_GLOSSES = 2000


def held_out(
    descriptions: Sequence[Description], random: Random
) -> tuple[list[Description], list[Description]]:
    """Descriptions for the encoder and the word vectors, and others for the ranker."""
    shuffled, cut = random.sample(descriptions, len(descriptions)), -(-len(descriptions) // 7)
    return shuffled[cut:], shuffled[:cut]


def glosses_as_queries(lexicon: Lexicon, random: Random) -> tuple[Lexicon, list[Description]]:
    """Takes out some of the first source's senses whose word another source has, and asks for them.

    Unlike the descriptions, these ask for rare words too, and often use a relative of their word.
    """
    first, sources = lexicon.sources[0].name, defaultdict(set)
    for sense in lexicon.senses:
        for word in sense.words:
            sources[normalize(word)].add(sense.source)
    shared = [
        i
        for i, sense in enumerate(lexicon.senses)
        if sense.source == first and len(sources[normalize(sense.words[0])]) > 1
    ]
    taken = {i: lexicon.senses[i] for i in random.sample(shared, min(_GLOSSES, len(shared) // 4))}
    kept = [sense for i, sense in enumerate(lexicon.senses) if i not in taken]
    return replace(lexicon, senses=kept), [Description(s.words[0], s.gloss) for s in taken.values()]
