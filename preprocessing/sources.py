"""From the sources that a user names to one clean Lexicon."""

from collections.abc import Sequence
from pathlib import Path

from revdict.preprocessing.cleaning import clean, without_flood_of_names
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.lexicon import Lexicon, Sense, Source
from revdict.preprocessing.pooling import Pool, Tally
from revdict.preprocessing.progress import say
from revdict.preprocessing.readers import Dropped, ReadOptions
from revdict.preprocessing.readers.files import plain_name
from revdict.preprocessing.readers.glossary import read_glossary
from revdict.preprocessing.readers.wordnet import WORDNET, embedded_wordnet


def read_sources(sources: Sequence[str], lang: str, options: ReadOptions | None = None) -> Lexicon:
    """Reads, cleans and pools `sources`, each a path or a name, and reports on each to standard error."""
    options = options or ReadOptions()
    pool, credits = Pool(), []
    for name in sources:
        tally = Tally()
        if name == WORDNET.name:
            source = WORDNET
            pool.add_wordnet(embedded_wordnet().senses, tally)
        else:
            source, senses = Source(plain_name(Path(name)).stem), []
            for row in read_glossary(Path(name), options):
                row = clean(row, lang, source.name) if isinstance(row, Sense) else row
                if isinstance(row, Sense):
                    senses.append(row)
                else:
                    tally.dropped[row] += 1
            kept = without_flood_of_names(senses, lang)
            tally.dropped[Dropped.NAME] += len(senses) - len(kept)
            if not kept:
                raise RevdictError(f"{name} has no definitions. Check the file.")
            pool.add(kept, tally)
        credits.append(source)
        say(f"{source.name}: {tally}")
    return Lexicon(lang, pool.senses, tuple(credits))
