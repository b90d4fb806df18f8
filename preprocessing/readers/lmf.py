"""WN-LMF, the XML format of wordnets, in versions 1.0 to 1.4."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from xml.parsers import expat

from revdict.preprocessing.lexicon import RELATIONS, Relation, Sense
from revdict.preprocessing.readers import Dropped, Lemma, Licence, Rows, is_other_language
from revdict.preprocessing.readers.files import fault, open_bytes
from revdict.preprocessing.readers.wordnet import synset_id

_KINDS = {kind: kind for kind in RELATIONS} | {
    "holo_member": "member_holonym", "holo_substance": "substance_holonym", "holo_part": "part_holonym",
    "mero_member": "member_meronym", "mero_substance": "substance_meronym", "mero_part": "part_meronym",
    "domain_topic": "topic", "domain_region": "region", "exemplifies": "usage",
}  # fmt: skip
_OMW_SYNSET = re.compile(r"omw-(?!en\d)[\w-]+-(\d{8})-([nvasr])")  # numbered as in WordNet 3.0
_TEXTS = {"Definition", "ILIDefinition", "Example", "Count"}


@dataclass(slots=True)
class _Member:
    """What LMF calls a Sense: one word in one synset."""

    id: str
    entry: str
    synset: str
    number: int
    count: int = 0
    relations: list[tuple[str, str]] = field(default_factory=list)
    examples: list[str] = field(default_factory=list)


@dataclass(slots=True)
class _Synset:
    pos: str
    ili: str
    order: list[str]
    definition: str = ""
    relations: list[tuple[str, str]] = field(default_factory=list)
    examples: list[str] = field(default_factory=list)


class _Wordnet:
    """Gathers a file's entries and synsets from the parser's events. No tree is built."""

    def __init__(self, lang: str) -> None:
        self.lang = lang
        self.licences: dict[str, None] = {}
        self.words: dict[str, str] = {}  # by entry
        self.members: dict[str, _Member] = {}
        self.synsets: dict[str, _Synset] = {}
        self.foreign_members = 0
        self.root = ""
        self._foreign = False
        self._entry, self._place = "", 0
        self._owner: _Member | _Synset | None = None
        self._text: list[str] | None = None

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.root = self.root or tag
        get = attributes.get
        if tag in ("SynsetRelation", "SenseRelation"):
            if self._owner and (kind := _KINDS.get(get("relType", ""))):
                self._owner.relations.append((kind, get("target", "")))
        elif tag in _TEXTS:
            self._text = []
        elif tag in ("LexicalEntry", "ExternalLexicalEntry"):
            self._entry, self._place = get("id", ""), 0
        elif tag == "Lemma":
            self.words[self._entry] = get("writtenForm", "")
        elif tag == "Sense" and self._foreign:
            self.foreign_members += 1
        elif tag == "Sense":
            self._place += 1
            number = _whole(get("n", ""), self._place)
            self._owner = member = _Member(get("id", ""), self._entry, get("synset", ""), number)
            self.members[member.id or str(len(self.members))] = member
        elif tag == "Synset":
            synset = _Synset(get("partOfSpeech", ""), get("ili", ""), get("members", "").split())
            self._owner = self.synsets[get("id", "")] = synset
        elif tag in ("Lexicon", "LexiconExtension"):
            self._foreign = is_other_language(get("language", ""), self.lang)
            if not self._foreign and get("license"):
                self.licences[attributes["license"]] = None

    def text(self, text: str) -> None:
        if self._text is not None:
            self._text.append(text)

    def end(self, tag: str) -> None:
        owner = self._owner
        if tag in ("Sense", "Synset"):
            self._owner = None
        elif tag in _TEXTS:
            text, self._text = "".join(self._text or ()).strip(), None
            if owner and tag == "Example":
                owner.examples.append(text.strip('"'))
            elif isinstance(owner, _Member):
                owner.count += _whole(text, 0)
            elif owner:
                owner.definition = owner.definition or text

    def relations(self, key: str, members: list[_Member]) -> tuple[Relation, ...]:
        relations = [Relation(kind, target) for kind, target in self.synsets[key].relations]
        for member in members:
            for kind, target in member.relations:
                if (other := self.members.get(target)) and other.entry in self.words:
                    ends = self.words[member.entry], self.words[other.entry]
                    relations.append(Relation(kind, other.synset, *ends))
        return tuple(relations)


def read_lmf(path: Path, lang: str) -> Rows:
    """A sense for each synset. One without a definition borrows that of the same concept in English."""
    wordnet = _parse(path, lang)
    if wordnet.licences:
        yield Licence(", ".join(wordnet.licences))
    yield from [Dropped.LANGUAGE] * wordnet.foreign_members
    concepts = {
        s.ili: s.definition for s in wordnet.synsets.values() if s.ili not in ("", "in") and s.definition
    }
    grouped: dict[str, list[_Member]] = defaultdict(list)
    for member in wordnet.members.values():
        if member.synset in wordnet.synsets and member.entry in wordnet.words:
            grouped[member.synset].append(member)
        else:  # it extends a wordnet in another file
            yield Dropped.EMPTY
    for key, synset in wordnet.synsets.items():
        if not (members := grouped.get(key)):
            continue
        places = {name: i for i, name in enumerate(synset.order)}
        members.sort(key=lambda member: places.get(member.id, places.get(member.entry, len(places))))
        words = tuple(wordnet.words[member.entry] for member in members)
        if lang != "en" and (omw := _OMW_SYNSET.fullmatch(key)):
            yield from (Lemma(synset_id(*omw.groups()), word) for word in words)
            if synset.definition:
                yield Sense(words, synset.definition, synset.pos, tuple(synset.examples))
            continue
        yield Sense(
            words,
            synset.definition or concepts.get(synset.ili, ""),
            synset.pos,
            (*synset.examples, *(example for member in members for example in member.examples)),
            id=key,
            relations=wordnet.relations(key, members),
            counts=tuple(member.count for member in members),
            numbers=tuple(member.number for member in members),
        )


def _parse(path: Path, lang: str) -> _Wordnet:
    wordnet, parser = _Wordnet(lang), expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = wordnet.start
    parser.EndElementHandler = wordnet.end
    parser.CharacterDataHandler = wordnet.text
    with open_bytes(path, lambda: parser.CurrentLineNumber) as binary:
        try:
            while wordnet.root in ("", "LexicalResource"):
                block = binary.read(1 << 16)
                parser.Parse(block, not block)
                if not block:
                    return wordnet
        except (expat.ExpatError, LookupError, ValueError) as error:  # the last two: an unknown encoding
            if wordnet.root in ("", "LexicalResource"):
                problem = f"the XML is cut off or malformed ({str(error).partition(':')[0]}). Get it again."
                raise fault(path, parser.ErrorLineNumber, problem) from None
    raise fault(path, 1, f"this is <{wordnet.root}>, not a WN-LMF wordnet. Convert it to CSV or JSON.")


def _whole(text: str, default: int) -> int:
    return int(text) if text.isdecimal() and len(text) < 8 else default
