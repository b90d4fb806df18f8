"""Peak memory while reading wiktextract dumps of growing size: `python -m benchmarks.readers`, on Linux.

The dumps are made up. Like the real ones they are mostly translations, forms and other languages' entries.
Each has the same 2,000 English words, so that what is kept stays the same and only the file grows.
"""

import json
import subprocess
import sys
import tempfile
from itertools import count, islice
from pathlib import Path

MEGABYTES = (20, 100, 1_000)
_READ = """
import sys, time
from revdict.preprocessing.sources import read_sources
read_sources(sys.argv[1:], "en")
status = dict(line.split(":", 1) for line in open("/proc/self/status"))
print(int(status["VmHWM"].split()[0]) * 1024, time.process_time())
"""
_BULK = json.dumps([{"code": "ru", "word": f"слово {n}", "sense": "a meaning " * 15} for n in range(30)])


def _entry(number: int) -> str:
    senses = [{"glosses": [f"Meaning {n} of word {number % 10_000}."], "tags": ["rare"]} for n in range(3)]
    lang = "en" if number % 10_000 < 2_000 else "de"
    entry = {"word": f"word{number % 10_000}", "pos": "noun", "lang_code": lang, "senses": senses}
    return f'{json.dumps(entry)[:-1]}, "translations": {_BULK}}}\n'


def main() -> None:
    print("| dump | peak memory | CPU time |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, (path := Path(folder, "dump.jsonl")).open("w") as dump:
        numbers = count()
        for megabytes in MEGABYTES:
            while path.stat().st_size < megabytes * 1e6:
                dump.writelines(_entry(number) for number in islice(numbers, 100))
                dump.flush()
            run = subprocess.run([sys.executable, "-c", _READ, path], check=True, capture_output=True)
            peak, seconds = map(float, run.stdout.split())
            print(f"| {megabytes:,} MB | {peak / 1e6:.0f} MB | {seconds:.1f} s |", flush=True)


if __name__ == "__main__":
    main()
