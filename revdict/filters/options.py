"""Reads and checks filters as people give them."""

import re
from collections.abc import Iterable
from typing import NamedTuple, TypedDict, Unpack

from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.lexicon import PARTS_OF_SPEECH
from revdict.preprocessing.text import TOKEN, fold

MAX_PATTERN = 100  # characters, of a pattern or of a word to rhyme with or sound like
MAX_STARS = 10
WILDCARDS = frozenset("*?@#")
ORDERS = ("relevance", "frequency", "alphabetical", "length")

_POS = {name: name for name in PARTS_OF_SPEECH[1:]} | {
    "n": "noun", "v": "verb", "a": "adjective", "adj": "adjective", "r": "adverb", "adv": "adverb",
}  # fmt: skip
_SPAN = re.compile(r"([0-9]{1,4})|([0-9]{0,4}) ?[-–] ?([0-9]{0,4})")
_UNBOUNDED = 10_000

Span = int | str | tuple[int, int]


class FilterOptions(TypedDict, total=False):
    """The keyword arguments of a search. None and "" leave a filter off."""

    pos: str | Iterable[str] | None  # "noun", "noun,verb" or ["noun", "verb"]
    pattern: str | None  # "b*r", or with a meaning, "bl*:snow"
    starts_with: str | None
    length: Span | None  # 5, "5-7", "5-", "-7" or (5, 7)
    syllables: Span | None
    rhymes: str | None
    sounds_like: str | None
    slurs: bool  # also show the senses that the dictionary labels as slurs
    order: str | None  # one of ORDERS: how to arrange the k best words


class Filters(NamedTuple):
    """Checked filters. Text is folded, and spans include both ends."""

    pos: frozenset[str] = frozenset()
    patterns: tuple[str, ...] = ()
    length: tuple[int, int] | None = None
    syllables: tuple[int, int] | None = None
    rhymes: str = ""
    sounds_like: str = ""
    slurs: bool = False
    order: str = ORDERS[0]

    @property
    def narrow(self) -> bool:
        """Whether they are enough to search by, without a description."""
        return self != Filters(slurs=self.slurs, order=self.order)

    def matching(self, pattern: str) -> "Filters":
        """These filters and one more pattern."""
        pattern = re.sub(r"\*+", "*", _text("pattern", pattern))
        if pattern.count("*") > MAX_STARS:
            raise RevdictError(f"The pattern has {pattern.count('*')} stars. Use {MAX_STARS} or fewer.")
        return self._replace(patterns=(*self.patterns, pattern)) if pattern else self


def read_filters(**options: Unpack[FilterOptions]) -> tuple[Filters, str]:
    """The filters, and the meaning that follows a colon in the pattern."""
    if unknown := options.keys() - FilterOptions.__optional_keys__:
        raise RevdictError(
            f"There is no filter {min(unknown)!r}. Use {', '.join(FilterOptions.__annotations__)}."
        )
    pattern, _, meaning = (options.get("pattern") or "").partition(":")
    filters = Filters(
        pos=_parts_of_speech(options.get("pos") or ()),
        length=_span("length", options.get("length")),
        syllables=_span("number of syllables", options.get("syllables")),
        rhymes=read_word("word to rhyme with", options.get("rhymes") or ""),
        sounds_like=read_word("word to sound like", options.get("sounds_like") or ""),
        slurs=bool(options.get("slurs")),
        order=options.get("order") or ORDERS[0],
    )
    if filters.order not in ORDERS:
        raise RevdictError(f"There is no order {filters.order[:40]!r}. Use {', '.join(ORDERS)}.")
    if start := _text("start", options.get("starts_with") or ""):
        filters = filters.matching(f"{start}*")
    return filters.matching(pattern), meaning.strip()


def split_description(description: str) -> tuple[str, str]:
    """The pattern and the meaning in OneLook's forms, `bl*:snow` and `bl*`. Other text is all meaning."""
    head, colon, rest = description.partition(":")
    head = head.strip()
    if WILDCARDS.isdisjoint(head) or len(head.split()) > 1:
        return "", description
    if not colon and (WILDCARDS.isdisjoint(head.removesuffix("?")) or not TOKEN.search(head)):
        return "", description  # a one-word question, or only punctuation
    return head, rest


def read_word(what: str, word: str) -> str:
    """A word or phrase that a filter names, folded."""
    folded = _text(what, word)
    if folded and not TOKEN.search(folded):
        raise RevdictError(f"The {what}, {folded!r}, has no letters. Give a word, such as 'cat'.")
    return folded


def _text(what: str, text: str) -> str:
    if len(text) > MAX_PATTERN or len(text := fold(text)) > MAX_PATTERN:
        raise RevdictError(f"The {what} has {len(text):,} characters. Shorten it to {MAX_PATTERN} or fewer.")
    return text


def _parts_of_speech(given: str | Iterable[str]) -> frozenset[str]:
    names = (given if isinstance(given, str) else " ".join(given)).lower().replace(",", " ").split()
    for name in names:
        if name not in _POS:
            raise RevdictError(
                f"{name[:40]!r} is not a part of speech. Use {', '.join(PARTS_OF_SPEECH[1:])}."
            )
    return frozenset(_POS[name] for name in names)


def _span(what: str, given: Span | None) -> tuple[int, int] | None:
    text = "-".join(map(str, given)) if isinstance(given, tuple | list) else str(given).strip()
    if given is None or not text:
        return None
    found = _SPAN.fullmatch(text)
    if found and any(found.groups()) and not (isinstance(given, int) and given < 0):
        low, high = int(found[1] or found[2] or 1), int(found[1] or found[3] or _UNBOUNDED)
        if 1 <= low <= high:
            return low, high
    raise RevdictError(f"The {what} can't be {text[:40]!r}. Give a number from 1, or a range: 2-4, 2- or -4.")
