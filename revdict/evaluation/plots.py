"""The report's plots."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from revdict.evaluation.systems import CHANCE, MEAN_VECTOR, Chance
from revdict.evaluation.table import Table

_MAX_K = 1000


def plot_accuracy(table: Table, path: Path) -> None:
    """accuracy@k against k, for each system."""
    task = table.task
    size = len(task.candidates)
    ks = np.arange(1, min(size, _MAX_K) + 1)
    figure = Figure((7, 4), layout="constrained")
    axes = figure.subplots()
    for result in table.results:
        if result.system == CHANCE:
            counts = np.bincount([len(places) for places in task.places]) / len(task.places)
            curve = sum(share * Chance.found_within(size, n)[: len(ks)] for n, share in enumerate(counts))
        else:
            curve = np.sort(result.ranks).searchsorted(ks, "right") / len(result.ranks)
        style: dict[str, Any] = {}
        if result.system in (CHANCE, MEAN_VECTOR):
            style = {"color": "0.4", "linestyle": ":" if result.system == CHANCE else "--"}
        axes.step(ks, curve, where="post", label=_plain(result.system), **style)
    axes.set(xscale="log", xlabel=f"k, of {size:,} candidates", ylabel="accuracy@k", ylim=(0, 1.02))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.tick_params(which="minor", labelbottom=False)
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(path, dpi=110)


def plot_learning(histories: Mapping[str, Sequence[Mapping[str, float]]], path: Path) -> None:
    """MSE and cosine by epoch, for each run."""
    figure = Figure((10, 3.6), layout="constrained")
    errors, cosines = figure.subplots(1, 2)
    for i, (name, history) in enumerate(histories.items()):
        epochs, color = [epoch["epoch"] for epoch in history], f"C{i}"
        errors.plot(epochs, [epoch["train_mse"] for epoch in history], ".:", color=color, markersize=3)
        errors.plot(epochs, [epoch["dev_mse"] for epoch in history], ".-", color=color, label=_plain(name))
        cosines.plot(epochs, [epoch["dev_cosine"] for epoch in history], ".-", color=color)
    errors.set_title("MSE on dev (solid) and training (dotted)")
    cosines.set_title("Cosine on dev")
    for axes in (errors, cosines):
        axes.set_xlabel("epoch")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.grid(alpha=0.3)
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(path, dpi=110)


def _plain(label: str) -> str:
    """Matplotlib reads $ as the start of a formula, and hides a label that starts with an underscore."""
    return " " + label.replace("$", r"\$")
