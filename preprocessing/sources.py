"""From the sources that a user names to one clean Lexicon."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from revdict.preprocessing.cleaning import MAX_WORD, clean, clean_word
from revdict.preprocessing.downloads import Published, catalogue, download
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.lexicon import Lexicon, Sense, Source
from revdict.preprocessing.names import flood_of_names
from revdict.preprocessing.pooling import Pool, Tally
from revdict.preprocessing.progress import progress_bar, say
from revdict.preprocessing.readers import Dropped, Lemma, Licence, ReadOptions
from revdict.preprocessing.readers.archives import ARCHIVE
from revdict.preprocessing.readers.files import plain_name
from revdict.preprocessing.readers.formats import read_rows
from revdict.preprocessing.readers.omw import linked_senses
from revdict.preprocessing.readers.wordnet import WORDNET, embedded_wordnet
from revdict.preprocessing.text import normalize, tidy


@dataclass
class _Reading:
    """One source, and what has been learnt of it so far."""

    given: str  # as the user typed it
    name: str
    published: Published | None = None
    licence: str = ""
    tally: Tally = field(default_factory=Tally)
    lemmas: list[Lemma] = field(default_factory=list)


def read_sources(sources: Sequence[str], lang: str, options: ReadOptions | None = None) -> Lexicon:
    """Reads, cleans and pools `sources`, each a path or a name, and reports on each to standard error."""
    readings = _plan(sources, lang)
    pool = Pool()
    for reading in readings:
        _read(reading, pool, lang, options or ReadOptions())
        if not reading.lemmas:
            _report(reading, lang)
    credits = [Source(reading.name, reading.licence) for reading in readings]
    if linked := [reading for reading in readings if reading.lemmas]:
        _link(linked, pool, lang)
        if not any(reading.given == WORDNET.name for reading in readings):
            credits.append(Source("WordNet's glosses", WORDNET.licence))
    order = {reading.name: place for place, reading in enumerate(readings)}
    return Lexicon(lang, sorted(pool.senses.values(), key=lambda sense: order[sense.source]), tuple(credits))


def _plan(sources: Sequence[str], lang: str) -> list[_Reading]:
    """Checks every source before the slow work starts, and gives each a name of its own."""
    known = {WORDNET.name: Published("", WORDNET.licence, "en"), **catalogue()}
    readings: list[_Reading] = []
    for given in dict.fromkeys(map(str, sources)):
        published, path = known.get(given), Path(given)
        if published and published.lang not in ("", lang):
            raise RevdictError(
                f"{given} has no words in {lang!r}. Leave it out, or use --lang {published.lang}."
            )
        if not published and not (given and path.exists()):
            raise RevdictError(
                f"{given!r} is neither a file nor a source. Give a path, or: {', '.join(known)}."
            )
        stem = path.resolve().name if path.is_dir() else plain_name(Path(ARCHIVE.sub(".zip", given))).stem
        stem = name = given if published else tidy(stem)
        taken = {reading.name for reading in readings} | (set() if published else known.keys() & set(sources))
        for number in range(2, len(taken) + 2):
            name = f"{stem} ({number})" if name in taken else name
        readings.append(_Reading(given, name, published, published.licence if published else ""))
    return readings


def _read(reading: _Reading, pool: Pool, lang: str, options: ReadOptions) -> None:
    if reading.published and not reading.published.url:
        pool.add_wordnet(embedded_wordnet().senses, reading.tally)
        return
    path = download(reading.name, reading.published) if reading.published else Path(reading.given)
    try:
        pool.add(_cleaned(reading, path, lang, options), reading.tally)
    except RevdictError:
        if reading.published:  # a damaged download would otherwise fail every later build too
            path.unlink()
        raise
    if not options.keep_names:
        own = {number: sense for number, sense in pool.senses.items() if sense.source == reading.name}
        pool.drop(flood_of_names(own, lang), Dropped.NAME, reading.tally)


def _cleaned(reading: _Reading, path: Path, lang: str, options: ReadOptions) -> Iterator[Sense]:
    with progress_bar(f"Reading {reading.name}", None, "rows") as bar:
        for row in read_rows(path, lang, options):
            bar.update()
            if isinstance(row, Sense):
                cleaned = clean(row, lang, reading.name)
                if isinstance(cleaned, Sense):
                    yield cleaned
                else:
                    reading.tally.dropped[cleaned] += len(row.words) or 1
            elif isinstance(row, Lemma):
                reading.lemmas.append(row)
            elif isinstance(row, Licence):
                reading.licence = reading.licence or tidy(row.text)
            else:
                reading.tally.dropped[row] += 1


def _link(readings: Sequence[_Reading], pool: Pool, lang: str) -> None:
    """Merges these sources' lemmas by synset. The senses go under the name of the first source."""
    synsets = {sense.id: sense for sense in embedded_wordnet().senses}
    spellings: dict[str, dict[str, str]] = {}  # synset -> normalized word -> as first spelled
    for reading in readings:
        for synset, lemma in reading.lemmas:
            word, dropped = clean_word(lemma), reading.tally.dropped
            if synset not in synsets:
                dropped[Dropped.NO_SYNSET] += 1
            elif not any(map(str.isalnum, word)) or len(word) > MAX_WORD:
                dropped[Dropped.EMPTY] += 1
            elif normalize(word) in spellings.setdefault(synset, {}):
                dropped[Dropped.REPEATED] += 1
            else:
                spellings[synset][normalize(word)] = word
                reading.tally.kept += 1
        _report(reading, lang)
    words = {synset: list(found.values()) for synset, found in spellings.items()}
    pool.add_wordnet(linked_senses(words, synsets, readings[0].name), Tally())


def _report(reading: _Reading, lang: str) -> None:
    """Refuses a source that has nothing of use. One that only repeats an earlier source is no mistake."""
    tally = reading.tally
    if not tally.kept and not tally.dropped[Dropped.REPEATED]:
        found = f"its rows are {tally.reasons()}" if tally.dropped.total() else "it has no rows"
        advice = "Check --lang." if tally.dropped[Dropped.LANGUAGE] else "Check the file."
        raise RevdictError(f"{reading.given} has no definitions of words in {lang!r}: {found}. {advice}")
    say(f"{reading.name}: {tally}")
