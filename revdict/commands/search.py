"""`revdict DESCRIPTION`: one look-up, a batch of them, or a prompt."""

import argparse
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from functools import cache, partial
from io import TextIOWrapper
from pathlib import Path
from typing import Any

from revdict import __version__
from revdict.api import MAX_K, ReverseDictionary
from revdict.commands import Parser, run
from revdict.commands.printing import print_answer
from revdict.filters.options import ORDERS, FilterOptions, read_filters
from revdict.methods import DEFAULT_METHOD, METHODS
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.progress import say
from revdict.preprocessing.text import tidy
from revdict.shelf import DEFAULT

_ABOUT = """\
Describe a thing, get the word. With no description and no filter, opens a prompt.

  revdict "place where bees live"
  revdict "frozen water" --pattern 'i*' --pos noun
  revdict 'bl*:snow'
  revdict --rhymes table --syllables 3
"""
_OTHER_COMMANDS = """\
commands (each has its own --help):
  revdict search DESCRIPTION   this look-up, also for a description that starts with a command's name
  revdict build NAME SOURCE    index a dictionary
  revdict list                 show the indexes
  revdict remove NAME          delete an index
  revdict serve                serve the web page and the HTTP APIs
  revdict train                train the neural models
  revdict evaluate             compare methods and models
"""
_FIRST_OPTION = re.compile(r"(?:^|\s)(?=--[a-z]|-k\s*[0-9]|-h\s*$)")


def _parser() -> Parser:
    parser = Parser(
        prog="revdict",
        usage="revdict [search] [DESCRIPTION | --batch FILE] [options]",
        description=_ABOUT,
        epilog=_OTHER_COMMANDS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("description", nargs="*", metavar="DESCRIPTION", help="what the word means")
    add("-k", type=int, default=10, metavar="N", help=f"how many words, up to {MAX_K:,} (default: 10)")
    add("--index", default=DEFAULT, metavar="NAME", help=f"the dictionary (default: {DEFAULT})")
    add(
        "--method",
        default=DEFAULT_METHOD,
        help=f"{', '.join(METHODS)} or a run folder (default: %(default)s)",
    )
    add("--order", choices=ORDERS, help=f"how to arrange those words (default: {ORDERS[0]})")
    add("--explain", action="store_true", help="show why each word matched")
    add("--json", action="store_true", help="print a line of JSON for each description")
    add("--batch", metavar="FILE", help="look up each line of FILE; - is standard input")
    add("--version", action="version", version=f"revdict {__version__}")
    add = parser.add_argument_group("filters, which also work without a description").add_argument
    add("--pos", action="append", help="noun, verb, adjective, adverb or other; several with commas")
    add("--pattern", help="* any run, ? a letter, @ a vowel, # a consonant: 'b*r'")
    add("--starts-with", metavar="LETTERS", help="the first letter or letters")
    add("--length", metavar="N[-M]", help="how many letters: 5, 5-7 or 5-")
    add("--syllables", metavar="N[-M]", help="how many syllables (English)")
    add("--rhymes", metavar="WORD", help="rhymes with WORD (English)")
    add("--sounds-like", metavar="WORD", help="sounds like WORD, which may be misspelled (English)")
    add("--slurs", action="store_true", help="also show senses that the dictionary labels as slurs")
    return parser


def main(arguments: Sequence[str]) -> int | None:
    options = _parser().parse_intermixed_args(arguments)
    narrow = read_filters(**_filters(options))[0].narrow
    if options.batch is not None:
        return _batch(options)
    if options.description or narrow or options.pattern:
        _look_up(ReverseDictionary.load(options.index), options)
        return None
    return _prompt(options)


def _filters(options: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(options, name) for name in FilterOptions.__optional_keys__}


def _look_up(words: ReverseDictionary, options: argparse.Namespace) -> None:
    description = " ".join(options.description)
    answer = words.answer(
        description, options.k, options.method, explain=options.explain, **_filters(options)
    )
    print_answer(answer, as_json=options.json)
    if not answer.matches and not options.json:
        say("No word fits. Try other words, or fewer filters.")


def _batch(options: argparse.Namespace) -> int:
    from revdict.preprocessing.readers.queries import read_lines

    if options.description:
        raise RevdictError("Both a description and --batch were given. Leave one out.")
    lines = _input_lines() if options.batch == "-" else read_lines(Path(options.batch))
    words = ReverseDictionary.load(options.index)
    answers = words.answers(lines, options.k, options.method, explain=options.explain, **_filters(options))
    status = 0
    for number, answer in enumerate(answers, 1):
        print_answer(answer, as_json=options.json, in_batch=True)
        if answer.error:
            say(f"revdict: Description {number}, {answer.query[:40]!r}: {answer.error}")
            status = 2
    return status


def _prompt(options: argparse.Namespace) -> int:
    """Answers line after line. A line may end with options, which hold for that line."""
    load = cache(ReverseDictionary.load)
    load(options.index).searcher(options.method)
    typed = sys.stdin.isatty()
    if typed:
        with suppress(ImportError):
            import readline  # noqa: F401  # gives input() editing and history
        say("Describe a word. Options may follow, as in: frozen water --pattern i* -k 5. Ctrl-D leaves.")

    def respond(line: str, _: Sequence[str]) -> None:
        import shlex

        description, *rest = _FIRST_OPTION.split(line, maxsplit=1)
        try:
            flags = shlex.split("".join(rest))
        except ValueError as error:
            raise RevdictError(f"The options can't be read: {error}. Close the quotation.") from error
        with suppress(SystemExit):  # after --help
            own = _parser().parse_args(flags, copy(options))
            own.description = [description, *own.description]
            _look_up(load(own.index), own)

    status = 0
    for line in _input_lines("> " if typed else ""):
        status = run(partial(respond, line), ()) or status
    if typed:
        say("")
    return 0 if typed else status


def _input_lines(prompt: str = "") -> Iterator[str]:
    """The lines of standard input that aren't empty."""
    if isinstance(sys.stdin, TextIOWrapper):
        sys.stdin.reconfigure(errors="strict", newline=None)
    on_screen = sys.stdout.isatty()
    try:
        while True:
            print("" if on_screen else prompt, end="", file=sys.stderr, flush=True)
            if line := tidy(input(prompt if on_screen else "")):
                yield line
    except EOFError:
        return
    except UnicodeDecodeError as error:
        raise RevdictError(f"The input is not {error.encoding} text. Save it as UTF-8.") from error
