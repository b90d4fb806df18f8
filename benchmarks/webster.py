"""Makes a test of rare words in another voice from Webster 1913, which nothing is trained on.

    python -m benchmarks.webster WEBSTER SEEN... > webster.tsv

Wiktionary began with many of Webster's definitions, so a gloss with a near-copy in a SEEN source is left out.
"""

import re
import sys
from collections import defaultdict
from random import Random

from revdict.evaluation.leaks import is_near_copy
from revdict.preprocessing.frequencies import token_frequencies
from revdict.preprocessing.readers.wordnet import embedded_wordnet
from revdict.preprocessing.sources import read_sources
from revdict.preprocessing.text import normalize

_SIZE = 1000


def main(webster: str, *seen: str) -> None:
    zipf = token_frequencies("en")
    rare = {word for word in embedded_wordnet().words if 1.5 <= zipf.get(word, 0) < 3.5}
    known = defaultdict(list)
    for sense in read_sources(seen, "en").senses:
        for word in sense.words:
            known[normalize(word)].append(sense.gloss)
    first: dict[str, str] = {}
    for sense in read_sources([webster], "en").senses:
        first.setdefault(normalize(sense.words[0]), re.split(r"; as,| --|\. ", sense.gloss)[0])
    rows = [
        f"{word}\t{gloss}"
        for word, gloss in first.items()
        if word in rare and 4 <= len(gloss.split()) <= 40 and word[:5] not in gloss.lower()
        if not any(is_near_copy(gloss, other) for other in known[word])
    ]
    print("word\tdescription", *Random(0).sample(rows, _SIZE), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
