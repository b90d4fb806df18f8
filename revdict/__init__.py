"""A reverse dictionary: describe a thing, get the word."""

from revdict.api import ReverseDictionary
from revdict.matches import Answer, Explanation, Match
from revdict.preprocessing.errors import DescriptionError, RevdictError

__version__ = "0.6.0"
__all__ = ["Answer", "DescriptionError", "Explanation", "Match", "RevdictError", "ReverseDictionary"]
