"""A reverse dictionary: describe a thing, get the word."""

from revdict.api import Match, ReverseDictionary
from revdict.preprocessing.errors import DescriptionError, RevdictError

__all__ = ["DescriptionError", "Match", "RevdictError", "ReverseDictionary"]
