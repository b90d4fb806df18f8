"""Finds the floods of surnames and place names that bury ordinary words in some Wiktionaries."""

import re
from collections.abc import Mapping

from revdict.preprocessing.cleaning import SYNSET_ID
from revdict.preprocessing.cleaning_rules import rules
from revdict.preprocessing.labels import without_labels
from revdict.preprocessing.lexicon import Sense
from revdict.preprocessing.text import TOKEN, normalize

FLOOD = 1_000  # fewer names than this in a source do no harm, and may be what it is about
_WELL_KNOWN = 3.0  # Zipf frequency
_CAPITAL_CITY = re.compile(r"\bcapital|столиц", re.IGNORECASE)


def flood_of_names(senses: Mapping[int, Sense], lang: str) -> set[int]:
    """The keys of one source's surnames, given names, obscure places and those places' inhabitants."""
    patterns = rules(lang)
    names: set[int] = set()
    places: set[int] = set()
    inhabitants: set[int] = set()
    for i, sense in senses.items():
        if not SYNSET_ID.search(sense.id):  # a wordnet's names were chosen as worth knowing
            gloss, proper = sense.gloss, not sense.words[0].islower()
            gloss = without_labels(gloss) if gloss.startswith("(") else gloss
            if proper and patterns.person.match(gloss):
                names.add(i)
            elif patterns.inhabitant.match(gloss):
                inhabitants.add(i)
            elif proper and patterns.place.match(gloss):
                places.add(i)
    if len(names) + len(places) + len(inhabitants) <= FLOOD:
        return set()
    from revdict.preprocessing.frequencies import token_frequencies

    zipf = token_frequencies(lang)
    common = {word for sense in senses.values() for word in sense.words if word.islower()}
    for i in places:
        parts = TOKEN.findall(normalize(senses[i].words[0]))
        # A village called Rue owes its frequency to the common word.
        famous = len(parts) == 1 and zipf.get(parts[0], 0) >= _WELL_KNOWN and parts[0] not in common
        if not (famous or _CAPITAL_CITY.search(senses[i].gloss)):
            names.add(i)
    return names | {i for i in inhabitants if zipf.get(normalize(senses[i].words[0]), 0) < _WELL_KNOWN}
