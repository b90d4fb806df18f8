"""Makes data sets, and keeps them in the data folder so that training and evaluation share them."""

import hashlib
import json
import random
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from revdict.index import locked
from revdict.preprocessing.arrays import Array
from revdict.preprocessing.codwoe import TARGETS, CodwoeFile, find_files, read_codwoe
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.lexicon import Lexicon, Sense
from revdict.preprocessing.progress import say
from revdict.preprocessing.splits import Splits, split_lexicon, split_rows
from revdict.preprocessing.storage import data_home, whole_folder
from revdict.preprocessing.text import normalize
from revdict.training import targets
from revdict.training.dataset import SPLITS, Dataset, Pairs
from revdict.training.options import DataOptions

_RECIPE = 1  # raise it when the same input gives another data set
_MOST = {"dev": 2000, "test": 1000}
_QUICK = {"train": 2000, "dev": 200, "test": 200, "words": 2000}


class TooLittleData(RevdictError):
    """The input is sound, but can't make this one data set."""


def default_dataset() -> Dataset:
    """What `train.py` uses with no arguments: the embedded WordNet, with skip-gram targets."""
    return dictionary_dataset(["wordnet"], "en")


def dictionary_dataset(sources: Sequence[str], lang: str, target: str = "sgns", seed: int = 0) -> Dataset:
    return Dataset.load(DictionaryData(DataOptions(lang, tuple(sources), seed=seed)).folder(target))


def language_data(options: DataOptions) -> "LanguageData":
    return CodwoeData(options, options.codwoe) if options.codwoe else DictionaryData(options)


class LanguageData:
    """Where one language's data sets come from."""

    targets: Sequence[str] = TARGETS

    def __init__(self, options: DataOptions) -> None:
        self.options = options

    def folder(self, target: str) -> Path:
        """The stored data set, which is made now unless the same input has made it before."""
        options = self.options
        recipe = json.dumps([_RECIPE, options.seed, options.quick, self._inputs(target)])
        name = f"{target}-{options.lang}-{hashlib.sha256(recipe.encode()).hexdigest()[:16]}"
        folder = data_home().resolve() / "cache" / "datasets" / name
        folder.parent.mkdir(parents=True, exist_ok=True)
        with locked(folder.with_suffix(".lock"), f"Waiting for another process to prepare {name}"):
            if not folder.exists():
                say(f"Preparing the {target} data set for {options.lang}; this happens once.")
                dataset = self._make(target)
                with whole_folder(folder) as new:
                    dataset.save(new)
        return folder

    def _inputs(self, target: str) -> object:
        raise NotImplementedError

    def _make(self, target: str) -> Dataset:
        raise NotImplementedError


class DictionaryData(LanguageData):
    @cached_property
    def _splits(self) -> Splits:
        from revdict.preprocessing.sources import read_sources

        return split_lexicon(read_sources(self.options.sources, self.options.lang), self.options.seed)

    def _inputs(self, target: str) -> object:
        options = self.options
        own = {"sgns": (options.vectors, options.corpus), "char": (), "electra": (options.encoder,)}[target]
        return [options.max_words, [_identity(str(name)) for name in (*options.sources, *own)]]

    def _make(self, target: str) -> Dataset:
        options, splits = self.options, self._splits
        size = min(options.max_words, _QUICK["words"]) if options.quick else options.max_words
        if target == "sgns":
            made = (
                targets.pretrained(options.vectors, splits.train.words)
                if options.vectors
                else targets.skip_gram(splits, options)
            )
        words = targets.common_words(
            splits, list(made.vectors) if target == "sgns" else splits.train.words, size
        )
        items = self._items(set(words), target)
        flat = [(synonyms[0], sense.examples) for name in SPLITS for synonyms, sense in items[name]]
        if target == "electra":
            source, vectors = options.encoder, targets.contextual(flat, len(items["train"]), options)
            words, table = _word_means([synonyms[0] for synonyms, _ in items["train"]], vectors)
        else:
            source, by_word = made if target == "sgns" else targets.spelling(words, options)
            vectors, table = (np.stack([by_word[w] for w in own]) for own in ([w for w, _ in flat], words))
        parts = np.split(vectors, np.cumsum([len(items[name]) for name in SPLITS])[:-1])
        train, dev, test = (
            Pairs(
                [f"{options.lang}.{'revdict' if name == 'test' else name}.{n + 1}" for n in range(len(part))],
                [sense.gloss for _, sense in items[name]],
                [synonyms for synonyms, _ in items[name]],
                part,
            )
            for name, part in zip(SPLITS, parts, strict=True)
        )
        return Dataset(options.lang, target, source, train, dev, test, words, table, splits.train)

    def _items(self, words: set[str], target: str) -> dict[str, list[tuple[tuple[str, ...], Sense]]]:
        """The rows of each split: a sense, and its synonyms with the one that gives the vector first."""
        options, splits = self.options, self._splits

        def rows(sense: Sense) -> list[tuple[tuple[str, ...], Sense]]:
            synonyms = list(dict.fromkeys(map(normalize, sense.words)))
            return [
                ((w, *synonyms[:i], *synonyms[i + 1 :]), sense) for i, w in enumerate(synonyms) if w in words
            ]

        most = _QUICK if options.quick else _MOST
        train = [row for sense in splits.train.senses for row in rows(sense)]
        if len(train) > most.get("train", len(train)):
            train = random.Random(options.seed).sample(train, most["train"])
            words = {synonyms[0] for synonyms, _ in train}
        items = {"train": train}
        for name, senses in (("dev", splits.dev), ("test", splits.test)):
            items[name] = [row for sense in senses for row in rows(sense)[:1]][: most[name]]
        if not all(items.values()):
            advice = ", or bring --vectors or a --corpus" if target == "sgns" else ""
            raise TooLittleData(
                f"The {options.lang} dictionary is too small: it has {len(words):,} words with a "
                f"{target} vector, and too few of them have a second sense to test on. "
                f"Add a larger dictionary{advice}."
            )
        return items


class CodwoeData(LanguageData):
    """The published train, dev and test files; or, where there is only a trial file, a split of that."""

    def __init__(self, options: DataOptions, folder: Path) -> None:
        super().__init__(options)
        lang, paths = options.lang, find_files(folder, options.lang)
        if "train" in paths and "dev" not in paths:
            raise RevdictError(f"{folder} has {paths['train'].name} but no {lang}.dev.json. Add it.")
        if "train" not in paths and "trial" not in paths:
            raise RevdictError(
                f"{folder} has no {lang}.train.json and no trial file. Add one, or change --lang."
            )
        names = SPLITS if "train" in paths else ("trial",)
        self._files = {name: read_codwoe(paths[name]) for name in names if name in paths}
        first = self._files[names[0]]
        self.targets = list(first.vectors)
        for target in self.targets:
            if (dev := self._files.get("dev")) and target not in dev.vectors:
                raise RevdictError(
                    f"{dev.path}: item 1 (id {dev.ids[0]!r}) has no {target!r}, which {first.path.name} has. "
                    "Get the file again."
                )

    def _inputs(self, target: str) -> object:
        return {name: file.digest for name, file in self._files.items()}

    def _make(self, target: str) -> Dataset:
        options = self.options
        if trial := self._files.get("trial"):
            train, dev, test = map(_pairs(trial, target).take, split_rows(trial.glosses, options.seed))
            if not len(dev):
                raise TooLittleData(f"{trial.path} has too few items to split. Give a larger file.")
        else:
            train, dev, test = (_pairs(self._files.get(name), target) for name in SPLITS)
        if options.quick:  # a submission still needs every test item
            train, dev = (
                p.take(range(min(len(p), _QUICK[name]))) for p, name in ((train, "train"), (dev, "dev"))
            )
        assert train.vectors is not None
        words, table, lexicon = list[str](), train.vectors[:0], None
        if train.words and dev.words:
            known = [(p.words, p.vectors) for p in (train, dev, test) if p.words and p.vectors is not None]
            owners = [synonyms[0] for own, _ in known for synonyms in own]
            words, table = _word_means(owners, np.concatenate([vectors for _, vectors in known]))
            lexicon = Lexicon(options.lang, list(map(Sense, train.words, train.glosses)))
        source = f"CODWOE {'trial ' if trial else ''}{target}"
        return Dataset(options.lang, target, source, train, dev, test, words, table, lexicon)


def _pairs(file: CodwoeFile | None, target: str) -> Pairs:
    if file is None:
        return Pairs([], [], None, None)
    words = [(normalize(word),) for word in file.words] if file.words else None
    return Pairs(file.ids, file.glosses, words, file.vectors.get(target))


def _word_means(owners: Sequence[str], vectors: Array) -> tuple[list[str], Array]:
    """The distinct words, sorted, and the mean of each one's rows among the first of `vectors`."""
    places = {word: i for i, word in enumerate(sorted(set(owners)))}
    rows = np.array([places[word] for word in owners])
    sums = np.zeros((len(places), vectors.shape[1]), np.float32)
    np.add.at(sums, rows, vectors[: len(rows)])
    return list(places), sums / np.bincount(rows)[:, None].astype(np.float32)


def _identity(name: str) -> list[str]:
    """A file or folder is known by its name and contents, and anything else by its name."""
    path = Path(name)
    digests = []
    for own in filter(Path.is_file, [path, *sorted(path.rglob("*"))]):
        with own.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return [path.name, *digests] if digests else [name]
