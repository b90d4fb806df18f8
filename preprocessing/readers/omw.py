"""Open Multilingual Wordnet: words of other languages, linked to the synsets of WordNet 3.0."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from revdict.preprocessing.lexicon import SLUR, Relation, Sense
from revdict.preprocessing.readers import Dropped, Lemma, Licence, Rows, is_other_language
from revdict.preprocessing.readers.files import fault, lines
from revdict.preprocessing.readers.wordnet import synset_id

TAB_ROW = re.compile(r"(\d{8})-([nvasr])\t(?:([\w-]+):)?(\w+)[\w:]*\t(.*)")


def read_omw(path: Path, lang: str, encoding: str = "") -> Rows:
    """A tab file's lemmas, and a sense for each definition that it has in its own language."""
    stated = lang
    words: dict[str, list[str]] = {}
    definitions: list[tuple[str, str]] = []
    for number, line in lines(path, encoding):
        if line.startswith("#"):
            header = line.strip().split("\t")  # name, language, address, licence
            if number == 1 and len(header) >= 4:
                stated = header[1]
                yield Licence(header[3].strip())
        elif row := TAB_ROW.match(line):
            offset, pos, code, kind, text = row.groups()
            synset = synset_id(offset, pos)
            if kind not in ("lemma", "def"):
                continue
            if is_other_language(code or stated, lang):
                yield Dropped.LANGUAGE
            elif kind == "def":
                definitions.append((synset, text.rpartition("\t")[2]))
            elif text.endswith("GAP!"):  # the language has no word for this synset
                yield Dropped.PLACEHOLDER
            else:
                word = text.partition("\t")[0].replace("_", " ")
                words.setdefault(synset, []).append(word)
                yield Lemma(synset, word)
        elif not line.isspace():
            raise fault(path, number, "the line is cut off or not 'SYNSET, lemma, WORD'. Get the file again.")
    for synset, gloss in definitions:
        yield Sense(tuple(words.get(synset, ())), gloss, synset[-1])


def linked_senses(
    words: Mapping[str, Sequence[str]], synsets: Mapping[str, Sense], source: str
) -> Iterator[Sense]:
    """A sense for each synset that has `words`, with its English gloss, part of speech and relations."""
    for key, english in synsets.items():
        if own := tuple(words.get(key, ())):
            relations = dict.fromkeys(
                Relation(r.kind, r.target) for r in english.relations if r.target in words
            )
            yield Sense(
                own,
                english.gloss,
                english.pos,
                labels=(SLUR,) if SLUR in english.labels else (),
                id=key,
                relations=tuple(relations),
                counts=(max(english.counts),) * len(own),  # a meaning common in English is common elsewhere
                source=source,
            )
