"""The `electra` target from a dictionary: a word's vector inside a usage example, by a BERT encoder."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from revdict.models.bert import load_bert
from revdict.preprocessing.arrays import Array
from revdict.preprocessing.progress import progress_bar

_SIDE = 24  # tokens of context kept on each side, and of the word


class Usage(NamedTuple):
    before: str
    word: str
    after: str


def usage_vectors(encoder: str, usages: Sequence[Usage]) -> Array:
    """For each usage, the mean of the last layer's vectors for the word's own tokens."""
    bert = load_bert(encoder)
    first, last = bert.tokenizer.encode("").ids
    texts, spans = [], []
    for usage in usages:
        before, word, after = (bert.tokenizer.encode(part.strip()).ids[1:-1] for part in usage)
        before, word = [first, *before[-_SIDE:]], word[:_SIDE]
        texts.append([*before, *word, *after[:_SIDE], last])
        spans.append(slice(len(before), len(before) + max(len(word), 1)))
    order = sorted(range(len(texts)), key=lambda i: len(texts[i]))
    vectors = np.empty((len(texts), bert.size), np.float32)
    with progress_bar("Encoding words in context", len(texts), "words") as bar:
        for start in range(0, len(order), 256):
            rows = order[start : start + 256]
            for i, tokens in zip(rows, bert.token_vectors([texts[i] for i in rows]), strict=True):
                vectors[i] = tokens[spans[i]].mean(axis=0)
            bar.update(len(rows))
    return vectors
