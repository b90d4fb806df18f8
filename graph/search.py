"""The paper's similarity, `sum(weight / distance)` over the query's words: for all words, or the best k.

Both searches add the same numbers in the same order, so their scores are equal to the last bit.
A graph is the pair of arrays `(starts, words)` of a `Ragged`.
"""

import heapq
from typing import NamedTuple

import numpy as np

from revdict.graph.kernels import kernel
from revdict.preprocessing.arrays import Array

Graph = tuple[Array, Array]

MAX_SOURCES = 15  # of `best_scores`: a bit of a word's 16 for each, and one to mark it as scored
MAX_DEPTH = 65_535  # a distance has 16 bits
_SCORED = 1 << MAX_SOURCES
_LINKS_TO_SCORE = 12  # roughly how many links are followed to score a word or rule it out
_FORWARD_COST = 4  # of following a link forwards, against looking along one backwards


class _Balls(NamedTuple):
    """For each source, the words within some distance of it."""

    marks: Array  # by word; bit i is set if it is in ball i
    words: Array  # [source, place], nearest first
    distances: Array  # [source, word], where the word is in the ball
    radius: Array
    rim: Array  # words[i, rim[i]:end[i]] are at the radius
    end: Array
    exits: Array  # how many links lead on from the rim
    debt: Array  # links followed backwards in search of the ball since it last grew


@kernel
def all_scores(outgoing: Graph, sources: Array, weights: Array, depth: int) -> Array:
    """A breadth-first search from each source. The sources, and words that none reaches, get -inf."""
    starts, links = outgoing
    size = len(starts) - 1
    totals, queue = np.zeros(size), np.empty(size + 1, np.int32)
    for i in range(len(sources)):
        unseen = np.ones(size, np.uint8)
        unseen[sources[i]] = 0
        queue[0], first, end, distance = sources[i], 0, 1, 0
        while first < end and distance < depth:
            distance += 1
            last = end
            for word in queue[first:last]:
                for target in links[starts[word] : starts[word + 1]]:
                    queue[end] = target  # kept only if it is new; a branch here would be mispredicted
                    end += unseen[target]
                    unseen[target] = 0
            for word in queue[last:end]:
                totals[word] += weights[i] / distance
            first = last
    scores = np.empty(size, np.float32)
    for word in range(size):
        scores[word] = totals[word] if totals[word] > 0 else -np.inf
    for word in sources:
        scores[word] = -np.inf
    return scores


@kernel
def best_scores(
    outgoing: Graph, incoming: Graph, sources: Array, weights: Array, depth: int, k: int, allowed: Array
) -> list[tuple[float, int]]:
    """`(score, -word)` for the best `k` allowed words of `all_scores`, in no order, and perhaps `(0, 0)`.

    This is the threshold algorithm: words are scored a level at a time, from balls round the sources,
    until a word beyond all the levels taken could not enter the best `k`.
    """
    size, count = len(allowed), len(sources)
    radius, rim, end, exits, debt, levels, taken = np.zeros((7, count), np.int64)
    marks, words = np.zeros(size, np.uint16), np.empty((count, size), np.int32)
    balls = _Balls(marks, words, np.empty((count, size), np.uint16), radius, rim, end, exits, debt)
    for i, source in enumerate(sources):
        marks[source] = _SCORED | 1 << i
        words[i, 0], end[i], taken[i] = source, 1, 1
        exits[i] = outgoing[0][source + 1] - outgoing[0][source]
    trail = np.empty(size + 1, np.int32), np.zeros(size, np.uint8)
    candidates = np.count_nonzero(allowed)
    best = [(0.0, 0)]  # a heap. Until it is full, this entry keeps out the words that score nothing.
    while True:
        # Take the level that lowers the bound on the remaining words most for its size.
        bound, chosen, best_rate, work = 0.0, -1, 0.0, 0
        for i in range(count):
            cost = _level_size(balls, i, taken[i]) if taken[i] < end[i] else exits[i]
            if cost and levels[i] < depth:
                bound += weights[i] / (levels[i] + 1)
                rate = weights[i] / ((levels[i] + 1) * (levels[i] + 2) * cost)
                if rate > best_rate:
                    chosen, best_rate, work = i, rate, cost
        if chosen < 0 or np.float32(bound) < best[0][0]:
            return best
        if candidates * _LINKS_TO_SCORE < work:  # so few are allowed that it is quicker to try them all
            batch = np.flatnonzero(allowed).astype(np.int32)
            _offer(outgoing, incoming, weights, depth, k, allowed, balls, trail, batch, best)
            return best
        if taken[chosen] == end[chosen]:
            _grow(outgoing, balls, chosen)
            work = end[chosen] - taken[chosen]
        batch = words[chosen, taken[chosen] : taken[chosen] + work]
        _offer(outgoing, incoming, weights, depth, k, allowed, balls, trail, batch, best)
        levels[chosen] += 1
        taken[chosen] += work


@kernel
def _level_size(balls: _Balls, i: int, first: int) -> int:
    """How many words of ball `i` are as far from its source as the one at `first`, which begins a level."""
    distances, words = balls.distances[i], balls.words[i]
    low, high = first, balls.end[i]
    while low < high:
        middle = (low + high) // 2
        if distances[words[middle]] > distances[words[first]]:
            high = middle
        else:
            low = middle + 1
    return low - first


@kernel
def _grow(outgoing: Graph, balls: _Balls, i: int) -> None:
    starts, links = outgoing
    marks, words, distances = balls.marks, balls.words[i], balls.distances[i]
    end, exits, radius = balls.end[i], 0, balls.radius[i] + 1
    for word in words[balls.rim[i] : end]:
        for link in range(starts[word], starts[word + 1]):
            target = links[link]
            if not marks[target] >> i & 1:
                marks[target] |= 1 << i
                distances[target], words[end] = radius, target
                end += 1
                exits += starts[target + 1] - starts[target]
    balls.rim[i] = balls.end[i]
    balls.radius[i], balls.end[i], balls.exits[i], balls.debt[i] = radius, end, exits, 0


@kernel
def _offer(
    outgoing: Graph,
    incoming: Graph,
    weights: Array,
    depth: int,
    k: int,
    allowed: Array,
    balls: _Balls,
    trail: tuple[Array, Array],
    batch: Array,
    best: list[tuple[float, int]],
) -> None:
    """Puts the words of `batch` that belong there in the heap `best`.

    A word's distance from a ball that it is not in comes from a search backwards, which is dropped once the
    word can't enter the heap. A ball grows when such searches have cost as much as growing it would.
    """
    starts, links = incoming
    marks, _, distances, radius, _, _, exits, debt = balls
    behind, is_behind = trail
    count = len(weights)
    shares = np.zeros(count)  # the most that each source can give the word
    for word in batch:
        if not allowed[word] or marks[word] & _SCORED:
            continue
        marks[word] |= _SCORED
        pending, steps, first, end = 0, 0, 0, 1  # behind[first:end] are `steps` links behind the word
        behind[0], is_behind[word] = word, 1
        while True:
            bound = 0.0
            for i in range(count):
                if steps == 0 and marks[word] >> i & 1:
                    shares[i] = weights[i] / distances[i, word]
                elif steps == 0 or pending >> i & 1:
                    nearest = radius[i] + steps + 1
                    if nearest <= depth and exits[i] and first < end:
                        shares[i], pending = weights[i] / nearest, pending | 1 << i
                    else:
                        shares[i], pending = 0.0, pending & ~(1 << i)
                bound += shares[i]
            entry = (float(np.float64(np.float32(bound))), -int(np.int64(word)))  # the heap's types
            if entry <= best[0]:
                break
            if not pending:
                heapq.heappush(best, entry)
                if len(best) > k:
                    heapq.heappop(best)
                break
            if steps:
                last = end
                for place in range(first, last):
                    for link in range(starts[behind[place]], starts[behind[place] + 1]):
                        behind[end] = links[link]
                        end += 1 - is_behind[links[link]]
                        is_behind[links[link]] = 1
                first = last
            met, spent = 0, 0
            for place in range(first, end):
                for link in range(starts[behind[place]], starts[behind[place] + 1]):
                    met |= marks[links[link]]
                    spent += 1
                if not pending & ~met:
                    break
            for i in range(count):
                debt[i] += spent * (pending >> i & 1)
            pending &= ~met
            steps += 1
        for place in range(end):
            is_behind[behind[place]] = 0
        for i in range(count):
            if debt[i] > _FORWARD_COST * exits[i] > 0 and radius[i] < depth:
                _grow(outgoing, balls, i)
