import asyncio
import shutil
import socket
from threading import Event
from urllib.parse import urlencode

import pytest
import schemathesis
from fastapi.testclient import TestClient
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from starlette.exceptions import HTTPException

from benchmarks.server import expected_bodies, load
from benchmarks.serving import serving
from revdict import ReverseDictionary
from revdict.bm25 import Bm25
from revdict.cli import main
from revdict.server.app import create_app
from revdict.server.library import MAX_WAITING_LONG, Library, Settings
from revdict.shelf import remove_index
from tests.little import ENGLISH, little_home  # noqa: F401

SITE = "https://example.org"


def client_of(**settings):
    return TestClient(create_app(Settings(method="bm25", **settings)), base_url="http://127.0.0.1:8000")


@pytest.fixture(scope="module")
def client():
    with client_of() as client:
        yield client


def test_health_and_about(client):
    assert client.get("/health").json() == {"status": "ok"}
    about = client.get("/api/about").json()
    assert (about["index"], about["method"]) == ("en", "bm25")
    assert [(index["name"], index["lang"]) for index in about["indexes"]] == [("en", "en"), ("spanish", "es")]


@pytest.mark.parametrize(
    "options",
    [
        {"k": 2, "explain": True},
        {"pos": ["verb", "noun"], "length": 3, "order": "alphabetical"},
        {"pattern": "#@#", "starts_with": "b", "slurs": True},
        {"syllables": "1-2", "rhymes": "hat", "sounds_like": "kat"},
    ],
)
def test_get_and_post_give_the_python_answer(client, options):
    answer = ReverseDictionary.load().answer("small animal", method="bm25", **options)
    assert answer.matches
    got = client.get("/api/search", params={"q": "small animal", **options}).json()
    assert [(m["word"], m["score"], m["pos"], m["definition"]) for m in got["matches"]] == answer.matches
    bad, good = client.post("/api/search", json={"descriptions": ["the", "small animal"], **options}).json()
    assert good == got
    assert "function words" in bad["error"]


@pytest.mark.parametrize(
    ("parameters", "status", "cause"),
    [
        ({"q": ""}, 400, "no words"),
        ({"q": "a" * 1001}, 400, "1,001 characters"),
        ({"q": "a" * 40_000}, 414, "query string"),
        ({"q": ["a", "b"]}, 400, "q is given 2 times"),
        ({"k": 1001}, 400, "k: "),
        ({"k": "ten"}, 400, "k: "),
        ({"k": 101, "explain": True}, 400, "with explanations"),
        ({"pattern": "*a" * 11}, 400, "11 stars"),
        ({"colour": "red"}, 400, "colour: there is no such parameter"),
        ({"method": "runs/advanced-sgns-en"}, 400, "no method"),
        ({"index": "../indexes/en"}, 404, "no index"),
        ({"index": "spanish", "q": "animal", "rhymes": "gato"}, 400, "English only"),
    ],
)
def test_bad_searches_get_a_4xx_with_the_cause(client, parameters, status, cause):
    response = client.get("/api/search", params={"q": "water", **parameters})
    assert response.status_code == status
    assert cause in response.json()["error"]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        pytest.param('{"descriptions": [' + '"ice",' * 1000 + '"ice"]}', 400, "at most 1000", id="many"),
        pytest.param('{"k": 1000, "descriptions": [' + '"ice",' * 100 + '"ice"]}', 400, "101,000", id="wide"),
        pytest.param("[" * 100_000, 400, "body", id="nested"),
        pytest.param(" " * 8_000_001, 413, "8,000,000 bytes", id="large"),
        ('{"descriptions": "ice"}', 400, "descriptions: "),
        ('{"descriptions": ["ice"], "k": NaN}', 400, "k: "),
        ('["ice"]', 400, "JSON object"),
        ("{", 400, "The body"),
        ("", 400, "The body"),
    ],
)
def test_bad_batches_get_a_4xx_with_the_cause(client, body, status, cause):
    response = client.post("/api/search", content=body, headers={"content-type": "application/json"})
    assert response.status_code == status
    assert cause in response.json()["error"]


def test_a_body_of_undeclared_length_is_limited_too(client):
    pieces = iter([b" " * 1_000_000] * 9)
    assert client.post("/api/search", content=pieces).status_code == 413


def test_only_loopback_names_are_answered(client):
    def status(client, host):
        return client.get("/health", headers={"host": host}).status_code

    assert [status(client, host) for host in ("localhost", "[::1]:8000", "example.org:8000")] == [
        200,
        200,
        400,
    ]
    assert status(client_of(hosts=("Example.org",)), "example.org:8000") == 200


def test_other_sites_are_shut_out_unless_let_in(client):
    fetch = {"origin": SITE, "sec-fetch-site": "cross-site", "sec-fetch-dest": "empty"}
    assert client.get("/words?sp=ice", headers=fetch).status_code == 403
    assert "access-control-allow-origin" not in client.get("/words?sp=ice", headers={"origin": SITE}).headers
    assert client.get(
        "/?q=ice", headers={"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}
    ).is_success
    response = client_of(origins=(SITE,)).get("/words?sp=ice", headers=fetch)
    assert (response.status_code, response.headers["access-control-allow-origin"]) == (200, SITE)


def test_indexes_come_and_go_while_serving(client, little_home):  # noqa: F811
    def status():
        return client.get("/api/search?q=animal&index=copy").status_code

    assert status() == 404
    shutil.copytree(little_home / "indexes" / "spanish", little_home / "indexes" / "copy")
    assert status() == 200
    remove_index("copy")
    assert status() == 404


def test_a_run_folder_is_offered_by_name_only_if_the_server_was_given_it(monkeypatch, tmp_path):
    monkeypatch.setattr("revdict.api.make_searcher", lambda index, method: Bm25(index))
    client = client_of(runs=(str(tmp_path / "advanced-sgns-en"),))
    assert client.get("/api/about").json()["methods"][-1] == "advanced-sgns-en"
    assert client.get("/api/search?q=storm&method=advanced-sgns-en").is_success
    assert client.get(f"/api/search?q=storm&method={tmp_path / 'advanced-sgns-en'}").status_code == 400


def test_long_work_is_bounded_and_holds_up_no_search():
    library, release = Library(Settings(method="bm25")), Event()

    async def crowd():
        held = [library.run("", "", lambda *_: release.wait(60), long=True) for _ in range(MAX_WAITING_LONG)]
        waiting = asyncio.gather(*held)
        await asyncio.sleep(0)
        try:
            with pytest.raises(HTTPException, match="429"):
                await library.run("", "", lambda *_: None, long=True)
            assert await library.run("", "", lambda _, method: method) == "bm25"
        finally:
            release.set()
            await waiting

    asyncio.run(crowd())


def test_workers_give_32_clients_the_answers_of_one_and_log_nothing():
    expected = expected_bodies(ReverseDictionary.load(), [sense.gloss for sense in ENGLISH], "bm25")
    with serving("--method", "bm25", "--workers", "2") as server:
        result = asyncio.run(load(server.port, expected, 32, 1))
        assert server.log.read_text() == f"Serving on {server.url}/ (Ctrl-C stops)\n"
    assert len(result.latencies) >= len(expected) > 30
    assert (result.errors, result.different) == (0, 0)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "Can't listen"),
        (["--port", "70000"], "port is 70000"),
        (["--port", "0", "--index", "xx"], "no index"),
    ],
)
def test_a_server_that_cannot_start_says_why(capsys, options, cause):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--method", "bm25", "--port", str(taken.getsockname()[1]), *options]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode))
@pytest.mark.parametrize("route", ["GET /api/search", "POST /api/search", "GET /words", "GET /sug"])
def test_requests_generated_from_the_spec_give_no_5xx(client, route, mode):
    verb, path = route.split()
    spec = client.get("/openapi.json").json()
    operation = schemathesis.openapi.from_dict(spec)[path][verb]

    @settings(max_examples=25, suppress_health_check=list(HealthCheck))
    @given(operation.as_strategy(mode))
    def check(case):
        request = case.as_transport_kwargs(base_url=str(client.base_url))
        body = {"json": request["json"]} if "json" in request else {}
        assert client.request(verb, path, params=request["params"], **body).status_code < 500

    check()


VALUES = st.sampled_from(["ice", "small animal", "b*", "*", "3", "ç", "-", ":", "\u0301", "\0"]) | st.text(
    max_size=6
)


@pytest.mark.parametrize(
    ("path", "names"),
    [
        ("/api/search", "q pattern starts_with length syllables rhymes sounds_like"),
        ("/words?md=dpsrf", "ml sp sl rel_syn rel_ant rel_rhy rel_nry rel_hom rel_cns topics"),
        ("/sug", "s"),
    ],
)
@given(data=st.data())
def test_odd_text_that_passes_the_spec_gives_no_5xx(client, path, names, data):
    """Most generated requests stop at an unknown index or method; these reach the search."""
    parameters = data.draw(st.dictionaries(st.sampled_from(names.split()), VALUES, min_size=1, max_size=2))
    assert client.get(f"{path}{'&' if '?' in path else '?'}{urlencode(parameters)}").status_code < 500
