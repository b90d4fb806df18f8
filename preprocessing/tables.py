"""Tables: a Lexicon as arrays, which every search method reads. `compiling.py` makes them.

- A *word* is a normalized headword, and a *sense* is a gloss.
- An *entry* is one word in one sense. Entries are numbered sense by sense.
- A *term* is the folded lemma of a content word, as glosses and descriptions are matched on.
- A *form* is a folded token that the language or the dictionary has.
"""

import json
from typing import NamedTuple

from revdict.preprocessing.arrays import Array, Arrays, Ragged, Strings
from revdict.preprocessing.lexicon import PARTS_OF_SPEECH, RELATIONS, Lexicon, Relation, Sense, Source


class Relations(NamedTuple):
    """`targets.row(sense)` are senses; the other arrays run beside `targets.values`."""

    targets: Ragged
    kinds: Array  # places in RELATIONS
    words: Array  # -1 where the relation holds between whole senses
    target_words: Array


class Tables:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        about = json.loads(arrays["about"].tobytes())
        self.lang: str = about["lang"]
        self.sources = tuple(Source(*source) for source in about["sources"])
        self.label_sets: list[tuple[str, ...]] = [tuple(labels) for labels in about["label_sets"]]

        self.words = Strings(arrays, "words")  # sorted, searchable
        self.word_zipf = arrays["word_zipf"]  # 0 where unknown
        self.word_entries = Ragged.stored(arrays, "word_entries")  # the likeliest sense first
        self.word_terms = Ragged.stored(arrays, "word_terms")

        self.glosses = Strings(arrays, "glosses")
        self.sense_words = Ragged.stored(arrays, "sense_words")  # a place in its values is an entry
        self.sense_terms = Ragged.stored(arrays, "sense_terms")  # the gloss's, in order, with repeats
        self.example_terms = Ragged.stored(arrays, "example_terms")
        self.sense_pos = arrays["sense_pos"]  # places in PARTS_OF_SPEECH
        self.sense_labels = arrays["sense_labels"]  # places in label_sets
        self.sense_source = arrays["sense_source"]  # places in sources
        self.relations = Relations(
            Ragged.stored(arrays, "relations"),
            arrays["relation_kinds"],
            arrays["relation_words"],
            arrays["relation_target_words"],
        )

        self.spellings = Strings(arrays, "spellings")  # by entry
        self.entry_word = self.sense_words.values
        self.entry_sense = arrays["entry_sense"]
        self.entry_count = arrays["entry_count"]
        self.entry_number = arrays["entry_number"]  # from 0, within a word, source and part of speech

        self.terms = Strings(arrays, "terms")  # searchable
        self.term_word = arrays["term_word"]  # -1 where the term is no headword
        self.forms = Strings(arrays, "forms")  # searchable
        self.form_spellings = Strings(arrays, "form_spellings")  # the commonest, with its accents
        self.form_term = arrays["form_term"]  # -1 for function words, and lemmas that the dictionary lacks
        self.form_zipf = arrays["form_zipf"]
        self.form_sound = arrays["form_sound"]  # false where it may be a misspelling

    def words_of(self, terms: Array) -> Array:
        """The headwords of those terms that have one."""
        words = self.term_word[terms]
        return words[words >= 0]

    def spelling(self, word: int) -> str:
        """How a word is written in its likeliest sense."""
        return self.spellings[int(self.word_entries.row(word)[0])]

    def lexicon(self) -> Lexicon:
        """The Lexicon that these tables were compiled from."""
        ids, examples = list(Strings(self.arrays, "sense_ids")), Strings(self.arrays, "examples")
        spellings, words = list(self.spellings), [*self.words, ""]
        counts, numbers = self.entry_count.tolist(), (self.entry_number + 1).tolist()
        links = self.relations
        columns = (links.kinds, links.targets.values, links.words, links.target_words)
        relations = [
            Relation(RELATIONS[kind], ids[target], words[word], words[target_word])
            for kind, target, word, target_word in zip(*(column.tolist() for column in columns), strict=True)
        ]
        entries, linked = self.sense_words.starts.tolist(), links.targets.starts.tolist()
        senses = [
            Sense(
                words=tuple(spellings[entries[i] : entries[i + 1]]),
                gloss=gloss,
                pos=PARTS_OF_SPEECH[self.sense_pos[i]],
                examples=tuple(examples[i].splitlines()),
                labels=self.label_sets[self.sense_labels[i]],
                id=ids[i],
                relations=tuple(relations[linked[i] : linked[i + 1]]),
                counts=tuple(counts[entries[i] : entries[i + 1]]),
                numbers=tuple(numbers[entries[i] : entries[i + 1]]),
                source=self.sources[self.sense_source[i]].name,
            )
            for i, gloss in enumerate(self.glosses)
        ]
        return Lexicon(self.lang, senses, self.sources)
