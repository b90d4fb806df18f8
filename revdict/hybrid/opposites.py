"""Reads "opposite of generous" and "not generous", which an encoder puts close to "generous"."""

import re

import numpy as np

from revdict.preprocessing.arrays import Array
from revdict.preprocessing.lexicon import RELATIONS
from revdict.preprocessing.query import Query
from revdict.preprocessing.tables import Tables

_CUE = re.compile(r"\b(opposite|antonym|not|contraire|contrario|opuesto|opposto)((?: \w+){1,4})")
_ANTONYM, _SIMILAR = RELATIONS.index("antonym"), RELATIONS.index("similar")
_NONE = np.zeros(0, np.int32)


def opposites(tables: Tables, query: Query) -> tuple[Array, Array, bool]:
    """The senses opposite to the word that the query negates, and those like it.

    Also whether the query asks for an opposite outright: "not" often only qualifies.
    """
    cue = _CUE.search(query.text)
    if not cue:
        return _NONE, _NONE, False
    forms = tables.forms.find_all(cue[2].split())
    terms = tables.form_term[forms[forms >= 0]]
    negated = tables.term_word[terms[terms >= 0][:1]]
    if not len(negated) or negated[0] < 0:
        return _NONE, _NONE, False
    own = tables.entry_sense[tables.word_entries.take(negated)]
    alike = np.union1d(own, _related(tables, own, _SIMILAR))
    opposed = _related(tables, alike, _ANTONYM)
    return np.union1d(opposed, _related(tables, opposed, _SIMILAR)), alike, cue[1] != "not"


def _related(tables: Tables, senses: Array, kind: int) -> Array:
    links = tables.relations.targets.spans(senses)[0]
    return tables.relations.targets.values[links[tables.relations.kinds[links] == kind]]
