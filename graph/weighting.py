"""Builds the arrays that `WeightedGraph` searches: walks and priors, summed by their weights."""

from collections.abc import Iterable, Mapping
from functools import reduce
from operator import add

import numpy as np
from scipy.sparse import csr_array

from revdict.graph.walks import Walks
from revdict.graph.weighted import Weights, opening
from revdict.preprocessing.arrays import Array, Arrays, Ragged, strongest_first
from revdict.preprocessing.lexicon import PARTS_OF_SPEECH
from revdict.preprocessing.tables import Tables

# Terms in WordNet's glosses, about. In a smaller dictionary, a term that is used once is still a rare one.
_FULL_SIZE = 750_000
_EXAMPLES_PER_GLOSS = 0.2  # in terms, in WordNet, about
_OPENING_DOUBT = 20  # glosses' worth of belief that an opening says nothing of the part of speech


def weighted_arrays(walks: Walks, weights: Weights) -> Arrays:
    tables = walks.tables
    arrays: dict[str, Array] = {
        "priors": reduce(add, (weights["prior"][name] * values for name, values in priors(walks).items())),
        "term_traits": term_traits(walks),
        **Ragged.grouping(tables.word_terms.values, tables.word_terms.owners(), len(tables.terms)).arrays(
            "parts"
        ),
        **_openings(tables),
    }
    for name, kinds in (("senses", walks.to_senses), ("terms", walks.to_terms)):
        links = summed(kinds(), weights[name]).tocoo()
        order = strongest_first(links.row, links.data)
        arrays |= Ragged.grouping(links.row, links.col[order], len(tables.terms)).arrays(name)
        arrays[f"{name}.strengths"] = links.data[order]
    return arrays


def summed(kinds: Iterable[tuple[str, csr_array]], weights: Mapping[str, float]) -> csr_array:
    return reduce(add, (weights[name] * matrix for name, matrix in kinds)).tocsr()


def priors(walks: Walks) -> dict[str, Array]:
    """What tells, of each entry, how likely it is to be wanted whatever the description."""
    tables = walks.tables
    word, sense = tables.entry_word, tables.entry_sense
    in_glosses, in_examples = (
        np.log1p(_by_word(tables, texts.values))[word] for texts in (tables.sense_terms, tables.example_terms)
    )
    tagged = np.log1p(np.bincount(word, tables.entry_count))[word]
    terms = tables.word_terms
    alone = np.flatnonzero(terms.lengths() == 1)
    lemma_uses = np.zeros(len(tables.words))
    lemma_uses[alone] = walks.uses[terms.values[terms.starts[alone]]]
    traits = {
        "share of word's use": np.log(walks.entry_share),
        "tagged uses of sense": np.log1p(tables.entry_count),
        "tagged uses": tagged,
        "tagged uses, capped": np.minimum(tagged, 1),
        "uses in glosses": in_glosses,
        "uses in glosses, capped": np.minimum(in_glosses, 2),
        "uses in examples": in_examples,
        "uses in examples, capped": np.minimum(in_examples, 1),
        "uses of lemma": np.log1p(lemma_uses)[word],
        "senses": np.log(tables.word_entries.lengths())[word],
        "synonyms": np.log(tables.sense_words.lengths()[sense]),
        "first synonym": np.diff(sense, prepend=-1) > 0,
        "gloss length": np.log1p(tables.sense_terms.lengths())[sense],
        "example length": np.log1p(tables.example_terms.lengths())[sense],
        "relations": np.log1p(tables.relations.targets.lengths())[sense],
        "phrase": np.array([" " in text or "-" in text for text in tables.words])[word],
        "capital": np.array([text != text.lower() for text in tables.spellings]),
        **{
            pos: tables.sense_pos[sense] == PARTS_OF_SPEECH.index(pos)
            for pos in ("verb", "adjective", "adverb")
        },
    }
    return {name: values.astype(np.float32) for name, values in traits.items()}


def term_traits(walks: Walks) -> Array:
    """The columns of `weighted.TERM_TRAITS` that don't depend on the description."""
    tables = walks.tables
    commonness = np.log((walks.uses + 1) / max(walks.uses.sum(), _FULL_SIZE) * 1e4)
    shares = [
        np.append(np.bincount(tables.entry_word, walks.entry_share * is_pos), 0)[tables.term_word]
        for is_pos in (
            tables.sense_pos[tables.entry_sense] == PARTS_OF_SPEECH.index(pos) for pos in ("noun", "verb")
        )
    ]
    examples = np.bincount(tables.example_terms.values, minlength=len(walks.uses))
    # Where a dictionary has few examples, a term's absence from them says little.
    expected = walks.uses * min(1, examples.sum() / (_EXAMPLES_PER_GLOSS * walks.uses.sum() + 1))
    in_examples = np.log((examples + 3) / (expected + 3))
    columns = [np.ones(len(commonness)), commonness / 2, np.maximum(commonness - 1, 0), in_examples, *shares]
    return np.column_stack(columns).astype(np.float32)


def _by_word(tables: Tables, terms: Array) -> Array:
    return np.bincount(tables.words_of(terms), minlength=len(tables.words))


def _openings(tables: Tables) -> dict[str, Array]:
    """For each form that opens a gloss, the log of how much likelier it makes each part of speech."""
    forms, rows = np.unique(
        tables.forms.find_all([opening(gloss) for gloss in tables.glosses]), return_inverse=True
    )
    counts = np.zeros((len(forms), len(PARTS_OF_SPEECH)))
    np.add.at(counts, (rows, tables.sense_pos), 1)
    usual = (counts.sum(axis=0) + 1) / (counts.sum() + len(PARTS_OF_SPEECH))
    odds = (counts / usual + _OPENING_DOUBT) / (counts.sum(axis=1, keepdims=True) + _OPENING_DOUBT)
    return {"openings": forms[forms >= 0], "opening_odds": np.log(odds[forms >= 0]).astype(np.float32)}
