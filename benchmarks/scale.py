"""Build time, peak memory and query time at 1 and 10 times WordNet's size, with `hybrid`.

The larger dictionary is WordNet's rows again and again, under new headwords and with shuffled glosses.
"""

import argparse
import csv
import json
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.hybrid import DESCRIPTIONS, measure

_WRITE = """
import random, sys
from revdict.preprocessing.readers.wordnet import embedded_wordnet
senses, shuffle = embedded_wordnet().senses, random.Random(0).shuffle
with open(sys.argv[1], "w", encoding="utf-8") as file:
    print("word", "pos", "definition", "id", sep="\\t", file=file)
    for copy in ["", *"bcdfghjkl"][: int(sys.argv[2])]:
        for sense in senses:
            gloss = sense.gloss.split()
            if copy:
                shuffle(gloss)
            for word in sense.words:
                print(word + copy * 2, sense.pos, " ".join(gloss), copy + sense.id, sep="\\t", file=file)
"""
_QUERY = """
import json, statistics, sys, time
from revdict import ReverseDictionary
words, times = ReverseDictionary.load("scaled"), []
for description in json.loads(sys.argv[1]):
    start = time.perf_counter()
    words.search_many([description])
    times.append(time.perf_counter() - start)
print(len(words.index.tables.glosses), statistics.median(times))
"""


def main(arguments: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--full", action="store_true", help="build with the whole encoder, which takes a quarter of an hour"
    )
    full = parser.parse_args(arguments).full
    with (DESCRIPTIONS / "en-test-rare.tsv").open(encoding="utf-8") as file:
        queries = json.dumps([row["description"] for row in csv.DictReader(file, delimiter="\t")][:300])
    print("| size | senses | build, s | peak memory, MB | query, ms |\n|---|---|---|---|---|")
    for copies in (1, 10):
        with tempfile.TemporaryDirectory() as home:
            os.environ["REVDICT_HOME"], source = home, Path(home) / "scaled.tsv"
            measure(sys.executable, "-c", _WRITE, source, str(copies))
            start = ["-m", "revdict"] if full else ["-c", _WITHOUT_BLOCKS]
            built = measure(sys.executable, *start, "build", "scaled", source, "--lang", "en", "--keep-names")
            senses, seconds = measure(sys.executable, "-c", _QUERY, queries).output.split()
            cells = (
                f"{int(senses):,} | {built.seconds:.0f} | {built.megabytes:,.0f} | {float(seconds) * 1e3:.2f}"
            )
            print(f"| {copies}× | {cells} |", flush=True)


# Encoding costs the same for each sense, and would be four fifths of the run. So by default the senses go
# through the encoder's token vectors alone. Everything else in the build, and all of a query, is as shipped.
_WITHOUT_BLOCKS = """
import sys, types
from revdict.cli import main
from revdict.hybrid.encoder import Encoder
start = Encoder.__init__
def without_blocks(self, arrays):
    start(self, arrays)
    self._session = types.SimpleNamespace(run=lambda _, inputs: [inputs["embedded"].mean(axis=1)])
Encoder.__init__ = without_blocks
sys.exit(main())
"""

if __name__ == "__main__":
    main(sys.argv[1:])
