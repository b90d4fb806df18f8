"""Search methods by name. Each is imported only when it is asked for."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from zlib import crc32

from revdict.graph.evidence import incoming_arrays
from revdict.graph.links import Links
from revdict.graph.weighted import WeightedGraph, load_weights
from revdict.index import Index
from revdict.preprocessing.arrays import Arrays
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.ranking import Searcher

DEFAULT_METHOD = "hybrid"


def _hybrid(index: Index) -> Searcher:
    from revdict.hybrid.searcher import Hybrid

    return Hybrid(index)


def _embedding(index: Index) -> Searcher:
    from revdict.hybrid.plain import PlainEmbedding

    return PlainEmbedding(index)


def _bm25(index: Index) -> Searcher:
    from revdict.bm25 import Bm25

    return Bm25(index)


def _blm(index: Index) -> Links:
    def build() -> Arrays:
        from revdict.graph.matrices import blm_links

        return blm_links(index.tables).arrays()

    return Links.stored(index.part("graph-blm-1", build))


def _mblm(index: Index) -> Links:
    def build() -> Arrays:
        from revdict.graph.matrices import mblm_links

        return mblm_links(_blm(index)).arrays()

    return Links.stored(index.part("graph-mblm-1", build))


# The paper's matrices. A depth may follow the name, as in "graph-mblm:2".
GRAPHS: dict[str, Callable[[Index], Links]] = {
    "graph": _blm,
    "graph-flm": lambda index: _blm(index).reversed(),
    "graph-mblm": _mblm,
}


def _graph(name: str, depth: int | None, index: Index) -> Searcher:
    from revdict.graph.searcher import GraphSearcher

    return GraphSearcher(index.tables, GRAPHS[name](index), depth)


def weighted_graph(index: Index) -> WeightedGraph:
    weights = load_weights()

    def build() -> Arrays:
        from revdict.graph.walks import Walks
        from revdict.graph.weighting import weighted_arrays

        return weighted_arrays(Walks(index.tables), weights)

    return WeightedGraph(index.tables, index.part(f"graph-weighted-2.{_checksum(weights)}", build), weights)


def incoming_links(index: Index, graph: WeightedGraph) -> Arrays:
    name = f"graph-incoming-1.{_checksum(load_weights())}"
    return index.part(name, lambda: incoming_arrays(graph, len(index.tables.glosses)))


def _word_vectors(file: Path | None, index: Index) -> Searcher:
    """From a word2vec file, or else from skip-gram over the index's own glosses and examples."""
    from revdict.graph.averaging import AveragedVectors, vector_arrays

    tables = index.tables

    def build() -> Arrays:
        from revdict.preprocessing.splits import Splits
        from revdict.training.options import DataOptions
        from revdict.training.targets import pretrained, skip_gram

        if file is None:
            source, vectors = skip_gram(Splits(tables.lexicon(), [], []), DataOptions(tables.lang))
        else:
            source, vectors = pretrained(file, list(tables.words))
        if not vectors:
            raise RevdictError(
                f"No word of the dictionary has a vector from {source}. "
                "Name a word2vec file in its language, as in word-vectors:FILE."
            )
        return vector_arrays(tables, vectors)

    name = "word-vectors-1"
    if file is not None:
        name = (
            f"word-vectors-file-1.{_checksum(file.resolve(), file.stat().st_size, file.stat().st_mtime_ns)}"
        )
    return AveragedVectors(tables, index.part(name, build))


def _checksum(*inputs: object) -> str:
    """For the version of a part, so that it is built again when its inputs change."""
    return f"{crc32(ascii(inputs).encode()):08x}"


METHODS: dict[str, Callable[[Index], Searcher]] = {
    "hybrid": _hybrid,
    "bm25": _bm25,
    **{name: partial(_graph, name, None) for name in GRAPHS},
    "embedding": _embedding,
    "graph-weighted": weighted_graph,
    "word-vectors": partial(_word_vectors, None),
}


def _maker(method: str) -> Callable[[Index], Searcher] | None:
    name, _, setting = method.partition(":")
    if name in GRAPHS and re.fullmatch(r"[1-9][0-9]{0,8}", setting):
        return partial(_graph, name, int(setting))
    if name == "word-vectors" and setting:
        return partial(_word_vectors, Path(setting).expanduser())
    return METHODS.get(method)


def is_method(name: str) -> bool:
    """Whether `name` is a built-in method, as opposed to a run folder or a mistake."""
    return _maker(name) is not None


def unknown_method(name: str) -> RevdictError:
    return RevdictError(
        f"{name!r} is neither a method nor a run folder. "
        f"Use {', '.join(METHODS)}, or a folder made by 'revdict train'."
    )


def make_searcher(index: Index, method: str) -> Searcher:
    """The method called `method`, or the model in that run folder."""
    if maker := _maker(method):
        return maker(index)
    if (name := method.partition(":")[0]) in GRAPHS:
        raise RevdictError(f"{method!r} has no valid depth. Give a whole number from 1, as in {name}:2.")
    if not (Path(method) / "manifest.json").is_file():
        raise unknown_method(method)
    from revdict.run_searcher import RunSearcher

    return RunSearcher(index, Path(method))
