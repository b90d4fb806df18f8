"""The vectors of senses: what the encoder reads, encoding in steps that resume, and matching them."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from revdict.hybrid.encoder import MAX_SENSE_TOKENS, Encoder
from revdict.preprocessing.arrays import Array, Strings, run_tops, starts_of
from revdict.preprocessing.progress import progress_bar
from revdict.preprocessing.tables import Tables
from revdict.preprocessing.text import normalize

_MAX_SYNONYMS = 6
_STEP = 4096
_LATER = 0.02  # taken from a cosine, for each step in the logarithm of a sense's place among its word's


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


def meant_entries(
    tables: Tables, senses: Array, words: Array, vectors: Array, pos: Array | None = None
) -> tuple[Array, Array]:
    """The entry of each word that the vector beside it means, and how well it fits. A `pos` of 0 is any."""
    meant, fits = np.empty(len(words), np.int32), np.empty(len(words), np.float32)
    for start in range(0, len(words), _STEP):
        step = slice(start, start + _STEP)
        places, lengths = tables.word_entries.spans(words[step])
        entries = tables.word_entries.values[places]
        own, asking = tables.entry_sense[entries], vectors[step].astype(np.float32).repeat(lengths, axis=0)
        fit = np.einsum("ij,ij->i", senses[own].astype(np.float32), asking)
        fit -= _LATER * np.log1p(tables.entry_number[entries])
        if pos is not None:
            wanted = pos[step].repeat(lengths)
            fit[(wanted > 0) & (tables.sense_pos[own] != wanted)] = -1
        best = run_tops(fit, starts_of(lengths)[:-1])
        meant[step], fits[step] = entries[best], fit[best]
    return meant, fits
