"""The weighted graph's evidence for a few senses of each query, found by walking back from those senses."""

from collections.abc import Sequence

import numpy as np

from revdict.graph.weighted import WeightedGraph, support
from revdict.preprocessing.arrays import Array, Arrays, Ragged, paired, run_starts, runs, strongest_few
from revdict.preprocessing.query import Query

INCOMING = 32  # links kept for each sense, the strongest


def incoming_arrays(graph: WeightedGraph, senses: int) -> dict[str, Array]:
    """For each sense, a row of the terms that link to it and one of their strengths, padded with 0."""
    targets, strengths = graph.to_senses
    order, places = strongest_few(targets.values, strengths, INCOMING)
    cells = targets.values[order], places
    terms = np.full((senses, INCOMING), len(targets.starts) - 1, np.int32)  # one past the last term
    strongest = np.zeros((senses, INCOMING), np.float16)
    terms[cells], strongest[cells] = targets.owners()[order], strengths[order]
    return {"terms": terms, "strengths": strongest}


def evidence(graph: WeightedGraph, incoming: Arrays, queries: Sequence[Query], senses: Ragged) -> Array:
    """What `graph.sense_scores` gives at each query's row of `senses`."""
    terms, (neighbours, nearness) = Ragged.joined([query.terms for query in queries]), graph.to_terms
    width, askers, owners = len(neighbours.starts), terms.owners(), senses.owners()

    # Where each term's walk can be after a step or none, sorted by query and by the term that it has got to.
    links, lengths = neighbours.spans(terms.values)
    walkers = np.arange(len(askers))
    walkers = np.concatenate([walkers, walkers.repeat(lengths)])
    nodes = askers.take(walkers) * width + np.concatenate([terms.values, neighbours.values.take(links)])
    order = np.sort(paired(nodes, np.arange(len(nodes)))) & 0xFFFFFFFF
    arrivals = np.concatenate([np.ones(len(askers), np.float32), nearness.take(links)]).take(order)
    nodes, walkers = nodes.take(order), walkers.take(order)
    firsts = run_starts(nodes)
    visits = np.zeros(len(queries) * width, np.min_scalar_type(len(firsts)))
    visits[nodes.take(firsts)] = np.arange(1, len(firsts) + 1)

    # The links from those places into the senses.
    sources = incoming["terms"].take(senses.values, axis=0)
    sources += (owners * width)[:, None]
    visits = visits.take(sources)
    met = np.flatnonzero(visits > 0)
    visits, rows = visits.take(met) - 1, met // INCOMING
    strengths = incoming["strengths"].take(senses.values, axis=0).take(met).astype(np.float32)
    counts = np.diff(firsts, append=len(nodes)).take(visits)
    walks = runs(firsts.take(visits), counts)

    # A cell for each sense and each term of its query.
    sizes, first_terms = terms.lengths().take(owners), terms.starts.take(owners)
    cells = (np.cumsum(sizes) - sizes - first_terms).take(rows).repeat(counts) + walkers.take(walks)
    reached = np.bincount(cells, strengths.repeat(counts) * arrivals.take(walks), sizes.sum())
    say, gain = graph.term_settings(queries).T.take(runs(first_terms, sizes), axis=1)
    shares = support(say, gain, reached.astype(np.float32))
    return np.bincount(np.arange(len(owners)).repeat(sizes), shares, len(owners))
