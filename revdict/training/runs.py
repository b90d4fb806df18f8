"""Run folders. TensorFlow is imported only to predict.

    manifest.json     what was trained, on what, and how it went
    model.keras       raw strings in, vectors out
    saved_model/      the same for TensorFlow Serving
    data/LANG/        the data set, so that the run can be scored wherever it is moved
    predictions/      LANG.json: the test predictions, as a CODWOE submission

The manifest has `format`, `model`, `target`, `lang` ("multi" for several), `langs`, `target_source` and
`data` (the fingerprint), both by language, `settings`, `lemmatizer`, `input`, `vocabulary_size`,
`parameters`, `training_pairs`, `best_epoch`, and `history`: for each epoch, `epoch`, `seconds`, `train_loss`,
`train_mse`, `dev_loss`, `dev_mse` and `dev_cosine`.
"""

import json
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

from revdict.preprocessing.arrays import Array
from revdict.preprocessing.errors import RevdictError, require_extra
from revdict.preprocessing.lemmatizers import model_input
from revdict.preprocessing.text import normalize
from revdict.training.dataset import Dataset

if TYPE_CHECKING:
    from revdict.models.text_model import TextModel

FORMAT = 1
_KEYS = {"model", "target", "lang", "langs", "data", "settings", "lemmatizer", "vocabulary_size", "history"}


class Run:
    def __init__(self, folder: Path, manifest: dict[str, Any]) -> None:
        self.folder = folder
        self.manifest = manifest
        self.name = folder.resolve().name
        self.langs: list[str] = manifest["langs"]
        self._datasets: dict[str, Dataset] = {}
        self._predicting = Lock()

    @classmethod
    def open(cls, folder: Path | str) -> "Run":
        folder = Path(folder)
        if not (folder / "manifest.json").is_file():
            raise RevdictError(
                f"{folder} is not a run folder: it has no manifest.json. "
                "Name one such as runs/advanced-sgns-en, or make it with 'revdict train'."
            )
        try:
            manifest = json.loads((folder / "manifest.json").read_bytes())
            if manifest["format"] > FORMAT:
                raise RevdictError(
                    f"The run {folder} has format {manifest['format']}. Upgrade revdict to use it."
                )
            whole = manifest.keys() >= _KEYS
        except (ValueError, KeyError, TypeError):
            whole = False
        if not whole:
            raise _damaged(folder, "its manifest.json can't be read")
        for name in ("model.keras", *(f"data/{lang}/dataset.json" for lang in manifest["langs"])):
            if not (folder / name).is_file():
                raise _damaged(folder, f"{name} is missing")
        return cls(folder, manifest)

    def dataset(self, lang: str) -> Dataset:
        self._check(lang)
        if lang not in self._datasets:
            self._datasets[lang] = Dataset.load(self.folder / "data" / lang)
        return self._datasets[lang]

    def seen(self, words: Iterable[str] | None, gloss: str) -> bool:
        """Whether this gloss, or a near-copy, had a part in the run under one of `words` (None: any word).

        That covers the training pairs, the dev pairs that stopped training, and the text behind the targets.
        """
        from revdict.preprocessing.cleaning import gloss_key

        owners = self._owners.get(gloss_key(gloss))
        if owners is None:
            return False
        return words is None or not owners or not owners.isdisjoint(map(normalize, words))

    def predict(self, texts: Sequence[str], lang: str) -> Array:
        """A vector for each raw text: float32 [n, d]."""
        self._check(lang)
        with self._predicting:
            return self._model.predict(model_input(self.manifest["lemmatizer"], lang, texts))

    def _check(self, lang: str) -> None:
        if lang not in self.langs:
            raise RevdictError(
                f"The run {self.folder} was trained on {', '.join(self.langs)}, not {lang}. "
                f"Train one with --lang {lang}."
            )

    @cached_property
    def _owners(self) -> dict[str, set[str]]:
        from revdict.preprocessing.cleaning import gloss_key

        owners: dict[str, set[str]] = {}
        for data in map(self.dataset, self.langs):
            for pairs in (data.dev,) if data.lexicon else (data.dev, data.train):
                for gloss, words in zip(pairs.glosses, pairs.words or [()] * len(pairs), strict=True):
                    owners.setdefault(gloss_key(gloss), set()).update(words)
            for sense in data.lexicon.senses if data.lexicon else ():
                owners.setdefault(gloss_key(sense.gloss), set()).update(map(normalize, sense.words))
        return owners

    @cached_property
    def _model(self) -> "TextModel":
        require_extra("train", "Using a trained model", "tensorflow", "keras")
        from zipfile import BadZipFile

        from revdict.models.text_model import TextModel

        try:
            return TextModel.load(self.folder / "model.keras")
        except (ValueError, KeyError, OSError, BadZipFile) as error:
            raise _damaged(self.folder, "model.keras can't be read") from error


def _damaged(folder: Path, cause: str) -> RevdictError:
    return RevdictError(f"The run {folder} is damaged: {cause}. Delete it and train again.")
