"""Finds the definitions in a dictionary article that was laid out for people to read."""

import html
import re
from collections.abc import Iterator

from revdict.preprocessing.lexicon import Sense
from revdict.preprocessing.parts_of_speech import part_of_speech

_LINE_BREAK = re.compile(r"<br ?/?>|</(?:p|div|li|h\d|tr)>", re.IGNORECASE)
_LIST_ITEM = re.compile(r"<li\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"<(style|script|k|tr)>[^<]*</\1>|</?[a-zA-Z][^<>]*>")
_SECTION = re.compile(r"<b><big>")  # what follows is history, etymology and remarks
_QUOTATION = re.compile(r"^<span foreground=.*</span>, <span .*$", re.MULTILINE)
_SOURCE_NOTE = re.compile(r"\[[^\[\]\n]{0,40}(?:Webster|WordNet|PJC|Century|RDH|AS)[^\[\]\n]{0,30}\]")
_RESPELLED = re.compile(
    r"(?:^|(?<=[\\)], )|(?<=\\ )|(?<=\) ))([^\\\n,()]{1,60}?)\s+\\[^\\]{0,80}\\", re.MULTILINE
)
_BRACKETS = r"\((?:[^()]|\([^()]*\))*+\)|\[(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*\])*+\])*+\]"
_GRAMMAR = (
    r"(?:(?:[nvtiasmfp]|pl|pr|prop|vb|adj|adv|imp|prep|prép|conj|interj|pron|sing|réfl|part|loc)\.[ ,&]*)+"
)
_HEAD = re.compile(rf"(?:[\s,;.]|(?:{_BRACKETS})|/[^/\n]{{1,60}}/|pl\. [A-Z]\S+|{_GRAMMAR}|passé\.)*")
_NUMBER = re.compile(r"^[ \t]{0,8}(?:\d{1,2}(?:[.)]\s|°)|•)\s*", re.MULTILINE)
_NOT_DEFINITION = re.compile(
    r"\n[ \t]*\n|\n\s*(?:Syn|Note|Usage):|[;,:] as,|\s\"[A-Z]|\s--(?:[A-Z0-9]| \w+[*`\"])"
)
_ACCENT_CODE = re.compile(r"\[[\"'`^=~.,-]?([a-zA-Z]{1,2})\^?\]")


def article_senses(word: str, article: str) -> list[Sense]:
    """The numbered senses, or else the first paragraph. None, if the article is about another word."""
    return [sense for part in article.split("<hr>") for sense in _senses(word, _plain(part))]


def _plain(article: str) -> str:
    text = _LINE_BREAK.sub("\n", _LIST_ITEM.sub("\n• ", article))
    text = _QUOTATION.sub("\n", _SECTION.split(text)[0])
    return _SOURCE_NOTE.sub("\n\n", html.unescape(_TAG.sub("", text))).strip()


def _senses(word: str, text: str) -> Iterator[Sense]:
    heads = list(_RESPELLED.finditer(text, 0, 400))
    if heads:  # Webster's layout, whose index also lists every form and phrase that an article mentions
        if word.lower() not in (head[1].strip().lower() for head in heads):
            yield from _run_on(word, text)
            return
        text = text[heads[-1].end() :]
    elif repeated := re.match(rf"{re.escape(word)}[ \t]*(?:\n|(?=[/\[]))", text, re.IGNORECASE):
        text = text[repeated.end() :]
    head = _HEAD.match(text)
    grammar = re.search(rf"(?<![\w.]){_GRAMMAR}", re.sub(_BRACKETS, "", head[0])) if head else None
    if head and (heads or grammar or text.startswith(("/", "["))):
        text = text[head.end() :]
    pos = part_of_speech(grammar[0]) if grammar else ""
    first, *numbered = _NUMBER.split(text)
    for passage in numbered or [first]:
        if gloss := _definition(passage):
            yield Sense((word,), gloss, pos)


def _run_on(phrase: str, text: str) -> Iterator[Sense]:
    """A phrase defined in a paragraph of its own, under another headword."""
    start = f"\n\n   {phrase.lower()}"
    if (at := text.lower().find(start)) >= 0 and text[at + len(start) :].startswith((",", " (")):
        yield Sense((phrase,), _definition(text[at + len(start) :].lstrip(", ")))


def _definition(passage: str) -> str:
    text = _NOT_DEFINITION.split(passage.strip(), maxsplit=1)[0]
    text = text.removeprefix("1 ").replace("[R.]", "[rare]")
    return " ".join(_ACCENT_CODE.sub(r"\1", text).split())
