"""StarDict and dictd dictionaries, opened by PyGlossary, which is an extra because it is under the GPL."""

import logging
import re
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from revdict.preprocessing.errors import RevdictError, require_extra
from revdict.preprocessing.lexicon import Sense
from revdict.preprocessing.readers import Dropped, Rows
from revdict.preprocessing.readers.articles import article_senses
from revdict.preprocessing.readers.files import open_bytes, plain_name
from revdict.preprocessing.text import fold

FORMATS = {".ifo": "Stardict", ".index": "DictOrg"}
_READABLE = 0.99  # the share of listed entries that a whole dictionary has text for
_MID_SENTENCE = re.compile(r"(?<=[a-zà-ÿ] )[^\W\d]+")


def read_articles(path: Path, lang: str) -> Rows:
    articles: dict[tuple[str, int], list[Sense]] = {}
    for word, article in _entries(path):
        if word.startswith(("00-database", "00database")):  # dictd's own metadata
            continue
        if lang == "fr" and word.isupper():
            word = word.partition(", ")[0]  # "AIMÉ, ÉE" gives the feminine ending
        key = fold(word), hash(article)
        if key in articles:  # an index may list a word again without its accents
            yield Dropped.REPEATED
            if word.isascii():
                continue
        articles[key] = article_senses(word, article)
    yield from (Dropped.REFERENCE for senses in articles.values() if not senses)
    yield from _in_natural_case([sense for senses in articles.values() for sense in senses])


def _entries(path: Path) -> Iterator[tuple[str, str]]:
    require_extra("pyglossary", "Reading StarDict and dictd files", "pyglossary")
    from pyglossary.glossary_v2 import Glossary

    logging.getLogger("pyglossary").setLevel(logging.CRITICAL + 1)
    Glossary.init()
    glossary = Glossary()
    number = 0
    with _decompressed(path) as copy:
        try:
            glossary.directRead(str(copy), formatName=FORMATS[path.suffix.lower()])
            listed = len(glossary)
            for entry in glossary:
                if not entry.isData():
                    number += 1
                    yield entry.l_term[0], entry.defi
            if number < listed * _READABLE:  # it skips what lies past the end of the file
                raise EOFError(f"its index lists {listed:,} entries")
        except Exception as error:  # its readers let through whatever a damaged file causes
            cause = str(error).replace(str(copy.parent), str(path.parent))
            problem = f"the dictionary is cut off or lacks a file ({cause})"
            raise RevdictError(f"{path}, entry {number + 1}: {problem}. Get it again.") from error
        finally:
            glossary.cleanup()


@contextmanager
def _decompressed(path: Path) -> Iterator[Path]:
    """A plain copy of the dictionary. PyGlossary would decompress from the start at every backward seek."""
    with TemporaryDirectory(prefix="revdict-") as folder:
        for ending in (path.suffix, ".idx", ".idx.gz", ".dict", ".dict.dz"):
            if (part := path.with_suffix(ending)).exists():
                with open_bytes(part, lambda: 1) as binary, Path(folder, plain_name(part)).open("wb") as copy:
                    shutil.copyfileobj(binary, copy)
        yield Path(folder, path.name)


def _in_natural_case(senses: Sequence[Sense]) -> Iterator[Sense]:
    """Printed dictionaries capitalise every headword. Then only those that glosses capitalise stay so."""
    if len(senses) < 100 or sum(sense.words[0][:1].islower() for sense in senses) > len(senses) / 4:
        yield from senses
        return
    uses = Counter(token for sense in senses for token in _MID_SENTENCE.findall(sense.gloss))
    for sense in senses:
        lower, capitalised = sense.words[0].lower(), sense.words[0].capitalize()
        yield replace(sense, words=(capitalised if uses[capitalised] > 2 * uses[lower] + 1 else lower,))
