"""The blog's Advanced model: a BiLSTM, then an LSTM.

The blog's code reads padding and ends its LSTM in a softmax, and so predicts one vector for every gloss.
These are its layers, with a mask and the usual activation.
"""

from typing import Any

from keras import layers


def advanced(vocabulary_size: int, dimensions: int) -> list[Any]:
    # An LSTM exported with cuDNN's operations can't be served on a CPU.
    return [
        layers.Embedding(vocabulary_size, 128, mask_zero=True),
        layers.Dense(128),
        layers.Bidirectional(layers.LSTM(192, return_sequences=True, use_cudnn=False), merge_mode="ave"),
        layers.Dense(192),
        layers.LSTM(256, use_cudnn=False),
        layers.Dense(dimensions),
    ]
