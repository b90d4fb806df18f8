"""Target vectors for a dictionary's words. They are made from its training split alone."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from revdict.preprocessing.arrays import Array
from revdict.preprocessing.cleaning import gloss_key
from revdict.preprocessing.codwoe import DIMENSIONS
from revdict.preprocessing.errors import RevdictError, require_extra
from revdict.preprocessing.lemmatizers import Simplemma
from revdict.preprocessing.progress import progress_bar
from revdict.preprocessing.splits import Splits
from revdict.preprocessing.text import TOKEN, normalize, tidy, tokenize
from revdict.training.options import DataOptions

MIN_USES = 5
_SKIP_GRAM_EPOCHS = 5
_QUICK_LINES = 20_000
_LONGEST_LINE = 10_000  # tokens; gensim reads no further


class WordVectors(NamedTuple):
    source: str
    vectors: dict[str, Array]


def common_words(splits: Splits, among: Sequence[str], size: int) -> list[str]:
    """The `size` words that the training split uses and defines most, sorted."""
    if len(among) > size:
        uses = Counter(token for line in _own_text(splits) for token in tokenize(line))
        uses.update(normalize(word) for sense in splits.train.senses for word in sense.words)
        among = sorted(among, key=lambda word: -uses[word])[:size]
    return sorted(among)


def skip_gram(splits: Splits, options: DataOptions) -> WordVectors:
    """Skip-gram with negative sampling, on one thread so that a seed gives one result."""
    require_extra("train", "Training skip-gram vectors", "gensim")
    from gensim.models import Word2Vec

    corpus = _Corpus(splits, options)
    lines = corpus if options.corpus else list(corpus)
    model = Word2Vec(vector_size=DIMENSIONS, sg=1, min_count=MIN_USES, seed=options.seed, workers=1)
    model.build_vocab(lines)
    epochs = 1 if options.quick else _SKIP_GRAM_EPOCHS
    rates = np.linspace(0.05, 0.0001, epochs + 1).tolist()
    with progress_bar("Skip-gram", epochs, "epochs") as bar:
        for epoch in range(epochs if len(model.wv) else 0):
            start, end = rates[epoch : epoch + 2]
            model.train(lines, total_examples=model.corpus_count, epochs=1, start_alpha=start, end_alpha=end)
            bar.update()
    source = f"skip-gram on {options.corpus.name if options.corpus else 'the training split'}"
    return WordVectors(source, {word: model.wv[word] for word in splits.train.words if word in model.wv})


def pretrained(path: Path, words: Sequence[str]) -> WordVectors:
    """From a word2vec file. A word takes its lower-case entry if it has one, or else its first."""
    require_extra("train", "Reading word vectors", "gensim")
    from gensim.models import KeyedVectors

    try:
        stored = KeyedVectors.load_word2vec_format(str(path.resolve()), binary=".bin" in path.suffixes)
    except (ValueError, EOFError) as error:
        raise RevdictError(
            f"{path} is not a whole word2vec file ({str(error)[:80]}). It needs the line 'WORDS DIMENSIONS', "
            "then a word and its numbers on each line; a binary one must be named .bin."
        ) from error
    wanted, vectors = set(words), {}
    for key, vector in zip(stored.index_to_key, stored.vectors, strict=False):
        word = normalize((key or "").replace("_", " "))
        if word in wanted and (word not in vectors or word == key) and vector.any():
            if not np.isfinite(vector).all():
                raise RevdictError(f"{path}: the vector of {key!r} has NaN or an infinite value. Mend it.")
            vectors[word] = vector
    return WordVectors(path.name, vectors)


def spelling(words: Sequence[str], options: DataOptions) -> WordVectors:
    from revdict.models.spelling import spelling_vectors
    from revdict.preprocessing.progress import say

    vectors, right = spelling_vectors(words, DIMENSIONS, 2 if options.quick else 8, options.seed)
    say(f"The auto-encoder spells {right:.0%} of the {len(words):,} words right from their vectors.")
    return WordVectors("spelling auto-encoder", dict(zip(words, vectors, strict=True)))


def contextual(items: Sequence[tuple[str, Sequence[str]]], training: int, options: DataOptions) -> Array:
    """A vector for each word, given its sense's examples. The first `training` items fit the projection."""
    from revdict.models.contextual import Usage, usage_vectors
    from revdict.models.projection import projected

    lemmatizer = Simplemma(options.lang)

    def usage(word: str, examples: Sequence[str]) -> Usage:
        for text in map(tidy, examples):
            whole = re.finditer(rf"(?<!\w){re.escape(word)}(?!\w)", text, re.IGNORECASE)
            inflected = (m for m in TOKEN.finditer(text) if lemmatizer.lemma(m[0].lower()) == word)
            if found := next(chain(whole, inflected), None):
                return Usage(text[: found.start()], found[0], text[found.end() :])
        return Usage("", word, "")

    places: dict[Usage, int] = {}
    rows = np.array([places.setdefault(usage(*item), len(places)) for item in items])
    vectors = usage_vectors(options.encoder, list(places))
    return projected(vectors, vectors[np.unique(rows[:training])], DIMENSIONS)[rows]


def _own_text(splits: Splits) -> Iterator[str]:
    for sense in splits.train.senses:
        yield sense.gloss
        yield from sense.examples


@dataclass
class _Corpus:
    """Lines of tokens, any number of times over. A token that is no headword stands for its lemma."""

    splits: Splits
    options: DataOptions

    def __iter__(self) -> Iterator[list[str]]:
        headwords, lemmatizer = set(self.splits.train.words), Simplemma(self.options.lang)
        unit = cache(lambda token: token if token in headwords else lemmatizer.lemma(token))
        lines = self._outside_text(self.options.corpus) if self.options.corpus else _own_text(self.splits)
        for line in islice(lines, _QUICK_LINES if self.options.quick else None):
            tokens = [unit(token) for token in tokenize(line)]
            for start in range(0, len(tokens), _LONGEST_LINE):
                yield tokens[start : start + _LONGEST_LINE]

    def _outside_text(self, path: Path) -> Iterator[str]:
        """Leaves out the lines that are, or have as a column, a held-out gloss."""
        held_out = {gloss_key(sense.gloss) for sense in (*self.splits.dev, *self.splits.test)}
        with path.open(encoding="utf-8-sig") as lines:
            try:
                yield from (line for line in lines if held_out.isdisjoint(map(gloss_key, line.split("\t"))))
            except UnicodeDecodeError as error:
                raise RevdictError(f"{path} is not UTF-8 text. Unpack or convert it.") from error
