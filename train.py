"""Trains models that map a definition to its word's vector: any models, targets and languages at once.

With no arguments: baseline and advanced, on skip-gram vectors from the embedded WordNet.
Each cell is written to OUT/MODEL-TARGET-LANG/, whose path is printed. Run a command again to resume it.
"""

import argparse
import math
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from revdict.commands import Parser, run
from revdict.preprocessing.codwoe import TARGETS, find_files
from revdict.preprocessing.errors import RevdictError, require_extra
from revdict.preprocessing.lemmatizers import Simplemma, model_input
from revdict.preprocessing.progress import say
from revdict.training.grid import merge_submissions, plan_grid, run_grid
from revdict.training.languages import by_language, file_by_language
from revdict.training.options import DEFAULT_ENCODER, LANGUAGES, MODELS, MULTI, DataOptions, Settings


def main(arguments: Sequence[str]) -> int:
    options = _parse(arguments)
    require_extra("train", "Training", "tensorflow", "keras")
    if options.model == ["hybrid"]:
        from revdict.hybrid.training import train_hybrid

        sources = by_language("--dictionary", options.dictionary or ["wordnet"], options.lang)
        print(
            train_hybrid(sources, options.descriptions, options.out, seed=options.seed, quick=options.quick)
        )
        return 0
    if options.scheduler:
        require_extra("dask", "--scheduler", "distributed")

    langs, data = _data(options)
    for lang in data:  # a missing lemmatizer stops the grid before it starts
        Simplemma(lang)
        if options.target != ["char"]:
            model_input(options.lemmatizer, lang, [])
    settings = Settings(
        epochs=options.epochs or (1 if options.quick else Settings.epochs),
        batch_size=options.batch_size,
        learning_rate=options.learning_rate,
        patience=options.patience,
        budget=options.budget,
        seed=options.seed,
        lemmatizer=options.lemmatizer,
    )
    options.out.mkdir(parents=True, exist_ok=True)
    cells, failed = plan_grid(options.model, options.target, langs, data, settings, options.out)

    finished = []
    for cell, cause in run_grid(cells, options.scheduler):
        if cause:
            failed[cell.name] = cause
            say(f"{cell.name}: failed")
        else:
            finished.append(cell)
            print(options.out / cell.name, flush=True)
    if options.data:
        merge_submissions(finished)
    for name, cause in failed.items():
        say(f"revdict: {name} failed. {cause}")
    return 1 if failed else 0


def _data(options: argparse.Namespace) -> tuple[list[str], dict[str, DataOptions]]:
    """The languages asked for, and the data of each one that they need. `multi` takes all that have data."""
    if options.data:
        langs, sources = options.lang or ["en"], {}
        available = [lang for lang in LANGUAGES if find_files(options.data, lang)]
    else:
        sources = by_language("--dictionary", options.dictionary or ["wordnet"], options.lang)
        langs, available = options.lang or list(sources), list(sources)
    needed = sorted({*langs, *(available if MULTI in langs else ())} - {MULTI})
    for lang in needed:
        if not options.data and lang not in sources:
            raise RevdictError(
                f"There is no dictionary for {lang}. Name one, as in: --dictionary {lang}=PATH"
            )
    if MULTI in langs and len(needed) < 2:
        raise RevdictError(
            "--lang multi needs data in two or more languages. Add it with --dictionary or --data."
        )
    vectors = file_by_language("--vectors", options.vectors, langs, needed)
    corpora = file_by_language("--corpus", options.corpus, langs, needed)
    if both := vectors.keys() & corpora.keys():
        raise RevdictError(f"There are both --vectors and a --corpus for {min(both)}. Give one of them.")
    return langs, {
        lang: DataOptions(
            lang=lang,
            sources=tuple(sources.get(lang, ())),
            codwoe=options.data,
            vectors=vectors.get(lang),
            corpus=corpora.get(lang),
            encoder=options.encoder or DEFAULT_ENCODER,
            max_words=options.max_words,
            seed=options.seed,
            quick=options.quick,
        )
        for lang in needed
    }


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = Parser(prog="revdict train", description=__doc__)
    count, amount = _number(int, "a whole number above 0"), _number(float, "a number above 0")

    add = parser.add_argument_group("the grid").add_argument
    add("--model", nargs="+", action="extend", choices=[*MODELS, "hybrid"], help="default: baseline advanced")
    add("--target", nargs="+", action="extend", choices=TARGETS, help="default: sgns")
    add("--lang", nargs="+", action="extend", type=str.lower, help=f"such as {' '.join(LANGUAGES)}, or multi")
    add("--out", type=Path, default=Path("runs"), metavar="FOLDER", help="default: runs")
    add("--scheduler", metavar="ADDRESS", help="run the cells on this Dask cluster")

    group = parser.add_argument_group("data", "With several languages, name files fr-... or write fr=PATH.")
    add = group.add_mutually_exclusive_group().add_argument
    add("--data", type=Path, metavar="FOLDER", help="CODWOE files, as published")
    add("--dictionary", nargs="+", action="extend", default=[], metavar="SOURCE", help="default: wordnet")
    add = group.add_argument
    add("--vectors", nargs="+", action="extend", default=[], metavar="FILE", help="word2vec vectors, as sgns")
    add("--corpus", nargs="+", action="extend", default=[], metavar="FILE", help="text to train sgns on")
    add("--encoder", metavar="NAME", help=f"the model or folder behind electra (default: {DEFAULT_ENCODER})")
    add("--max-words", type=count, default=DataOptions.max_words, metavar="N",
        help="the most words that get a vector (default: %(default)s)")  # fmt: skip
    add("--descriptions", type=Path, default=Path("data/descriptions"), metavar="FOLDER",
        help="for --model hybrid (default: %(default)s)")  # fmt: skip

    add = parser.add_argument_group("fitting, the same for every cell").add_argument
    add(
        "--lemmatizer",
        choices=["simplemma", "stanza"],
        default=Settings.lemmatizer,
        help="default: simplemma",
    )
    add("--epochs", type=count, metavar="N", help=f"at most (default: {Settings.epochs})")
    add("--budget", type=amount, metavar="SECONDS", help="the most training time for each cell")
    add("--patience", type=count, default=Settings.patience, metavar="N",
        help="stop after this many epochs without a gain on dev (default: %(default)s)")  # fmt: skip
    add("--batch-size", type=count, default=Settings.batch_size, metavar="N", help="default: %(default)s")
    add(
        "--learning-rate",
        type=amount,
        default=Settings.learning_rate,
        metavar="X",
        help="default: %(default)s",
    )
    add("--seed", type=_number(int, "a whole number from 0", -1), default=0, metavar="N", help="default: 0")
    add("--quick", action="store_true", help="one epoch on little data, to check that everything runs")

    options = parser.parse_args(arguments)
    options.model = list(dict.fromkeys(options.model or ["baseline", "advanced"]))
    options.target = list(dict.fromkeys(options.target or ["sgns"]))
    options.lang = list(dict.fromkeys(options.lang or []))
    if "hybrid" in options.model and (len(options.model) > 1 or options.data):
        parser.error("--model hybrid is trained alone, on a --dictionary")
    for name, target in (("vectors", "sgns"), ("corpus", "sgns"), ("encoder", "electra")):
        if getattr(options, name) and (options.data or target not in options.target):
            parser.error(
                f"--{name} makes {target} vectors for a dictionary: use it with --target {target}, not --data"
            )
    return options


def _number(kind: Callable[[str], float], wanted: str, above: float = 0) -> Callable[[str], float]:
    def read(text: str) -> float:
        try:
            value = kind(text)
        except ValueError:
            value = math.nan
        if not above < value < 2**31:
            raise argparse.ArgumentTypeError(f"{text!r} is not {wanted}")
        return value

    return read


if __name__ == "__main__":
    sys.exit(run(main, sys.argv[1:]))
