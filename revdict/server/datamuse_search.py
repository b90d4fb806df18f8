"""Answers Datamuse's queries from an index."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from revdict.api import ReverseDictionary
from revdict.filters.cmudict import arpabet
from revdict.filters.options import WILDCARDS, Filters, read_filters, read_word
from revdict.filters.sieve import favouring
from revdict.filters.sounds import Sounds
from revdict.preprocessing.arrays import Array
from revdict.preprocessing.errors import DescriptionError, RevdictError
from revdict.preprocessing.lexicon import PARTS_OF_SPEECH
from revdict.preprocessing.ranking import Allowed, best_allowed
from revdict.preprocessing.text import fold, normalize
from revdict.server.related import related, spelled_like, starting_nearly

RELATED = {
    "rel_syn": (),
    "rel_ant": ("antonym",),
    "rel_spc": ("hypernym", "instance_hypernym"),
    "rel_gen": ("hyponym", "instance_hyponym"),
    "rel_com": ("part_meronym", "member_meronym", "substance_meronym"),
    "rel_par": ("part_holonym", "member_holonym", "substance_holonym"),
}
SOUNDING = {
    "rel_rhy": Sounds.rhymes,
    "rel_nry": Sounds.near_rhymes,
    "rel_hom": Sounds.homophones,
    "rel_cns": Sounds.same_consonants,
}
_TAGS = {"noun": "n", "verb": "v", "adjective": "adj", "adverb": "adv"}
_TOP_SCORE = 1001
_FUSION = 10  # the larger, the less the first few places count
_TOPIC_WEIGHT = 2
_MENDED_STARTS = range(4, 25)

Groups = Sequence[Array]  # words that meet a constraint, the best group first


class Datamuse:
    def __init__(self, words: ReverseDictionary, method: str) -> None:
        self._words, self._method = words, method
        self._tables, self._sieve = words.index.tables, words.sieve
        self._visible = self._sieve.allowed(Filters())

    def find(self, ml: str, sp: str, sl: str, relations: Mapping[str, Sequence[str]], k: int) -> list[int]:
        """The words that meet every constraint: by meaning if one is given, else by nearness and use."""
        wild = not WILDCARDS.isdisjoint(sp)
        filters, meaning = read_filters(pattern=sp if wild else "", sounds_like=sl)
        constraints = list(self._relations(relations))
        if not wild and read_word("value of sp", sp):
            constraints.append(spelled_like(self._tables, sp))
        if meaning := f"{ml} {meaning}".strip():
            return self._meaning(meaning, k, self._meeting(filters, constraints))
        return self._best(filters, constraints, k) if filters.narrow or constraints else []

    def suggest(self, start: str, k: int) -> list[int]:
        """The commonest words with this start. Failing that, those that a typo or the sound leads to."""
        folded = fold(start)
        if not folded:
            return []
        wild = not WILDCARDS.isdisjoint(folded)
        found = self._best(Filters().matching(folded if wild else f"{folded}*"), [], k)
        if found or wild or len(folded) not in _MENDED_STARTS:
            return found
        _, _, one_typo, *two_typos = spelled_like(self._tables, start)
        alike = self._sieve.sounds.alike(folded) if self._tables.lang == "en" else []
        groups = [one_typo, starting_nearly(self._tables, folded), *two_typos, *alike]
        return self._best(Filters(), [groups], k)

    def by_topics(self, words: list[int], topics: str) -> list[int]:
        """The same words, with those that fit the topics moved up."""
        allowed = Allowed(self._sieve.mask(np.array(words, np.intp)), self._visible.senses)
        merits = {word: 1 / (_FUSION + place) for place, word in enumerate(words)}
        for place, word in enumerate(self._meaning(topics, len(words), allowed) if words else ()):
            merits[word] += _TOPIC_WEIGHT / (_FUSION + place)
        return sorted(words, key=merits.__getitem__, reverse=True)

    def items(self, words: list[int], metadata: str, echo: str = "") -> list[dict[str, Any]]:
        """Datamuse's form of the words, after `echo` if there is one."""
        if "s" in metadata or "r" in metadata:
            _ = self._sieve.sounds  # refuses other languages, also when nothing was found
        texts = {self._tables.words[word]: word for word in words}
        if echo := normalize(echo):
            texts = {echo: self._tables.words.find(echo)} | texts
        return [
            self._item(text, word, _TOP_SCORE - place, metadata, ["query"] if text == echo else [])
            for place, (text, word) in enumerate(texts.items())
        ]

    def _relations(self, relations: Mapping[str, Sequence[str]]) -> Iterator[Groups]:
        for name, texts in relations.items():
            for text in texts:
                folded = read_word(f"value of {name}", text)
                if name in SOUNDING:
                    yield [SOUNDING[name](self._sieve.sounds, folded)]
                elif RELATED[name] and not len(self._tables.relations.kinds):
                    raise RevdictError(
                        f"{name} needs a wordnet's relations, which this dictionary lacks. Drop it."
                    )
                else:
                    yield related(self._tables, text, RELATED[name], self._visible.senses)

    def _meeting(self, filters: Filters, constraints: Sequence[Groups]) -> Allowed:
        words, senses = self._sieve.allowed(filters)
        for groups in constraints:
            words = words & self._sieve.mask(np.concatenate([np.empty(0, np.intp), *groups]))
        return Allowed(words, senses)

    def _best(self, filters: Filters, constraints: Sequence[Groups], k: int) -> list[int]:
        merits = self._sieve.merits(filters)
        for groups in constraints:
            merits = favouring(merits, groups)
        return best_allowed(merits, k, self._meeting(filters, constraints)).words.tolist()

    def _meaning(self, description: str, k: int, allowed: Allowed) -> list[int]:
        try:
            query = self._words.query(description, self._method)
        except DescriptionError:
            return []
        (hits,) = self._words.searcher(self._method).top([query], k, allowed)
        return hits.words.tolist()

    def _item(self, text: str, word: int, score: int, metadata: str, tags: list[str]) -> dict[str, Any]:
        tables = self._tables
        item: dict[str, Any] = {"word": text, "score": score}
        if "p" in metadata or "d" in metadata:
            own = tables.entry_sense[tables.word_entries.row(word)].tolist() if word >= 0 else []
            senses = {
                s: _TAGS.get(PARTS_OF_SPEECH[tables.sense_pos[s]], "u")
                for s in own
                if self._visible.senses[s]
            }
            if "p" in metadata:
                tags += dict.fromkeys(senses.values()) or ["u"]
            if "d" in metadata and senses:
                item["defs"] = [f"{pos}\t{tables.glosses[sense]}" for sense, pos in senses.items()]
        if "s" in metadata:
            item["numSyllables"] = self._sieve.sounds.count(fold(text))
        if "r" in metadata:
            sound = "".join(self._sieve.sounds.guess(fold(text))[:1])
            tags.append(f"pron:{' '.join(arpabet(sound))}")
        if "f" in metadata:
            zipf = float(tables.word_zipf[word]) if word >= 0 else 0
            tags.append(f"f:{10 ** (zipf - 3) if zipf else 0:.6f}")
        return item | ({"tags": tags} if tags else {})
