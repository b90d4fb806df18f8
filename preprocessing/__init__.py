"""Dictionaries and text: readers, the Lexicon, lemmatizers, vocabularies and splits."""
