"""What the encoder reads of a sense, and encoding many texts in steps that can be resumed."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from revdict.hybrid.encoder import MAX_SENSE_TOKENS, Encoder
from revdict.preprocessing.arrays import Array, Strings
from revdict.preprocessing.progress import progress_bar
from revdict.preprocessing.tables import Tables
from revdict.preprocessing.text import normalize

_MAX_SYNONYMS = 6
_STEP = 4096


def sense_texts(tables: Tables, senses: Sequence[int]) -> list[str]:
    """Each sense as `words: gloss; first example`."""
    examples, starts = Strings(tables.arrays, "examples"), tables.sense_words.starts
    texts = []
    for sense in senses:
        entries = range(starts[sense], starts[sense + 1])[:_MAX_SYNONYMS]
        words = ", ".join(tables.spellings[entry] for entry in entries)
        meaning = "; ".join([tables.glosses[sense], *examples[sense].splitlines()[:1]])
        texts.append(normalize(f"{words}: {meaning}"))
    return texts


def encode_all(
    encoder: Encoder,
    texts: Callable[[range], Sequence[str]],
    total: int,
    what: str,
    scratch: Path | None = None,
) -> Array:
    """The vectors of `total` texts, in float16. Each step is kept in `scratch` and not done again."""
    vectors = np.empty((total, encoder.size), np.float16)
    with progress_bar(f"Encoding {what}", total, what) as bar:
        for start in range(0, total, _STEP):
            rows = range(total)[start : start + _STEP]
            kept = None if scratch is None else scratch / f"{what}-{start}.bin"
            step = vectors[start : rows.stop]
            if kept and kept.exists() and kept.stat().st_size == step.nbytes:
                step[:] = np.fromfile(kept, np.float16).reshape(step.shape)
            else:
                step[:] = encoder.encode(texts(rows), MAX_SENSE_TOKENS)
                if kept:
                    kept.parent.mkdir(parents=True, exist_ok=True)
                    kept.write_bytes(step.data)
            bar.update(len(rows))
    return vectors


def encode_senses(encoder: Encoder, tables: Tables, scratch: Path | None = None) -> Array:
    return encode_all(encoder, lambda rows: sense_texts(tables, rows), len(tables.glosses), "senses", scratch)
