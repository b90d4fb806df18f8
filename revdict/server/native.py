"""revdict's own JSON API."""

from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from revdict import __version__, shelf
from revdict.api import MAX_EXPLAINED, MAX_K, ReverseDictionary
from revdict.filters.options import MAX_PATTERN, ORDERS, FilterOptions
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.query import MAX_DESCRIPTION
from revdict.server.library import Library
from revdict.server.replies import REFUSALS, refuse_repeats, reply

MAX_BATCH = 1000  # descriptions
MAX_BATCH_WORDS = 100_000  # descriptions times k
MAX_BATCH_EXPLAINED = 1000

router = APIRouter(tags=["revdict"], responses=REFUSALS)


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    k: int = Field(10, ge=1, le=MAX_K, description=f"How many words; at most {MAX_EXPLAINED} with `explain`.")
    index: str = Field("", description="A dictionary from /api/about. By default, the server's.")
    method: str = Field("", description="A method from /api/about. By default, the server's.")
    explain: bool = Field(False, description="Add the reasons for each match.")
    pos: list[str] | str = Field(
        "", description="noun, verb, adjective, adverb or other; several with commas."
    )
    pattern: str = Field(
        "", description=f"`*` any run, `?` a letter, `@` a vowel, `#` a consonant; {MAX_PATTERN} characters."
    )
    starts_with: str = Field("", description="The first letter or letters.")
    length: str = Field("", description="How many letters: `5`, `5-7`, `5-` or `-7`.")
    syllables: str = Field("", description="How many syllables, written as `length` is. English only.")
    rhymes: str = Field("", description="A word to rhyme with. English only.")
    sounds_like: str = Field("", description="A word, perhaps misspelled, to sound like. English only.")
    slurs: bool = Field(False, description="Also show senses that the dictionary labels as slurs.")
    order: str = Field("", description=f"How to arrange the k best words: {', '.join(ORDERS)}.")

    def keywords(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("explain", *FilterOptions.__optional_keys__)}


class Search(Options):
    q: str = Field(
        "",
        description=f"The description, up to {MAX_DESCRIPTION:,} characters. With a filter it may be empty.",
        examples=["place where bees live"],
    )
    pos: list[str] = Field([], description=Options.model_fields["pos"].description)


class Batch(Options):
    descriptions: list[str] = Field(
        max_length=MAX_BATCH, examples=[["place where bees live", "frozen water"]]
    )


class Explanation(BaseModel):
    synonyms: list[str] = Field(description="The other words of the matched sense.")
    paths: list[list[str]] = Field(description="From a word of the description; each word defines the next.")


class Match(BaseModel):
    word: str
    score: float
    pos: str
    definition: str
    explanation: Explanation | None = None


class Answer(BaseModel):
    query: str
    matches: list[Match]
    error: str | None = Field(None, description="In a batch: why this description couldn't be searched.")


class Dictionary(BaseModel):
    name: str
    lang: str
    words: int
    sources: list[dict[str, str]]


class About(BaseModel):
    version: str
    index: str = Field(description="The default.")
    indexes: list[Dictionary]
    method: str = Field(description="The default.")
    methods: list[str]


@router.get("/api/search", response_model=Answer)
async def search(request: Request, asked: Annotated[Search, Query()]) -> Response:
    """The words that fit a description and pass the filters, best first."""
    refuse_repeats(request, ["pos"])

    def work(words: ReverseDictionary, method: str) -> Response:
        return reply(words.answer(asked.q, asked.k, method, **asked.keywords()).as_json())

    library: Library = request.app.state.library
    return await library.run(asked.index, asked.method, work, long=asked.explain)


@router.post("/api/search", response_model=list[Answer])
async def search_many(request: Request, asked: Batch) -> Response:
    """An answer for each description, in order. One that can't be searched fails alone."""
    if request.query_params:
        raise RevdictError("A batch takes no query string. Put the options in the JSON body.")
    wanted, most = (
        len(asked.descriptions) * asked.k,
        MAX_BATCH_EXPLAINED if asked.explain else MAX_BATCH_WORDS,
    )
    if wanted > most:
        raise RevdictError(
            f"The batch asks for {wanted:,} words; the limit is {most:,}. Lower k, or split it."
        )

    def work(words: ReverseDictionary, method: str) -> Response:
        answers = words.answers(asked.descriptions, asked.k, method, **asked.keywords())
        return reply([answer.as_json() for answer in answers])

    library: Library = request.app.state.library
    return await library.run(asked.index, asked.method, work, long=True)


@router.get("/api/about")
def about(request: Request) -> About:
    """The dictionaries and methods on offer."""
    library: Library = request.app.state.library
    indexes = [
        Dictionary(
            name=i.name, lang=i.lang, words=i.words, sources=[source._asdict() for source in i.sources]
        )
        for i in listings()
    ]
    methods = list(library.methods)
    return About(
        version=__version__, index=library.index, indexes=indexes, method=library.method, methods=methods
    )


@router.get("/health")
async def health() -> dict[str, str]:
    """Answers once the default dictionary and method are ready."""
    return {"status": "ok"}


def listings() -> list[shelf.Listing]:
    """The indexes that can be opened."""
    found = []
    for name in shelf.names():
        with suppress(RevdictError):
            found.append(shelf.describe(name))
    return found
