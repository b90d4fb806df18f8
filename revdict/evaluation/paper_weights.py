"""Fits the weights of `graph-weighted` on WordNet, and shows what each of its ingredients is worth."""

import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from revdict.commands import Parser, run
from revdict.evaluation.paper import accuracies, print_table
from revdict.evaluation.systems import Ranker, Task
from revdict.graph.fitting import Example, first_guess, improve
from revdict.graph.walks import Walks
from revdict.graph.weighted import WeightedGraph, Weights, load_weights
from revdict.graph.weighting import weighted_arrays
from revdict.index import Index
from revdict.preprocessing.arrays import Array
from revdict.preprocessing.errors import DescriptionError, RevdictError
from revdict.preprocessing.progress import say
from revdict.preprocessing.query import parse_query
from revdict.preprocessing.readers.queries import read_queries
from revdict.preprocessing.tables import Tables
from revdict.preprocessing.text import normalize
from revdict.shelf import open_index

# Corpus frequency only sorts the descriptions into these bands. The method itself never sees it.
_BANDS = {"common (Zipf 4 and up)": 0.6, "middling": 0.2, "rare (under 3)": 0.2}  # shares of the loss
_ROUNDS = (600, 2000, 6000)  # descriptions, at most


def main(arguments: Sequence[str]) -> None:
    parser = Parser(prog="python -m revdict.evaluation.paper_weights", description=__doc__)
    parser.add_argument("--train", type=Path, metavar="FILE", help="words and descriptions to fit on")
    parser.add_argument("--out", type=Path, metavar="FILE", help="where to write the weights, as JSON")
    parser.add_argument("--dev", type=Path, metavar="FILE", help="words and descriptions to score")
    options = parser.parse_args(arguments)
    if bool(options.train) != bool(options.out) or not (options.train or options.dev):
        parser.error("give --train with --out, or --dev, or all three")
    index = open_index()
    weights = fit(index.tables, options.train) if options.train else load_weights()
    if options.out:
        options.out.write_text(json.dumps(weights, indent=2) + "\n", encoding="utf-8")
    if options.dev:
        _report(index, weights, options.dev)


def fit(tables: Tables, path: Path) -> Weights:
    examples = list(_examples(tables, path))
    if not examples:
        raise RevdictError(f"{path} describes none of the dictionary's words. Check its language.")
    examples = [examples[i] for i in np.random.default_rng(0).permutation(len(examples))]
    bands = _bands(tables, np.array([example.word for example in examples]))
    walks = Walks(tables)
    weights = first_guess(walks)
    for seed, size in enumerate(_ROUNDS):
        chosen = []
        for band, share in enumerate(_BANDS.values()):
            places = np.flatnonzero(bands == band)[: int(size * share)]
            chosen += [examples[i]._replace(importance=share / len(places)) for i in places]
        say(f"Round {seed + 1} of {len(_ROUNDS)}: {len(chosen):,} descriptions")
        weights = improve(walks, weights, chosen, seed)
    return weights


def _examples(tables: Tables, path: Path) -> Iterator[Example]:
    for text, description in read_queries(path):
        try:
            query = parse_query(tables, description)
        except DescriptionError:
            continue
        word = tables.words.find(normalize(text))
        if word >= 0 and len(query.terms) and word not in tables.term_word[query.terms]:
            yield Example(query, word)


def _bands(tables: Tables, words: Array) -> Array:
    return np.digitize(np.where(words >= 0, tables.word_zipf[words], 0), [4, 3])


def _report(index: Index, weights: Weights, path: Path) -> None:
    tables, queries = index.tables, read_queries(path)
    words = [normalize(word) for word, _ in queries]
    task = Task([text for _, text in queries], [[word] for word in words], list(tables.words), tables.lang)
    bands = _bands(tables, tables.words.find_all(words))
    groups = {name: bands == band for band, name in enumerate(_BANDS) if band in bands}
    results = (system.run(task) for system in _systems(index, weights))
    print_table(
        f"acc@1/10/100 on {path.name}, by how common the word is",
        ["system", *(f"{name}: {kept.sum()}" for name, kept in groups.items())],
        (
            [result.system, *(accuracies(result.ranks[kept]) for kept in groups.values())]
            for result in results
        ),
    )


def _systems(index: Index, weights: Weights) -> Iterator[Ranker]:
    """The rivals, then the weighted graph without one thing at a time. It is not fitted again."""

    def weighted(name: str, index: Index, weights: Weights) -> Ranker:
        arrays = weighted_arrays(Walks(index.tables), weights)
        return Ranker(name, index, WeightedGraph(index.tables, arrays, weights))

    yield from (Ranker(name, index) for name in ("graph", "bm25"))
    yield weighted("graph-weighted", index, weights)
    for name, group in (("neighbours", "terms"), ("prior", "prior")):
        yield weighted(f"without {name}", index, weights | {group: dict.fromkeys(weights[group], 0.0)})
    lexicon = index.tables.lexicon()
    for name in ("relations", "examples", "counts"):
        senses = [replace(sense, **{name: ()}) for sense in lexicon.senses]  # type: ignore[arg-type]
        yield weighted(f"without {name}", Index.of(replace(lexicon, senses=senses)), weights)


if __name__ == "__main__":
    sys.exit(run(main, sys.argv[1:]))
