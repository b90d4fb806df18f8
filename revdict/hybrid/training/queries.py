"""Queries for the ranker, which must be new to the encoder and the word vectors, as a user's will be."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from revdict.evaluation.leaks import is_near_copy
from revdict.hybrid.training.pairs import Clue
from revdict.preprocessing.lexicon import Lexicon
from revdict.preprocessing.readers.queries import Description
from revdict.preprocessing.tables import Tables
from revdict.preprocessing.text import normalize

_GLOSSES = 2000


def held_out(
    descriptions: Sequence[Description], random: Random, one_in: int = 7
) -> tuple[list[Description], list[Description]]:
    """Descriptions for the encoder and the word vectors, and others for the ranker."""
    shuffled, cut = random.sample(descriptions, len(descriptions)), -(-len(descriptions) // one_in)
    return shuffled[cut:], shuffled[:cut]


def without_near_copies(
    descriptions: Sequence[Description], clues: Sequence[Clue], tables: Tables
) -> list[Description]:
    """A model repeats itself far oftener than a person hits on its words, which would flatter a check."""
    texts = defaultdict(list)
    for clue in clues:
        texts[tables.words[clue.word]].append(clue.text)
    return [d for d in descriptions if not any(is_near_copy(d[1], text) for text in texts[normalize(d.word)])]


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
