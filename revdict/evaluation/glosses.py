"""Tables of held-out glosses: every system is fitted on the training split of one data set."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from revdict.evaluation.choosing import Chosen, no_candidates, rankers, uses_tuned_encoder
from revdict.evaluation.systems import Predictor, System, Task, Truth
from revdict.evaluation.table import Table, evaluate
from revdict.index import Index
from revdict.preprocessing.arrays import Array
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.progress import say
from revdict.preprocessing.text import normalize
from revdict.training.dataset import Dataset
from revdict.training.runs import Run


@dataclass(frozen=True)
class Asking:
    """Which glosses are asked, and among which words."""

    split: Literal["test", "dev"] = "test"
    sample: int = 0  # 0 for all
    seed: int = 0
    word_list: Sequence[str] | None = None


def refuse_tuned(systems: Sequence[Chosen], lang: str) -> None:
    if uses_tuned_encoder(systems, lang):
        raise RevdictError(
            "hybrid has seen the English test glosses: its encoder was tuned on all of WordNet's senses. "
            "Score it on descriptions, with --queries FILE."
        )


def run_tables(systems: Sequence[Chosen], asking: Asking, lang: str | None = None) -> Iterator[Table]:
    """A table for each data set that the runs were trained on, with the search methods in each."""
    groups: dict[tuple[str, str, str], list[Chosen]] = {}
    for system in systems:
        if system.folder is not None:
            run = Run.open(system.folder)
            for code in [code for code in run.langs if lang in (None, code)]:
                refuse_tuned(systems, code)
                groups.setdefault((code, run.manifest["target"], run.manifest["data"][code]), []).append(
                    system
                )
    if not groups:
        raise RevdictError(f"None of the runs was trained on {lang!r}. Leave out --lang, or name other runs.")
    indexes = LastIndex()
    for (code, _, fingerprint), members in sorted(groups.items()):
        folder = members[0].folder
        assert folder is not None
        data = Run.open(folder).dataset(code)
        if data.fingerprint != fingerprint:
            raise RevdictError(
                f"The run {folder} was trained on other data than it holds, so it may have seen these "
                "test glosses. Train it again."
            )
        present = [system for system in systems if system.folder is None or system in members]
        yield gloss_table(data, present, asking, indexes)


def gloss_table(
    data: Dataset, systems: Sequence[Chosen], asking: Asking, indexes: "LastIndex | None" = None
) -> Table:
    """The table of one data set, which any runs among `systems` were trained on."""
    refuse_tuned(systems, data.lang)
    task = gloss_task(data, asking)
    assert task.truth is not None
    vectors = task.truth.candidates
    say(f"Scoring {task.title}")
    methods = [system.name for system in systems if system.folder is None]
    ready: dict[str, System] = {}
    if methods and data.lexicon is None:
        say(f"{', '.join(methods)} can't run here: these items have no 'word' to search for.")
    elif methods:
        index = (indexes or LastIndex()).of(data)
        ready |= rankers(methods, index, asking.word_list)
        if lost := sum(index.tables.words.find_all(words).max() < 0 for words in task.answers):
            note = f"A search method can't find {lost:,} of the answers, which have no training sense"
            task = replace(task, title=f"{task.title}. {note}")
    for name, folder in systems:
        if folder is not None:
            ready[name] = Predictor.of_run(name, folder, data.lang, vectors)
    return evaluate(task, [ready[system.name] for system in systems if system.name in ready])


def gloss_task(data: Dataset, asking: Asking) -> Task:
    pairs, title = data.test, "held-out glosses"
    if asking.split == "dev" or pairs.vectors is None or not len(pairs):
        why = "" if asking.split == "dev" else "; there are no test vectors"
        pairs, title = data.dev, f"dev glosses (they chose the epoch{why})"
    size = asking.sample
    if 0 < size < len(pairs):
        title = f"a sample of the {len(pairs):,} {title}"
        pairs = pairs.take(sorted(np.random.default_rng(asking.seed).permutation(len(pairs))[:size].tolist()))
    assert pairs.vectors is not None and data.train.vectors is not None
    answers: Sequence[Sequence[str]]
    if pairs.words is None or not data.candidates:
        if asking.word_list is not None:
            raise RevdictError("These items have no 'word', so no word list applies. Leave out --candidates.")
        answers, candidates, vectors = among_items(pairs.ids, pairs.vectors)
    else:
        wanted = set(data.candidates if asking.word_list is None else map(normalize, asking.word_list))
        places = [i for i, word in enumerate(data.candidates) if word in wanted]
        if not places:
            raise no_candidates()
        answers, candidates = pairs.words, [data.candidates[i] for i in places]
        vectors = data.candidate_vectors[places]
    truth = Truth(pairs.vectors, vectors, data.train.vectors.mean(axis=0, dtype=np.float64))
    title = f"{title}: {data.lang}, target {data.target} (vectors: {data.target_source})"
    return Task(pairs.glosses, answers, candidates, data.lang, title, data.target, data.target_source, truth)


def among_items(ids: Sequence[str], vectors: Array) -> tuple[list[tuple[str]], list[str], Array]:
    """Answers, candidates and their vectors for items without words. Items with one vector are one word."""
    first: dict[bytes, int] = {}
    answers = [(ids[first.setdefault(vector.tobytes(), i)],) for i, vector in enumerate(vectors)]
    return answers, [ids[i] for i in first.values()], vectors[list(first.values())]


class LastIndex:
    """Keeps one index, since a language's targets mostly share their training split."""

    def __init__(self) -> None:
        self._last: tuple[Dataset, Index] | None = None

    def of(self, data: Dataset) -> Index:
        assert data.lexicon is not None
        if self._last is None or self._last[0].lexicon != data.lexicon:
            self._last = None
            say("Indexing the training split")
            self._last = data, Index.of(data.lexicon)
        return self._last[1]
