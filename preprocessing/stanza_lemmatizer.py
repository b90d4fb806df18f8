"""Stanza as a lemmatizer. It is slow, so texts go in batches and every answer is kept on disk."""

import json
import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from revdict.preprocessing.errors import RevdictError, require_extra
from revdict.preprocessing.progress import progress_bar
from revdict.preprocessing.storage import data_home
from revdict.preprocessing.text import TOKEN, tidy, tokenize

_PROCESSORS = ("tokenize", "mwt", "pos", "lemma")
_BATCH = 1000


class Stanza:
    """Uses those of Stanza's tokenizer, tagger and lemmatizer that the folder lists. It never downloads."""

    name = "stanza"

    def __init__(self, lang: str, folder: Path) -> None:
        import stanza

        self.lang = lang
        try:
            listed = json.loads((folder / "resources.json").read_bytes()).get(lang, {})
            if "lemma" not in listed:
                raise FileNotFoundError(folder / lang)
            self._has_tokenizer = "tokenize" in listed
            self._pipeline = stanza.Pipeline(
                lang,
                dir=str(folder),
                processors=",".join(name for name in _PROCESSORS if name in listed or name == "tokenize"),
                download_method=None,
                logging_level="CRITICAL",
                tokenize_pretokenized=not self._has_tokenizer,
                tokenize_no_ssplit=True,
                lemma_pretagged="pos" not in listed,
            )
        except (OSError, ValueError) as error:
            raise RevdictError(
                f'Stanza has no model for {lang} in {folder}. Fetch it with: python -c "import stanza; '
                f"stanza.download('{lang}', processors='tokenize,pos,lemma')\""
            ) from error
        files = [path for name in _PROCESSORS for path in sorted((folder / lang / name).glob("*.pt"))]
        stamps = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
        self._version = sha256(repr([stanza.__version__, stamps]).encode()).hexdigest()[:16]

    @staticmethod
    def of(lang: str) -> "Stanza":
        """With the models in $STANZA_RESOURCES_DIR, or in Stanza's usual folder. They are loaded once."""
        require_extra("stanza", "The Stanza lemmatizer", "stanza")
        from stanza.resources.common import DEFAULT_MODEL_DIR

        return _loaded(lang, Path(os.environ.get("STANZA_RESOURCES_DIR", DEFAULT_MODEL_DIR)))

    def lemmatize(self, texts: Sequence[str]) -> list[list[str]]:
        texts = [tidy(text) for text in texts]
        path = data_home() / "cache" / "stanza" / f"{self.lang}-{self._version}.sqlite"
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=60)) as store:
            store.execute("CREATE TABLE IF NOT EXISTS lemmas (text TEXT PRIMARY KEY, lemmas TEXT)")
            known = {text: "" for text in texts if not TOKEN.search(text)}
            for text in set(texts):
                known.update(store.execute("SELECT * FROM lemmas WHERE text = ?", [text]).fetchall())
            todo = sorted(set(texts) - known.keys(), key=lambda text: (len(text), text))
            with progress_bar("Lemmatizing with Stanza", len(todo), "texts") as bar:
                for start in range(0, len(todo), _BATCH):
                    batch = todo[start : start + _BATCH]
                    found = dict(zip(batch, self._lemmas(batch), strict=True))
                    with store:
                        store.executemany("INSERT OR REPLACE INTO lemmas VALUES (?, ?)", found.items())
                    known |= found
                    bar.update(len(batch))
        return [known[text].split() for text in texts]

    def _lemmas(self, texts: Sequence[str]) -> list[str]:
        texts = [text if self._has_tokenizer else " ".join(tokenize(text)) for text in texts]
        return [_joined(document) for document in self._pipeline.bulk_process(texts)]


def _joined(document: Any) -> str:
    return " ".join(token for word in document.iter_words() for token in tokenize(word.lemma or word.text))


_loaded = cache(Stanza)
