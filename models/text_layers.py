"""Text preprocessing in core TensorFlow operations, so that training and serving share it."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any

import keras
import tensorflow as tf

from revdict.preprocessing.vocabulary import LONGEST_PIECE, WORD_START

_NOTHING = "\ufffd"  # stands for an empty text, which a recurrent layer can't read
_MAX_CHARACTERS = 4000
_LONGEST_WORD = 40
_CODE_POINTS = 0x110000
_INVISIBLE = r"[\x00-\x08\x0e-\x1b\x7f\x{80}-\x{84}\x{86}-\x{9f}\x{ad}\x{200b}\x{feff}]"
_STRESSED = r"(\p{Cyrillic})[\x{300}\x{301}]"


@cache
def _compositions() -> dict[int, int]:
    """Unicode's pairs of a letter and an accent, each as one number, with the character that they make."""
    pairs = {}
    for code in range(0xC0, 0x3100):
        parts = unicodedata.decomposition(chr(code)).split()
        if len(parts) == 2 and not parts[0].startswith("<") and unicodedata.is_normalized("NFC", chr(code)):
            pairs[int(parts[0], 16) * _CODE_POINTS + int(parts[1], 16)] = code
    return pairs


def _table(keys: Sequence[Any], values: Sequence[Any], missing: Any, dtype: Any) -> Any:
    with tf.init_scope():
        pairs = tf.lookup.KeyValueTensorInitializer(tf.constant(keys, dtype), tf.constant(values, dtype))
        return tf.lookup.StaticHashTable(pairs, tf.constant(missing, dtype))


class _TextLayer(keras.layers.Layer):
    """Maps a batch of strings to a batch of strings."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.built = True

    def compute_output_spec(self, texts: Any) -> Any:
        return keras.KerasTensor(texts.shape, "string")


@keras.saving.register_keras_serializable("revdict")
class Standardize(_TextLayer):
    """Composes accents, and drops stress marks and control characters. Keeps the first `limit` units.

    With `words`, the units are lower-case words without punctuation; otherwise they are raw characters.
    `lemmas` is the frozen lemma table, as one string (a list this long slows saving): form, lemma, form...
    """

    def __init__(self, words: bool, limit: int, lemmas: str = "", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.words, self.limit, self.lemmas = words, limit, lemmas
        self.compositions = _table(list(_compositions()), list(_compositions().values()), 0, tf.int64)
        if lemmas:
            flat = lemmas.split()
            self.lemma_table = _table(flat[::2], flat[1::2], "", tf.string)

    def call(self, texts: Any) -> Any:
        texts = tf.strings.unicode_transcode(texts, "UTF-8", "UTF-8")  # mends invalid bytes
        texts = tf.strings.substr(texts, 0, _MAX_CHARACTERS, unit="UTF8_CHAR")
        texts = self._composed(tf.strings.regex_replace(texts, _INVISIBLE, ""))
        texts = tf.strings.regex_replace(texts, _STRESSED, r"\1")
        if self.words:
            texts = tf.strings.regex_replace(tf.strings.lower(texts, "utf-8"), r"[^\pL\pN\pM]+|ʼ", " ")
            tokens = tf.strings.split(texts)[:, : self.limit]
            if self.lemmas:
                found = self.lemma_table.lookup(tokens.values)
                tokens = tokens.with_values(tf.where(found == "", tokens.values, found))
            texts = tf.strings.reduce_join(tokens, axis=1, separator=" ")
        else:
            texts = tf.strings.strip(tf.strings.regex_replace(texts, r"[\s\pZ]+", " "))
            texts = tf.strings.substr(texts, 0, self.limit, unit="UTF8_CHAR")
        return tf.where(texts == "", _NOTHING, texts)

    def _composed(self, texts: Any) -> Any:
        """TensorFlow has no Unicode normalization. A round puts one more accent on each letter."""
        decoded = tf.strings.unicode_decode(texts + "\n", "UTF-8")  # the break keeps texts apart
        codes, rows = tf.cast(decoded.values, tf.int64), decoded.value_rowids()
        for _ in range(2):
            joined = self.compositions.lookup(codes * _CODE_POINTS + tf.roll(codes, -1, 0))
            kept = tf.where(tf.roll(joined, 1, 0) == 0)[:, 0]
            codes, rows = tf.gather(tf.where(joined > 0, joined, codes), kept), tf.gather(rows, kept)
        ragged = tf.RaggedTensor.from_value_rowids(
            tf.cast(codes, tf.int32), rows, decoded.nrows(), validate=False
        )
        return tf.strings.unicode_encode(ragged, "UTF-8")

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "words": self.words, "limit": self.limit, "lemmas": self.lemmas}


@keras.saving.register_keras_serializable("revdict")
class Subwords(_TextLayer):
    """Cuts each word into the longest of `pieces` (separated by spaces), from the left, as WordPiece does."""

    def __init__(self, pieces: str, limit: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.pieces, self.limit = pieces, limit
        self.piece_table = _table(pieces.split(), pieces.split(), "", tf.string)

    def call(self, texts: Any) -> Any:
        tokens = tf.strings.split(texts)
        words, places = tf.unique(tokens.values)
        rest = WORD_START + tf.strings.substr(words, 0, _LONGEST_WORD, unit="UTF8_CHAR")
        _, cut = tf.while_loop(
            lambda rest, _: tf.reduce_any(rest != ""),
            self._cut_one_piece,
            (rest, tf.zeros_like(rest)),
            shape_invariants=(tf.TensorShape([None]),) * 2,
        )
        joined = tf.strings.reduce_join(tokens.with_values(tf.gather(cut, places)), axis=1)
        return tf.strings.reduce_join(tf.strings.split(joined)[:, : self.limit], axis=1, separator=" ")

    def _cut_one_piece(self, rest: Any, cut: Any) -> tuple[Any, Any]:
        """An unknown character is a piece of its own."""
        sizes = tf.range(1, LONGEST_PIECE + 1)
        heads = tf.strings.substr(rest[:, None], tf.zeros_like(sizes), sizes, unit="UTF8_CHAR")
        size = tf.reduce_max(tf.where(self.piece_table.lookup(heads) == "", 1, sizes), axis=1)
        piece = tf.gather(heads, size - 1, batch_dims=1)
        taken = tf.strings.length(piece)
        return tf.strings.substr(rest, taken, tf.strings.length(rest) - taken), cut + " " + piece

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "pieces": self.pieces, "limit": self.limit}
