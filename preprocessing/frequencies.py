"""How common words are, on the Zipf scale: log10 of uses in a billion words. The data is wordfreq's."""

from collections.abc import Sequence

import numpy as np
import wordfreq

from revdict.preprocessing.arrays import Array
from revdict.preprocessing.text import TOKEN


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
