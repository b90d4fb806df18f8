"""Lemmatizers: text in, lower-case lemmas out, with punctuation dropped and function words kept."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.text import tokenize


class Lemmatizer(Protocol):
    name: str
    lang: str

    def lemmatize(self, texts: Sequence[str]) -> list[list[str]]:
        """The lemmas of each text, in order."""


class Simplemma:
    """Dictionary look-up, a token at a time, so its answers can be frozen in a table."""

    name = "simplemma"

    def __init__(self, lang: str) -> None:
        import simplemma
        from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

        if lang not in SUPPORTED_LANGUAGES:
            known = ", ".join(sorted(SUPPORTED_LANGUAGES))
            raise RevdictError(f"There is no lemmatizer for the language {lang!r}. Use one of: {known}.")
        self.lang = lang
        self._lemmatizer = simplemma.Lemmatizer()

    def lemma(self, token: str) -> str:
        """The lemma of one normalized token."""
        return self._lemmatizer.lemmatize(token, self.lang).lower()

    def lemmatize(self, texts: Sequence[str]) -> list[list[str]]:
        return [[self.lemma(token) for token in tokenize(text)] for text in texts]

    def inflections(self) -> Iterator[tuple[str, str]]:
        """Every lower-case form that the dictionary lists, with its lemma."""
        from simplemma.strategies.dictionaries.dictionary_factory import DEFAULT_DICTIONARY_FACTORY

        listed = DEFAULT_DICTIONARY_FACTORY.get_dictionary(self.lang)
        return ((form, listed[form].lower()) for form in listed if form.islower())


def model_input(lemmatizer: str | None, lang: str, texts: Sequence[str]) -> Sequence[str]:
    """What a model trained with this lemmatizer is fed. All but Stanza's lemmas are looked up inside it."""
    if lemmatizer != "stanza":
        return texts
    from revdict.preprocessing.stanza_lemmatizer import Stanza

    return [" ".join(lemmas) for lemmas in Stanza.of(lang).lemmatize(texts)]
