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
from revdict.hybrid.senses import encode_senses
from revdict.hybrid.training.contests import Corpus
from revdict.hybrid.training.contrast import contrasted
from revdict.hybrid.training.encoder import Round, encode_clues, joint_round, query_round, sense_round
from revdict.hybrid.training.pairs import Clue, description_clues, gloss_clues, spelling_clues
from revdict.hybrid.training.pursuit import as_blends
from revdict.hybrid.training.queries import glosses_as_queries, held_out, without_near_copies
from revdict.hybrid.training.ranker import Example, examples, ranks, train_ranker
from revdict.hybrid.training.words import Groups, word_vectors
from revdict.hybrid.weights import find_weights, save_encoder
from revdict.hybrid.word_vectors import as_components
from revdict.index import Index
from revdict.preprocessing.arrays import Array, Arrays
from revdict.preprocessing.lexicon import Lexicon
from revdict.preprocessing.pretrained import Checkpoint, load_checkpoint
from revdict.preprocessing.progress import say
from revdict.preprocessing.readers.queries import Description, read_queries
from revdict.preprocessing.sources import read_sources
from revdict.preprocessing.tables import Tables

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_QUICK = 60  # descriptions of each file
_UNDESCRIBED = 0.15  # the share of words that the ranker meets without their descriptions
# Most English phrases and rare words have no word vector, and few descriptions ask for those.
_AGAIN = 4
# Name, the files that join, passes, learning rate, and whether the word vectors are contrasted.
# The encoder takes on the voice that it heard last, so the last round has them all.
_LATER_ROUNDS = [
    ("vague", ["vague"], 2, 5e-4, False),
    ("plain", ["plain"], 1, 5e-4, False),
    ("loose", ["phrases", "wide", "loose"], 2, 8e-4, True),
    ("all", [], 1, 4e-4, True),
]


class Job(NamedTuple):
    sources: Mapping[str, Sequence[str]]
    descriptions: Path
    work: Path  # finished steps, to resume from
    seed: int
    quick: bool

    def read(self, lang: str, part: str) -> list[Description]:
        """`part` is a pattern, as in `train*`."""
        files = sorted(self.descriptions.glob(f"{lang}-{part}.tsv"))
        return [row for file in files for row in read_queries(file)[: _QUICK if self.quick else None]]

    def lexicon(self, lang: str, sources: slice = slice(None)) -> Lexicon:
        lexicon = read_sources(self.sources[lang][sources], lang)
        if not self.quick:
            return lexicon
        return lexicon.restrict(d.word for part in ("train*", "dev*") for d in self.read(lang, part))

    def retriever(self, name: str, lexicon: Lexicon, weights: Path) -> Retriever:
        index = Index(Index.of(lexicon).tables, name, self.work / name)
        return Retriever(index, find_weights(str(weights), lexicon.lang))

    def round(self, name: str, rank: int, passes: float, rate: float = 1e-3) -> Round:
        return Round(self.work / name, rank, passes, rate, self.seed)

    def word_vectors(
        self, encoder: Encoder, corpus: Corpus, held: Sequence[Description], *, prototypes: bool = False
    ) -> tuple[Arrays, Arrays]:
        """Those that the ranker is fitted with, and those from every clue.

        Some words have no description, so the ranker must also meet words that are right without one.
        """
        tables, seen = corpus.tables, corpus.clues
        clues = [*seen, *description_clues(held, tables)]
        vectors = encode_clues(encoder, clues, self.work / f"clues-{tables.lang}")
        bare = np.random.default_rng(self.seed).random(len(tables.words)) < _UNDESCRIBED
        rows = [i for i, clue in enumerate(seen) if clue.pos or not bare[clue.word]]

        def learned(clues: Sequence[Clue], vectors: Array) -> Arrays:
            if not prototypes:
                return as_components(word_vectors(tables, Groups.by_word(clues), vectors)[0])
            groups = Groups.by_meaning(clues, vectors)
            found, kept = word_vectors(tables, groups, contrasted(groups, vectors))
            return as_blends(found, groups.totals()[kept], encoder)

        return learned([seen[i] for i in rows], vectors[rows]), learned(clues, vectors)


def _tune_english(
    job: Job, folder: Path, checkpoint: Checkpoint, tables: Tables
) -> tuple[Arrays, Arrays, Corpus, list[Description]]:
    """The deltas for senses and for descriptions, what they were tuned on, and what was held out."""
    glosses = gloss_clues(job.lexicon("en", slice(1, None)), tables)
    informal = description_clues(job.read("en", "train"), tables)
    deltas = joint_round(checkpoint, {}, tables, glosses, job.round("round1", 32, passes=1))
    mixed = [*informal, *Random(job.seed).sample(glosses, min(len(glosses), len(informal) // 4))]
    deltas = joint_round(checkpoint, deltas, tables, mixed, job.round("round2", 32, passes=3))

    save_encoder(folder, ENGLISH, "en", deltas, {}, {})
    senses = encode_senses(_encoder(checkpoint, folder), tables, job.work / "senses")
    more, held = held_out(job.read("en", "train-*"), Random(job.seed))
    corpus = Corpus(tables, senses, [*glosses, *informal, *description_clues(more, tables)])
    query = query_round(checkpoint, deltas, [corpus], job.round("round3", 32, passes=3))
    save_encoder(folder, ENGLISH, "en", deltas, query, {})
    for name, parts, passes, rate, contrast in _LATER_ROUNDS:
        clues: list[Clue] = []
        for part in parts:
            later, also_held = held_out(job.read("en", f"train.{part}"), Random(job.seed))
            clues, held = clues + description_clues(later, tables), held + also_held
        corpus = Corpus(tables, senses, [*corpus.clues, *clues], len(clues))
        if clues or not parts:
            stored, plan = find_weights(str(folder), "en").query_deltas(), job.round(name, 32, passes, rate)
            query = query_round(checkpoint, stored, [corpus], plan, contrast=contrast)
            save_encoder(folder, ENGLISH, "en", deltas, query, {})

    rarer = description_clues(job.read("en", "train.rarer") + job.read("en", "train.broad"), tables)
    corpus, plan = Corpus(tables, senses, [*corpus.clues, *rarer]), job.round("claims", 32, passes=2.2)
    deltas = sense_round(checkpoint, deltas, query, corpus, plan)
    senses = encode_senses(Encoder(export_encoder(checkpoint, deltas)), tables, plan.folder)
    save_encoder(folder, ENGLISH, "en", deltas, query, {})
    # These are all of common words. Fewer are held out, so that about half of the ranker's answers are rarer.
    later, also_held = held_out(job.read("en", "train.homemade-*"), Random(job.seed), one_in=14)
    corpus = Corpus(tables, senses, [*corpus.clues, *description_clues(later, tables)])
    return deltas, query, corpus, held + also_held


def train_english(job: Job, folder: Path) -> None:
    """The first source has the senses; the others have the glosses that are used as queries."""
    checkpoint, lexicon = load_checkpoint(ENGLISH), job.lexicon("en", slice(1))
    deltas, query, corpus, held = _tune_english(job, folder, checkpoint, Index.of(lexicon).tables)
    late = held + job.read("en", "train.dev-words")
    partial, whole = job.word_vectors(_encoder(checkpoint, folder), corpus, late, prototypes=True)
    save_encoder(folder, ENGLISH, "en", deltas, query, {"en": partial})
    # Dev words have no description in these vectors, and most words that people ask for do. So check both.
    dev, others, fitted = job.read("en", "dev*"), held[1::8], [d for i, d in enumerate(held) if i % 8 != 1]
    others = without_near_copies(others, corpus.clues, corpus.tables)
    first = job.retriever("first", lexicon, folder)
    train, checks, known = (examples(first, descriptions) for descriptions in (fitted, dev, others))
    train += examples(first, fitted[1::6], narrow=True)
    both = job.retriever("pooled", job.lexicon("en"), folder)
    pooled, pooled_checks = examples(both, fitted[::3]), examples(both, dev)
    save_encoder(folder, ENGLISH, "en", deltas, query, {"en": whole})
    negations = [e for e in checks + known if e.features[:, COLUMNS.index("opposed")].any()]
    groups = {"dev": checks, "training words": known, "negations": negations, "dev, pooled": pooled_checks}
    train += pooled
    # Few ask for a phrase, and a word that has only glosses must hold its own against described ones.
    train += [e for e in train if e.features[e.right, COLUMNS.index("phrase")].any()]
    train += [e for e in train if (e.features[e.right, COLUMNS.index("vector_kind")] == 1).any()][::2]
    _fit(job, folder, train, {name: group for name, group in groups.items() if group}, _AGAIN)


def train_multilingual(job: Job, folder: Path) -> None:
    """Senses are read by the pretrained encoder as it is. The ranker also serves any that a user names."""
    checkpoint, corpora, lexicons, asked, held = load_checkpoint(MULTILINGUAL), {}, {}, {}, {}
    plain = Encoder(export_encoder(checkpoint, {}))
    for lang in job.sources:
        lexicons[lang], asked[lang] = glosses_as_queries(job.lexicon(lang), Random(job.seed))
        tables = Index.of(lexicons[lang]).tables
        descriptions = job.read(lang, "train") + job.read(lang, "train-*")
        descriptions, held[lang] = held_out(descriptions, Random(job.seed))
        clues = description_clues(descriptions, tables)
        senses = encode_senses(plain, tables, job.work / f"senses-{lang}")
        corpora[lang] = Corpus(tables, senses, [*clues, *spelling_clues(clues, tables)])
    query = query_round(checkpoint, {}, list(corpora.values()), job.round("round1", 16, passes=1, rate=2e-3))
    query = query_round(checkpoint, query, list(corpora.values()), job.round("round2", 16, passes=2))
    for lang, (tables, senses, clues_so_far, _) in corpora.items():
        later, also_held = held_out(job.read(lang, "train.plain"), Random(job.seed))
        clues = [*(clue for clue in clues_so_far if not clue.pos), *description_clues(later, tables)]
        corpora[lang] = Corpus(tables, senses, [*clues, *spelling_clues(clues, tables)])
        held[lang] += also_held
    query = query_round(checkpoint, query, list(corpora.values()), job.round("plain", 16, passes=2))

    save_encoder(folder, MULTILINGUAL, "", {}, query, {})
    encoder, partial, whole = _encoder(checkpoint, folder), {}, {}
    for lang in job.sources:
        partial[lang], whole[lang] = job.word_vectors(encoder, corpora.pop(lang), held[lang])
    save_encoder(folder, MULTILINGUAL, "", {}, query, partial)
    train, checks = [], {}
    for lang, lexicon in lexicons.items():
        retriever = job.retriever(lang, lexicon, folder)
        train += examples(retriever, held[lang] + asked[lang])
        checks[lang] = examples(retriever, job.read(lang, "dev*"))
    save_encoder(folder, MULTILINGUAL, "", {}, query, whole)
    _fit(job, folder, train, checks)


def _encoder(checkpoint: Checkpoint, folder: Path) -> Encoder:
    """The encoder of descriptions as it is stored, with its deltas rounded."""
    return Encoder(export_encoder(checkpoint, find_weights(str(folder), "").query_deltas()))


def _fit(
    job: Job, folder: Path, train: Sequence[Example], dev: Mapping[str, Sequence[Example]], again: int = 0
) -> None:
    """Writes the ranker, and in `ablation.json` what each group of features earns.

    To save time, the ablation's rankers are fitted on a third of the examples.
    """
    np.savez(folder / "ranker.npz", allow_pickle=False, **train_ranker(train, again=again))
    rows = []
    for without in [] if job.quick else ["", *GROUPS]:
        ranker = train_ranker(train[::3], without, again)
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
