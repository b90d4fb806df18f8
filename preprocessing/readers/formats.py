"""Chooses the reader for a file, folder or archive, by its name and its first lines."""

from itertools import islice
from pathlib import Path

from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.readers import ReadOptions, Rows
from revdict.preprocessing.readers.archives import ARCHIVE, unpacked
from revdict.preprocessing.readers.files import pieces, plain_name
from revdict.preprocessing.readers.glossary import read_glossary
from revdict.preprocessing.readers.json_glossary import read_json
from revdict.preprocessing.readers.lmf import read_lmf
from revdict.preprocessing.readers.omw import TAB_ROW, read_omw
from revdict.preprocessing.readers.stardict import FORMATS, read_articles
from revdict.preprocessing.readers.table import WORKBOOKS
from revdict.preprocessing.readers.wordnet import database_files, read_wordnet

_JSON = (".json", ".jsonl", ".ndjson")
_DICTIONARIES = (*FORMATS, *WORKBOOKS, *_JSON, ".xml", ".tab", ".tsv", ".csv")


def read_rows(path: Path, lang: str, options: ReadOptions) -> Rows:
    suffix = plain_name(path).suffix.lower()
    if path.is_dir():
        return _read_folder(path, path, lang, options)
    if ARCHIVE.search(path.name):
        return _read_archive(path, lang, options)
    if suffix in FORMATS:
        return read_articles(path, lang)
    if suffix in (".dict", ".idx"):
        raise RevdictError(f"{path} is one part of a dictionary. Name the .ifo or .index file beside it.")
    if suffix in (".xls", ".ods", ".numbers"):
        raise RevdictError(f"{path} is in a spreadsheet format that can't be read. Save it as .xlsx or CSV.")
    if suffix == ".xml":
        return read_lmf(path, lang)
    if suffix in WORKBOOKS:
        return read_glossary(path, lang, options)
    if not path.is_file():
        raise RevdictError(f"{path} is a pipe or a device, which can be read only once. Save it to a file.")
    top = list(
        islice((text.lstrip() for _, text in pieces(path, options.encoding) if not text.isspace()), 20)
    )
    if suffix in _JSON or (suffix not in (".csv", ".tsv") and top[0].startswith(("{", "[{", "[\n"))):
        return read_json(path, lang, options)
    if top[0].startswith(("<?xml", "<!DOCTYPE", "<LexicalResource")):
        return read_lmf(path, lang)
    if any((row := TAB_ROW.match(text)) and row[4] == "lemma" for text in top):
        return read_omw(path, lang, options.encoding)
    return read_glossary(path, lang, options)


def _read_archive(path: Path, lang: str, options: ReadOptions) -> Rows:
    with unpacked(path) as folder:
        try:
            yield from _read_folder(folder, path, lang, options)
        except RevdictError as error:
            raise RevdictError(str(error).replace(str(folder), str(path))) from error


def _read_folder(folder: Path, shown: Path, lang: str, options: ReadOptions) -> Rows:
    """A WordNet database, or the one dictionary in the folder or up to two levels below it."""
    paths = [path for depth in ("*", "*/*", "*/*/*") for path in sorted(folder.glob(depth))]
    for place in [folder, *filter(Path.is_dir, paths)]:
        if database_files(place).keys() - {"index.sense"}:
            return read_wordnet(place, "")
    found = [path for path in paths if plain_name(path).suffix.lower() in _DICTIONARIES and path.is_file()]
    if len(found) != 1:
        some = ", ".join(str(path.relative_to(folder)) for path in found[:5])
        holds = f"{len(found)} dictionaries ({some})" if found else "no dictionary"
        raise RevdictError(f"{shown} holds {holds}. Name the files to read.")
    return read_rows(found[0], lang, options)
