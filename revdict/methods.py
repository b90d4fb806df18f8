"""Search methods by name. Each is imported only when it is asked for."""

from collections.abc import Callable
from pathlib import Path

from revdict.index import Index
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.ranking import Searcher

DEFAULT_METHOD = "bm25"


def _bm25(index: Index) -> Searcher:
    from revdict.bm25 import Bm25

    return Bm25(index)


METHODS: dict[str, Callable[[Index], Searcher]] = {
    "bm25": _bm25,
}


def make_searcher(index: Index, method: str) -> Searcher:
    """The method called `method`, or the model in that run folder."""
    if method in METHODS:
        return METHODS[method](index)
    if not (Path(method) / "manifest.json").is_file():
        raise RevdictError(
            f"{method!r} is neither a method nor a run folder. "
            f"Use {', '.join(METHODS)}, or a folder made by 'revdict train'."
        )
    from revdict.run_searcher import RunSearcher

    return RunSearcher(index, Path(method))
