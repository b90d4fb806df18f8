"""What each filter adds in accuracy and in time, when it tells something true of the word sought."""

import argparse
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

from revdict import ReverseDictionary
from revdict.filters.options import FilterOptions
from revdict.methods import DEFAULT_METHOD
from revdict.preprocessing.lexicon import PARTS_OF_SPEECH
from revdict.preprocessing.readers.queries import read_queries
from revdict.preprocessing.text import fold, normalize

QUERIES = Path(__file__).parents[1] / "data" / "descriptions" / "en-dev.tsv"
_ROUNDS = 3

Hint = Callable[[str], FilterOptions | None]  # None where the filter can't describe the word


def _hints(words: ReverseDictionary) -> dict[str, Hint]:
    tables, sounds = words.index.tables, words.sieve.sounds

    def pos(word: str) -> FilterOptions | None:
        place = tables.words.find(word)
        sense = tables.entry_sense[tables.word_entries.row(max(place, 0))[0]]
        return {"pos": PARTS_OF_SPEECH[tables.sense_pos[sense]]} if place >= 0 else None

    def rhyme(word: str) -> FilterOptions | None:
        known = sounds.rhymes(word)
        return {"rhymes": tables.words[int(known[0])]} if len(known) else None

    return {
        "none": lambda word: {},
        "first letter": lambda word: {"pattern": f"{word[0]}*"},
        "first and last letters": lambda word: {"pattern": f"{word[0]}*{word[-1]}"},
        "a letter inside": lambda word: {"pattern": f"*{word[len(word) // 2]}*"},
        "a pattern with 10 stars": lambda word: {"pattern": "*?" * min(len(word) - 1, 8) + f"*{word[-1]}*"},
        "length": lambda word: {"length": sum(map(str.isalnum, fold(word)))},
        "part of speech of its likeliest sense": pos,
        "syllables": lambda word: {"syllables": sounds.count(word)} if sounds.of(word) else None,
        "rhymes": rhyme,
        "sounds like": lambda word: {"sounds_like": word} if sounds.of(word) else None,
    }


def main(arguments: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.filters", description=__doc__)
    parser.add_argument(
        "queries", nargs="?", type=Path, default=QUERIES, help="a table of words and descriptions"
    )
    parser.add_argument("--method", default=DEFAULT_METHOD)
    parser.add_argument("--limit", type=int, default=300, help="use the first N queries (default: 300)")
    options = parser.parse_args(arguments)

    words = ReverseDictionary.load()
    words.sieve.prepare()
    queries = [(normalize(word), text) for word, text in read_queries(options.queries)[: options.limit]]
    cases = {
        name: [(word, text, filters) for word, text in queries if (filters := hint(word)) is not None]
        for name, hint in _hints(words).items()
    }
    times: dict[str, list[float]] = {name: [] for name in cases}
    found = dict.fromkeys(cases, 0)
    for _ in range(_ROUNDS):
        for name, asked in cases.items():
            start = time.perf_counter()
            answers = [
                next(words.answers([text], 10, options.method, **filters)) for _, text, filters in asked
            ]
            times[name].append((time.perf_counter() - start) / max(len(asked), 1))
            listed = ([normalize(match.word) for match in answer.matches] for answer in answers)
            found[name] = sum(word in top for (word, _, _), top in zip(asked, listed, strict=True))

    print(f"| filter, with {options.method} | queries | acc@10 | ms a query | times the unfiltered |")
    print("|---|---|---|---|---|")
    for name, asked in cases.items():
        cost, accuracy = median(times[name]), found[name] / max(len(asked), 1)
        ratio = cost / median(times["none"])
        print(f"| {name} | {len(asked)} | {accuracy:.3f} | {cost * 1000:.2f} | {ratio:.2f} |")


if __name__ == "__main__":
    main(sys.argv[1:])
