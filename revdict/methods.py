"""Search methods by name. Each is imported only when it is asked for."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from revdict.graph.links import Links
from revdict.index import Index
from revdict.preprocessing.arrays import Arrays
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.ranking import Searcher

DEFAULT_METHOD = "bm25"


def _hybrid(index: Index) -> Searcher:
    from revdict.hybrid.searcher import Hybrid

    return Hybrid(index)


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


METHODS: dict[str, Callable[[Index], Searcher]] = {
    "hybrid": _hybrid,
    "bm25": _bm25,
    **{name: partial(_graph, name, None) for name in GRAPHS},
}


def _maker(method: str) -> Callable[[Index], Searcher] | None:
    name, _, depth = method.partition(":")
    if name in GRAPHS and re.fullmatch(r"[1-9][0-9]{0,8}", depth):
        return partial(_graph, name, int(depth))
    return METHODS.get(method)


def is_method(name: str) -> bool:
    """Whether `name` is a built-in method, as opposed to a run folder or a mistake."""
    return _maker(name) is not None


def make_searcher(index: Index, method: str) -> Searcher:
    """The method called `method`, or the model in that run folder."""
    if maker := _maker(method):
        return maker(index)
    if (name := method.partition(":")[0]) in GRAPHS:
        raise RevdictError(f"{method!r} has no valid depth. Give a whole number from 1, as in {name}:2.")
    if not (Path(method) / "manifest.json").is_file():
        raise RevdictError(
            f"{method!r} is neither a method nor a run folder. "
            f"Use {', '.join(METHODS)}, or a folder made by 'revdict train'."
        )
    from revdict.run_searcher import RunSearcher

    return RunSearcher(index, Path(method))
