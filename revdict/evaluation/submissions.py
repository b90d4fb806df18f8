"""Scores a CODWOE submission against the file that has the true vectors."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from revdict.evaluation.glosses import among_items
from revdict.evaluation.systems import Predictor, Task, Truth
from revdict.evaluation.table import Table, evaluate
from revdict.preprocessing.codwoe import read_submission
from revdict.preprocessing.errors import RevdictError


def submission_tables(predictions: Path, reference: Path) -> Iterator[Table]:
    """A table for each target of the submission. Items are matched by id, in any order."""
    ids, predicted = read_submission(predictions)
    true_ids, true = read_submission(reference)
    if not predicted:
        raise RevdictError(f"{predictions} has no vectors. Give each item 'sgns', 'char' or 'electra'.")
    if missing := [target for target in predicted if target not in true]:
        raise RevdictError(
            f"{reference} has no {missing[0]!r} vectors, which {predictions} predicts. "
            "Give a reference that has them."
        )
    place, known = {name: i for i, name in enumerate(ids)}, set(true_ids)
    if unknown := [name for name in ids if name not in known]:
        raise RevdictError(
            f"{predictions}: the id {unknown[0]!r} is not in {reference} ({len(unknown):,} such). "
            "Give the reference of the same language and split."
        )
    if missing := [name for name in true_ids if name not in place]:
        raise RevdictError(
            f"{predictions} has no item {missing[0]!r} ({len(missing):,} missing). "
            f"A submission must have every id of {reference}."
        )
    order = [place[name] for name in true_ids]
    lang = re.match(r"[a-z]{2,3}(?=\.)", true_ids[0])
    for target, rows in predicted.items():
        vectors = true[target]
        answers, candidates, distinct = among_items(true_ids, vectors)
        truth = Truth(vectors, distinct, vectors.mean(axis=0, dtype=np.float64))
        title = f"submission: {target}, against {reference.name} (whose own mean is the mean vector)"
        task = Task(
            true_ids, answers, candidates, lang[0] if lang else None, title, target, reference.name, truth
        )
        yield evaluate(task, [Predictor.given(predictions.name, rows[order], distinct)])
