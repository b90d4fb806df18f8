"""What the ranker knows of a candidate entry: a word in one of its senses."""

from collections.abc import Iterable, Sequence
from zlib import crc32

import numpy as np

from revdict.preprocessing.arrays import Array, Ragged, paired, run_maxima, run_starts
from revdict.preprocessing.query import Query
from revdict.preprocessing.tables import Tables
from revdict.preprocessing.text import TOKEN

# The ranker's input columns, in groups that the ablation leaves out one at a time.
GROUPS = {
    "sense vector": ("sense_cosine", "sense_gap", "sense_place"),
    "word vector": ("vector_kind", "word_cosine", "word_gap"),
    "own words": ("own_share", "own_weight", "own_stem"),
    "graph": ("graph_gap",),
    "opposites": ("opposed", "negated"),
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
_STEM = 4  # letters
_DISUSED = ("obsolete", "archai", "dated", "rare", "dialect", "vieilli", "désuet", "устар")


def fixed_features(tables: Tables) -> dict[str, Array]:
    """What can be worked out before there is a query."""
    return {"entries": _entry_columns(tables), "stems": _stems(tables.words)}


def _entry_columns(tables: Tables) -> Array:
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


def _stems(words: Iterable[str]) -> Array:
    """A checksum of the first letters of each word."""
    return np.array([crc32(word[:_STEM].encode()) for word in words], np.uint32)


def gaps(owners: Array, values: Array) -> Array:
    """How far each value is below the highest of its query. `owners` are the queries' numbers, in order."""
    return values - run_maxima(values, run_starts(owners))


def sense_columns(owners: Array, cosines: Array) -> list[Array]:
    """The cosine, its gap, and how many of the query's candidates are nearer; each scaled to about 1."""
    keys = paired(owners, (cosines * -(2**24)).astype(np.int32))
    firsts = owners.searchsorted(np.arange(owners.max(initial=0) + 1))
    nearer = np.sort(keys).searchsorted(keys) - firsts.take(owners)
    return [(cosines - 0.5) * 5, gaps(owners, cosines) * 5, np.log1p(nearer, dtype=np.float32) / 3]


def own_words(tables: Tables, queries: Sequence[Query], words: Ragged, word_stems: Array) -> list[Array]:
    """How much of each word its query spells out, how much of the query that is, and if they share a stem."""
    terms, owners = Ragged.joined([query.terms for query in queries]), words.owners()
    places, lengths = tables.word_terms.spans(words.values)
    shared = terms.has(owners.repeat(lengths), tables.word_terms.values.take(places))
    spelled = np.bincount(np.arange(len(owners)).repeat(lengths), shared, len(owners))
    typed = [_stems(token for token in TOKEN.findall(q.text) if len(token) >= _STEM) for q in queries]
    return [
        spelled / np.maximum(lengths, 1),
        spelled / np.maximum(terms.lengths(), 1).take(owners),
        Ragged.joined(typed).has(owners, word_stems.take(words.values)),
    ]
