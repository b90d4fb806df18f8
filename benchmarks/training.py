"""Training speed of Advanced on WordNet: batches of like length against the blog's fixed padding."""

import time

import numpy as np

from revdict.models.fitting import Examples, Schedule, Trainer, batches, start_afresh
from revdict.models.text_model import MAX_CHARACTERS, MAX_WORDS, TextModel, padded
from revdict.preprocessing.arrays import Array
from revdict.preprocessing.readers.wordnet import embedded_wordnet

_BATCH = 192
_GLOSSES = {"words": 50 * _BATCH, "characters": 16 * _BATCH}
_PADDED_STEPS = 2  # these all take the same time


def _speed(trainer: Trainer, steps: list[tuple[Array, Array]]) -> float:
    trainer.step(*steps[0], steps[0][1][:0])  # builds the graph
    started = time.perf_counter()
    for ids, vectors in steps:
        trainer.step(ids, vectors, vectors[:0]).numpy()
    return sum(len(ids) for ids, _ in steps) / (time.perf_counter() - started)


def main() -> None:
    rng = np.random.default_rng(0)
    senses = embedded_wordnet().senses
    glosses = [
        senses[i].gloss for i in rng.permutation(len(senses))[:46_000]
    ]  # a vocabulary of the real size
    print("| Advanced, input | padded to | examples/s, padded | examples/s, by length | gain |")
    print("|---|---|---|---|---|")
    for unit, width in (("words", MAX_WORDS), ("characters", MAX_CHARACTERS)):
        start_afresh(0)
        model = TextModel.build("advanced", {"en": glosses}, 256, unit=unit, lemmas=unit == "words")
        ids = model.encode(glosses[: _GLOSSES[unit]])
        vectors = rng.normal(size=(_GLOSSES[unit], 256)).astype(np.float32)
        trainer = Trainer(model, Examples(ids, vectors), Schedule(1, _BATCH, 1e-3, 0.0, 1e-7, 1, None, 0))
        epoch = batches(ids.lengths(), _BATCH, rng)
        slow = _speed(trainer, [(padded(ids, rows, width), vectors[rows]) for rows in epoch[:_PADDED_STEPS]])
        fast = _speed(trainer, [(padded(ids, rows, None), vectors[rows]) for rows in epoch])
        print(f"| {unit} | {width} | {slow:,.0f} | {fast:,.0f} | {fast / slow:.1f}× |")


if __name__ == "__main__":
    main()
