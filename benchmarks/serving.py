"""Runs `revdict serve` on a free loopback port, for benchmarks, tests and the screenshot."""

import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple


class Served(NamedTuple):
    url: str  # without a final slash
    port: int
    pid: int
    log: Path  # all that the server has printed


@contextmanager
def serving(*options: str) -> Iterator[Served]:
    """Yields once the server takes connections."""
    command = [sys.executable, "-m", "revdict", "serve", "--port", "0", *options]
    with TemporaryDirectory() as folder, (log := Path(folder) / "log").open("wb") as output:
        server = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        try:
            while not (found := re.search(r"(http://127\.0\.0\.1:(\d+))/", log.read_text(errors="replace"))):
                if server.poll() is not None:
                    raise RuntimeError(f"The server stopped: {log.read_text(errors='replace')}")
                time.sleep(0.05)
            yield Served(found[1], int(found[2]), server.pid, log)
        finally:
            server.terminate()
            server.wait()
