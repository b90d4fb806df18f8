"""The steps and settings that made the shipped weights."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from revdict.evaluation.metrics import accuracy, mrr
from revdict.hybrid.encoder import Encoder
from revdict.hybrid.export import export_encoder
from revdict.hybrid.features import COLUMNS, GROUPS
from revdict.hybrid.retrieval import Retriever
from revdict.hybrid.training import parts
from revdict.hybrid.training.encoder import Round, encode_clues, tuning_round
from revdict.hybrid.training.pairs import description_clues, gloss_clues
from revdict.hybrid.training.queries import glosses_as_queries, loosened
from revdict.hybrid.training.ranker import Example, examples, ranks, train_ranker
from revdict.hybrid.training.words import word_vectors
from revdict.hybrid.weights import find_weights, save_encoder
from revdict.index import Index
from revdict.preprocessing.lexicon import Lexicon
from revdict.preprocessing.pretrained import load_checkpoint
from revdict.preprocessing.progress import say
from revdict.preprocessing.readers.queries import Description, read_queries
from revdict.preprocessing.sources import read_sources

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_QUICK = 60  # descriptions of each file


class Job(NamedTuple):
    sources: Mapping[str, Sequence[str]]
    descriptions: Path
    work: Path  # finished steps, to resume from
    seed: int
    quick: bool

    def read(self, lang: str, part: str) -> list[Description]:
        return read_queries(self.descriptions / f"{lang}-{part}.tsv")[: _QUICK if self.quick else None]

    def lexicon(self, lang: str, sources: slice = slice(None)) -> Lexicon:
        lexicon = read_sources(self.sources[lang][sources], lang)
        if not self.quick:
            return lexicon
        return lexicon.restrict(d.word for part in parts(self.sources) for d in self.read(lang, part))

    def examples(
        self, name: str, lexicon: Lexicon, weights: Path, *lists: Sequence[Description]
    ) -> list[list[Example]]:
        index = Index(Index.of(lexicon).tables, name, self.work / name)
        retriever = Retriever(index, find_weights(str(weights), lexicon.lang))
        return [examples(retriever, descriptions) for descriptions in lists]


def train_english(job: Job, folder: Path) -> None:
    """The first source has the senses; the others have the glosses that are used as queries."""
    checkpoint, lexicon = load_checkpoint(ENGLISH), job.lexicon("en", slice(1))
    tables = Index.of(lexicon).tables
    glosses = gloss_clues(job.lexicon("en", slice(1, None)), tables)
    informal = description_clues(job.read("en", "train"), tables)
    first = Round(job.work / "round1", glosses, passes=1, rate=1e-3, seed=job.seed)
    deltas = tuning_round(checkpoint, {}, tables, first)
    mixed = [*informal, *Random(job.seed).sample(glosses, min(len(glosses), len(informal) // 4))]
    second = first._replace(folder=job.work / "round2", clues=mixed, passes=3)
    deltas = tuning_round(checkpoint, deltas, tables, second)

    # The ranker must meet word vectors that lack its own descriptions, as they will lack a user's.
    save_encoder(folder, ENGLISH, "en", deltas)
    encoder = Encoder(export_encoder(checkpoint, find_weights(str(folder), "en").deltas()))
    held_out, dev = job.read("en", "train-ranker"), job.read("en", "dev")
    seen = [*glosses, *informal]
    clues = [*seen, *description_clues(held_out, tables)]
    vectors = encode_clues(encoder, clues, job.work / "clues")
    save_encoder(folder, ENGLISH, "en", deltas, word_vectors(tables, seen, vectors[: len(seen)]))
    # Dev words have no description in their vectors, and most words that people ask for do. So check both.
    others, fitted = held_out[::8], [d for i, d in enumerate(held_out) if i % 8]
    fitted += loosened(fitted, tables, Random(job.seed))
    train, checks, known = job.examples("first", lexicon, folder, fitted, dev, others)
    pooled, pooled_checks = job.examples("pooled", job.lexicon("en"), folder, fitted[::3], dev)
    save_encoder(folder, ENGLISH, "en", deltas, word_vectors(tables, clues, vectors))
    negations = [e for e in checks + known if e.features[:, COLUMNS.index("opposed")].any()]
    groups = {"dev": checks, "training words": known, "negations": negations, "dev, pooled": pooled_checks}
    _fit(job, folder, train + pooled, {name: group for name, group in groups.items() if group})


def train_multilingual(job: Job, folder: Path) -> None:
    """Only the ranker is trained, so it also serves for any encoder that a user names."""
    save_encoder(folder, MULTILINGUAL, "", {})
    train, checks = [], {}
    for lang in job.sources:
        lexicon, glosses = glosses_as_queries(job.lexicon(lang), Random(job.seed))
        dev = job.read(lang, "dev")
        found, checks[lang] = job.examples(lang, lexicon, folder, job.read(lang, "train") + glosses, dev)
        train += found
    _fit(job, folder, train, checks)


def _fit(job: Job, folder: Path, train: Sequence[Example], dev: Mapping[str, Sequence[Example]]) -> None:
    """Writes the ranker, and in `ablation.json` what each group of features earns.

    To save time, the ablation's rankers are fitted on a third of the examples.
    """
    np.savez(folder / "ranker.npz", allow_pickle=False, **train_ranker(train))
    rows = []
    for without in [] if job.quick else ["", *GROUPS]:
        ranker = train_ranker(train[::3], without=without)
        for name, checks in dev.items():
            found = ranks(ranker, checks)
            scores = {**{f"acc@{k}": accuracy(found, k) for k in (1, 10, 100)}, "mrr": mrr(found)}
            rows.append(
                {
                    "without": without,
                    "queries": name,
                    "n": len(checks),
                    **{key: round(x, 3) for key, x in scores.items()},
                }
            )
            say(json.dumps(rows[-1]))
    (folder / "ablation.json").write_text(json.dumps(rows, indent=1) + "\n", encoding="utf-8")
