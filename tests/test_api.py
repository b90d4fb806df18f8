from concurrent.futures import ThreadPoolExecutor

import pytest

from revdict import DescriptionError, Match, RevdictError, ReverseDictionary
from revdict.filters.cmudict import arpabet, guess_sound
from tests.little import little_home  # noqa: F401


@pytest.fixture(scope="module")
def words():
    return ReverseDictionary.load()


@pytest.fixture(scope="module")
def find(words):
    def find(description="", k=10, method="bm25", **filters):
        return [match.word for match in words.search(description, k, method, **filters)]

    return find


def test_a_match_has_four_fields(words):
    (match,) = words.search("a storm", method="bm25")
    assert match == Match("blizzard", match.score, "noun", "a storm with much snow")


@pytest.mark.parametrize("method", ["bm25", "graph"])
@pytest.mark.parametrize(
    ("filters", "word"),
    [
        ({"pattern": "G*E"}, "giraffe"),
        ({"pattern": "@#@##@##"}, "elephant"),
        ({"starts_with": "hip"}, "hippopotamus"),
        ({"length": 12}, "hippopotamus"),
        ({"syllables": 5}, "hippopotamus"),
        ({"rhymes": "laugh"}, "giraffe"),
        ({"sounds_like": "elefint"}, "elephant"),
    ],
)
def test_filters_apply_before_the_cut(find, method, filters, word):
    assert find("small animal", 1, method) != [word]
    assert find("small animal", 1, method, **filters) == [word]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"pattern": "CAFE"}, {"café"}),
        ({"pattern": "ïcé*"}, {"ice", "ice cream"}),
        ({"pattern": "?at", "starts_with": "c"}, {"cat"}),
        ({"pattern": "ice?cream"}, set()),
        ({"pos": "adv, v"}, {"slowly", "ice", "freeze"}),
        ({"rhymes": "cat"}, {"bat", "hat", "acrobat"}),
        ({"rhymes": "cats"}, set()),
        ({"rhymes": "dream"}, {"ice cream"}),
        ({"rhymes": "cream"}, set()),
        ({"rhymes": "cat", "syllables": "2-"}, {"acrobat"}),
        ({"sounds_like": "jirraf"}, {"giraffe"}),
        ({"sounds_like": "ice kreem"}, {"ice cream"}),
        ({"sounds_like": "zawrbul", "slurs": True}, {"zorble"}),
        ({"syllables": 2, "starts_with": "z", "slurs": True}, {"zorble"}),
        ({"sounds_like": "кот"}, set()),
    ],
)
def test_filters_work_without_a_description(find, filters, expected):
    assert set(find(**filters)) == expected


def test_without_a_description_the_nearest_sound_then_the_commonest_word_comes_first(find):
    assert find(sounds_like="kat")[0] == "cat"
    assert find(rhymes="cat")[-1] == "acrobat"


@pytest.mark.parametrize(
    ("spelling", "phonemes"), [("nite", "N AY0 T"), ("fone", "F OW0 N"), ("stashun", "S T AE0 SH AH0 N")]
)
def test_sounds_are_guessed_from_spelling(spelling, phonemes):
    assert " ".join(arpabet(guess_sound(spelling))) == phonemes


def test_onelook_form(find):
    assert find("bl*:snow") == find(pattern="bl*:snow") == find("snow", pattern="bl*") == ["blizzard"]
    assert find("b??t") == ["boat"]


@pytest.mark.parametrize("method", ["bm25", "graph"])
def test_the_sense_shown_is_allowed_and_fits(words, method):
    def ice(description, **filters):
        (match,) = words.search(description, method=method, pattern="ice", **filters)
        return match.pos, match.definition

    assert ice("cake") == ice("frozen water cake", pos="verb") == ("verb", "cover a cake with sugar")
    assert ice("frozen water cake") == ("noun", "frozen water")


@pytest.mark.parametrize("method", ["bm25", "graph"])
def test_slurs_are_hidden_unless_asked_for(words, find, method):
    assert not [m for m in words.search("insult for a stranger", 100, method) if "insult" in m.definition]
    assert find("insult for a stranger", 1, method, pattern="z*", slurs=True) == ["zorble"]
    assert find(pattern="z*") == []


def test_orders_arrange_the_same_words(find):
    best = find("animal")
    assert find("animal", order="alphabetical") == sorted(best)
    assert find("animal", order="length") == sorted(best, key=len)
    assert find("animal", order="frequency")[0] == "cat"
    assert find("qqq*:animal", order="alphabetical") == []


@pytest.mark.parametrize("filters", [{"rhymes": "gato"}, {"syllables": 2}, {"sounds_like": "pero"}])
def test_other_languages_say_that_they_lack_sounds(filters):
    with pytest.raises(RevdictError, match="English only"):
        ReverseDictionary.load("spanish").search("animal", method="bm25", **filters)


def test_a_dictionary_without_parts_of_speech_says_so():
    spanish = ReverseDictionary.load("spanish")
    assert [match.word for match in spanish.search(pattern="paj*")] == ["pájaro"]
    with pytest.raises(RevdictError, match="no parts of speech"):
        spanish.search(pos="noun")


@pytest.mark.parametrize(
    ("description", "options", "cause"),
    [
        ("", {}, "no words"),
        ("", {"slurs": True}, "no words"),
        ("of the", {}, "function words"),
        ("qwzxqwzx", {}, "no word of the description"),
        ("ice " * 300, {}, "1,200 characters"),
        (None, {}, "Give a string"),
        ("b*", {"method": "no/such/run"}, "neither a method nor a run folder"),
        ("ice", {"k": 0}, "k is 0"),
        ("ice", {"k": 1001}, "k is 1001"),
        ("ice", {"k": 2.5}, "k is 2.5"),
        ("ice", {"rhymes": "qwzx"}, "pronunciation of 'qwzx'"),
    ],
)
def test_bad_searches_name_their_cause(find, description, options, cause):
    with pytest.raises(RevdictError, match=cause):
        find(description, **options)


def test_a_bad_description_fails_alone(words):
    descriptions = ["frozen water", "the", "bl*:snow", "*a" * 11, "b??t", "huge animal"] * 50
    answers = list(words.answers(iter(descriptions), 3, "bm25"))
    assert [answer.query for answer in answers] == descriptions
    for answer in answers:
        assert isinstance(answer.error, DescriptionError) == (answer.query in ("the", "*a" * 11))
        assert answer.matches == ([] if answer.error else words.search(answer.query, 3, "bm25"))


def test_search_many_warns_of_a_bad_description(words):
    with pytest.warns(UserWarning, match=r"descriptions\[0\].*function words"):
        assert words.search_many(["the", "storm"], method="bm25") == [
            [],
            words.search("storm", method="bm25"),
        ]
    with pytest.raises(RevdictError, match="list of descriptions"):
        words.search_many("storm")


def test_explanations(words):
    answer = words.answer("place for bees", method="bm25", explain=True, pattern="*i*")
    reasons = {match.word: why for match, why in zip(answer.matches, answer.explanations, strict=True)}
    assert reasons["apiary"].paths == [("place", "apiary"), ("bee", "hive", "apiary")]
    assert reasons["hive"] == (["beehive"], [("bee", "hive")])
    assert words.answer(pattern="sea", explain=True).explanations == [(["ocean"], [])]


def test_threads_get_the_answers_of_one(find):
    def ask(letter):
        return find("small frozen animal", starts_with=letter)

    letters = "bcehis" * 20
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(ask, letters)) == list(map(ask, letters))
