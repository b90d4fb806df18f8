"""Which senses are slurs: words that demean a people, a faith, a sexuality or a disability.

The patterns and the list are model-written. Plain insults and rude words are not slurs.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from revdict.preprocessing.lexicon import SLUR, Sense
from revdict.preprocessing.text import normalize

_LABEL = re.compile(r"slur|racist|razzist|offensiv|ofensiv|injurieu|оскорб")
_HEDGED = re.compile(r"(?:sometimes|possibly|potentially|occasionally|mildly|may|can|not|parfois)\b|inoff")
_HINT = re.compile(r"ffensi|fensivo|erogat|ispara|slur|acist|njur|phobe|sémite|spectiv|spregi|azzist|тельное")
_OFFENSIVE = re.compile(
    r"\(ethnic slur\)|\(offensive\b|\b(?:ethnic|racial) slur (?:for|against)\b"
    r"|\b(?:offensive|racist)(?: (?:and|or) \w+)? (?:slang )?"
    r"(?:terms?|names?|words?|slang) (?:for|used|applied)"
    r"|\bterm (?:for [\w ]{1,30} that )?is (?:now )?(?:considered|regarded as) offensive"
    r"|^(?:terme|nom|surnom|injure|insulte|désignation|appellation) (?:\w+ (?:et |ou )?)?"
    r"(?:raciste|injurieu|homophobe|antisémite|xénophobe)\w*,? (?:et \w+ )?"
    r"(?:pour|désign|donné|envers|utilis)"
    r"|^(?:término|nombre) (?:ofensivo|racista)\b|^(?:termine|epiteto) (?:offensivo|razzista)\b"
    r"|^оскорбительное (?:название|прозвище|наименование)",
    re.IGNORECASE,
)
_DEROGATORY = re.compile(
    r"\b(?:derogatory|disparaging)\)?(?: (?:and|or) \w+)? (?:terms?|names?|words?) (?:for|used|applied)"
    r"|^término despectivo|^termine spregiativo|^(?:презрительное|уничижительное) (?:название|прозвище)",
    re.IGNORECASE,
)
_GROUP = re.compile(
    r"\b(?:(?:white|black|gay) (?:person|people|man|men|woman|women)|homosexual|lesbian|transgender"
    r"|foreigners|descent\b|Jew|Muslim|Catholic|Asian|African|Arab|British person|Unification Church"
    r"|persona (?:de origen|negra|blanca)|ascendencia|omosessual|евре|негр|гомосексу)",
    re.IGNORECASE,
)
# Slurs that WordNet leaves unmarked, by the start of their gloss. Some share it with ordinary words.
_UNMARKED = {
    "a person with dark skin who comes from Africa": ("blackamoor", "negro", "negroid"),
    "a Black woman or girl": ("negress",),
    "an offspring of a black and a white parent": ("mulatto",),
    "an offspring of a mulatto and a white parent": ("quadroon",),
    "an offspring of a quadroon and a white parent": ("octoroon",),
    "a member of the race of people living in America": ("red indian",),
    "an American Indian woman": ("squaw",),
    "a dark-skinned member of a race of people living in Australia": ("abo",),
    "a woman who is a Jew": ("jewess",),
    "a person of Polish descent": ("polack",),
    "a person of subnormal intelligence": ("retard",),
    "a person suffering from Down syndrome": ("mongoloid",),
    "of or relating to or suffering from Down syndrome": ("mongoloid",),
    "a congenital disorder caused by having an extra 21st": ("mongolism", "mongolianism"),
    "a person suffering from spastic paralysis": ("spastic",),
    "a person who is markedly small": ("midget",),
    "a poor White person in the southern United States": ("redneck", "cracker"),
    "a swindle in which you cheat at gambling": ("gyp",),
    "deprive of by deceit": ("gyp", "gip"),
    "of or relating to or supporting Romanism": ("romish", "popish", "papist", "papistic", "papistical"),
}
_UNMARKED_STARTS = tuple(_UNMARKED)


def slur_labels(words: Sequence[str], gloss: str, labels: Sequence[str]) -> tuple[str, ...]:
    """SLUR if the sense is one; else `slur_label(word)` for any word that is one among ordinary words."""
    if any(_LABEL.search(label) and not _HEDGED.match(label) for label in labels):
        return (SLUR,)
    if _HINT.search(gloss) and (
        _OFFENSIVE.search(gloss) or (_DEROGATORY.search(gloss) and _GROUP.search(gloss))
    ):
        return (SLUR,)
    if not gloss.startswith(_UNMARKED_STARTS):
        return ()
    listed = next(slurs for start, slurs in _UNMARKED.items() if gloss.startswith(start))
    found = [word for word in map(normalize, words) if word in listed]
    return (SLUR,) if len(found) == len(words) else tuple(map(slur_label, found))


def slur_label(word: str) -> str:
    """The label of a sense in which this normalized word is a slur, though its synonyms are not."""
    return f"{SLUR}: {word}"


def set_slurs_apart(senses: Sequence[Sense]) -> list[Sense]:
    """Moves each word that is a slur among ordinary synonyms to a sense of its own, which can be hidden."""
    kept, apart = list(senses), []
    for number, sense in enumerate(senses):
        if sense.labels:
            marked = [i for i, word in enumerate(sense.words) if slur_label(normalize(word)) in sense.labels]
            if marked:
                kept[number] = sense.keeping([i for i in range(len(sense.words)) if i not in marked])
                apart.append(replace(sense.keeping(marked), labels=(SLUR,), id="", relations=()))
    return [sense for sense in kept + apart if sense.words]
