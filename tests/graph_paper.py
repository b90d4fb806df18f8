"""A literal transcription of the paper's sections 2.2 to 2.4, with lists and dense matrices.

Where the paper is silent: a query word scores nothing for its distance to itself and is left out of the
results, and one that is in no definition is dropped.
"""

import numpy as np


def forward_list(rows):
    """2.2.1 and 2.2.2: definitions pooled by word, with words numbered in alphabetical order."""
    words = sorted({word for word, _ in rows})
    forward = [[] for _ in words]
    for word, definition in rows:
        forward[words.index(word)] += [words.index(used) for used in definition.split() if used in words]
    return words, forward


def back_linked_matrix(forward):
    back = [[] for _ in forward]
    for i in range(len(forward)):
        for j in forward[i]:
            back[j].append(i)
    blm = np.zeros((len(forward), len(forward)), int)
    for i in range(len(forward)):
        for j in back[i]:
            blm[j, i] = 1
        blm[i, i] = 0
    return blm


def distances(matrix, word, depth):
    """2.3: the step at which each node is first excited."""
    state = np.zeros(len(matrix), int)
    first = {}
    for t in range(depth + 1):
        external = np.zeros(len(matrix), int)
        external[word] = t == 0
        incoming = matrix @ state + external
        for i in range(len(matrix)):
            state[i] = 1 if incoming[i] >= 1 else 0
            if state[i]:
                first.setdefault(i, t)
    return first


def mixed_matrix(blm):
    """2.2.3, with a search from every word. Poorly connected: can't reach the largest strong component."""
    size = len(blm)
    reach = [distances(blm, i, size) for i in range(size)]
    largest = max(([j for j in reach[i] if i in reach[j]] for i in range(size)), key=len)
    mblm = blm.copy()
    for i in range(size):
        if not all(j in reach[i] for j in largest):
            mblm[:, i] = mblm[:, i] + blm[i, :].T
            mblm[mblm[:, i] > 0, i] = 1
        mblm[i, i] = 0
    return mblm


def similarities(rows, phrase, method):
    """2.4: E for each word that the phrase reaches."""
    words, forward = forward_list(rows)
    name, _, depth = method.partition(":")
    blm = back_linked_matrix(forward)
    matrix = mixed_matrix(blm) if name == "graph-mblm" else blm.T if name == "graph-flm" else blm
    nu = [sum(definition.count(z) for definition in forward) for z in range(len(words))]
    own = {words.index(word) for word in phrase.split() if word in words}
    inputs = [p for p in own if nu[p]]
    d = {p: distances(matrix, p, int(depth or len(words))) for p in inputs}
    return {
        words[w]: sum(1 / (nu[p] * d[p][w]) for p in inputs if w in d[p]) / sum(1 / nu[p] for p in inputs)
        for w in range(len(words))
        if w not in own and any(w in d[p] for p in inputs)
    }
