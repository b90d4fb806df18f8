"""Dictionaries known by name: where they are published, and fetching them once."""

import logging
import os
import tomllib
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import urlsplit

from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.progress import progress_bar, say
from revdict.preprocessing.storage import data_home

TIMEOUT = 60  # seconds of silence


class Published(NamedTuple):
    url: str
    licence: str = ""
    lang: str = ""
    sha256: str = ""


def catalogue() -> dict[str, Published]:
    """The sources in sources.toml. Those in the file that $REVDICT_SOURCES names add to or replace them."""
    found = {}
    own = os.environ.get("REVDICT_SOURCES")
    for path in [Path(__file__).with_name("sources.toml"), *([Path(own)] if own else [])]:
        try:
            for name, fields in tomllib.loads(path.read_text(encoding="utf-8-sig")).items():
                found[name] = Published(**{key: str(value) for key, value in fields.items()})
        except (ValueError, TypeError, AttributeError) as error:
            fields = "a url and, if you like, licence, lang and sha256"
            raise RevdictError(f"{path} is no list of sources ({error}). Give each {fields}.") from None
    return found


def download(name: str, source: Published) -> Path:
    """The source's file in the data folder. It appears there only when whole, and is then used offline."""
    import pooch
    import requests

    folder = data_home() / "downloads"
    file_name = (
        f"{pooch.utils.unique_file_name(source.url)[:8]}-{PurePosixPath(urlsplit(source.url).path).name}"
    )
    if not (folder / file_name).exists():
        say(f"Downloading {name} from {source.url}")
    pooch.get_logger().setLevel(logging.WARNING)
    by_hand = "Try again, or download the file yourself and give its path."
    try:
        with progress_bar(name, 1, "B") as bar:  # pooch sets the total, but ignores a bar without one
            fetch = pooch.HTTPDownloader(progressbar=bar, chunk_size=1 << 16, timeout=TIMEOUT)
            return Path(
                pooch.retrieve(source.url, source.sha256 or None, file_name, folder, downloader=fetch)
            )
    except requests.HTTPError as error:
        assert error.response is not None
        cause = f"the server answered {error.response.status_code} {error.response.reason}"
    except requests.exceptions.ChunkedEncodingError:
        cause = "the download was cut off"
    except requests.RequestException:
        cause = "the server can't be reached or stopped answering"
    except ValueError:
        cause = "the file doesn't match its checksum"
    raise RevdictError(f"Can't download {name} from {source.url}: {cause}. {by_hand}")
