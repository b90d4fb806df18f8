"""Which of the files on the command line belong to which language."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from revdict.preprocessing.errors import RevdictError
from revdict.training.options import LANGUAGES, MULTI

_STATED = re.compile(r"([a-z]{2,3})=(.+)")
_NAMED_SOURCE = re.compile(r"(?:wiktionary|omw)-([a-z]{2,3})")
_PREFIX = re.compile(r"([a-z]{2,3})[-_.]")


def by_language(option: str, values: Sequence[str], langs: Sequence[str]) -> dict[str, list[str]]:
    """Sorts values by `fr=PATH`, a name like `fr-words.tsv` or `wiktionary-fr`, or else the one language."""
    found: dict[str, list[str]] = {}
    for value in values:
        lang, name = _labelled(value, {*LANGUAGES, *langs})
        if lang is None and (len(langs) > 1 or MULTI in langs):
            raise RevdictError(f"Say which language {value} is for, as in: {option} fr={value}")
        found.setdefault(lang or (langs[0] if langs else "en"), []).append(name)
    return found


def file_by_language(
    option: str, values: Sequence[str], langs: Sequence[str], used: Collection[str]
) -> dict[str, Path]:
    """At most one file for each language. At least one of them must be for a language that is `used`."""
    files = {}
    for lang, names in by_language(option, values, langs).items():
        if len(names) > 1:
            raise RevdictError(f"{option} has {len(names)} files for {lang}. Give one for each language.")
        files[lang] = Path(names[0])
        if not files[lang].is_file():
            raise RevdictError(f"There is no file {names[0]}. Check the path after {option}.")
    if files and files.keys().isdisjoint(used):
        raise RevdictError(
            f"By its name, {values[0]} is not for {', '.join(used)}. "
            f"If it is, write: {option} {next(iter(used))}=PATH"
        )
    return files


def _labelled(value: str, known: Collection[str]) -> tuple[str | None, str]:
    if stated := _STATED.fullmatch(value):
        return stated[1], str(Path(stated[2]).expanduser())
    if value in ("wordnet", "oewn"):
        return "en", value
    if named := _NAMED_SOURCE.fullmatch(value):
        return named[1], value
    prefix = _PREFIX.match(Path(value).name.lower())
    return prefix[1] if prefix and prefix[1] in known else None, value
