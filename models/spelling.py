"""The `char` target: the code that an auto-encoder makes of a word's spelling."""

from collections import Counter
from collections.abc import Sequence

import keras
import numpy as np
from keras import layers

from revdict.preprocessing.arrays import Array
from revdict.preprocessing.progress import progress_bar
from revdict.preprocessing.vocabulary import commonest

_LONGEST = 32
_ALPHABET = 200


def spelling_vectors(words: Sequence[str], dimensions: int, epochs: int, seed: int) -> tuple[Array, float]:
    """A vector for each word, and the share of the words that the decoder spells right from it."""
    keras.utils.set_random_seed(seed)
    alphabet = {letter: i for i, letter in enumerate(commonest(Counter("".join(words)), _ALPHABET), 2)}
    size, width = len(alphabet) + 2, min(_LONGEST, max(map(len, words)))
    spelled = np.zeros((len(words), width), np.int32)
    for i, word in enumerate(words):
        spelled[i, : len(word)] = [alphabet.get(letter, 1) for letter in word[:width]]

    encoder = keras.Sequential(
        [
            keras.Input((width,), dtype="int32"),
            layers.Embedding(size, 24, keras.initializers.RandomNormal(stddev=0.3)),
            layers.Conv1D(32, 3, padding="same", activation="relu"),
            layers.Flatten(),
            layers.Dense(dimensions, "tanh"),
        ]
    )
    decoder = [
        layers.GaussianNoise(0.1),
        layers.Dense(width * 24),
        layers.Reshape((width, 24)),
        layers.Dense(size),
    ]
    model = keras.Sequential([keras.Input((width,), dtype="int32"), encoder, *decoder])
    model.compile(keras.optimizers.Adam(3e-3), keras.losses.SparseCategoricalCrossentropy(from_logits=True))
    with progress_bar("Spelling auto-encoder", epochs, "epochs") as bar:
        tick = keras.callbacks.LambdaCallback(on_epoch_end=lambda *_: bar.update())
        model.fit(spelled, spelled, batch_size=128, epochs=epochs, verbose=0, callbacks=[tick])
    chunks = np.array_split(spelled, len(words) // 4096 + 1)
    right = np.concatenate([(np.argmax(model(chunk), axis=2) == chunk).all(axis=1) for chunk in chunks])
    return np.concatenate([encoder(chunk) for chunk in chunks]), float(right.mean())
