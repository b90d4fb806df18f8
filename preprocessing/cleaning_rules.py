"""How each language's dictionaries word the rows that define nothing. The patterns are model-written."""

import re
from functools import cache
from typing import NamedTuple

_ARTICLE = r"(?:the|an?|la|le|les|une?|el|los|las|una|il|lo|uno) \w"
# What a pointer points at: a few words, then the end or a remark.
_TARGET = rf"(?!{_ARTICLE})[^\s.,;:(]+(?: [^\s.,;:(]+){{0,4}}\s*(?:$|[.,;:(])"


def _run(words: str) -> str:
    """Any number of these words."""
    return rf"(?:(?:{'|'.join(words.split())})[,/ -]+)*"


_EN = _run(
    """first second third person simple past present future tense and or indicative subjunctive imperative
    conditional imperfect perfect preterite historic active passive masculine feminine neuter nominative
    genitive dative accusative instrumental prepositional singular plural archaic obsolete dated rare
    alternative nonstandard standard informal formal colloquial uncommon irregular early modern non oxford
    british american us uk canadian australian commonwealth eye dialect dialectal pronunciation letter case
    censored deliberate elongated filter avoidance superseded participle gerund"""
)

_FORMS = {
    "en": (
        rf"(?!indicative of){_EN}(?:plural|singular|participle|tense|gerund|comparative|superlative"
        r"|inflection|indicative|subjunctive|imperative|preterite|simple past|(?:mis)?spelling"
        rf"|misconstruction|romanization)(?: form| degree)? of {_TARGET}"
        rf"|(?!form){_EN}(?:form|typography|capitalization) of {_TARGET}"
        rf"|(?:(?:alt|imp|p|pr|pl|vb|n|a|obs|sing|3d|2d|pers|pres|compar|superl)\.[ ,&]*)+of {_TARGET}"
        r"|of (?-i:[A-Z])[\w'-]*$"
    ),
    "fr": (
        r"(?:(?:masculin|féminin)(?: et féminin)?(?: singulier| pluriel)?|pluriel(?: \w+)?"
        r"|participe (?:passé|présent)(?: \w+){0,2}|variante(?: \w+){0,4}"
        r"|(?:mauvaise|ancienne|autre) (?:orthographe|graphie)|(?:ortho)?graphi?e (?:ancienne|alternative))"
        rf" (?:de |d['’]|du verbe ){_TARGET}"
        r"|(?:première|deuxième|troisième) personne du (?:singulier|pluriel) d"
    ),
    "es": (
        r"(?:forma del )?(?:plural|femenino(?: plural| singular)?|masculino plural|participio(?: \w+)?"
        rf"|gerundio|variante(?: \w+)?|grafía \w+) (?:de|del verbo) {_TARGET}"
        r"|(?:primera|segunda|tercera) persona del (?:singular|plural) (?:\(|de)"
    ),
    "it": (
        r"(?:plurale|(?:femminile|maschile)(?: plurale| singolare)?"
        r"|participio (?:passato|presente)(?: \w+){0,2}"
        rf"|gerundio(?: \w+)?|variante(?: \w+)?) (?:di|del verbo) {_TARGET}"
        r"|(?:prima|seconda|terza) persona (?:singolare|plurale) d"
    ),
    "ru": (
        r"форма [\w ,-]{0,60}(?:падежа|числа|времени|наклонения|рода) "
        r"(?:[\w ,-]{0,40} )?(?:существительного|глагола|прилагательного|местоимения|числительного|от) "
        rf"|(?:(?:мн|ч|страд|действ|прич|дееприч|прош|наст|вр|сравн|ст)\. ?)+(?:от|к)"
        rf"(?: гл\.| прил\.)? {_TARGET}"
        rf"|(?:множественное число от|вариант написания) {_TARGET}"
    ),
}
_REFERENCES = {
    "en": r"(?:(?-i:See)(?: under| also)?|(?-i:Same as)|cf\.) "
    r"(?-i:[A-Z])[\w'-]*(?: [\w'-]+)?(?:, [\w. ]{1,12})?\.?$"
    r"|see(?: also|:) [\w' -]{1,40}\.?$",
    "fr": r"(?:→ ?voir|voyez|voir aussi|voir :) [\w'’ -]{1,40}\.?$",
    "es": r"véase(?: también)? [\w -]{1,40}\.?$",
    "it": r"(?:vedi|v\.) [\w' -]{1,40}\.?$",
    "ru": r"см\. [\w -]{1,40}\.?$",
}
_PLACEHOLDERS = {
    "en": r"(?:todo|tbd|tba|n/a|#n/a|#ref!|#name\?|#value!|(?-i:NULL|NaN)|no definition(?: \w+)?"
    r"|definition (?:needed|missing))\W*$|this (?:term|word|entry) needs a (?:definition|translation)",
    "fr": r"\W*définition manquante|\W*à (?:compléter|définir)\W*$|exemple d['’]utilisation manquant",
    "es": r"\W*(?:sin definición|definición pendiente)\W*$|si puedes, incorpórala",
    "it": r"\W*definizione mancante",
    "ru": r"\W*(?:значение не указано|отсутствует пример употребления|это незаконченная статья)",
}
_PEOPLE = {
    "en": r"an? (?:[\w-]+ ){0,3}(?:surname|given name)\b|a diminutive of the \w+ given name",
    "fr": r"nom de famille|prénom\b|patronyme",
    "es": r"apellido|nombre (?:de pila|propio|personal)",
    "it": r"cognome|nome proprio",
    "ru": r"(?:\w+ ){0,3}(?:имя|фамилия|отчество)(?:$|[,;.]| \(| от )",
}
_PLACES = {
    "en": r"(?:an?|the) (?:[\w-]+,? ){0,3}(?:city|town|township|village|hamlet|community|municipality|commune"
    r"|parish|suburb|locality|county|borough|river|place|neighbou?rhood|settlement|barangay|district)"
    r"(?: (?:and|or) [\w -]{1,30}?)?,? (?:in|of|on|near|located)\b",
    "fr": r"(?:ancien(?:ne)? |petite? )?(?:commune|ville|village|hameau|paroisse|municipalité|canton"
    r"|section|lieu-dit|localité|quartier|rivière|ruisseau|affluent|district|comté|arrondissement|bourg)\b"
    r"|ancien nom d.{0,60}(?:commune|ville)",
    "es": r"(?:municipio|ciudad|localidad|pueblo|comuna|aldea|río|villa|parroquia|población) (?:del?|en|y)\b",
    "it": r"(?:comune|città|frazione|località|fiume|paese) (?:italian[oa]|d|in\b)",
    "ru": r"(?:название )?(?:рек[аи]|города?|село|деревня|пос[её]лок|озеро|коммуна)(?: во?| на|,) ",
}
_INHABITANTS = {
    "fr": r"(?:habitante?s?|relati(?:f|ve)|qui concerne) .{1,90}?,? (?:une |ancienne )?"
    r"(?:commune|municipalité|village|ville|hameau)\b(?:,| française| d| situé| canadienne| belge| suisse)"
    r"|habitante?(?: ou \w+)? (?:de |du |des |d['’])(?:l[ae]s? |l['’])?(?-i:[A-ZÉÎ])",
    "es": r"(?:originario|natural|persona originaria)\b.{0,30} de (?-i:[A-ZÁÉÍÓÚ]).{1,60}, "
    r"(?:municipio|en la provincia)",
}


class Rules(NamedTuple):
    """Each pattern is matched at the start of a gloss that has lost its labels."""

    form: re.Pattern[str]
    reference: re.Pattern[str]
    placeholder: re.Pattern[str]
    person: re.Pattern[str]
    place: re.Pattern[str]
    inhabitant: re.Pattern[str]


@cache
def rules(lang: str) -> Rules:
    """The language's patterns and the English ones, since any language's words may be glossed in English."""
    tables = (_FORMS, _REFERENCES, _PLACEHOLDERS, _PEOPLE, _PLACES, _INHABITANTS)
    choices = ("|".join(table[code] for code in sorted({lang, "en"} & table.keys())) for table in tables)
    return Rules(*(re.compile(choice or "(?!)", re.IGNORECASE) for choice in choices))
