"""Made-up data that a model can learn in seconds: a word's glosses name its colour and its animal."""

import json
import random
from itertools import product

import numpy as np

from revdict import train
from revdict.commands import run

PARTS = {
    "en": (
        "red green blue black white yellow",
        "cat dog horse mouse goose wolf house tree",
        "small large old young quick slow heavy light café wild tame rare",
    ),
    "ru": (
        "красный зелёный синий чёрный белый жёлтый",
        "кот собака лошадь мышь гусь волк дом дерево",
        "малый большой старый юный быстрый тихий тяжёлый лёгкий дикий ручной редкий злой",
    ),
}


def entries(lang):
    """(word, gloss, vector), eight glosses a word."""
    colours, animals, others = (part.split() for part in PARTS[lang])
    rng, numbers = random.Random(0), np.random.default_rng(0)
    vectors = {part: numbers.normal(size=256) for part in colours + animals}
    for colour, animal in product(colours, animals):
        for _ in range(8):
            gloss = " ".join([*rng.sample(others, rng.randint(1, 4)), colour, animal])
            yield colour + animal, gloss, 1 + vectors[colour] + vectors[animal]


def write_dictionary(folder, lang):
    """Gives the dictionary and its word2vec file."""
    rows = list(entries(lang))
    dictionary, vectors = folder / f"{lang}-toy.tsv", folder / f"{lang}-toy.vec"
    lines = ["word\tdefinition", *(f"{word}\t{gloss}" for word, gloss, _ in rows)]
    dictionary.write_text("\n".join(lines) + "\n", encoding="utf-8")
    table = {word: " ".join(f"{x:.3f}" for x in vector) for word, _, vector in rows}
    lines = [f"{len(table)} 256", *(f"{word} {numbers}" for word, numbers in table.items())]
    vectors.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return dictionary, vectors


def write_codwoe(folder, lang, targets=("sgns", "char")):
    """As published: no words, and no vectors in the test file."""
    rows = list(entries(lang))
    random.Random(0).shuffle(rows)
    folder.mkdir(exist_ok=True)
    for name, part in (("train", rows[:100]), ("dev", rows[100:120]), ("test.revdict", rows[120:130])):
        items = [
            {"id": f"{lang}.{name.split('.')[-1]}.{n}", "gloss": gloss}
            | {target: vector.round(3).tolist() for target in targets if name != "test.revdict"}
            for n, (_, gloss, vector) in enumerate(part, 1)
        ]
        (folder / f"{lang}.{name}.json").write_text(json.dumps(items), encoding="utf-8")
    return folder


def command(*arguments):
    """Runs train.py, and gives its exit status."""
    return run(train.main, [str(argument) for argument in arguments])
