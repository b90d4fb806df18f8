"""Vocabularies of words, characters and subwords, and the frozen table of lemmas."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import pairwise

from revdict.preprocessing.lemmatizers import Simplemma
from revdict.preprocessing.text import TOKEN

WORD_START = "▁"
LONGEST_PIECE = 20


def commonest(counts: Mapping[str, int], size: int) -> list[str]:
    """Up to `size` units, commonest first. Those seen once are left out: they teach what unknown means."""
    ranked = sorted(counts, key=lambda unit: (-counts[unit], unit))
    return [unit for unit in ranked[:size] if counts[unit] > 1] or ranked[:size]


def lemma_table(tokens: Mapping[str, Counter[str]]) -> dict[str, str]:
    """Maps forms to lemmas, given each language's token counts. Forms that are their own lemma are left out.

    It has the tokens, and every other inflection of their lemmas that simplemma lists. A form that two
    languages share goes to the one that uses it more.
    """
    seen: dict[str, tuple[int, str]] = {}
    table: dict[str, str] = {}
    for lang, counts in tokens.items():
        lemmatizer = Simplemma(lang)
        lemmas = {token: _undotted(lemmatizer.lemma(token)) for token in counts}
        for token, lemma in lemmas.items():
            seen[token] = max(seen.get(token, (0, "")), (counts[token], lemma))
        wanted = set(lemmas.values())
        listed = ((form, _undotted(lemma)) for form, lemma in lemmatizer.inflections())
        table = {form: lemma for form, lemma in listed if lemma in wanted} | table
    table |= {lemma: lemma for _, lemma in seen.values()} | {
        token: lemma for token, (_, lemma) in seen.items()
    }
    return {
        form: lemma
        for form, lemma in table.items()
        if form != lemma and TOKEN.fullmatch(form) and lemma.isalnum()
    }


def learn_subwords(counts: Mapping[str, int], size: int, least: int = 2) -> list[str]:
    """Byte-pair encoding over characters: joins the commonest pair of pieces, while it has `least` uses."""
    words = [list(WORD_START + word) for word in counts]
    weights = list(counts.values())
    pieces = dict.fromkeys(sorted({character for word in words for character in word}))
    uses: Counter[tuple[str, str]] = Counter()
    holders: dict[tuple[str, str], set[int]] = defaultdict(set)
    for i, word in enumerate(words):
        for pair in pairwise(word):
            uses[pair] += weights[i]
            holders[pair].add(i)
    queue = sorted((-count, pair) for pair, count in uses.items())
    while queue and len(pieces) < size:
        count, best = heapq.heappop(queue)
        piece = "".join(best)
        if -count != uses[best] or uses[best] < least or len(piece) > LONGEST_PIECE:
            continue  # an entry is stale once its pair's count has changed
        pieces[piece] = None
        changes: Counter[tuple[str, str]] = Counter()
        for i in holders.pop(best):
            for pair in pairwise(words[i]):
                changes[pair] -= weights[i]
            words[i] = _joined(words[i], best)
            for pair in pairwise(words[i]):
                changes[pair] += weights[i]
                holders[pair].add(i)
        for pair, change in changes.items():
            if change:
                uses[pair] += change
                heapq.heappush(queue, (-uses[pair], pair))
    return list(pieces)


def _undotted(lemma: str) -> str:
    """Russian writes ё or е at will, and simplemma gives either for forms of one word."""
    return lemma.replace("ё", "е")


def _joined(word: list[str], pair: tuple[str, str]) -> list[str]:
    joined: list[str] = []
    for piece in word:
        if joined and (joined[-1], piece) == pair:
            joined[-1] += piece
        else:
            joined.append(piece)
    return joined
