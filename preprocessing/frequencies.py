"""How common words are, on the Zipf scale: log10 of uses in a billion words. The data is wordfreq's."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import wordfreq
from simplemma import is_known

from revdict.preprocessing.arrays import Array
from revdict.preprocessing.lemmatizers import Simplemma
from revdict.preprocessing.text import TOKEN, fold

_RAREST_FORM = 1.5  # below it, a corpus's word list is mostly misspellings
_SOUND_FROM = 3.2  # no misspelling is as common as this


class Form(NamedTuple):
    spelling: str
    zipf: float
    lemma: str
    sound: bool  # false if it may be a misspelling


@lru_cache(5)
def language_forms(lang: str) -> dict[str, Form]:
    """The commonest spelling of each folded token that people write in a language."""
    lemmatizer = Simplemma(lang)
    forms: dict[str, Form] = {}
    for token, zipf in token_frequencies(lang).items():
        if zipf >= _RAREST_FORM and (form := fold(token)) not in forms:
            forms[form] = Form(
                token, zipf, lemmatizer.lemma(token), zipf >= _SOUND_FROM or is_known(token, lang)
            )
    return forms


@lru_cache(5)
def token_frequencies(lang: str) -> dict[str, float]:
    """The Zipf frequency of each token, commonest first. Empty for a language that wordfreq lacks."""
    if lang not in wordfreq.available_languages():
        return {}
    bands = wordfreq.get_frequency_list(lang)  # band n holds the words n centibels below a frequency of 1
    return {word: 9 - n / 100 for n, band in enumerate(bands) for word in band if word.isalpha()}


def word_frequencies(words: Sequence[str], tokens: dict[str, float]) -> Array:
    """The Zipf frequency of normalized words. A phrase is taken to be far rarer than its rarest part."""
    zipf = np.zeros(len(words), np.float32)
    for i, word in enumerate(words):
        parts = [tokens.get(part, 0.0) for part in TOKEN.findall(word)] or [0.0]
        zipf[i] = parts[0] if len(parts) == 1 else min(parts) / 2
    return zipf
