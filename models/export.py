"""SavedModels that need only TensorFlow: strings in; vectors, or the nearest words, out."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import keras
import tensorflow as tf

from revdict.models.text_model import TextModel
from revdict.preprocessing.arrays import Array


def export(
    model: TextModel, folder: Path, argument: str, candidates: Mapping[str, tuple[Sequence[str], Array]]
) -> None:
    """Writes the endpoint `serve`, and for each name in `candidates` one that ranks those words.

    `argument` is what the signatures call the strings.
    """
    archive = keras.export.ExportArchive()
    archive.track(model.model)
    strings = tf.TensorSpec((None,), tf.string, argument)
    serve = tf.function(lambda texts: model.model(texts), input_signature=[strings], autograph=False)
    archive.add_endpoint("serve", serve)
    for name, (words, vectors) in candidates.items():
        ranker = _Ranker(words, vectors)
        archive.track(ranker)
        archive.add_endpoint(name, ranker.after(serve), [strings, tf.TensorSpec((), tf.int32, "k")])
    archive.write_out(str(folder), verbose=False)


class _Ranker(tf.Module):
    def __init__(self, words: Sequence[str], vectors: Array) -> None:
        super().__init__()
        self.words = tf.Variable(list(words), trainable=False)
        self.vectors = tf.Variable(tf.math.l2_normalize(vectors, axis=1), trainable=False)

    def after(self, serve: Any) -> Any:
        def top_words(texts: Any, k: Any) -> dict[str, Any]:
            cosines = tf.matmul(tf.math.l2_normalize(serve(texts), axis=1), self.vectors, transpose_b=True)
            scores, places = tf.math.top_k(cosines, tf.clip_by_value(k, 0, self.words.shape[0]))
            return {"words": tf.gather(self.words, places), "scores": scores}

        return top_words
