"""Dictionaries' names for parts of speech, mapped to the Lexicon's."""

from functools import lru_cache

from revdict.preprocessing.text import fold, tokenize

_NAMES = {
    "noun": """n nn noun nouns name propn proper pl nom nm nf sm sf subst substantif sustantivo nombre sust
        sostantivo sost nome существительное сущ""",
    "verb": "v vb vt vi vtr verb verbs imp verbe verbo глагол гл",
    "adjective": """a s j adj adjective adjectives superl compar adjectif adjetivo aggettivo agg
        прилагательное прил""",
    "adverb": "r adv adverb adverbs adverbe adverbio avverbio avv наречие нареч",
}
_PARTS = {fold(name): part for part, names in _NAMES.items() for name in names.split()}


@lru_cache(maxsize=4096)
def part_of_speech(label: str) -> str:
    """One of PARTS_OF_SPEECH. Of several, as in "a. & n.", the first counts."""
    tokens = tokenize(fold(label))
    if tokens[:2] in (["s", "m"], ["s", "f"]):  # "s. m.": a masculine substantive, not WordNet's satellite
        return "noun"
    if not tokens or tokens in (["n", "a"], ["unknown"], ["u"]):
        return ""
    return next((_PARTS[token] for token in tokens if token in _PARTS), "other")
