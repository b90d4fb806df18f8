"""Cleaning and pooling."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from revdict.preprocessing import names
from revdict.preprocessing.cleaning import clean, gloss_key
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.lexicon import PARTS_OF_SPEECH, SLUR, Sense
from revdict.preprocessing.parts_of_speech import part_of_speech
from revdict.preprocessing.readers import Dropped, ReadOptions
from revdict.preprocessing.sources import read_sources


def cleaned(gloss, lang="en"):
    return clean(Sense(("word",), gloss), lang, "test")


def glossary(path, *rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text(
        "word\tdefinition\tid\n" + "".join("\t".join(row) + "\n" for row in rows), encoding="utf-8"
    )
    return str(path)


@pytest.mark.parametrize(
    ("lang", "gloss", "reason"),
    [
        ("en", "plural of kite", Dropped.FORM),
        ("en", "(obsolete) Alternative form of kite.", Dropped.FORM),
        ("en", "third-person singular simple present indicative form of kite", Dropped.FORM),
        ("en", "imp. & p. p. of Kite.", Dropped.FORM),
        ("en", "See Kite.", Dropped.REFERENCE),
        ("en", "TODO", Dropped.PLACEHOLDER),
        ("en", "(slang) {{rfdef|en}}", Dropped.PLACEHOLDER),
        ("en", " ", Dropped.EMPTY),
        ("en", "x" * 30_000, Dropped.TOO_LONG),
        ("fr", "Féminin pluriel de grand.", Dropped.FORM),
        ("fr", "Variante orthographique d’oignon.", Dropped.FORM),
        ("fr", "plural of chat", Dropped.FORM),
        ("es", "Forma del plural de gato.", Dropped.FORM),
        ("it", "terza persona singolare dell'indicativo presente di volare", Dropped.FORM),
        ("it", "definizione mancante; se vuoi, aggiungila tu", Dropped.PLACEHOLDER),
        ("ru", "форма родительного падежа единственного числа существительного кот", Dropped.FORM),
        ("ru", "страд. к летать", Dropped.FORM),
    ],
    ids=lambda value: value[:20],
)
def test_rows_that_define_nothing_are_dropped(lang, gloss, reason):
    assert cleaned(gloss, lang) is reason


@pytest.mark.parametrize(
    ("lang", "gloss"),
    [
        ("en", "Form of government."),
        ("en", "Indicative of trouble."),
        ("en", "Inflection of the voice."),
        ("en", "See clearly."),
        ("en", "(chess) A piece that moves diagonally."),
        ("en", "(of a US state) Having no coast."),
        ("en", "(CH3)2CO, a solvent."),
        ("en", "The <b> tag, or x < y in a[1] of max_len."),
        ("en", f"The number [{'1' * 80}] or [1913]."),
        ("fr", "Variante de la belote à trois."),
        ("ru", "форма правления"),
    ],
)
def test_definitions_that_only_look_like_clutter_stay_as_they_are(lang, gloss):
    assert cleaned(gloss, lang).gloss == gloss


@pytest.mark.parametrize(
    ("raw", "gloss", "labels"),
    [
        ("(Obsolete, chiefly UK) A toy.", "A toy.", ("obsolete", "chiefly uk")),
        ("(transitive, chess) To take.", "(chess) To take.", ("transitive",)),
        ("To awake. [Obs.]", "To awake.", ("obs",)),
        ("разг. зоол. ко\u0301шка [1] ◆ пример", "зоол. кошка", ("разг",)),
        ("(Familier) Voiture.", "Voiture.", ("familier",)),
        ("H<sub>2</sub>O &amp; [[salt|salts]], ''mixed''<ref>p. 2</ref>", "H2O & salts, mixed", ()),
        ("\x1b[32mA toy.\x1b[0m", "A toy.", ()),
        ("(ethnic slur) A person.", "A person.", ("ethnic slur", SLUR)),
        ("(sometimes offensive) A person.", "A person.", ("sometimes offensive",)),
    ],
)
def test_labels_and_markup_leave_the_gloss(raw, gloss, labels):
    assert (cleaned(raw).gloss, cleaned(raw).labels) == (gloss, labels)


@given(st.text("ab ()[]<>{}|'.,&;#/\u0301é", max_size=40), st.text(max_size=8))
def test_any_row_is_kept_whole_or_dropped(gloss, pos):
    sense = clean(Sense(("word",), gloss, pos), "en", "test")
    assert isinstance(sense, Dropped) or (sense.gloss.strip() and sense.pos in PARTS_OF_SPEECH)


def test_parts_of_speech():
    labels = ["Proper noun", "v. t.", "a. & n.", "s", "s. f.", "r", "прил.", "Pronoun", ""]
    expected = ["noun", "verb", "adjective", "adjective", "noun", "adverb", "adjective", "other", ""]
    assert list(map(part_of_speech, labels)) == expected


def test_near_copies_share_a_key():
    assert gloss_key("(toys, dated) A child's <i>kite</i>.") == gloss_key("( dated ) a child 's kite .")
    assert gloss_key("a red kite") != gloss_key("a black kite")
    assert gloss_key("(dated)") != gloss_key("(rare)")


def test_pooling_keeps_a_gloss_once_under_a_headword(tmp_path, capsys):
    first = glossary(
        tmp_path / "words.tsv",
        ("car", "A vehicle.", "7"),
        ("tea", "A drink.", "7"),
        ("auto", "A vehicle.", "7"),
    )
    second = glossary(tmp_path / "more" / "words.tsv", ("Car", "(dated) a vehicle"), ("van", "A vehicle."))
    lexicon = read_sources([first, second], "en")
    assert [(sense.words, sense.source) for sense in lexicon.senses] == [
        (("car", "auto"), "words"),
        (("tea",), "words"),
        (("van",), "words (2)"),
    ]
    assert "words (2): kept 1 rows, dropped 1: 1 repeated" in capsys.readouterr().err


def test_names_go_only_when_they_flood_a_source(tmp_path, monkeypatch):
    source = glossary(
        tmp_path / "fr.tsv",
        ("Dupuis", "Nom de famille."),
        ("Trifouillis", "Commune française, située dans la Somme."),
        ("Trifouillien", "Habitant de Trifouillis, commune française."),
        ("Marseille", "Commune française, située en Provence."),
        ("bourg", "Village de quelque importance."),
    )
    assert len(read_sources([source], "fr").words) == 5
    monkeypatch.setattr(names, "FLOOD", 2)
    assert read_sources([source], "fr").words == ["bourg", "marseille"]
    assert len(read_sources([source], "fr", ReadOptions(keep_names=True)).words) == 5


def test_a_mistyped_source_is_refused_before_any_is_read(tmp_path, capsys):
    with pytest.raises(RevdictError, match="'wordnte' is neither a file nor a source"):
        read_sources([glossary(tmp_path / "a.tsv", ("tea", "a drink")), "wordnte"], "en")
    assert not capsys.readouterr().err
