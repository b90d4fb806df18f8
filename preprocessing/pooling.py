"""Pools sources into one list of senses, and counts what each gave."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from revdict.preprocessing.cleaning import gloss_key
from revdict.preprocessing.lexicon import SLUR, Sense
from revdict.preprocessing.readers import Dropped
from revdict.preprocessing.text import normalize


@dataclass
class Tally:
    """The rows of one source. A row is one word with one definition."""

    kept: int = 0
    dropped: Counter[Dropped] = field(default_factory=Counter)

    def reasons(self) -> str:
        return ", ".join(f"{n:,} {reason}" for reason, n in self.dropped.most_common() if n)

    def __str__(self) -> str:
        total = self.dropped.total()
        return f"kept {self.kept:,} rows, dropped {total:,}" + (f": {self.reasons()}" if total else "")


class Pool:
    """Senses in the order added. A gloss repeated under a headword stays where it first stood."""

    def __init__(self) -> None:
        self.senses: list[Sense] = []
        self._places: dict[tuple[str, str], int] = {}  # (word, gloss key) -> its sense
        self._keyed = 0  # how many senses `_places` covers; a lone wordnet never needs it

    def add_wordnet(self, senses: Iterable[Sense], tally: Tally) -> None:
        """Adds synsets, which are distinct even where their glosses agree."""
        self._catch_up()
        for sense in senses:
            if new := self._new_words(sense, gloss_key(sense.gloss), tally) if self._places else sense:
                self.senses.append(new)
                tally.kept += len(new.words)

    def add(self, senses: Iterable[Sense], tally: Tally) -> None:
        """Adds rows. Those that share an id and a gloss become one sense with several words."""
        self._catch_up()
        synsets: dict[tuple[str, str, str], int] = {}
        joining: dict[int, list[str]] = {}
        for sense in senses:
            key = gloss_key(sense.gloss)
            if new := self._new_words(sense, key, tally):
                place = end = len(self.senses)
                if new.id:
                    place = synsets.setdefault((new.id, new.gloss, new.pos), end)
                if place == end:
                    self.senses.append(new)
                else:
                    joining.setdefault(place, []).extend(new.words)
                self._places.update(((normalize(word), key), place) for word in new.words)
                tally.kept += len(new.words)
        for place, words in joining.items():
            first = self.senses[place]
            self.senses[place] = replace(first, words=(*first.words, *words), counts=(), numbers=())
        self._keyed = len(self.senses)

    def _catch_up(self) -> None:
        for place in range(self._keyed, len(self.senses)):
            key = gloss_key(self.senses[place].gloss)
            self._places.update(((normalize(word), key), place) for word in self.senses[place].words)
        self._keyed = len(self.senses)

    def _new_words(self, sense: Sense, key: str, tally: Tally) -> Sense | None:
        earlier = [self._places.get((normalize(word), key)) for word in sense.words]
        fresh = [i for i, place in enumerate(earlier) if place is None]
        if len(fresh) == len(earlier):
            return sense
        tally.dropped[Dropped.REPEATED] += len(earlier) - len(fresh)
        if SLUR in sense.labels:  # the copy that stays must not lose the warning
            for place in earlier:
                if place is not None and SLUR not in (kept := self.senses[place]).labels:
                    self.senses[place] = replace(kept, labels=(*kept.labels, SLUR))
        return sense.keeping(fresh) if fresh else None
