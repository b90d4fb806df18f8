"""What the ranker knows of a candidate entry: a word in one of its senses."""

import numpy as np

from revdict.preprocessing.arrays import Array
from revdict.preprocessing.lexicon import RELATIONS
from revdict.preprocessing.tables import Tables

# The ranker's input columns, in groups that the ablation leaves out one at a time.
GROUPS = {
    "sense vector": ("sense_cosine", "sense_gap", "sense_place"),
    "word vector": ("has_vector", "word_cosine", "word_gap"),
    "BM25": ("bm25",),
    "own words": ("own_share", "own_weight"),
    "graph": ("synonym", "related", "antonym", "defines"),
    "frequency": ("zipf", "unheard_of"),
    "sense order": ("count", "count_share", "number", "senses", "place"),
    "shape": (
        "phrase",
        "capital",
        "synonyms",
        "gloss_length",
        "labelled",
        "noun",
        "verb",
        "adjective",
        "adverb",
    ),
}
COLUMNS = [column for columns in GROUPS.values() for column in columns]
_ANTONYM = RELATIONS.index("antonym")
_DISUSED = ("obsolete", "archai", "dated", "rare", "dialect", "vieilli", "désuet", "устар")


def entry_features(tables: Tables) -> Array:
    """The columns that don't depend on the query: the last ones of COLUMNS, for every entry."""
    word, sense, count = tables.entry_word, tables.entry_sense, tables.entry_count
    zipf, pos = tables.word_zipf[word], tables.sense_pos[sense]
    spellings = list(tables.spellings)
    disused = np.array([any(mark in " ".join(labels) for mark in _DISUSED) for labels in tables.label_sets])
    columns = {
        "zipf": zipf / 3,
        "unheard_of": zipf == 0,
        "count": np.log1p(count) / 2,
        "count_share": count / (np.bincount(word, count)[word] + 1),
        "number": np.log1p(tables.entry_number),
        "senses": np.log(tables.word_entries.lengths()[word]) / 2,
        "place": np.log1p(np.arange(len(word)) - tables.sense_words.starts[sense]),
        "phrase": [" " in spelling for spelling in spellings],
        "capital": [spelling[:1].isupper() for spelling in spellings],
        "synonyms": np.log(tables.sense_words.lengths()[sense]),
        "gloss_length": np.log1p(tables.sense_terms.lengths()[sense]) / 2,
        "labelled": disused[tables.sense_labels[sense]],
        **{name: pos == i for i, name in enumerate(("noun", "verb", "adjective", "adverb"), 1)},
    }
    return np.stack([np.asarray(columns[name], np.float16) for name in COLUMNS[-len(columns) :]], axis=1)


def _at(keys: Array, values: Array, wanted: Array, size: int) -> Array:
    """For each of `wanted`, the sum of the values under that key."""
    sums = np.zeros(size, np.float32)
    np.add.at(sums, keys, values)
    return sums[wanted]


def own_words(tables: Tables, terms: Array, weights: Array, words: Array) -> list[Array]:
    """How much of each word the query spells out, and how much of the query that is."""
    places, lengths = tables.word_terms.spans(words)
    shared = _at(terms, weights, tables.word_terms.values[places], len(tables.terms))
    owners = np.repeat(np.arange(len(words)), lengths)
    return [
        np.bincount(owners, shared > 0, len(words)) / np.maximum(lengths, 1),
        np.bincount(owners, shared, len(words)),
    ]


def graph_links(tables: Tables, terms: Array, weights: Array, words: Array, senses: Array) -> list[Array]:
    """One step from the query's words: to their own senses, along relations, and into their definitions."""
    sources = tables.term_word[terms]
    places, lengths = tables.word_entries.spans(sources[sources >= 0])
    entries = tables.word_entries.values[places]
    own = tables.entry_sense[entries]
    strength = np.repeat(weights[sources >= 0], lengths) / (1 + tables.entry_number[entries]).astype(
        np.float32
    )

    links, lengths = tables.relations.targets.spans(own)
    targets, passed = tables.relations.targets.values[links], np.repeat(strength, lengths)
    opposite = tables.relations.kinds[links] == _ANTONYM
    places, lengths = tables.sense_terms.spans(own)
    defining = tables.term_word[tables.sense_terms.values[places]]
    size = len(tables.glosses)
    return [
        np.sqrt(column)
        for column in (
            _at(own, strength, senses, size),
            _at(targets[~opposite], passed[~opposite], senses, size),
            _at(targets[opposite], passed[opposite], senses, size),
            _at(
                defining, np.repeat(strength, lengths), words, len(tables.words) + 1
            ),  # -1 is the spare place
        )
    ]
