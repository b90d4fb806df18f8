"""Compiles the search loops with Numba."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

import numba

from revdict.preprocessing.arrays import Array

_P = ParamSpec("_P")
_R = TypeVar("_R")


def kernel(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Compiled at the first call, and cached beside the source or else in the user's cache folder."""
    try:
        return numba.njit(cache=True, nogil=True, error_model="numpy")(function)
    except RuntimeError:  # neither can be written to
        return numba.njit(nogil=True, error_model="numpy")(function)


def frozen(array: Array) -> Array:
    """A read-only view. Numba compiles a kernel anew for writable arrays; stored ones are read-only."""
    view = array.view()
    view.flags.writeable = False
    return view
