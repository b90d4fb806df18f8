"""What a search returns: a method's hits as words with definitions, and the reasons for them."""

from typing import Any, NamedTuple

import numpy as np

from revdict.preprocessing.arrays import Array
from revdict.preprocessing.errors import DescriptionError
from revdict.preprocessing.lexicon import PARTS_OF_SPEECH
from revdict.preprocessing.ranking import Hits
from revdict.preprocessing.tables import Tables
from revdict.preprocessing.text import fold


class Match(NamedTuple):
    word: str
    score: float
    pos: str
    definition: str


class Explanation(NamedTuple):
    """Why a word matched, in the sense whose definition its Match gives."""

    synonyms: list[str]  # the sense's other words
    paths: list[tuple[str, ...]]  # from a word of the description; each word helps to define the next


class Answer(NamedTuple):
    """The outcome for one description: matches, or an error."""

    query: str
    matches: list[Match]
    explanations: list[Explanation] | None = None  # beside `matches`, if asked for
    error: DescriptionError | None = None

    def as_json(self) -> dict[str, Any]:
        matches = [match._asdict() for match in self.matches]
        for match, explanation in zip(matches, self.explanations or (), strict=False):
            match["explanation"] = explanation._asdict()
        return {"query": self.query, "matches": matches} | ({"error": str(self.error)} if self.error else {})


def arranged(tables: Tables, hits: Hits, order: str) -> Hits:
    """The same hits in one of `filters.options.ORDERS`. Ties keep their places."""
    if order == "relevance":
        return hits
    words = [fold(tables.words[word]) for word in hits.words.tolist()]
    keys = {
        "frequency": -tables.word_zipf[hits.words],
        "alphabetical": np.array(words),
        "length": np.array([len(word) for word in words]),
    }
    places = np.argsort(keys[order], kind="stable")
    return Hits(
        hits.words[places], hits.scores[places], None if hits.entries is None else hits.entries[places]
    )


def shown_entries(tables: Tables, hits: Hits, terms: Array, senses_allowed: Array) -> Array:
    """For each hit, the entry that it matched in.

    Unless the method tells, that is the allowed sense with the most of `terms`, and of those the likeliest.
    """
    if hits.entries is not None:
        return hits.entries
    places, counts = tables.word_entries.spans(hits.words)
    entries = tables.word_entries.values[places]
    senses = tables.entry_sense[entries]
    shared = np.zeros((len(senses), len(terms)), bool)
    if len(terms):
        places, lengths = tables.sense_terms.spans(senses)
        tokens, which = np.nonzero(tables.sense_terms.values[places, None] == terms)
        shared[np.cumsum(lengths).searchsorted(tokens, "right"), which] = True
    merit = np.where(senses_allowed[senses], shared.sum(axis=1), -1)
    order = np.lexsort((-merit, np.repeat(np.arange(len(counts)), counts)))
    return entries[order[np.cumsum(counts) - counts]]


def matches_of(tables: Tables, entries: Array, scores: Array) -> list[Match]:
    senses = tables.entry_sense[entries]
    rows = zip(
        entries.tolist(), scores.tolist(), tables.sense_pos[senses].tolist(), senses.tolist(), strict=True
    )
    return [
        Match(tables.spellings[entry], score, PARTS_OF_SPEECH[pos], tables.glosses[sense])
        for entry, score, pos, sense in rows
    ]


def explanation_of(tables: Tables, entry: int, terms: Array) -> Explanation:
    from revdict.graph.paths import explain_paths

    word, sense = int(tables.entry_word[entry]), int(tables.entry_sense[entry])
    first, last = tables.sense_words.starts[sense : sense + 2].tolist()
    synonyms = [tables.spellings[other] for other in range(first, last) if other != entry]
    return Explanation(
        synonyms, [path for path in explain_paths(tables, terms, word, sense) if len(path) > 1]
    )
