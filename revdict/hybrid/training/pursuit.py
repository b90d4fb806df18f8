"""Finds the blends that stand for vectors in a weights folder, by orthogonal matching pursuit."""

import numpy as np

from revdict.hybrid.blends import STAGE, STEP, Blends, blended
from revdict.hybrid.encoder import Encoder
from revdict.hybrid.threads import on_all_cores
from revdict.hybrid.vectors import dots, quantize
from revdict.hybrid.word_vectors import WordVectors, atoms_of, in_turns
from revdict.preprocessing.arrays import Array, Ragged, starts_of, unit
from revdict.preprocessing.progress import progress_bar

# A blend has so many parts, and so many for each step in the logarithm of its worth.
_PARTS, _PARTS_OF_WORTH = 4.5, 3
_BATCH = 64  # vectors
_BUNDLE, _SHORTLIST, _PICKS = 32, 48, 3  # a scan keeps the best of the best bundles, and so many are picked


def as_blends(learned: WordVectors, worth: Array, encoder: Encoder) -> dict[str, Array]:
    """The form of storage for many vectors. The more one is `worth`, the more parts it gets."""
    lengths = np.rint(_PARTS + _PARTS_OF_WORTH * np.log(np.maximum(worth, 1))).astype(int)
    order = in_turns(learned.counts)
    blends = pursue(atoms_of(learned.words, encoder), learned.vectors[order], lengths[order])
    return {**learned.listed(), **blends.arrays()}


def pursue(atoms: Array, targets: Array, lengths: Array) -> Blends:
    """Each target as a blend of at most its length of `atoms` and earlier blends."""
    known = np.concatenate([atoms, targets], dtype=np.float32)
    stages = []
    with progress_bar("Compressing prototypes", len(targets), "prototypes") as bar:
        for start in range(0, len(targets), STAGE):
            first, step = len(atoms) + start, slice(start, start + STAGE)
            stages.append(_stage(known[:first], targets[step], lengths[step]))
            known[first:][:STAGE] = blended(known[:first], stages[-1])
            bar.update(len(lengths[step]))
    starts = starts_of(np.concatenate([stage.parts.lengths() for stage in stages]))
    parts = Ragged(starts, np.concatenate([stage.parts.values for stage in stages]))
    return Blends(parts, np.concatenate([stage.amounts for stage in stages]))


def _stage(atoms: Array, targets: Array, lengths: Array) -> Blends:
    """Targets of like length share a batch."""
    small = np.pad(quantize(atoms), ((0, -len(atoms) % _BUNDLE), (0, 0)))
    order = np.argsort(lengths, kind="stable")
    batches = np.array_split(order, -(-len(order) // _BATCH))
    found = on_all_cores(lambda rows: _pursued(atoms, small, targets[rows], lengths[rows]), batches)
    pairs = [pair for batch in found for pair in batch]
    parts, amounts = zip(*(pairs[i] for i in np.argsort(order)), strict=True)
    return Blends(Ragged.joined(parts), np.concatenate(amounts))


def _pursued(atoms: Array, small: Array, targets: Array, lengths: Array) -> list[tuple[Array, Array]]:
    """For each target, its atoms in order, and their amounts."""
    each, steps = np.arange(len(targets)), min(int(lengths.max()), len(atoms))
    rest, chosen = targets.astype(np.float32), np.zeros((len(targets), steps), np.intp)
    basis = np.zeros((len(targets), steps, atoms.shape[1]), np.float32)  # orthonormal; spans the chosen
    for step in range(steps):
        if step % _PICKS == 0:
            near = np.minimum(_shortlist(small, rest), len(atoms) - 1)
            fresh = atoms[near]
            fresh -= fresh @ basis[:, :step].mT @ basis[:, :step]
        gains = (fresh @ rest[..., None])[..., 0] ** 2 / (np.einsum("ijk,ijk->ij", fresh, fresh) + 0.15)
        best = gains.argmax(axis=1)
        chosen[:, step], basis[:, step] = near[each, best], unit(fresh[each, best])
        axis = basis[:, step, None]
        rest -= (rest[:, None] @ axis.mT * axis)[:, 0]
        fresh -= fresh @ axis.mT * axis
    return [
        _rounded(atoms, np.unique(rows[:length]), target)
        for rows, length, target in zip(chosen, lengths, targets, strict=True)
    ]


def _shortlist(small: Array, rest: Array) -> Array:
    """[targets, candidates]: atoms that point along what is left of each target, or against it."""
    size = _BUNDLE if len(small) > 4 * _BUNDLE * _SHORTLIST else 1
    scores = dots(small, quantize(unit(rest)))
    bundles = scores.reshape(size, -1, len(rest))
    strengths = np.maximum(bundles.max(axis=0), -bundles.min(axis=0)).T
    best = np.argpartition(-strengths, min(_SHORTLIST, strengths.shape[1] - 1))[:, :_SHORTLIST]
    within = np.abs(bundles[:, best, np.arange(len(rest))[:, None]]).argmax(axis=0)
    return within * strengths.shape[1] + best


def _rounded(atoms: Array, rows: Array, target: Array) -> tuple[Array, Array]:
    """Least squares in whole steps. Each amount is rounded in turn, and the others make up for it."""
    chosen = atoms[rows]
    root = np.linalg.cholesky(chosen @ chosen.T + 1e-3 * np.eye(len(rows))).T
    aims, amounts = np.linalg.solve(root.T, chosen @ target) / STEP, np.zeros(len(rows))
    for i in reversed(range(len(rows))):
        amounts[i] = np.rint((aims[i] - root[i] @ amounts) / root[i, i])
    return rows[amounts != 0], amounts[amounts != 0].astype(np.int8)
