"""JSON replies. Every refusal is a 4xx with one line under "error"."""

import json
from collections import Counter
from collections.abc import Container, Mapping
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from revdict.preprocessing.errors import RevdictError


class Refusal(BaseModel):
    error: str


REFUSALS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Refusal, "description": "The request is malformed or past a limit; `error` says how."}
}


def reply(content: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(json.dumps(content), status, headers, "application/json")


def refuse_repeats(request: Request, repeatable: Container[str]) -> None:
    """Of a parameter that is given twice, one value would be ignored."""
    for name, count in Counter(name for name, _ in request.query_params.multi_items()).items():
        if count > 1 and name not in repeatable:
            raise RevdictError(f"The parameter {name} is given {count} times. Give it once.")


async def refusal(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return reply({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        name = ".".join(map(str, fault["loc"][1:]))[:80] or "The body"
        if fault["type"] == "json_invalid":
            name = "The body"
        if fault["type"] == "model_attributes_type":
            return reply(
                {"error": "The body must be a JSON object, sent as application/json. See /docs."}, 400
            )
        cause = "there is no such parameter" if fault["type"] == "extra_forbidden" else fault["msg"]
        return reply({"error": f"{name}: {cause[:1].lower()}{cause[1:]}. See /docs."}, 400)
    return reply({"error": str(error)}, 400)
