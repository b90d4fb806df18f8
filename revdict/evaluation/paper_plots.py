"""The graph paper's Figures 3 and 4."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from revdict.preprocessing.arrays import Array


def plot_depths(graphs: Mapping[str, Array], path: Path) -> None:
    """Figure 3. Each graph has a depth for each word, or 0 for a poorly connected one."""
    figure = Figure((8, 3), layout="constrained")
    panels = figure.subplots(1, len(graphs), sharex=True, sharey=True)
    for axes, (name, depths) in zip(panels, graphs.items(), strict=True):
        axes.bar_label(axes.bar(*np.unique(depths, return_counts=True)), fmt="{:,.0f}", fontsize=8)
        axes.set_title(name)
        axes.margins(y=0.1)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    panels[0].set_ylabel("words")
    figure.supxlabel("depth needed to excite the whole graph (0: never does)", fontsize="medium")
    figure.savefig(path, dpi=100)


def plot_links(graphs: Mapping[str, Array], path: Path) -> None:
    """Figure 4. Each graph has the number of links out of each word."""
    figure = Figure((8, 3), layout="constrained")
    panels = figure.subplots(1, len(graphs))
    for axes, (name, degrees) in zip(panels, graphs.items(), strict=True):
        axes.hist(degrees, bins=60, log=True)
        axes.set_title(f"{name}: {len(degrees):,} words")
    panels[0].set_ylabel("words")
    figure.supxlabel("back-linked connections from a word", fontsize="medium")
    figure.savefig(path, dpi=100)
