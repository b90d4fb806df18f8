"""Unicode-correct normalising and tokenising."""

import re
import unicodedata

# \w leaves out combining marks, which Indic scripts write their vowels with.
TOKEN = re.compile(r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0963\u0966-\u0dff])+")
_STRESS = re.compile(r"(?<=[\u0400-\u04ff])[\u0300\u0301]")
_ACCENT = re.compile(r"(?<!и)\u0306|[\u0300-\u0305\u0307-\u036f]")  # й is a letter, not an accented и
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\ufeff\ud800-\udfff]")
_APOSTROPHES = re.compile("[’‘ʼ`´]")


def tidy(text: str) -> str:
    """Text as it is shown: composed, on one line, without control characters or Russian stress marks."""
    text = _INVISIBLE.sub("", text)
    if not text.isascii():
        text = _STRESS.sub("", unicodedata.normalize("NFC", text))
    return " ".join(text.split())


def normalize(text: str) -> str:
    """Tidy text in lower case. Two spellings are one word if they normalize alike; accents count."""
    return _APOSTROPHES.sub("'", tidy(text).lower())


def fold(text: str) -> str:
    """Normalized text without accents or ligatures, for matching what people type."""
    text = normalize(text)
    if text.isascii():
        return text
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).replace("œ", "oe").replace("æ", "ae")


def tokenize(text: str) -> list[str]:
    """Normalized runs of letters and digits. Hyphens and apostrophes split, which undoes elision."""
    return TOKEN.findall(normalize(text))
