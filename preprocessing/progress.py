"""Progress, on standard error."""

import sys
from typing import Any


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def progress_bar(what: str, total: int | None, unit: str, done: int = 0) -> Any:
    """A tqdm bar that shows only if the job takes a while, and redraws seldom when it goes to a log."""
    from tqdm import tqdm

    pause = 0.2 if sys.stderr.isatty() else 20
    return tqdm(
        desc=what, total=total, initial=done, unit=f" {unit}", unit_scale=True, delay=1, mininterval=pause
    )
