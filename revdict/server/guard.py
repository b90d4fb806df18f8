"""Turns away what is too large or comes from another web site, and limits what a page may load."""

import re

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from revdict.server.library import Settings
from revdict.server.replies import reply

MAX_QUERY_STRING = 32_000  # bytes
MAX_BODY = 8_000_000

_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
_PORT = re.compile(r":[0-9]*$")
_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; img-src 'self' data:; "
        b"base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cache-control", b"no-cache"),
]


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._origins = app, settings.origins
        self._hosts = None if settings.hosts is None else {*_LOOPBACK, *map(str.lower, settings.hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        fault = self._fault(scope) if scope["type"] == "http" else None
        app = reply({"error": fault[1]}, fault[0]) if fault else self._app
        await app(scope, receive, send_guarded)

    def _fault(self, scope: Scope) -> tuple[int, str] | None:
        headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
        # A web site can point its own name at 127.0.0.1, and would then count as this server's origin.
        host = _PORT.sub("", headers.get(b"host", "localhost").lower())
        if self._hosts is not None and host not in self._hosts:
            return (
                400,
                f"The Host header, {host[:80]!r}, is not this server's. Use localhost, or --allow-host.",
            )
        if (
            headers.get(b"sec-fetch-site") in ("cross-site", "same-site")
            and headers.get(b"sec-fetch-dest") != "document"
            and not {"*", headers.get(b"origin")}.intersection(self._origins)
        ):
            return 403, "Other web sites may not use this server. To let one, start it with --allow-origin."
        if len(scope["query_string"]) > MAX_QUERY_STRING:
            return 414, f"The query string is over {MAX_QUERY_STRING:,} bytes. Shorten the description."
        if float(headers.get(b"content-length", 0)) > MAX_BODY:
            return 413, f"The body is over {MAX_BODY:,} bytes. Send smaller batches."
        return None
