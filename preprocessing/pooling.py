"""Pools sources into one list of senses, and counts what each gave."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from revdict.preprocessing.cleaning import gloss_key
from revdict.preprocessing.lexicon import SLUR, Sense
from revdict.preprocessing.readers import Dropped
from revdict.preprocessing.slurs import slur_label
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
    """Senses as they arrive. A gloss repeated under a headword is kept once, where it first stood."""

    def __init__(self) -> None:
        self.senses: dict[int, Sense] = {}
        self._numbers = count()
        self._seen: dict[tuple[str, str], int] = {}  # (word, gloss key) -> its sense
        self._unseen: list[int] = []  # not yet in `_seen`, which WordNet alone never needs

    def add_wordnet(self, senses: Iterable[Sense], tally: Tally) -> None:
        """Adds synsets, which are distinct even where their glosses agree."""
        self._catch_up()
        for sense in senses:
            if new := self._new_words(sense, gloss_key(sense.gloss), tally) if self._seen else sense:
                number = next(self._numbers)
                self.senses[number] = new
                self._unseen.append(number)
                tally.kept += len(new.words)

    def add(self, senses: Iterable[Sense], tally: Tally) -> None:
        """Adds rows. Those that share an id and a gloss become one sense with several words."""
        self._catch_up()
        synsets: dict[tuple[str, str, str], int] = {}
        joining: dict[int, list[Sense]] = {}
        for sense in senses:
            key = gloss_key(sense.gloss)
            if new := self._new_words(sense, key, tally):
                number = own = next(self._numbers)
                if new.id:
                    number = synsets.setdefault((new.id, new.gloss, new.pos), own)
                if number == own:
                    self.senses[number] = new
                else:
                    joining.setdefault(number, []).append(new)
                self._note(new, key, number)
                tally.kept += len(new.words)
        for number, others in joining.items():
            self.senses[number] = _joined([self.senses[number], *others])

    def drop(self, numbers: Iterable[int], reason: Dropped, tally: Tally) -> None:
        for number in numbers:
            rows = len(self.senses.pop(number).words)
            tally.kept -= rows
            tally.dropped[reason] += rows

    def _note(self, sense: Sense, key: str, number: int) -> None:
        for word in sense.words:
            self._seen[normalize(word), key] = number

    def _catch_up(self) -> None:
        for number in self._unseen:
            self._note(self.senses[number], gloss_key(self.senses[number].gloss), number)
        self._unseen.clear()

    def _new_words(self, sense: Sense, key: str, tally: Tally) -> Sense | None:
        earlier = [self._seen.get((normalize(word), key), -1) for word in sense.words]
        fresh = [i for i, number in enumerate(earlier) if number not in self.senses]
        if len(fresh) == len(earlier):
            return sense
        tally.dropped[Dropped.REPEATED] += len(earlier) - len(fresh)
        if SLUR in sense.labels:  # the copy that stays must not lose the warning
            for number in earlier:
                if (kept := self.senses.get(number)) and SLUR not in kept.labels and len(kept.words) == 1:
                    self.senses[number] = replace(kept, labels=(*kept.labels, SLUR))
        return sense.keeping(fresh) if fresh else None


def _joined(rows: Sequence[Sense]) -> Sense:
    """One synset from its rows. A word that is a slur doesn't make its synonyms so."""
    words = tuple(word for row in rows for word in row.words)
    labels = dict.fromkeys(label for row in rows for label in row.labels)
    if SLUR in labels and not all(SLUR in row.labels for row in rows):
        del labels[SLUR]
        slurs = (word for row in rows if SLUR in row.labels for word in row.words)
        labels |= dict.fromkeys(slur_label(normalize(word)) for word in slurs)
    examples = tuple(dict.fromkeys(example for row in rows for example in row.examples))
    return replace(rows[0], words=words, labels=tuple(labels), examples=examples, counts=(), numbers=())
