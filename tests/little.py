"""Small model-written dictionaries, indexed once, for the tests of searching and serving."""

from functools import cache

import pytest

from revdict.preprocessing.lexicon import SLUR, Lexicon, Relation, Sense, Source
from revdict.shelf import build_index

MARKUP = "<img src=x onerror=alert(1)><b>tag</b>"


def sense(words, gloss, pos="noun", *relations, **rest):
    words = tuple(words.split(", "))
    links = tuple(Relation(*relation.split()) for relation in relations)
    return Sense(words, gloss, pos, id=rest.pop("id", words[0]), relations=links, source="little", **rest)


ENGLISH = [
    sense("hive, beehive", "a box where bees live and store honey"),
    sense("apiary", "a place where hives are kept"),
    sense("bee", "a flying insect that makes honey"),
    sense("honey", "a sweet food made by bees"),
    sense("ice", "frozen water"),
    sense("ice", "cover a cake with sugar", "verb", id="ice-2"),
    sense("ice cream", "a sweet frozen food"),
    sense("snow", "frozen water that falls in flakes"),
    sense("sleet", "rain mixed with snow"),
    sense("blizzard", "a storm with much snow"),
    sense("freeze", "turn water to ice", "verb"),
    sense("ocean, sea", "a great body of salt water"),
    sense("boat", "a vessel that travels on water", "noun", "hyponym gondola", "part_meronym keel"),
    sense("gondola", "a narrow boat of Venice", "noun", "hypernym boat"),
    sense("keel", "the lowest beam of a boat", "noun", "part_holonym boat"),
    sense("cold, chilly", "having a low temperature", "adjective", "antonym hot cold hot"),
    sense("hot, fiery", "having a high temperature", "adjective", "antonym cold hot cold"),
    sense("slowly", "at a low speed", "adverb"),
    sense("animal", "a living creature"),
    sense("cake", "baked dough"),
    sense("storm", "violent weather"),
    sense("insult", "a rude remark"),
    sense("cat", "a small animal that purrs"),
    sense("bat", "a small flying animal"),
    sense("hat", "a covering for the head"),
    sense("cap", "a soft hat with a peak"),
    sense("acrobat", "a performer who does tricks in a circus"),
    sense("giraffe", "a tall animal with a long neck"),
    sense("elephant", "a huge animal with a trunk"),
    sense("hippopotamus", "a huge animal that lives in rivers"),
    sense("forest", "land covered with trees"),
    sense("chorus", "people who sing music together"),
    sense("course", "a series of lessons"),
    sense("coarse", "rough to the touch", "adjective"),
    sense("sample", "a small part that shows the whole"),
    sense("simple", "easy to understand", "adjective"),
    sense("café", "a small restaurant"),
    sense("Venice", "a city of canals"),
    sense("zorble", "an insult for a stranger", labels=(SLUR,)),
    sense("bat", "an insult for an old stranger", labels=(SLUR,), id="bat-2"),
    sense("visitor", "a stranger who comes to stay"),
    sense(MARKUP, f"markup such as {MARKUP}"),
    sense("=SUM(A1)", "a spreadsheet formula"),
    *(sense(f"pebble{n}", "a stone") for n in range(30)),
]
SPANISH = [sense("perro", "animal que ladra", ""), sense("pájaro", "animal que vuela", "")]


@cache
def _built(home):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REVDICT_HOME", str(home))
        build_index("en", lambda: Lexicon("en", ENGLISH, (Source("little", "CC0"),)))
        build_index("spanish", lambda: Lexicon("es", SPANISH))
    return home


@pytest.fixture(scope="module", autouse=True)
def little_home(tmp_path_factory):
    """Import this into a test module, and its data folder has the indexes "en" and "spanish"."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REVDICT_HOME", str(home := _built(tmp_path_factory.getbasetemp() / "little")))
        yield home
