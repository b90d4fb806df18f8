"""Cleans the rows of a real dictionary: markup, labels, and rows that define nothing."""

import html
import re
from dataclasses import replace

from revdict.preprocessing.cleaning_rules import rules
from revdict.preprocessing.labels import split_labels, without_labels
from revdict.preprocessing.lexicon import Sense
from revdict.preprocessing.parts_of_speech import part_of_speech
from revdict.preprocessing.readers import Dropped
from revdict.preprocessing.slurs import slur_labels
from revdict.preprocessing.text import TOKEN, fold, tidy

MAX_WORD = 200  # characters
MAX_GLOSS = 20_000
SYNSET_ID = re.compile(r"\d{8}-[nvasr]$")

_MAY_HAVE_MARKUP = re.compile(r"[<&\[{#◆]|''|\*\*|\(\s*\)| [,.]")
_WORD_MARKUP = re.compile(r"</\w+>|&#?\w+;|\[\[|''")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_TAGS = "a|b|i|u|em|strong|span|small|big|sub|sup|font|abbr|code|tt|math|chem|nowiki|cite|q|s"
_INLINE_TAG = re.compile(rf"</?(?:{_TAGS})(?: \w+=[^<>]*)?>", re.IGNORECASE)
_MARKUP = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"<ref\b[^<>]*>[^<]*</ref>|<ref\b[^<>]*/>|<!--[^<>]*-->|&lt;!--[^&]*--&gt;", ""),
        (r"(?i)</?(?:br|p|div|li|ul|ol)(?: \w+=[^<>]*)? ?/?>", " "),
        (r"\{\{(?:lb|lbl|label)\|\w+\|([^{}]*)\}\}", lambda match: f"({match[1].replace('|', ', ')})"),
        (r"\{\{(?:l|m|w|ll)\|(?:[^{}|]*\|)*([^{}|]*)\}\}", r"\1"),
        (r"\{\{[^{}]*\}\}", ""),
        (r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]", r"\1"),
        (r"(?<!\w)('{2,5}|\*\*)(\w.{0,200}?)\1", r"\2"),
        (
            r" \[(?:\d{1,2}(?!\d)\.?,? ?)++\](?!\w)|(?:^| )\(\s*\)",
            "",
        ),  # references to numbered senses; emptied brackets
        (r" ?◆.*|(?<! #)(?: #)++$", ""),  # what Russian Wiktionary leaves of examples and empty senses
        (r" (?=[,.](?: |$))", ""),
    )
]


def gloss_key(gloss: str) -> str:
    """What near-copies of a gloss share: its words, without labels, markup, punctuation, accents or case."""
    text = strip_markup(gloss)
    return " ".join(TOKEN.findall(fold(without_labels(text))) or TOKEN.findall(fold(text)))


def strip_markup(text: str) -> str:
    """Tidy text without what HTML, wiki markup or a terminal left in it."""
    text = tidy(_COLOUR_CODE.sub("", text) if "\x1b" in text else text)
    if not _MAY_HAVE_MARKUP.search(text):
        return text
    if "</" in text:  # a tag that nothing closes is being talked about
        text = _INLINE_TAG.sub("", text)
    for pattern, replacement in _MARKUP:
        text = pattern.sub(replacement, text)
    return tidy(re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text))


def clean_word(word: str) -> str:
    """A headword without markup. Its underscores and brackets stay, as in `max_len` and `printf()`."""
    return strip_markup(word) if _WORD_MARKUP.search(word) else tidy(word)


def clean(sense: Sense, lang: str, source: str) -> Sense | Dropped:
    """The sense as it is indexed, or the reason to leave it out."""
    if len(sense.gloss) > MAX_GLOSS or any(len(word) > MAX_WORD for word in sense.words):
        return Dropped.TOO_LONG
    places: dict[str, int] = {}  # each word, and where it first stands
    for place, word in enumerate(map(clean_word, sense.words)):
        if word:
            places.setdefault(word, place)
    if not places or not sense.gloss.strip():
        return Dropped.EMPTY
    if len(places) < len(sense.words):
        sense = sense.keeping(list(places.values()))
    gloss, labels = split_labels(strip_markup(sense.gloss))
    bare, patterns = without_labels(gloss) if gloss.startswith("(") else gloss, rules(lang)
    if not TOKEN.search(gloss) or patterns.placeholder.match(bare):
        return Dropped.PLACEHOLDER
    if not SYNSET_ID.search(sense.id):  # a wordnet has no such rows, so there a match would be a false one
        if patterns.form.match(bare):
            return Dropped.FORM
        if patterns.reference.match(bare):
            return Dropped.REFERENCE
    words, labels = tuple(places), (*sense.labels, *labels)
    return replace(
        sense,
        id=tidy(sense.id),
        words=words,
        gloss=gloss,
        pos=part_of_speech(sense.pos),
        examples=tuple(filter(None, (strip_markup(e) for e in sense.examples if len(e) <= MAX_GLOSS))),
        labels=tuple(dict.fromkeys((*labels, *slur_labels(words, sense.gloss, labels)))),
        source=source,
    )
