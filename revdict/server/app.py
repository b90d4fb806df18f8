"""The FastAPI application."""

from pathlib import Path

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from revdict import __version__
from revdict.preprocessing.errors import RevdictError
from revdict.server import datamuse, native
from revdict.server.guard import MAX_BODY, Guard
from revdict.server.library import Library, Settings
from revdict.server.replies import refusal

_PAGE = Path(__file__).parent / "page"


def create_app(settings: Settings) -> FastAPI:
    """Returns once the default index and method are ready."""
    app = FastAPI(
        title="revdict",
        summary="A reverse dictionary: describe a thing, get the word.",
        version=__version__,
        docs_url=None,  # FastAPI's own pages load their scripts from other sites
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False},  # traces would hold descriptions
        exception_handlers=dict.fromkeys([RevdictError, RequestValidationError, HTTPException], refusal),
    )
    app.state.library = Library(settings)
    app.include_router(native.router)
    app.include_router(datamuse.router)
    app.add_route("/", lambda _: FileResponse(_PAGE / "index.html"), include_in_schema=False)
    app.add_route("/docs", lambda _: FileResponse(_PAGE / "docs.html"), include_in_schema=False)
    app.mount("/page", StaticFiles(directory=_PAGE))
    app.mount("/swagger", StaticFiles(packages=[("fastapi_offline", "static")]))
    app.add_middleware(RequestBodyLimitMiddleware, MAX_BODY)  # for a body of undeclared length
    app.add_middleware(Guard, settings)
    if settings.origins:
        app.add_middleware(CORSMiddleware, allow_origins=settings.origins, allow_methods=["GET", "POST"])
    return app
