"""A model from raw strings to vectors: the text layers, then one of the three networks."""

import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from revdict.models.advanced import advanced
from revdict.models.baseline import baseline
from revdict.models.memory import Memory
from revdict.models.text_layers import Standardize, Subwords
from revdict.models.transformer import MAX_PIECES, transformer
from revdict.preprocessing.arrays import Array, Ragged, starts_of
from revdict.preprocessing.vocabulary import commonest, learn_subwords, lemma_table

MAX_WORDS, MAX_CHARACTERS = 149, 300  # the blog's
_WORDS_A_LANGUAGE, _PIECES_A_LANGUAGE = 50_000, 12_000
_USES_OF_A_PIECE = 7  # at least; a rarer word is learnt better through the pieces that it shares
_CHUNK = 8192
_NETWORKS = {"baseline": baseline, "advanced": advanced, "transformer": transformer}


class TextModel:
    """`model` takes strings. `network` is its later layers, which take padded token ids."""

    def __init__(self, model: Any) -> None:
        self.model = model
        at = [isinstance(layer, keras.layers.TextVectorization) for layer in model.layers].index(True)
        self._reading, vectorizer = model.layers[: at + 1], model.layers[at]
        self.width: int | None = vectorizer.get_config()["output_sequence_length"]  # None: any will do
        self.vocabulary_size: int = int(vectorizer.vocabulary_size())
        self.network = keras.Sequential([keras.Input((self.width,), dtype="int32"), *model.layers[at + 1 :]])

    @classmethod
    def build(
        cls, name: str, texts: Mapping[str, Sequence[str]], dimensions: int, *, unit: str, lemmas: bool
    ) -> "TextModel":
        """An untrained model, with a vocabulary from each language's training texts.

        `unit` is "words", "characters" or "subwords". With `lemmas`, simplemma's are frozen into the model.
        """
        words = unit != "characters"
        limit = MAX_WORDS if words else MAX_CHARACTERS
        plain = Standardize(words, limit)
        counts: dict[str, Counter[str]] = {lang: Counter() for lang in texts}
        lengths = []
        for lang, own in texts.items():
            for text in (text.decode() for chunk in _chunks(own) for text in plain(chunk).numpy()):
                units = text.split() if words else text
                counts[lang].update(units)
                lengths.append(len(units))
        table = lemma_table(counts) if lemmas else {}
        total: Counter[str] = Counter()
        for token, count in sum(counts.values(), Counter()).items():
            total[table.get(token, token)] += count

        reading = [Standardize(words, limit, " ".join(f"{form} {lemma}" for form, lemma in table.items()))]
        if unit == "subwords":
            vocabulary = learn_subwords(total, _PIECES_A_LANGUAGE * len(texts), _USES_OF_A_PIECE)
            reading.append(Subwords(" ".join(vocabulary), MAX_PIECES))
        else:
            vocabulary = commonest(total, _WORDS_A_LANGUAGE * len(texts))
        vectorizer = keras.layers.TextVectorization(
            standardize=None,
            split="whitespace" if words else "character",
            vocabulary=vocabulary,  # as a list it is saved in the config, whatever the locale
            # Flatten needs one width. Places that hardly any gloss reaches would never be trained.
            output_sequence_length=int(np.percentile(lengths, 99.5)) if name == "baseline" else None,
        )
        network = _NETWORKS[name](vectorizer.vocabulary_size(), dimensions)
        return cls(
            keras.Sequential([keras.Input((), dtype="string"), *reading, vectorizer, *network], name=name)
        )

    @classmethod
    def load(cls, path: Path) -> "TextModel":
        return cls(keras.saving.load_model(path.resolve(), compile=False))

    def with_memory(self, memory: Memory) -> "TextModel":
        """The same reading of text, before a memory that holds the network."""
        strings = keras.Input((), dtype="string")
        return TextModel(keras.Sequential([strings, *self._reading, memory], name=self.model.name))

    def save(self, path: Path) -> None:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # Keras's use of NumPy
            self.model.save(path.resolve())

    def encode(self, texts: Sequence[str]) -> Ragged:
        """Each text's token ids, without padding."""
        values, lengths = [np.zeros(0, np.int32)], [np.zeros(0, np.int64)]
        for x in _chunks(texts):
            for layer in self._reading:
                x = layer(x)
            ids = x.numpy()
            values.append(ids[ids > 0].astype(np.int32))
            lengths.append((ids > 0).sum(axis=1))
        return Ragged(starts_of(np.concatenate(lengths)), np.concatenate(values))

    def predict(self, texts: Sequence[str]) -> Array:
        return self.predict_ids(self.encode(texts))

    def predict_ids(self, ids: Ragged) -> Array:
        vectors = np.empty((len(ids.starts) - 1, self.network.output_shape[-1]), np.float32)
        for rows, batch in self.batches(ids):
            vectors[rows] = self.forward(batch)
        return vectors

    def batches(self, ids: Ragged) -> Iterator[tuple[Array, Array]]:
        """Rows of like length, and their padded ids."""
        order = np.argsort(ids.lengths(), kind="stable")
        for start in range(0, len(order), 256):
            rows = order[start : start + 256]
            yield rows, padded(ids, rows, self.width)

    @cached_property
    def forward(self) -> Any:
        """The network as one graph, for batches of any shape."""
        signature = [tf.TensorSpec((None, self.width), tf.int32)]
        return tf.function(lambda ids: self.network(ids), input_signature=signature, autograph=False)


def padded(ids: Ragged, rows: Array, width: int | None) -> Array:
    """The rows as a matrix, `width` wide, or as wide as the longest."""
    places, lengths = ids.spans(rows)
    batch = np.zeros((len(rows), width or lengths.max()), np.int32)
    batch[np.arange(batch.shape[1]) < lengths[:, None]] = ids.values[places]
    return batch


def _chunks(texts: Sequence[str]) -> Iterator[Any]:
    for start in range(0, len(texts), _CHUNK):
        yield tf.constant([text.encode(errors="ignore") for text in texts[start : start + _CHUNK]], tf.string)
