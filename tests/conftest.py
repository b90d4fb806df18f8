from pathlib import Path

import pytest
from hypothesis import settings

from revdict.preprocessing.readers.wordnet import embedded_wordnet

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session", autouse=True)
def session_home(tmp_path_factory):
    """No test touches the user's own indexes."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REVDICT_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty data folder for this test alone."""
    monkeypatch.setenv("REVDICT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the development data in ../shared/data is absent")
    return SHARED


@pytest.fixture(scope="session")
def wordnet():
    return embedded_wordnet()
