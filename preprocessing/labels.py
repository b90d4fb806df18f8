"""Usage labels, such as "(obsolete)", and slurs. The word lists are model-written.

A label of subject, such as "(chess)" or "(of a horse)", is part of the meaning and stays in the gloss.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from revdict.preprocessing.lexicon import SLUR
from revdict.preprocessing.text import fold, normalize, tokenize

_USAGE = """
    obsolete obs archaic dated rare rarely uncommon historical nonce neologism nonstandard proscribed slang
    informal formal colloquial colloq vulgar offensive derogatory pejorative disparaging slur humorous
    jocular ironic sarcastic euphemistic childish endearing literary poetic figurative figuratively fig
    literal literally metonymically idiomatic extension broadly loosely specifically dialect dialectal
    regional prov transitive intransitive ambitransitive ditransitive ergative reflexive impersonal
    copulative auxiliary countable uncountable comparable attributive attributively predicative postpositive
    plural singular plurale us uk british britain commonwealth canada australia australian zealand ireland
    scotland scottish scot england geordie india africa america aave chiefly
    vieilli desuet archaique familier populaire argot vulgaire pejoratif injurieux raciste soutenu
    litteraire poetique figure ironique neologisme transitif intransitif pronominal
    anticuado desusado desus coloquial jerga despectivo peyorativo ofensivo malsonante figurado literario
    poetico transitivo intransitivo
    obsoleto arcaico antico raro familiare fam gergale volgare volg spregiativo spreg offensivo figurato
    estensione estens letterario lett regionale popolare scherzoso scherz
    устар разг прост перен книжн поэт высок жарг сленг вульг груб бран пренебр презр уничиж неодобр оскорб
    шутл ирон редк диал рег истор спец неол обсц"""
_USAGE_WORDS = frozenset(fold(_USAGE).split())
_ABOUT = re.compile(r"(?:\w+ly )?(?:of|said of|de|del|dicho de|dícese|detto di|di)\b")
_LEADING = re.compile(r"[(\[]((?:[^()\[\]]|\([^()]*\)){0,200})[)\]][\s:,.]*")
_TRAILING = re.compile(r"\s*[(\[]([^()\[\]]{1,40})[)\]]\.?$")
_ABBREVIATED = re.compile(r"([^\W\d]{3,8})\.[,:]*\s+")

_SLUR_LABEL = re.compile(r"slur|racist|razzist|offensiv|ofensiv|injurieu|оскорб")
_HEDGE = re.compile(r"sometimes|possibly|potentially|occasionally|mildly|may |can |not |parfois")
_SLUR_GLOSS = re.compile(
    r"\(ethnic slur\)"
    r"|(?:^|[;:)] )(?:an? )?(?:\w+ly )?(?:offensive|derogatory|disparaging|racist)(?: (?:and|or) \w+)? "
    r"(?:slang )?(?:terms?|names?|words?|slang) (?:for|used|applied)\b"
    r"|^(?:terme|nom|surnom|injure|insulte|désignation|appellation) (?:\w+ (?:et|ou) )?"
    r"(?:raciste|injurieu|homophobe|antisémite|xénophobe)\w* (?:et \w+ )?(?:pour|désignant|donné|envers|d[e’'])"
    r"|^(?:término|nombre) (?:ofensivo|despectivo|racista) (?:para|de)\b"
    r"|^(?:termine|epiteto) (?:offensivo|spregiativo|razzista) (?:per|usato)\b"
    r"|^(?:оскорбительное|презрительное|уничижительное) (?:название|прозвище|наименование)",
    re.IGNORECASE,
)


def split_labels(gloss: str) -> tuple[str, tuple[str, ...]]:
    """The gloss without its usage labels, and those labels."""
    labels: list[str] = []
    subjects: list[str] = []
    start = 0
    while match := _LEADING.match(gloss, start) or _ABBREVIATED.match(gloss, start):
        usage, others = _sort(match[1])
        if not usage and (match.re is _ABBREVIATED or (others and gloss[match.end() - 1] != " ")):
            break  # a first word, or a formula such as (CH3)2CO
        labels += usage
        subjects += others
        start = match.end()
    rest = gloss[start:]
    if rest.endswith(("]", ")", "].", ").")) and (match := _TRAILING.search(rest)):
        usage, others = _sort(match[1])
        if not others and all(_USAGE_WORDS.issuperset(tokenize(fold(label))) for label in usage):
            labels += usage
            rest = rest[: match.start()]
    return (f"({', '.join(subjects)}) {rest}" if subjects and rest else rest), tuple(labels)


def without_labels(gloss: str) -> str:
    """The gloss without labels of any kind."""
    gloss = split_labels(gloss)[0]
    match = _LEADING.match(gloss)
    return gloss[match.end() :] if match else gloss


def with_slur(labels: Iterable[str], gloss: str) -> tuple[str, ...]:
    """The labels, each once, and SLUR if they or the gloss say that the word is one."""
    found = dict.fromkeys(labels)
    if any(_SLUR_LABEL.search(x) and not _HEDGE.match(x) for x in found) or _SLUR_GLOSS.search(gloss):
        found[SLUR] = None
    return tuple(found)


@lru_cache(maxsize=1 << 16)
def _sort(group: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The usage labels in a bracket, and the rest of it."""
    usage, others = [], []
    for item in filter(None, map(str.strip, re.split(r"[,;] (?![^(]*\))", group))):
        label = normalize(item).rstrip(".")
        if not _ABOUT.match(label) and _USAGE_WORDS.intersection(tokenize(fold(label))):
            usage.append(label)
        else:
            others.append(item)
    return tuple(usage), tuple(others)
