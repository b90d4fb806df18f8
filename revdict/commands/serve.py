"""`revdict serve`: the page and the HTTP APIs."""

import os
import socket
from collections.abc import Sequence
from functools import partial
from ipaddress import ip_address

from revdict.commands import Parser
from revdict.methods import DEFAULT_METHOD
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.progress import say
from revdict.shelf import DEFAULT

MAX_WORKERS = 64


def _parser() -> Parser:
    parser = Parser(prog="revdict serve", description="Serve the web page, the JSON API and Datamuse's API.")
    add = parser.add_argument
    add(
        "--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1, this machine only)"
    )
    add("--port", type=int, default=8000, metavar="N", help="0 takes any free port (default: 8000)")
    add("--index", default=DEFAULT, metavar="NAME", help=f"the default dictionary (default: {DEFAULT})")
    add("--method", default=DEFAULT_METHOD, help="the default method or run folder (default: %(default)s)")
    add("--run", action="append", default=[], metavar="FOLDER", help="also offer this run folder as a method")
    add("--workers", type=int, default=1, metavar="N", help="processes, which share the index (default: 1)")
    add("--allow-origin", action="append", default=[], metavar="URL", help="let this web site use the server")
    add("--allow-host", action="append", default=[], metavar="NAME", help="also answer to this host name")
    add("--log-requests", action="store_true", help="log each request, descriptions included")
    return parser


def main(arguments: Sequence[str]) -> None:
    options = _parser().parse_args(arguments)
    if not 0 <= options.port <= 65535:
        raise RevdictError(f"The port is {options.port}. Give a number from 0 to 65535.")
    if not 1 <= options.workers <= MAX_WORKERS:
        raise RevdictError(f"--workers is {options.workers}. Give a number from 1 to {MAX_WORKERS}.")

    import uvicorn
    from uvicorn.supervisors import Multiprocess

    from revdict.server.app import create_app
    from revdict.server.library import Settings

    with _bound(options.host, options.port) as listener:
        address, port = listener.getsockname()[:2]
        host = f"[{address}]" if ":" in address else address
        checked = ip_address(address).is_loopback or options.allow_host
        settings = Settings(
            options.index,
            options.method,
            runs=tuple(options.run),
            hosts=(host, options.host, *options.allow_host) if checked else None,
            origins=tuple(origin.rstrip("/") for origin in options.allow_origin),
        )
        app = create_app(settings)  # also for several workers: faults show here, and parts are built once
        config = uvicorn.Config(
            app if options.workers == 1 else partial(create_app, settings),
            factory=options.workers > 1,
            workers=options.workers,
            log_level="info" if options.log_requests else "warning",
            access_log=options.log_requests,
            server_header=False,
            ws="none",
        )
        del app
        listener.listen(config.backlog)
        say(f"Serving on http://{host}:{port}/ (Ctrl-C stops)")
        if options.workers == 1:
            uvicorn.Server(config).run([listener])
        else:
            Multiprocess(config, sockets=[listener]).run()


def _bound(host: str, port: int) -> socket.socket:
    """A socket that holds the port while the index loads, without yet taking connections."""
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.socket(family, kind, protocol)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
        listener.bind(address)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", error)
        raise RevdictError(
            f"Can't listen on {host}:{port}: {cause}. Choose another --host or --port."
        ) from error
    return listener
