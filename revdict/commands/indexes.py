"""`revdict build`, `revdict list` and `revdict remove`."""

import json
from collections.abc import Sequence
from pathlib import Path

from revdict import shelf
from revdict.commands import Parser
from revdict.methods import DEFAULT_METHOD, METHODS, is_method, make_searcher
from revdict.preprocessing.downloads import catalogue
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.lemmatizers import Simplemma
from revdict.preprocessing.names import FLOOD
from revdict.preprocessing.progress import say
from revdict.preprocessing.readers import ReadOptions
from revdict.preprocessing.sources import read_sources


def build(arguments: Sequence[str]) -> None:
    parser = _build_parser()
    given = parser.parse_intermixed_args(arguments)
    if not is_method(given.method):
        parser.error(f"{given.method!r} is not a method; use {', '.join(METHODS)}")
    try:
        "".encode(given.encoding or "utf-8")
    except LookupError:
        parser.error(f"{given.encoding!r} is not an encoding; use a name such as cp1252, cp1251 or utf-16")
    Simplemma(given.lang)  # refuses an unknown language before any file is read
    options = ReadOptions(
        given.word_column, given.definition_column, given.pos_column, given.encoding, given.keep_names
    )
    is_folder = given.encoder and Path(given.encoder).is_dir()
    index = shelf.build_index(
        given.name,
        lambda: read_sources(given.sources, given.lang, options),
        replace=given.replace,
        encoder=str(Path(given.encoder).resolve()) if is_folder else given.encoder,
        prepare=lambda index: make_searcher(index, given.method),
    )
    method = "" if given.method == DEFAULT_METHOD else f" --method {given.method}"
    say(
        f"Built {given.name!r}: {len(index.tables.words):,} words, {len(index.tables.glosses):,} definitions."
    )
    say(f'Search it with: revdict "DESCRIPTION" --index {given.name}{method}')


def _build_parser() -> Parser:
    parser = Parser(prog="revdict build", description="Index one or more dictionaries under a name.")
    add = parser.add_argument
    add("name", metavar="NAME", help="what to call the index")
    named = ", ".join(["wordnet", *catalogue()])
    add("sources", metavar="SOURCE", nargs="+", help=f"a file, a folder or one of: {named}")
    add(
        "--lang",
        required=True,
        type=str.lower,
        metavar="XX",
        help="the language of the words, such as en or fr",
    )
    add("--replace", action="store_true", help="replace an index of that name, once the new one is whole")
    add("--method", default=DEFAULT_METHOD, help="the search method to get ready (default: %(default)s)")
    add(
        "--encoder",
        default="",
        metavar="NAME_OR_FOLDER",
        help="a sentence encoder for hybrid, if not its own",
    )
    add("--keep-names", action="store_true", help=f"keep people and places in a source with over {FLOOD:,}")
    add = parser.add_argument_group(
        "glossaries", "Give a column by its name, or by its number from 1 if there is no header row."
    ).add_argument
    add("--word-column", default="", metavar="COLUMN")
    add("--definition-column", default="", metavar="COLUMN")
    add("--pos-column", default="", metavar="COLUMN", help="the part of speech")
    add("--encoding", default="", help="for text that is not UTF-8 or UTF-16, such as cp1252")
    return parser


def show(arguments: Sequence[str]) -> None:
    parser = Parser(prog="revdict list", description="Show each index, with its size, sources and licences.")
    parser.add_argument("--json", action="store_true", help="print a JSON object on a line for each index")
    as_json = parser.parse_args(arguments).json
    if not shelf.names():
        say("There is no index yet. A first search builds 'en'; 'revdict build' makes others.")
    for name in shelf.names():
        try:
            listing = shelf.describe(name)
        except RevdictError as error:  # one damaged index must not hide the others
            print(json.dumps({"name": name, "error": str(error)}) if as_json else f"{name}  {error}")
            continue
        if as_json:
            sources = [source._asdict() for source in listing.sources]
            print(json.dumps(listing._asdict() | {"sources": sources}, ensure_ascii=False))
        else:
            size = f"{listing.words:,} words, {listing.senses:,} definitions, {listing.bytes / 1e6:,.1f} MB"
            print(f"{name}  ({listing.lang})  {size}")
            for source in listing.sources:
                print(f"    {source.name}: {source.licence or 'no licence stated'}")


def remove(arguments: Sequence[str]) -> None:
    parser = Parser(prog="revdict remove", description="Delete an index. Its source files are not touched.")
    parser.add_argument("name", metavar="NAME")
    name = parser.parse_args(arguments).name
    shelf.remove_index(name)
    say(f"Removed {name!r}.")
