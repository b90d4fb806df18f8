"""Compiles a Lexicon into the arrays that `Tables` reads."""

import json
from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from math import log1p

import numpy as np

from revdict.preprocessing.arrays import Array, Ragged, pack_strings, starts_of
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.frequencies import Form, language_forms, token_frequencies, word_frequencies
from revdict.preprocessing.function_words import function_words
from revdict.preprocessing.lemmatizers import Simplemma
from revdict.preprocessing.lexicon import PARTS_OF_SPEECH, RELATIONS, Lexicon, Source
from revdict.preprocessing.slurs import set_slurs_apart
from revdict.preprocessing.tables import Tables
from revdict.preprocessing.text import fold, normalize, tidy, tokenize


def compile_lexicon(lexicon: Lexicon) -> Tables:
    if not lexicon.senses:
        raise RevdictError(
            "The dictionary has no definitions. Check its language and any word list that cuts it."
        )
    senses = set_slurs_apart(lexicon.senses)
    lexicon = Lexicon(lexicon.lang, senses, lexicon.sources)
    word_ids = {word: i for i, word in enumerate(lexicon.words)}
    frequencies = token_frequencies(lexicon.lang)
    licences = dict(lexicon.sources)
    sources = {name: i for i, name in enumerate(dict.fromkeys([*licences, *(s.source for s in senses)]))}
    label_sets = {labels: i for i, labels in enumerate(dict.fromkeys(s.labels for s in senses))}
    about = {
        "lang": lexicon.lang,
        "sources": [Source(name, licences.get(name, "")) for name in sources],
        "label_sets": list(label_sets),
    }
    arrays: dict[str, Array] = {
        "about": np.frombuffer(json.dumps(about).encode(), np.uint8),
        "word_zipf": word_frequencies(lexicon.words, frequencies),
        "sense_pos": np.array([PARTS_OF_SPEECH.index(s.pos) for s in senses], np.uint8),
        "sense_labels": np.array([label_sets[s.labels] for s in senses], np.int32),
        "sense_source": np.array([sources[s.source] for s in senses], np.int32),
        **pack_strings("words", lexicon.words, searchable=True),
        **pack_strings("glosses", (tidy(s.gloss) for s in senses)),
        **pack_strings("examples", ("\n".join(map(tidy, s.examples)) for s in senses)),
        **pack_strings("sense_ids", (s.id for s in senses)),
        **pack_strings("spellings", (tidy(word) for s in senses for word in s.words)),
    }
    arrays |= _entries(lexicon, word_ids, arrays["sense_source"], arrays["sense_pos"])
    arrays |= _relations(lexicon, word_ids)
    arrays |= _terms(lexicon, word_ids, frequencies)
    return Tables(arrays)


def _entries(lexicon: Lexicon, word_ids: dict[str, int], source: Array, pos: Array) -> dict[str, Array]:
    senses = lexicon.senses
    words = np.array([word_ids[normalize(word)] for s in senses for word in s.words], np.int32)
    sense_words = Ragged(starts_of([len(s.words) for s in senses]), words)
    sense = sense_words.owners()
    counts = np.array([n for s in senses for n in s.counts or [0] * len(s.words)], np.int32)
    stated = np.array([n for s in senses for n in s.numbers or [0] * len(s.words)], np.int32)

    group = (words.astype(np.int64) * (source.max() + 1) + source[sense]) * len(PARTS_OF_SPEECH) + pos[sense]
    order = np.lexsort((stated, group))
    numbers = np.empty(len(words), np.int32)
    numbers[order] = np.arange(len(words)) - group[order].searchsorted(group[order])

    likeliest = np.lexsort((numbers, -counts, source[sense]))
    return {
        **sense_words.arrays("sense_words"),
        **Ragged.grouping(words[likeliest], likeliest, len(word_ids)).arrays("word_entries"),
        "entry_sense": sense,
        "entry_count": counts,
        "entry_number": numbers,
    }


def _relations(lexicon: Lexicon, word_ids: dict[str, int]) -> dict[str, Array]:
    """Relations whose other end is no longer in the lexicon are left out."""
    places = {(s.source, s.id): i for i, s in enumerate(lexicon.senses) if s.id}
    kinds = {kind: i for i, kind in enumerate(RELATIONS)}
    flat = array("i")
    for i, sense in enumerate(lexicon.senses):
        for kind, target_id, word, target_word in sense.relations:
            target = places.get((sense.source, target_id))
            ends = [word_ids.get(normalize(end), -1) for end in (word, target_word)] if word else [-1, -1]
            if target is not None and not (word and -1 in ends):
                flat.extend((i, target, kinds[kind], *ends))
    owner, targets, kind_ids, words, target_words = np.array(flat, np.int32).reshape(-1, 5).T.copy()
    return {
        **Ragged.grouping(owner, targets, len(lexicon.senses)).arrays("relations"),
        "relation_kinds": kind_ids.astype(np.uint8),
        "relation_words": words,
        "relation_target_words": target_words,
    }


def _terms(lexicon: Lexicon, word_ids: dict[str, int], frequencies: dict[str, float]) -> dict[str, Array]:
    """Terms for every text, and the table from forms to terms, which spares a query the lemmatizer."""
    tokens: dict[str, int] = defaultdict(count().__next__)
    texts = {
        "sense_terms": _numbered((s.gloss for s in lexicon.senses), tokens),
        "example_terms": _numbered((" ".join(s.examples) for s in lexicon.senses), tokens),
        "word_terms": _numbered(lexicon.words, tokens),
    }
    uses = np.bincount(np.concatenate([text.values for text in texts.values()]), minlength=len(tokens))
    forms = dict(language_forms(lexicon.lang))
    lemmatizer = Simplemma(lexicon.lang)
    favour: dict[str, float] = {}
    # The dictionary has a say in how to spell a form.
    for token, n in zip(tokens, uses.tolist(), strict=True):
        form, zipf = fold(token), frequencies.get(token, 0.0)
        usual = forms.get(form)
        if zipf + log1p(n) > favour.get(form, usual.zipf if usual else -1):
            lemma = usual.lemma if usual and usual.spelling == token else lemmatizer.lemma(token)
            forms[form], favour[form] = Form(token, zipf, lemma, True), zipf + log1p(n)

    stop = function_words(lexicon.lang)
    term_ids: dict[str, int] = {}
    term_word = []
    token_term = np.full(len(tokens), -1, np.int32)
    for i, token in enumerate(tokens):
        if (form := fold(token)) not in stop:
            lemma = forms[form].lemma
            term = fold(lemma)
            if term not in term_ids:
                term_ids[term] = len(term_ids)
                term_word.append(word_ids.get(lemma, -1))
            token_term[i] = term_ids[term]
    for word, i in word_ids.items():  # a lemma that is no headword stands for a form of it that is one
        if word in tokens and (found := token_term[tokens[word]]) >= 0 and term_word[found] < 0:
            term_word[found] = i

    form_term = [-1 if form in stop else term_ids.get(fold(found.lemma), -1) for form, found in forms.items()]
    arrays: dict[str, Array] = {
        **pack_strings("terms", term_ids, searchable=True),
        **pack_strings("forms", forms, searchable=True),
        **pack_strings("form_spellings", (form.spelling for form in forms.values())),
        "term_word": np.array(term_word, np.int32),
        "form_term": np.array(form_term, np.int32),
        "form_zipf": np.array([form.zipf for form in forms.values()], np.float32),
        "form_sound": np.array([form.sound for form in forms.values()]),
    }
    for name, text in texts.items():
        terms = token_term[text.values]
        kept = terms >= 0
        arrays |= Ragged(starts_of(kept)[text.starts], terms[kept]).arrays(name)
    return arrays


def _numbered(texts: Iterable[str], tokens: dict[str, int]) -> Ragged:
    starts, values = array("q", [0]), array("i")
    for text in texts:
        values.extend(map(tokens.__getitem__, tokenize(text)))
        starts.append(len(values))
    return Ragged(np.array(starts, np.int64), np.array(values, np.int32))
