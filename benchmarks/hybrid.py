"""`hybrid` against sentence-transformers on the same WordNet senses: speed, memory and accuracy."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from revdict.preprocessing.function_words import function_words
from revdict.preprocessing.text import normalize, tokenize

ROOT = Path(__file__).parents[1]
DESCRIPTIONS = ROOT / "data" / "descriptions"
_COLD = "the little plastic bit at the end of a shoelace"
_SENSES = """
import json, sys
from revdict.preprocessing.readers.wordnet import embedded_wordnet
senses = [(sense.words, sense.gloss) for sense in embedded_wordnet().senses]
json.dump({"model": "sentence-transformers/all-MiniLM-L6-v2", "senses": senses}, sys.stdout)
"""


class Finished(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def measure(*command: str | Path) -> Finished:
    """Runs a process. Its peak memory counts its parent's too, so call this before loading anything large."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"This failed: {' '.join(map(str, command))}")
    megabytes = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    return Finished(time.perf_counter() - start, megabytes, output)


def main(arguments: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", default=ROOT / ".venv-peer/bin/python", help="the peer's Python")
    parser.add_argument(
        "--keep", type=Path, help="a folder for both indexes; if they are there, no build is timed"
    )
    parser.add_argument("--accuracy", nargs="*", type=Path, default=[], help="query files to score both on")
    options = parser.parse_args(arguments)
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        folder.mkdir(exist_ok=True)
        os.environ["REVDICT_HOME"] = str(folder)
        peer = [options.peer, "-P", Path(__file__).with_name("peer.py")]
        _speed(peer, folder)
        _accuracy(peer, folder, options.accuracy)


def _speed(peer: Sequence[str | Path], folder: Path) -> None:
    ours, rows = [sys.executable, "-m", "revdict"], []
    if not (folder / "vectors.npy").exists():
        with (folder / "senses.json").open("w") as file:
            subprocess.run([sys.executable, "-c", _SENSES], stdout=file, check=True)
        rows.append(
            ("building the index, s", measure(*ours, _COLD).seconds, measure(*peer, "build", folder).seconds)
        )
    cold = [(measure(*ours, _COLD), measure(*peer, "search", folder, _COLD)) for _ in range(5)]
    own, other = (median(run.seconds for run in runs) for runs in zip(*cold, strict=True))
    rows.append(("cold look-up, s", own, other))

    files = sorted(DESCRIPTIONS.glob("en-test-*.tsv"))
    queries = [line.split("\t")[1] for file in files for line in file.read_text("utf-8").splitlines()[1:]]
    queries = [query for query in queries if not function_words("en").issuperset(tokenize(query))]
    (folder / "queries.json").write_text(json.dumps(queries), "utf-8")
    (folder / "queries.txt").write_text("\n".join(queries), "utf-8")
    batch, theirs = (
        measure(*ours, "search", "--batch", folder / "queries.txt"),
        measure(*peer, "time", folder),
    )
    rows.append(("peak memory when querying, MB", batch.megabytes, theirs.megabytes))

    from revdict import ReverseDictionary

    words, times = ReverseDictionary.load(), []
    words.search_many(queries[:2])
    for query in queries[:200]:
        start = time.perf_counter()
        words.search(query)
        times.append(time.perf_counter() - start)
    start = time.perf_counter()
    words.search_many(queries)
    each, timed = (time.perf_counter() - start) / len(queries), json.loads(theirs.output)
    rows.append(("warm query, ms", median(times) * 1e3, timed["warm"] * 1e3))
    rows.append((f"batch of {len(queries):,}, ms a query", each * 1e3, timed["batch"] * 1e3))

    print("| | revdict | sentence-transformers | ratio |\n|---|---|---|---|")
    for name, own, other in rows:
        print(f"| {name} | {own:,.2f} | {other:,.2f} | {other / own:.1f}× |")
    print(f"\n`revdict search --batch` took {batch.seconds:.2f} s for the same batch, start included.")
    print(f"The fast path returns {_agreement(queries):.1%} of the top ten that exact scoring gives.")


def _agreement(descriptions: Sequence[str]) -> float:
    from revdict.hybrid.searcher import Hybrid
    from revdict.preprocessing.query import parse_query
    from revdict.shelf import open_index

    index = open_index()
    queries = [parse_query(index.tables, description) for description in descriptions]
    fast, exact = (Hybrid(index, exact=exact).top(queries, 10) for exact in (False, True))
    return sum(len(set(a.words) & set(b.words)) for a, b in zip(fast, exact, strict=True)) / (
        10 * len(queries)
    )


def _accuracy(peer: Sequence[str | Path], folder: Path, files: Sequence[Path]) -> None:
    from revdict import ReverseDictionary
    from revdict.preprocessing.readers.queries import read_queries

    if files:
        print("\n| acc@1/10/100 | n | revdict | sentence-transformers |\n|---|---|---|---|")
    for file in files:
        answers, queries = zip(*read_queries(file), strict=True)
        (folder / "queries.json").write_text(json.dumps(queries), "utf-8")
        ours = [
            [match.word for match in found] for found in ReverseDictionary.load().search_many(queries, 100)
        ]
        cells = []
        for lists in ours, json.loads(measure(*peer, "rank", folder).output):
            pairs = list(zip(answers, lists, strict=True))
            hits = (
                sum(normalize(a) in map(normalize, found[:k]) for a, found in pairs) for k in (1, 10, 100)
            )
            cells.append(" / ".join(f"{n / len(pairs):.3f}" for n in hits))
        print(f"| {file.name} | {len(queries):,} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(sys.argv[1:])
