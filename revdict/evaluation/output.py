"""Tables as text and as CSV, through pandas."""

import math
import textwrap
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from revdict.evaluation.table import MEASURES, Row, Table

_WIDTH = 120


def decimals(table: Table, measure: str) -> int:
    """Three; but MSE goes with the vectors' scale, so it gets as many as show three figures."""
    largest = max(row["mse"] or 0 for row in table.rows) if measure == "mse" else 0
    return max(3, 2 - math.floor(math.log10(largest))) if largest else 3


def cell(row: Row, measure: str, places: int) -> str:
    """A value, with half the width of its interval."""
    value = row[measure]
    if value is None:
        return "-"
    low, high = row["intervals"][measure]
    if measure != "median_rank":
        return f"{value:.{places}f}±" + f"{(high - low) / 2:.{places}f}".removeprefix("0")
    if value > row["candidates"]:
        return "miss"
    return f"{value:.1f}".removesuffix(".0") + f"±{(high - low) / 2:.0f}"


def heading(table: Table) -> str:
    return table.task.title[:1].upper() + table.task.title[1:]


def caption(table: Table) -> str:
    row = table.rows[0]
    return (
        f"{row['n']:,} queries, {row['candidates']:,} candidates, coverage {row['coverage']:.3f}; "
        "± is half the 95% bootstrap interval"
    )


def shown(table: Table) -> pd.DataFrame:
    """The cells of a table, by system. Measures that no system has are left out."""
    measures = [name for name in MEASURES if any(row[name] is not None for row in table.rows)]
    cells = [{name: cell(row, name, decimals(table, name)) for name in measures} for row in table.rows]
    return pd.DataFrame(cells, pd.Index([row["system"] for row in table.rows], name="system"))


def as_text(table: Table) -> str:
    frame = shown(table).rename_axis(index=None, columns="system")
    with pd.option_context("display.max_colwidth", None):
        text = frame.to_string(col_space=11)
        if len(text.partition("\n")[0]) > _WIDTH:
            text = frame.to_string(line_width=_WIDTH)
    return f"{textwrap.fill(heading(table), _WIDTH)}\n{caption(table)}\n{text}"


def flat_rows(tables: Sequence[Table]) -> pd.DataFrame:
    """Every row, with each interval as two columns, such as `mrr_low` and `mrr_high`."""
    return pd.DataFrame(
        {key: value for key, value in row.items() if key != "intervals"}
        | {
            f"{name}_{side}": bound
            for name in MEASURES
            for side, bound in zip(("low", "high"), row["intervals"].get(name, (None, None)), strict=True)
        }
        for table in tables
        for row in table.rows
    )


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """Writes a frame so that a spreadsheet takes none of its text for a formula."""
    safe = frame.replace(r"^(?=\s*[=+\-@]|[\t\r])", "'", regex=True)
    safe.to_csv(path, index=False, encoding="utf-8")
