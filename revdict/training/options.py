"""What can be asked of training: where the data comes from, and how a model is fitted."""

from dataclasses import dataclass
from pathlib import Path

MODELS = ("baseline", "advanced", "transformer")
LANGUAGES = ("en", "fr", "es", "it", "ru")
MULTI = "multi"
DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@dataclass(frozen=True)
class DataOptions:
    """One language's data: the CODWOE files in the folder `codwoe`, or else the dictionary `sources`."""

    lang: str
    sources: tuple[str, ...] = ()
    codwoe: Path | None = None
    vectors: Path | None = None
    corpus: Path | None = None
    encoder: str = DEFAULT_ENCODER
    max_words: int = 50_000
    seed: int = 0
    quick: bool = False


@dataclass(frozen=True)
class Settings:
    """The same for every model in a grid."""

    epochs: int = 6
    batch_size: int = 192
    learning_rate: float = 2e-3
    patience: int = 2
    budget: float | None = None  # seconds of training for each cell
    seed: int = 0
    lemmatizer: str = "simplemma"
