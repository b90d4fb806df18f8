"""The table of descriptions: any system, on queries that no dictionary of its own holds."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from revdict.evaluation.choosing import Chosen, no_candidates, rankers, uses_tuned_encoder
from revdict.evaluation.leaks import Copies, find_copies, senses_of
from revdict.evaluation.systems import MEAN_VECTOR, Predictor, System, Task
from revdict.evaluation.table import Table, evaluate
from revdict.index import Index
from revdict.preprocessing.codwoe import read_codwoe
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.progress import say
from revdict.preprocessing.readers.queries import read_queries
from revdict.preprocessing.readers.wordnet import WORDNET, embedded_wordnet
from revdict.preprocessing.text import normalize
from revdict.training.dataset import Dataset
from revdict.training.runs import Run


class Queries(NamedTuple):
    name: str
    descriptions: Sequence[str]
    answers: Sequence[Sequence[str]]  # normalized
    from_wiktionary: bool = False

    @classmethod
    def read(cls, path: Path) -> "Queries":
        """From a table of words and descriptions, or from a CODWOE file that has words."""
        if codwoe := path.suffix.lower() == ".json":
            file = read_codwoe(path)
            if file.words is None:
                raise RevdictError(
                    f"The items of {path} have no 'word' to search for. "
                    "Train on them with --data, or score a submission with --predictions."
                )
            pairs = list(zip(file.words, file.glosses, strict=True))
        else:
            pairs = [(word, description) for word, description in read_queries(path)]
        return cls(path.name, [text for _, text in pairs], [(normalize(word),) for word, _ in pairs], codwoe)


def description_table(
    queries: Queries,
    index: Index,
    systems: Sequence[Chosen],
    word_list: Sequence[str] | None = None,
    hold_out: bool = False,
) -> Table:
    """The ranking measures. `hold_out` first takes near-copies of the queries out of the index."""
    lang = index.tables.lang
    datasets = {name: _unseen(queries, folder, lang) for name, folder in systems if folder is not None}
    tuned = uses_tuned_encoder(systems, lang, index.encoder)
    index, note = _without_copies(queries, index, hold_out, tuned)

    candidates = list(index.tables.words)
    limits = [data.candidates for data in datasets.values()]
    for limit in map(set, limits if word_list is None else [*limits, map(normalize, word_list)]):
        candidates = [word for word in candidates if word in limit]
    if not candidates:
        raise no_candidates()
    if sources := dict.fromkeys(data.target_source for data in datasets.values()):
        note += f", among the words that have vectors ({'; '.join(sources)})"
    task = Task(
        queries.descriptions, queries.answers, candidates, lang, f"descriptions: {queries.name}{note}"
    )

    ready: dict[str, System] = {**rankers([name for name, run in systems if run is None], index, word_list)}
    means: dict[str, System] = {}
    several = len({data.fingerprint for data in datasets.values()}) > 1
    for name, folder in systems:
        if folder is not None:
            data = datasets[name]
            assert data.train.vectors is not None
            place = {word: i for i, word in enumerate(data.candidates)}
            vectors = data.candidate_vectors[[place[word] for word in candidates]]
            target = data.target, data.target_source
            ready[name] = Predictor.of_run(name, folder, lang, vectors)._replace(target=target)
            mean = data.train.vectors.mean(axis=0, dtype=np.float64)
            floor = Predictor.constant(f"{MEAN_VECTOR} of {name}" if several else MEAN_VECTOR, mean, vectors)
            means.setdefault(data.fingerprint, floor._replace(target=target))
    return evaluate(task, [*(ready[system.name] for system in systems), *means.values()])


def _unseen(queries: Queries, folder: Path, lang: str) -> Dataset:
    """A run's data set, if the run can be asked these queries."""
    run = Run.open(folder)
    data = run.dataset(lang)
    if data.train.words is None:
        raise RevdictError(
            f"The run {folder} can't name words, because its data has no 'word'. Score it without --queries."
        )
    seen = sum(map(run.seen, queries.answers, queries.descriptions))
    if Copies(len(queries.answers), seen, seen).beyond_chance:
        raise RevdictError(
            f"The run {folder} has seen {seen:,} of the {len(queries.answers):,} descriptions in "
            f"{queries.name} as glosses. Leave it out, or score it without --queries."
        )
    return data


def _without_copies(queries: Queries, index: Index, hold_out: bool, tuned: bool) -> tuple[Index, str]:
    """The index that the queries may be put to, and a note for the table's title."""
    name, descriptions, answers, _ = queries
    words = {word for synonyms in answers for word in synonyms}
    copies = find_copies(senses_of(index.tables, words), descriptions, answers)
    cleared = WORDNET in index.tables.sources and not copies.beyond_chance
    if (
        tuned
        and not cleared
        and find_copies(dict(enumerate(embedded_wordnet().senses)), descriptions, answers).beyond_chance
    ):
        raise RevdictError(
            f"hybrid has seen the descriptions in {name}: they are WordNet's glosses, which its encoder "
            "was tuned on. Leave it out of --systems, or use other descriptions."
        )
    if tuned and queries.from_wiktionary:
        raise RevdictError(
            f"hybrid may have seen the glosses in {queries.name}: CODWOE's are from Wiktionary, which its "
            "English encoder was tuned on. Use an index built with --encoder multilingual."
        )
    if not copies.near:
        return index, ""
    if not hold_out:
        if copies.beyond_chance:
            raise RevdictError(
                f"{copies.near:,} of the {copies.queries:,} descriptions in {name} are glosses that the "
                "dictionary holds. Add --hold-out to score them without those senses."
            )
        return index, f" (resembling a gloss of their word: {copies.near:,})"
    say(f"Indexing the dictionary without the near-copies of {copies.near:,} descriptions")
    lexicon = index.tables.lexicon()
    senses = [sense for i, sense in enumerate(lexicon.senses) if i not in copies.senses]
    if not senses:
        raise RevdictError(f"The descriptions in {name} are the whole dictionary. Use others, or fewer.")
    return Index.of(
        replace(lexicon, senses=senses), index.encoder
    ), f" (senses held out: {len(copies.senses):,})"
