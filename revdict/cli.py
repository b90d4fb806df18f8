"""The `revdict` command. A subcommand is imported only when it runs, to keep look-ups quick."""

import sys
from collections.abc import Sequence
from importlib import import_module

from revdict.commands import run

_COMMANDS = {
    "search": "revdict.commands.search:main",
    "build": "revdict.commands.indexes:build",
    "list": "revdict.commands.indexes:show",
    "remove": "revdict.commands.indexes:remove",
    "serve": "revdict.commands.serve:main",
    "train": "revdict.train:main",
    "evaluate": "revdict.evaluate:main",
}


def _dispatch(arguments: Sequence[str]) -> int | None:
    name, *rest = arguments if arguments and arguments[0] in _COMMANDS else ["search", *arguments]
    module, _, function = _COMMANDS[name].partition(":")
    return getattr(import_module(module), function)(rest)


def main(arguments: Sequence[str] | None = None) -> int:
    return run(_dispatch, sys.argv[1:] if arguments is None else arguments)
