"""Datamuse's API 1.1: `/words` and `/sug`."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from revdict import shelf
from revdict.api import MAX_K, ReverseDictionary
from revdict.filters.options import MAX_PATTERN
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.query import MAX_DESCRIPTION
from revdict.server.datamuse_search import RELATED, SOUNDING, Datamuse
from revdict.server.library import Library
from revdict.server.native import listings
from revdict.server.replies import REFUSALS, refuse_repeats, reply

MAX_TOPICS = 5
MAX_REPEATS = 10  # of one rel_ parameter

router = APIRouter(tags=["Datamuse"], responses=REFUSALS)

_NEED_COUNTS = ("rel_jja", "rel_jjb", "rel_trg", "rel_bga", "rel_bgb", "lc", "rc")
_RELATIONS = (*RELATED, *SOUNDING)
_ECHOED = ("ml", "sp", "sl", "topics", *_RELATIONS)
_V = "An index's name, or a language that one has. By default, the server's index."


def _relation(description: str) -> Any:
    return Field([], max_length=MAX_REPEATS, description=description)


class Words(BaseModel):
    model_config = ConfigDict(extra="forbid")

    ml: str = Field("", max_length=MAX_DESCRIPTION, description="Means like.")
    sp: str = Field(
        "", description="Spelled like: a pattern with `*`, `?`, `@` or `#`, else a near spelling."
    )
    sl: str = Field("", description="Sounds like.")
    rel_syn: list[str] = _relation("Synonyms.")
    rel_ant: list[str] = _relation("Antonyms.")
    rel_spc: list[str] = _relation("More general words: gondola gives boat.")
    rel_gen: list[str] = _relation("More specific words: boat gives gondola.")
    rel_com: list[str] = _relation("Its parts.")
    rel_par: list[str] = _relation("What it is a part of.")
    rel_rhy: list[str] = _relation("Rhymes.")
    rel_nry: list[str] = _relation("Near rhymes.")
    rel_hom: list[str] = _relation("Homophones.")
    rel_cns: list[str] = _relation("Words with the same consonants.")
    topics: str = Field("", max_length=MAX_DESCRIPTION, description=f"Up to {MAX_TOPICS} words; order only.")
    v: str = Field("", description=_V)
    max: int = Field(100, ge=1, le=MAX_K)
    md: str = Field(
        "",
        pattern="^[dpsrf,]*$",
        max_length=20,
        description="`d` definitions, `p` parts of speech, `s` syllables, `r` pronunciation, `f` frequency.",
    )
    qe: str = Field("", description="The parameter whose value is echoed as the first item.")


class Suggestions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    s: str = Field("", max_length=MAX_PATTERN - 1, description="What has been typed so far.")
    max: int = Field(10, ge=1, le=MAX_K)
    v: str = Field("", description=_V)


class Item(BaseModel):
    word: str
    score: int
    tags: list[str] | None = None
    defs: list[str] | None = None
    numSyllables: int | None = None


async def _refuse_counts(request: Request) -> None:
    if named := [name for name in _NEED_COUNTS if name in request.query_params]:
        raise RevdictError(
            f"{', '.join(named)}: revdict has no corpus counts to answer that with. Leave it out."
        )


@router.get("/words", response_model=list[Item], dependencies=[Depends(_refuse_counts)])
async def words(request: Request, asked: Annotated[Words, Query()]) -> Response:
    """Words that meet all the constraints.

    rel_jja, rel_jjb, rel_trg, rel_bga, rel_bgb, lc and rc need corpus counts, and are refused.
    """
    refuse_repeats(request, _RELATIONS)
    topics = asked.topics.replace(",", " ").split()
    if len(topics) > MAX_TOPICS:
        raise RevdictError(f"topics has {len(topics)} words. Give {MAX_TOPICS} or fewer.")
    if asked.qe and (asked.qe not in _ECHOED or asked.qe not in request.query_params):
        raise RevdictError(f"qe is {asked.qe[:40]!r}. Name a constraint that the request has, as in qe=sp.")
    echo = request.query_params[asked.qe] if asked.qe else ""
    if len(echo) > MAX_DESCRIPTION:
        raise RevdictError(f"The value that qe names is over {MAX_DESCRIPTION:,} characters. Shorten it.")
    relations = {name: [text for text in getattr(asked, name) if text.strip()] for name in _RELATIONS}
    by_sound = bool(asked.sl.strip()) or any(relations[name] for name in SOUNDING)
    metadata = asked.md + "p" * bool(asked.ml) + "s" * by_sound  # Datamuse adds these unasked

    def work(dictionary: ReverseDictionary, method: str) -> Response:
        datamuse = Datamuse(dictionary, method)
        found = datamuse.find(asked.ml, asked.sp, asked.sl, relations, asked.max)
        if topics:
            found = datamuse.by_topics(found, " ".join(topics))
        return reply(datamuse.items(found, metadata, echo)[: asked.max])

    library: Library = request.app.state.library
    return await library.run(_index(asked.v), "", work)


@router.get("/sug", response_model=list[Item])
async def suggestions(request: Request, asked: Annotated[Suggestions, Query()]) -> Response:
    """Completions of a partly typed word, the commonest first, mending its spelling if it has none."""
    refuse_repeats(request, ())

    def work(dictionary: ReverseDictionary, method: str) -> Response:
        datamuse = Datamuse(dictionary, method)
        return reply(datamuse.items(datamuse.suggest(asked.s, asked.max), ""))

    library: Library = request.app.state.library
    return await library.run(_index(asked.v), "", work)


def _index(vocabulary: str) -> str:
    if not vocabulary or vocabulary in shelf.names():
        return vocabulary
    return next((index.name for index in listings() if index.lang == vocabulary), vocabulary)
