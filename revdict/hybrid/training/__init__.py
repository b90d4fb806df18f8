"""`train.py --model hybrid`: makes a weights folder like those that the package ships."""

import json
import shutil
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path

from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.storage import whole_folder


def train_hybrid(
    sources: Mapping[str, Sequence[str]], descriptions: Path, out: Path, *, seed: int, quick: bool
) -> Path:
    """English alone gives `hybrid-english`; any other languages give `hybrid-multilingual`.

    `sources` has each language's dictionaries. An interrupted run goes on from where it stopped.
    """
    english = list(sources) == ["en"]
    needed = [f"{lang}-{part}.tsv" for lang in sources for part in ("train", "dev")]
    for name in needed + ["en-train-*.tsv"] * english:
        if not any(descriptions.glob(name)):
            raise RevdictError(
                f"{descriptions / name} is missing. Name the folder of descriptions with --descriptions."
            )
    if english and len(sources["en"]) < 2:
        raise RevdictError(
            "--model hybrid trains on one dictionary's glosses against another's senses. "
            "Name both, as in: --dictionary wordnet wiktionary-en"
        )
    import keras

    from revdict.hybrid.training.recipes import Job, train_english, train_multilingual

    keras.utils.set_random_seed(seed)
    folder = out / f"hybrid-{'english' if english else 'multilingual'}"
    files = sorted(file for lang in sources for file in descriptions.glob(f"{lang}-*.tsv"))
    settings = json.dumps([sources, seed, quick]).encode() + b"".join(file.read_bytes() for file in files)
    work = out / f".{folder.name}-{sha256(settings).hexdigest()[:12]}"
    with whole_folder(folder) as new:
        (train_english if english else train_multilingual)(Job(sources, descriptions, work, seed, quick), new)
    shutil.rmtree(work)
    return folder
