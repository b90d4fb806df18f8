"""Answers as a table for a terminal, as tab-separated lines for a pipe, or as JSON."""

import json
import os
import re
import shutil
import sys
from collections.abc import Iterator
from textwrap import wrap
from unicodedata import combining, east_asian_width

from revdict.matches import Answer, Explanation

_BOLD, _DIM = "1", "2"
_NARROWEST_DEFINITION = 24
_FORMULA = re.compile(r"=|[-+@].*[(|!]")  # what a spreadsheet would run; "-ism" stays as it is


def print_answer(answer: Answer, *, as_json: bool, in_batch: bool = False) -> None:
    if as_json:
        lines = [json.dumps(answer.as_json())]
    elif sys.stdout.isatty():
        lines = list(_table(answer))
        if in_batch:
            lines = [f"> {answer.query[:200]}", *lines, ""]
    else:
        lines = list(_plain(answer, [answer.query] if in_batch else []))
    text = "".join(f"{line}\n" for line in lines)
    encoding = sys.stdout.encoding or "utf-8"
    sys.stdout.write(text.encode(encoding, "backslashreplace").decode(encoding))


def _reasons(explanation: Explanation) -> list[str]:
    also = [f"same sense: {', '.join(explanation.synonyms)}"] if explanation.synonyms else []
    return [" -> ".join(path) for path in explanation.paths] + also


def _plain(answer: Answer, first: list[str]) -> Iterator[str]:
    for i, match in enumerate(answer.matches):
        why = ["; ".join(_reasons(answer.explanations[i]))] if answer.explanations else []
        cells = [*first, match.word, match.pos, match.definition, *why]
        yield "\t".join(f"'{cell}" if _FORMULA.match(cell) else cell for cell in cells)


def _table(answer: Answer) -> Iterator[str]:
    columns = shutil.get_terminal_size().columns
    digits = len(str(len(answer.matches)))
    word_width = min(max((_width(match.word) for match in answer.matches), default=0), columns // 3)
    pos_width = max((len(match.pos) for match in answer.matches), default=0)
    margin = digits + word_width + pos_width + 6
    if columns - margin < _NARROWEST_DEFINITION:
        margin = digits + 2
    room = max(columns - margin, 1)
    for i, match in enumerate(answer.matches):
        word, pos = match.word + " " * (word_width - _width(match.word)), match.pos.ljust(pos_width)
        head = f"{_styled(str(i + 1).rjust(digits), _DIM)}  {_styled(word, _BOLD)}  {_styled(pos, _DIM)}  "
        text = wrap(match.definition, room)
        if text and digits + _width(word) + pos_width + 6 == margin:
            head += text.pop(0)
        if answer.explanations:
            reasons = _reasons(answer.explanations[i])
            text += [_styled(line, _DIM) for reason in reasons for line in wrap(reason, room)]
        yield head
        yield from (" " * margin + line for line in text)


def _width(text: str) -> int:
    return sum(0 if combining(letter) else 1 + (east_asian_width(letter) in "WF") for letter in text)


def _styled(text: str, style: str) -> str:
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return text if plain else f"\x1b[{style}m{text}\x1b[0m"
