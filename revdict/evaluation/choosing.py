"""Turns the names that a user gives into systems."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from revdict.evaluation.systems import Ranker
from revdict.hybrid.weights import find_weights
from revdict.index import Index
from revdict.methods import is_method, unknown_method
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.progress import say
from revdict.training.runs import Run


class Chosen(NamedTuple):
    """A system by its name in the tables. A search method has no folder."""

    name: str
    folder: Path | None = None


def uses_tuned_encoder(systems: Sequence[Chosen], lang: str, encoder: str = "") -> bool:
    """Whether a system reads through weights that were tuned on WordNet and Wiktionary."""
    encoded = any(Chosen(name) in systems for name in ("hybrid", "embedding"))
    return encoded and find_weights(encoder, lang).lang == "en"


def runs_under(folder: Path) -> list[Path]:
    return sorted({path.parents[2] for path in folder.glob("[!.]*/data/*/dataset.json")})


def choose(names: Sequence[str]) -> list[Chosen]:
    """Methods and run folders, in order, each once. A folder that holds runs stands for them all."""
    found: dict[str | Path, Chosen] = {}
    for name in names:
        if is_method(name):
            found[name] = Chosen(name)
        elif Path(name).is_dir():
            for folder in runs_under(Path(name)) or [Path(name)]:
                found[folder.resolve()] = Chosen(Run.open(folder).name, folder)
        else:
            raise unknown_method(name)
    uses = Counter(system.name for system in found.values())
    return [
        Chosen(f"{folder}/", folder) if folder and uses[name] > 1 else Chosen(name, folder)
        for name, folder in found.values()
    ]


def rankers(
    methods: Sequence[str], index: Index, word_list: Sequence[str] | None = None
) -> dict[str, Ranker]:
    """The methods over `index`. A word list cuts the lexicon of the graphs before they are linked."""
    graphs = [name for name in methods if name.startswith("graph")]
    cut = index
    if graphs and word_list is not None:
        say("Cutting the lexicon to the word list")
        cut = Index.of(index.tables.lexicon().restrict(word_list))
    return {name: Ranker(name, cut if name in graphs else index) for name in methods}


def no_candidates() -> RevdictError:
    return RevdictError(
        "No word is left to rank: the dictionary, the word list and the runs have none in common. "
        "Check --candidates and the language."
    )
