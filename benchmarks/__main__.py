"""Runs every benchmark, one after another: `python -m benchmarks`. Keep the machine idle meanwhile."""

import os
import subprocess
import sys
import tempfile


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        # The first builds the index that the others search.
        for name, *options in [
            ("hybrid", "--keep", home),
            ("filters",),
            ("server",),
            ("graph",),
            ("training",),
            ("readers",),
            ("scale",),
        ]:
            print(f"\n## {name}\n", flush=True)
            command = [sys.executable, "-m", f"benchmarks.{name}", *options]
            subprocess.run(command, env={**os.environ, "REVDICT_HOME": home}, check=True)


if __name__ == "__main__":
    main()
