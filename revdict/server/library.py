"""The dictionaries and methods that a server offers, and the threads that search them."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Lock
from typing import NamedTuple, TypeVar

from starlette.exceptions import HTTPException

from revdict import shelf
from revdict.api import ReverseDictionary
from revdict.methods import DEFAULT_METHOD, METHODS, is_method
from revdict.preprocessing.errors import RevdictError

MAX_WAITING = 512  # searches by one method, in one worker
MAX_WAITING_LONG = 64  # batches and explanations

Result = TypeVar("Result")


@dataclass(frozen=True)
class Settings:
    index: str = shelf.DEFAULT
    method: str = DEFAULT_METHOD  # a built-in method or a run folder
    runs: tuple[str, ...] = ()  # more run folders to offer
    hosts: tuple[str, ...] | None = ()  # Host headers to accept besides loopback's; None accepts any
    origins: tuple[str, ...] = ()  # web sites that may read the answers


class _Lane:
    """Threads with a bounded queue."""

    def __init__(self, threads: int, room: int) -> None:
        self._threads, self._room, self._waiting = ThreadPoolExecutor(threads), room, 0

    async def run(self, work: Callable[[], Result]) -> Result:
        if self._waiting >= self._room:
            message = f"{self._room} such requests are already waiting. Try again in a second."
            raise HTTPException(429, message, {"Retry-After": "1"})
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, work)
        finally:
            self._waiting -= 1


class _Open(NamedTuple):
    words: ReverseDictionary
    ready: set[str]  # methods

    def prepare(self, method: str) -> None:
        """Loads a method and searches once, which compiles what it has to compile."""
        self.words.searcher(method)
        list(self.words.answers([self.words.index.tables.glosses[0]], method=method))
        self.ready.add(method)


class Library:
    """Opens the default index and method at once, and the others when they are first asked for."""

    def __init__(self, settings: Settings) -> None:
        self.index = settings.index
        self.methods = {name: name for name in METHODS}  # the name in requests -> the method or folder
        self.method = self._offer(settings.method)
        runs = [self._offer(run) for run in settings.runs]
        default = _Open(ReverseDictionary.load(self.index), set())
        self._open, self._opening = {self.index: default}, Lock()
        for method in (self.method, *runs):
            default.prepare(self.methods[method])
        default.words.sieve.prepare()
        # More threads for one method only fight over the interpreter's lock.
        self._quick = {method: _Lane(1, MAX_WAITING) for method in self.methods.values()}
        self._long, self._loading = _Lane(2, MAX_WAITING_LONG), _Lane(8, MAX_WAITING)

    async def run(
        self,
        index: str,
        method: str,
        work: Callable[[ReverseDictionary, str], Result],
        *,
        long: bool = False,
    ) -> Result:
        """Calls `work` with a dictionary and a method. Loading and `long` work hold up no other search."""
        index, method = index or self.index, method or self.method
        if method not in self.methods:
            raise RevdictError(f"There is no method {method[:80]!r}. Use {', '.join(self.methods)}.")
        method = self.methods[method]
        opened = self._current(index)
        if opened is None or method not in opened.ready:
            opened = await self._loading.run(lambda: self._load(index, method))
        return await (self._long if long else self._quick[method]).run(partial(work, opened.words, method))

    def _offer(self, method: str) -> str:
        name = method if is_method(method) else Path(method).resolve().name
        if self.methods.setdefault(name, method) != method:
            raise RevdictError(f"Two methods would be called {name!r}. Rename the folder {method}.")
        return name

    def _current(self, index: str) -> _Open | None:
        """The open dictionary, unless it has been rebuilt or removed since."""
        opened = self._open.get(index)
        folder = opened.words.index.folder if opened else None
        return opened if folder and folder.exists() else None

    def _load(self, index: str, method: str) -> _Open:
        with self._opening:
            if (opened := self._current(index)) is None:
                self._open.pop(index, None)
                if index not in (names := shelf.names()):
                    message = (
                        f"There is no index {index[:80]!r}. Use {', '.join(names)}, or run 'revdict build'."
                    )
                    raise HTTPException(404, message)
                opened = self._open[index] = _Open(ReverseDictionary.load(index), set())
        opened.prepare(method)
        return opened
