"""The grid of models, targets and languages: planning it, and running it here or on a Dask cluster."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import NamedTuple

from revdict.preprocessing.codwoe import TARGETS, read_submission, write_submission
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.progress import say
from revdict.training.cells import Cell, train_cell
from revdict.training.options import MULTI, DataOptions, Settings
from revdict.training.preparing import TooLittleData, language_data
from revdict.training.runs import Run


class Plan(NamedTuple):
    cells: list[Cell]
    failed: dict[str, str]  # cells whose data set couldn't be made, with the cause


def plan_grid(
    models: Sequence[str],
    targets: Sequence[str],
    langs: Sequence[str],
    data: Mapping[str, DataOptions],
    settings: Settings,
    out: Path,
) -> Plan:
    """Reads all the input and prepares the data sets, so that bad input is refused before any training."""
    for parts in product(models, targets, langs):
        folder = out / "-".join(parts)
        if folder.exists() and not _replaceable(folder):
            raise RevdictError(f"{folder} exists and is not a run folder. Move it, or choose another --out.")
    folders: dict[tuple[str, str], Path] = {}
    causes: dict[tuple[str, str], str] = {}
    sources = [language_data(options) for options in data.values()]
    while sources:  # one language's dictionary is in memory at a time
        source = sources.pop(0)
        lang = source.options.lang
        for target in targets:
            if target not in source.targets:
                say(f"Passing over {target} for {lang}: its CODWOE files have no such vectors.")
                continue
            try:
                folders[target, lang] = source.folder(target)
            except TooLittleData as error:
                causes[target, lang] = str(error)

    plan = Plan([], {})
    for lang, target in product(langs, targets):
        members = list(data) if lang == MULTI else [lang]
        own = {member: folders[target, member] for member in members if (target, member) in folders}
        cells = [Cell(model, target, lang, own, settings, out.resolve()) for model in models]
        if cause := next((causes[target, m] for m in members if (target, m) in causes), None):
            plan.failed.update({cell.name: cause for cell in cells})
        elif len(own) >= (2 if lang == MULTI else 1):
            plan.cells.extend(cells)
        elif lang == MULTI:
            say(f"Passing over {target} for multi: fewer than two languages have it.")
    if not plan.cells:
        nothing = f"Nothing to train: the data has no {' or '.join(targets)} vectors for {', '.join(langs)}."
        raise RevdictError(next(iter(plan.failed.values()), f"{nothing} Choose another --target or --lang."))
    return plan


def run_grid(cells: Sequence[Cell], scheduler: str | None = None) -> Iterator[tuple[Cell, str | None]]:
    """Trains the cells that aren't finished. Yields every cell as it ends, with the cause if it failed."""
    todo = []
    for cell in cells:
        if cell.is_finished():
            say(f"{cell.name}: finished already, with the same data and settings")
            yield cell, None
        else:
            if cell.folder.exists():
                say(f"{cell.name}: the data or settings differ; the old run goes once the new one is whole")
            todo.append(cell)
    if scheduler and todo:
        yield from _on_cluster(todo, scheduler)
    else:
        yield from ((cell, _attempt(cell)) for cell in todo)


def merge_submissions(cells: Sequence[Cell]) -> None:
    """Writes one file for each model and language, with every target that OUT has for the same test items."""
    latest = {(cell.model, cell.lang, lang): cell for cell in cells for lang in cell.data}
    for (model, trained_on, lang), cell in latest.items():
        items = Run.open(cell.folder).manifest["test_items"][lang]
        ids, vectors = list[str](), {}
        for target in TARGETS:
            with suppress(RevdictError):  # no such run, or no test items
                run = Run.open(cell.out / f"{model}-{target}-{trained_on}")
                if run.manifest["test_items"].get(lang) == items:
                    ids, own = read_submission(run.folder / "predictions" / f"{lang}.json")
                    vectors.update(own)
        if ids:
            name = f"{model}-{MULTI}-{lang}" if trained_on == MULTI else f"{model}-{lang}"
            write_submission(cell.out / "submissions" / f"{name}.json", ids, vectors)


def _replaceable(folder: Path) -> bool:
    own = ("manifest.json", "model.keras", "saved_model", "data", "predictions")
    names = {path.name for path in folder.iterdir()}
    return not names or len(names.intersection(own)) >= 3


def _attempt(cell: Cell) -> str | None:
    try:
        train_cell(cell)
    except Exception as error:  # whatever it is, the other cells go on
        return _cause(error)
    return None


def _cause(error: BaseException) -> str:
    kind = "" if isinstance(error, RevdictError) else f"{type(error).__name__}: "
    return kind + " ".join(str(error).split())[:400]


def _on_cluster(cells: Sequence[Cell], scheduler: str) -> Iterator[tuple[Cell, str | None]]:
    from distributed import Client, as_completed

    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise RevdictError(
            f"No Dask scheduler answers at {scheduler}. Check it, or start one: dask scheduler"
        ) from error
    with client:
        if not client.nthreads():
            say(f"Waiting for a worker. Start one with: dask worker {scheduler} --nthreads 1")
        futures = {client.submit(_attempt, cell, pure=False): cell for cell in cells}
        for future in as_completed(futures, loop=client.loop):
            try:
                cause = future.result()
            except Exception as error:  # the worker died, or lacks revdict
                cause = _cause(error)
            yield futures[future], cause
