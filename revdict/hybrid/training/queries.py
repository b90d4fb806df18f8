"""More queries for the ranker, in voices that model-written descriptions lack."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from revdict.preprocessing.lexicon import Lexicon
from revdict.preprocessing.readers.queries import Description
from revdict.preprocessing.tables import Tables
from revdict.preprocessing.text import normalize

_GLOSSES = 2000


def loosened(descriptions: Sequence[Description], tables: Tables, random: Random) -> list[Description]:
    """Copies with words left out. People describe everyday words more loosely than a model does."""
    words = tables.words.find_all([normalize(word) for word, _ in descriptions])
    return [
        Description(word, " ".join(part for part in text.split() if random.random() > 0.4))
        for (word, text), place in zip(descriptions, words, strict=True)
        if place >= 0 and tables.word_zipf[place] >= 4 and random.random() < 0.6
    ]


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
