"""Named sources, fetched from a server on the loopback interface."""

import gzip
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from revdict.preprocessing.downloads import catalogue
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.sources import read_sources

FILE = gzip.compress(b"word,definition\nkite,a toy that flies\n")


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests += 1
        if server.fault == "hangs up":
            return
        self.send_response(503 if server.fault == "unavailable" else 200)
        if server.fault != "cut off, of unstated length":
            self.send_header("Content-Length", str(len(FILE)))
        self.end_headers()
        self.wfile.write(FILE[:-10] if server.fault.startswith("cut off") else FILE)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(home, tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.fault, server.requests = "", 0
        url = f"http://127.0.0.1:{server.server_port}/words.csv.gz"
        (tmp_path / "sources.toml").write_text(
            f'[weekly]\nurl = "{url}"\nlicence = "CC0"\nlang = "en"\n'
            f'[fixed]\nurl = "{url}"\nsha256 = "{hashlib.sha256(FILE).hexdigest()}"\n'
            f'[altered]\nurl = "{url}"\nsha256 = "{"0" * 64}"\n'
        )
        monkeypatch.setenv("REVDICT_SOURCES", str(tmp_path / "sources.toml"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("name", ["weekly", "fixed"])
def test_a_source_is_downloaded_once(server, name):
    for _ in range(2):
        lexicon = read_sources([name], "en")
        assert (lexicon.words, lexicon.senses[0].source) == (["kite"], name)
    assert lexicon.sources[0].licence == ("CC0" if name == "weekly" else "")
    assert server.requests == 1


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("unavailable", "the server answered 503"),
        ("hangs up", "can't be reached or stopped answering"),
        ("cut off", "the download was cut off"),
        ("cut off, of unstated length", "the file is cut off"),
    ],
)
def test_a_failed_download_leaves_nothing_and_can_be_tried_again(server, home, fault, message):
    server.fault = fault
    with pytest.raises(RevdictError, match=message):
        read_sources(["weekly"], "en")
    assert not list((home / "downloads").iterdir())
    server.fault = ""
    assert read_sources(["weekly"], "en").words == ["kite"]


def test_a_wrong_checksum_is_refused(server, home):
    with pytest.raises(RevdictError, match="doesn't match its checksum"):
        read_sources(["altered"], "en")
    assert not list((home / "downloads").iterdir())


def test_the_wrong_language_is_refused_before_downloading(server):
    with pytest.raises(RevdictError, match="use --lang en"):
        read_sources(["weekly"], "fr")
    assert server.requests == 0


def test_every_listed_source_has_an_address_and_a_licence():
    assert catalogue().keys() >= {"oewn", "wiktionary-en", "wiktionary-ru", "omw-es"}
    assert all(source.url.startswith("https://") and source.licence for source in catalogue().values())
