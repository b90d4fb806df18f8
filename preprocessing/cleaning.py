"""Cleans the rows of a real dictionary: markup, labels, and rows that define nothing."""

import html
import re
from collections.abc import Sequence
from dataclasses import replace

from revdict.preprocessing.cleaning_rules import rules
from revdict.preprocessing.labels import split_labels, with_slur, without_labels
from revdict.preprocessing.lexicon import Sense
from revdict.preprocessing.parts_of_speech import part_of_speech
from revdict.preprocessing.readers import Dropped
from revdict.preprocessing.text import TOKEN, fold, normalize, tidy

MAX_WORD = 200  # characters
MAX_GLOSS = 20_000
FLOOD = 1_000  # a source with more names than this loses the obscure ones
SYNSET_ID = re.compile(r"\d{8}-[nvasr]$")

_WELL_KNOWN = 3.0  # Zipf frequency
_CAPITAL_CITY = re.compile(r"capital|столиц", re.IGNORECASE)
_MAY_HAVE_MARKUP = re.compile(r"[<&\[{_]|''|\*\*|\(\s*\)| [,.]")
_TAGS = "a|b|i|u|em|strong|span|small|big|sub|sup|font|abbr|code|tt|math|chem|nowiki|cite|q|s"
_MARKUP = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"<ref\b[^<>]*>[^<]*</ref>|<ref\b[^<>]*/>|<!--[^<>]*-->", ""),
        (r"(?i)</?(?:br|p|div|li|ul|ol)(?: \w+=[^<>]*)? ?/?>", " "),
        (rf"(?i)</?(?:{_TAGS})(?: \w+=[^<>]*)?>", ""),
        (r"\{\{(?:lb|lbl|label)\|\w+\|([^{}]*)\}\}", lambda match: f"({match[1].replace('|', ', ')})"),
        (r"\{\{(?:l|m|w|ll)\|(?:[^{}|]*\|)*([^{}|]*)\}\}", r"\1"),
        (r"\{\{[^{}]*\}\}", ""),
        (r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]", r"\1"),
        (r"'{2,5}|\*\*(?=\w)(?<!\w\*\*)|(?<=\w)\*\*(?!\w)", ""),
        (r" ?\[(?:\d{1,2}\.?,? ?)+\](?!\w)| ?\(\s*\)", ""),  # references to numbered senses; emptied brackets
        (r"(?<=[^\W\d_]{2})_(?=[^\W\d_]{2})", " "),
        (r" (?=[,.](?: |$))", ""),
    )
]


def gloss_key(gloss: str) -> str:
    """What near-copies of a gloss share: its words, without labels, markup, punctuation, accents or case."""
    text = strip_markup(gloss)
    return " ".join(TOKEN.findall(fold(without_labels(text))) or TOKEN.findall(fold(text)))


def strip_markup(text: str) -> str:
    """Tidy text without what HTML and wiki markup left in it."""
    text = tidy(text)
    if not _MAY_HAVE_MARKUP.search(text):
        return text
    for pattern, replacement in _MARKUP:
        text = pattern.sub(replacement, text)
    return tidy(re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text))


def clean(sense: Sense, lang: str, source: str) -> Sense | Dropped:
    """The sense as it is indexed, or the reason to leave it out."""
    if len(sense.gloss) > MAX_GLOSS or any(len(word) > MAX_WORD for word in sense.words):
        return Dropped.TOO_LONG
    words = tuple(dict.fromkeys(filter(None, map(tidy, sense.words))))
    if not words or not sense.gloss.strip():
        return Dropped.EMPTY
    gloss, labels = split_labels(strip_markup(sense.gloss))
    bare, patterns = without_labels(gloss) if gloss.startswith("(") else gloss, rules(lang)
    if not TOKEN.search(gloss) or patterns.placeholder.match(bare):
        return Dropped.PLACEHOLDER
    if not SYNSET_ID.search(sense.id):  # a wordnet has no such rows, so there a match would be a false one
        if patterns.form.match(bare):
            return Dropped.FORM
        if patterns.reference.match(bare):
            return Dropped.REFERENCE
    return replace(
        sense,
        words=words,
        gloss=gloss,
        pos=part_of_speech(sense.pos),
        examples=tuple(filter(None, (strip_markup(e) for e in sense.examples if len(e) <= MAX_GLOSS))),
        labels=with_slur((*sense.labels, *labels), sense.gloss),
        source=source,
    )


def without_flood_of_names(senses: Sequence[Sense], lang: str) -> Sequence[Sense]:
    """Drops surnames, given names, obscure places and their inhabitants, if there are more than FLOOD."""
    patterns = rules(lang)
    names: set[int] = set()
    places: set[int] = set()
    for i, sense in enumerate(senses):
        if not SYNSET_ID.search(sense.id):
            gloss, proper = sense.gloss, not sense.words[0].islower()
            gloss = without_labels(gloss) if gloss.startswith("(") else gloss
            if patterns.inhabitant.match(gloss) or (proper and patterns.person.match(gloss)):
                names.add(i)
            elif proper and patterns.place.match(gloss):
                places.add(i)
    if len(names) + len(places) <= FLOOD:
        return senses
    from revdict.preprocessing.frequencies import token_frequencies

    zipf = token_frequencies(lang)
    common = {word for sense in senses for word in sense.words if word.islower()}
    for i in places:  # a village called Rue owes its frequency to the common word
        word = normalize(senses[i].words[0])
        famous = zipf.get(word, 0) >= _WELL_KNOWN and word not in common
        if not (famous or _CAPITAL_CITY.search(senses[i].gloss)):
            names.add(i)
    return [sense for i, sense in enumerate(senses) if i not in names]
