"""Usage labels, such as "(obsolete)" or "разг.". The word list is model-written.

A label of subject, such as "(chess)" or "(of a horse)", is part of the meaning and stays in the gloss.
"""

import re
from functools import lru_cache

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
    шутл ирон редк диал рег истор спец неол обсц исч неисч офиц"""
_USAGE_WORDS = frozenset(fold(_USAGE).split())
_ABOUT = re.compile(r"(?:\w+ly )?(?:of|said of|de|del|dicho de|dícese|detto di|di)\b")
_LEADING = re.compile(r"[(\[]((?:[^()\[\]]|\([^()]*\)){0,200})[)\]][\s:,.]*")
_TRAILING = re.compile(r"\s*[(\[]([^()\[\]]{1,40})[)\]]\.?$")
_ABBREVIATED = re.compile(r"([а-яё]{3,10}|[Ff]ig|[Oo]bs|[Cc]olloq|spreg|volg|fam|lett|desus)\.[,:]*(?:\s+|$)")


def split_labels(gloss: str) -> tuple[str, tuple[str, ...]]:
    """The gloss without its usage labels, and those labels."""
    labels: list[str] = []
    subjects: list[str] = []
    abbreviations, start = "", 0
    while match := _LEADING.match(gloss, start) or _ABBREVIATED.match(gloss, start):
        usage, others = _sort(match[1])
        if others and not usage and match.re is _LEADING and match[0][-1] != " ":
            break  # a formula, such as (CH3)2CO
        if match.re is _LEADING:
            subjects += others
        elif others:
            abbreviations += match[0]
        labels += usage
        start = match.end()
    rest = abbreviations + gloss[start:]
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


@lru_cache(maxsize=1 << 12)
def is_usage(label: str) -> bool:
    """Whether a normalized label tells of register, age, region or grammar."""
    return not _ABOUT.match(label) and not _USAGE_WORDS.isdisjoint(tokenize(fold(label)))


@lru_cache(maxsize=1 << 16)
def _sort(group: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The usage labels in a bracket, and the rest of it."""
    usage, others = [], []
    for item in filter(None, map(str.strip, re.split(r"[,;] (?![^(]*\))", group))):
        label = normalize(item).rstrip(".")
        if is_usage(label):
            usage.append(label)
        else:
            others.append(item)
    return tuple(usage), tuple(others)
