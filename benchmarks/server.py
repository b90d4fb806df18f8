"""`revdict serve` under concurrent clients on loopback, against the Python API one query at a time."""

import argparse
import asyncio
import json
import sys
import time
from collections.abc import Iterator, Sequence
from itertools import cycle, takewhile
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import psutil

from benchmarks.serving import serving
from revdict import ReverseDictionary
from revdict.methods import DEFAULT_METHOD
from revdict.preprocessing.readers.queries import read_queries

QUERIES = Path(__file__).parents[1] / "data" / "descriptions" / "en-dev.tsv"
_DISTINCT = 500  # descriptions; the server keeps no answers, so repeating them is no help to it
_PATIENCE = 30  # seconds, for the last replies


class Load(NamedTuple):
    seconds: float
    latencies: list[float]
    errors: int
    different: int


async def _client(
    port: int, jobs: Iterator[tuple[bytes, bytes]], results: list[tuple[float, bool, bool]]
) -> None:
    """Sends requests over one connection, noting for each its time, success and sameness."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    try:
        for request, expected in jobs:
            start = time.perf_counter()
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(head.partition(b"content-length: ")[2].partition(b"\r")[0]))
            results.append((time.perf_counter() - start, head.startswith(b"HTTP/1.1 200"), body == expected))
    finally:
        writer.close()


async def load(port: int, expected: dict[str, bytes], clients: int, seconds: float) -> Load:
    """Asks for each description at least once, and on until the time is up."""
    pairs = [
        (f"GET /api/search?{urlencode({'q': text})} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode(), body)
        for text, body in expected.items()
    ]
    results: list[tuple[float, bool, bool]] = []
    start = time.perf_counter()
    jobs = takewhile(
        lambda _: time.perf_counter() < start + seconds or len(results) < len(pairs), cycle(pairs)
    )
    running = (asyncio.wait_for(_client(port, jobs, results), seconds + _PATIENCE) for _ in range(clients))
    broken = sum(outcome is not None for outcome in await asyncio.gather(*running, return_exceptions=True))
    return Load(
        time.perf_counter() - start,
        sorted(latency for latency, _, _ in results),
        broken + sum(not served for _, served, _ in results),
        sum(served and not same for _, served, same in results),
    )


def expected_bodies(words: ReverseDictionary, descriptions: Sequence[str], method: str) -> dict[str, bytes]:
    """The Python API's answers, one at a time, as the server sends them."""
    answers = (next(words.answers([text], method=method)) for text in descriptions)
    return {answer.query: json.dumps(answer.as_json()).encode() for answer in answers if not answer.error}


def _api_rate(words: ReverseDictionary, descriptions: Sequence[str], method: str) -> float:
    start = time.perf_counter()
    for text in [*descriptions] * 3:
        words.search(text, method=method)
    return 3 * len(descriptions) / (time.perf_counter() - start)


def _megabytes(pid: int) -> float:
    """Resident memory of the server and its workers, counting the pages that they share once."""
    server = psutil.Process(pid)
    uses = [process.memory_full_info() for process in (server, *server.children(recursive=True))]
    return sum(use.uss for use in uses) / 1e6 + max(use.rss - use.uss for use in uses) / 1e6


async def _measure(
    port: int, pid: int, expected: dict[str, bytes], clients: int, seconds: float
) -> tuple[Load, Load, list[float]]:
    await load(port, expected, clients, 0)  # warms every worker
    alone = await load(port, expected, 1, 0)
    busy = asyncio.create_task(load(port, expected, clients, seconds))
    memory = [_megabytes(pid)]
    for _ in range(3):
        await asyncio.sleep(seconds / 3)
        memory.append(_megabytes(pid))
    return alone, await busy, memory


def main(arguments: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.server", description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--workers", default="1")
    parser.add_argument("--method", default=DEFAULT_METHOD)
    parser.add_argument("--queries", type=Path, default=QUERIES)
    options = parser.parse_args(arguments)

    words = ReverseDictionary.load()
    descriptions = [query.description for query in read_queries(options.queries)[:_DISTINCT]]
    expected = expected_bodies(words, descriptions, options.method)
    api = _api_rate(words, list(expected), options.method)
    with serving("--method", options.method, "--workers", options.workers) as server:
        measuring = _measure(server.port, server.pid, expected, options.clients, options.seconds)
        alone, busy, memory = asyncio.run(measuring)

    print(f"| {options.method} | queries | a second | of the API's | median, p99 ms | errors | differing |")
    print("|---|---|---|---|---|---|---|")
    print(f"| Python API, one at a time | {3 * len(expected):,} | {api:.0f} | 100% | | | |")
    for name, (seconds, latencies, errors, different) in (
        ("1 client", alone),
        (f"{options.clients} clients", busy),
    ):
        rate = len(latencies) / seconds
        median, slow = (1000 * latencies[int(share * len(latencies))] for share in (0.5, 0.99))
        print(
            f"| HTTP, {name} | {len(latencies):,} | {rate:.0f} | {rate / api:.0%} "
            f"| {median:.1f}, {slow:.1f} | {errors} | {different} |"
        )
    sizes = ", ".join(f"{size:.0f}" for size in memory)
    print(
        f"\nServer memory ({options.workers} worker(s)) at even steps over {busy.seconds:.0f} s: {sizes} MB"
    )


if __name__ == "__main__":
    main(sys.argv[1:])
