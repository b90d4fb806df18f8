"""A cell of the grid: one model, target and language, trained into one run folder."""

import json
import shutil
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

import numpy as np

from revdict.index import locked
from revdict.preprocessing.arrays import Array
from revdict.preprocessing.codwoe import write_submission
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.lemmatizers import model_input
from revdict.preprocessing.storage import whole_folder
from revdict.training.dataset import Dataset, Pairs, describe
from revdict.training.options import MULTI, Settings
from revdict.training.runs import FORMAT, Run

if TYPE_CHECKING:
    from revdict.models.text_model import TextModel

_BLOG_RECIPE = {"contrast": 0.0, "epsilon": 1e-7}
_TRANSFORMER_RECIPE = {"contrast": 1.45, "epsilon": 1e-3, "token_dropout": 0.3, "pace": 2.5, "memory": True}
_SEEDED = Lock()  # Keras has one seed for a process, so a worker's threads take turns


@dataclass(frozen=True)
class Cell:
    model: str
    target: str
    lang: str
    data: dict[str, Path]  # the stored data set of each language
    settings: Settings
    out: Path

    @property
    def name(self) -> str:
        return f"{self.model}-{self.target}-{self.lang}"

    @property
    def folder(self) -> Path:
        return self.out / self.name

    @property
    def lemmatizer(self) -> str | None:
        return None if self.target == "char" else self.settings.lemmatizer

    @property
    def unit(self) -> str:
        if self.model == "transformer":
            return "subwords"
        return "characters" if self.target == "char" else "words"

    def identity(self) -> dict[str, Any]:
        """The part of the manifest that decides the result."""
        recipe = _TRANSFORMER_RECIPE if self.model == "transformer" else _BLOG_RECIPE
        return {
            "format": FORMAT,
            "model": self.model,
            "target": self.target,
            "lang": self.lang,
            "data": {lang: describe(folder)["fingerprint"] for lang, folder in self.data.items()},
            "settings": asdict(self.settings) | {"lemmatizer": self.lemmatizer} | recipe,
        }

    def is_finished(self) -> bool:
        try:
            manifest = Run.open(self.folder).manifest
        except RevdictError:
            return False
        parts = ["saved_model/saved_model.pb", *(f"predictions/{lang}.json" for lang in self.data)]
        same = all(manifest[key] == value for key, value in self.identity().items())
        return same and all((self.folder / part).is_file() for part in parts)


def train_cell(cell: Cell) -> None:
    """Trains and exports, resuming if it was interrupted. An earlier run stays until the new one is whole."""
    work = cell.out / ".partial" / cell.name
    work.parent.mkdir(parents=True, exist_ok=True)
    with _SEEDED, locked(work.with_suffix(".lock"), f"Waiting for another process to train {cell.name}"):
        if cell.is_finished():
            return
        work.mkdir(exist_ok=True)
        checkpoint = work / f"{sha256(json.dumps(cell.identity()).encode()).hexdigest()[:16]}.npz"
        data = {lang: Dataset.load(folder) for lang, folder in cell.data.items()}
        model, training = _fit(cell, data, checkpoint)
        with whole_folder(cell.folder) as new:
            _write_run(cell, data, model, training, new)
        shutil.rmtree(work)


def _fit(cell: Cell, data: dict[str, Dataset], checkpoint: Path) -> tuple["TextModel", dict[str, Any]]:
    from revdict.models.fitting import Examples, Schedule, Trainer, best_epoch, start_afresh
    from revdict.models.memorizing import with_memory
    from revdict.models.text_model import TextModel
    from revdict.models.transformer import seed_embedding

    sizes = {lang: own.candidate_vectors.shape[1] for lang, own in data.items()}
    if len(set(sizes.values())) > 1:
        raise RevdictError(
            f"One model can't learn vectors of several sizes: {sizes}. Give --vectors of one size."
        )
    start_afresh(cell.settings.seed)
    texts = {
        split: {
            lang: model_input(cell.lemmatizer, lang, getattr(own, split).glosses)
            for lang, own in data.items()
        }
        for split in ("train", "dev")
    }
    lemmas = cell.lemmatizer == "simplemma"
    model = TextModel.build(cell.model, texts["train"], max(sizes.values()), unit=cell.unit, lemmas=lemmas)
    train, dev = (
        Examples(
            model.encode([text for own in by_lang.values() for text in own]),
            np.concatenate([getattr(own, split).vectors for own in data.values()]),
        )
        for split, by_lang in texts.items()
    )
    pairs = len(train.vectors)
    if cell.model == "transformer" and (known := _training_words(data)):
        words = Examples(model.encode([word for _, word in known]), np.stack(list(known.values())))
        seed_embedding(model.network.layers[0], *words)
        train = train.followed_by(words)  # a word is a gloss of itself
    settings = cell.identity()["settings"]
    schedule = Schedule(**{name: settings[name] for name in Schedule._fields if name in settings})
    trainer = Trainer(model, train, schedule)
    history = trainer.fit(dev, checkpoint, cell.name)
    parameters = model.network.count_params()
    if settings.get("memory"):
        model = with_memory(model, train, dev.ids, lambda predicted: trainer.loss(predicted, dev.vectors))
    return model, {
        "parameters": parameters,
        "training_pairs": pairs,
        "best_epoch": best_epoch(history),
        "history": history,
    }


def _training_words(data: dict[str, Dataset]) -> dict[tuple[str, str], Array]:
    """From the training pairs alone: the candidates of a CODWOE file include its test words."""
    return {
        (lang, words[0]): vector
        for lang, own in data.items()
        if own.train.words and own.train.vectors is not None
        for words, vector in zip(own.train.words, own.train.vectors, strict=True)
    }


def _write_run(
    cell: Cell, data: dict[str, Dataset], model: "TextModel", training: dict[str, Any], folder: Path
) -> None:
    from revdict.models.export import export

    candidates = {
        f"top_words_{lang}" if cell.lang == MULTI else "top_words": (own.candidates, own.candidate_vectors)
        for lang, own in data.items()
        if own.candidates
    }
    argument = "lemmatized_texts" if cell.lemmatizer == "stanza" else "texts"
    model.save(folder / "model.keras")
    export(model, folder / "saved_model", argument, candidates)
    for lang, own in data.items():
        shutil.copytree(cell.data[lang], folder / "data" / lang)
        predicted = model.predict(model_input(cell.lemmatizer, lang, own.test.glosses))
        write_submission(folder / "predictions" / f"{lang}.json", own.test.ids, {cell.target: predicted})
        _write_reference(folder / "predictions" / f"{lang}.reference.json", own.test, cell.target)
    manifest = {
        **cell.identity(),
        "langs": list(data),
        "target_source": {lang: own.target_source for lang, own in data.items()},
        "test_items": {lang: _digest(own.test) for lang, own in data.items()},
        "lemmatizer": cell.lemmatizer,
        "input": cell.unit,
        "saved_model": {
            "takes": "text lemmatized by Stanza" if cell.lemmatizer == "stanza" else "raw text",
            "argument": argument,
            "endpoints": ["serve", *candidates],
        },
        "vocabulary_size": model.vocabulary_size,
        **training,
    }
    (folder / "manifest.json").write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")


def _write_reference(path: Path, test: Pairs, target: str) -> None:
    """The test items as a CODWOE file, to score the predictions against."""
    if test.vectors is not None:
        words = {"word": [synonyms[0] for synonyms in test.words]} if test.words else {}
        write_submission(path, test.ids, {target: test.vectors}, **words, gloss=test.glosses)


def _digest(test: Pairs) -> str:
    return sha256(json.dumps([test.ids, test.glosses]).encode()).hexdigest()[:16]
