"""Training pairs for the encoder: texts that describe a word, the sense each means, and senses it doesn't."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numkong
import numpy as np

from revdict.hybrid.encoder import MAX_SENSE_TOKENS, Encoder
from revdict.hybrid.senses import meant_entries, sense_texts
from revdict.hybrid.vectors import quantize
from revdict.models.bert import pack
from revdict.models.tuning import Batch
from revdict.preprocessing.arrays import Array, best_first
from revdict.preprocessing.lexicon import PARTS_OF_SPEECH, Lexicon
from revdict.preprocessing.readers.queries import Description
from revdict.preprocessing.tables import Tables
from revdict.preprocessing.text import normalize

DESCRIPTIONS, SENSES = 160, 288  # in a batch
MAX_DESCRIPTION_TOKENS = 40
_UNWANTED = re.compile("obsolete|archaic|dated|dialect|rare|slur|nonstandard|historical")
_SENTENCE_END = re.compile(r"(?<=\w{3})\.(?: [A-Z].*)?$")
_LEAST_MATCH = 0.3  # cosine; below it, the lexicon lacks the sense that a gloss defines
_NEAR = 24


class Clue(NamedTuple):
    """A text that describes a word: another dictionary's gloss, or an informal description."""

    word: int
    text: str
    pos: int = 0  # only a gloss has one
    number: int = 0  # a gloss's place among its word's


class Pair(NamedTuple):
    clue: Clue
    sense: int
    near_misses: Array  # senses of other words that the encoder puts close to the clue


def gloss_clues(lexicon: Lexicon, tables: Tables) -> list[Clue]:
    """The first current glosses of each word that `tables` has and that people use."""
    clues: list[Clue] = []
    seen: Counter[tuple[int, int]] = Counter()
    for sense in lexicon.senses:
        if _UNWANTED.search(" ".join(sense.labels)):
            continue
        pos = PARTS_OF_SPEECH.index(sense.pos)
        for word in tables.words.find_all([normalize(word) for word in sense.words]).tolist():
            zipf = tables.word_zipf[word] if word >= 0 else 0
            if zipf and seen[word, pos] < (3 if zipf >= 3 else 2):
                clues.append(Clue(word, normalize(_SENTENCE_END.sub("", sense.gloss)), pos, seen[word, pos]))
                seen[word, pos] += 1
    return clues


def spelling_clues(clues: Sequence[Clue], tables: Tables) -> list[Clue]:
    """Each of the clues' words itself, with the standing of a first gloss."""
    return [Clue(word, tables.words[word], pos=1) for word in sorted({clue.word for clue in clues})]


def description_clues(descriptions: Sequence[Description], tables: Tables) -> list[Clue]:
    words = tables.words.find_all([normalize(word) for word, _ in descriptions]).tolist()
    return [Clue(w, normalize(text)) for w, (_, text) in zip(words, descriptions, strict=True) if w >= 0]


def meant_senses(clues: Sequence[Clue], clue_vectors: Array, tables: Tables, sense_vectors: Array) -> Array:
    """The nearest sense of each clue's word; -1 for a gloss of a sense that the lexicon lacks."""
    words, pos = np.array([clue.word for clue in clues]), np.array([clue.pos for clue in clues])
    entries, fits = meant_entries(tables, sense_vectors, words, clue_vectors, pos)
    return np.where((pos == 0) | (fits >= _LEAST_MATCH), tables.entry_sense[entries], -1)


def align(clues: Sequence[Clue], clue_vectors: Array, tables: Tables, sense_vectors: Array) -> list[Pair]:
    """Pairs each clue with the sense that it means."""
    packed, pairs = numkong.dots_pack(quantize(sense_vectors), dtype="int8"), []
    meant = meant_senses(clues, clue_vectors, tables, sense_vectors)
    for start in range(0, len(clues), 64):
        rows = slice(start, start + 64)
        closeness = np.asarray(numkong.dots_packed(quantize(clue_vectors[rows]), packed))
        for clue, sense, scores in zip(clues[rows], meant[rows].tolist(), closeness, strict=True):
            near, own = best_first(scores, _NEAR), tables.entry_sense[tables.word_entries.row(clue.word)]
            if sense >= 0:
                pairs.append(Pair(clue, sense, near[(near[:, None] != own).all(axis=1)]))
    return pairs


def batches(
    pairs: Sequence[Pair], tables: Tables, encoder: Encoder, sense_vectors: Array, random: np.random.Generator
) -> Iterator[Batch]:
    """Batches without end. Pairs come in small groups of like meaning, which are hard to tell apart."""
    positives = np.array([pair.sense for pair in pairs])
    while True:
        groups = list(_neighbourhoods(np.arange(len(pairs)), sense_vectors[positives], random))
        order = np.concatenate([groups[i] for i in random.permutation(len(groups))])
        order = np.resize(order, -(-len(pairs) // DESCRIPTIONS) * DESCRIPTIONS)
        for chosen in order.reshape(-1, DESCRIPTIONS):
            yield _batch([pairs[i] for i in chosen], tables, encoder, random)


def _neighbourhoods(rows: Array, vectors: Array, random: np.random.Generator) -> Iterator[Array]:
    if len(rows) <= 8:
        yield rows
        return
    first, second = vectors[random.choice(rows, 2, replace=False)].astype(np.float32)
    for half in np.array_split(rows[np.argsort(vectors[rows].astype(np.float32) @ (first - second))], 2):
        yield from _neighbourhoods(half, vectors, random)


def _batch(pairs: Sequence[Pair], tables: Tables, encoder: Encoder, random: np.random.Generator) -> Batch:
    misses = [int(random.choice(p.near_misses)) for p in pairs if len(p.near_misses)]
    senses = list(dict.fromkeys([*(pair.sense for pair in pairs), *random.permutation(misses)]))[:SENSES]
    texts = [encoder.tokenize(pair.clue.text, MAX_DESCRIPTION_TOKENS) for pair in pairs]
    texts += [encoder.tokenize(text, MAX_SENSE_TOKENS) for text in sense_texts(tables, senses)]
    right = np.zeros((DESCRIPTIONS, SENSES), np.float32)
    for row, pair in zip(right, pairs, strict=True):
        row[: len(senses)] = np.isin(senses, tables.entry_sense[tables.word_entries.row(pair.clue.word)])
    packed = pack(texts, MAX_SENSE_TOKENS)
    return packed, right
