import signal

import pytest

import evomino
from support import LONG, SMALL


@pytest.fixture(autouse=True, scope="session")
def _ctrl_c_is_heard():
    """A shell starts background jobs with SIGINT ignored, so tests that send it would never end."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def small_run(tmp_path_factory):
    return evomino.run("linear", set=SMALL, out=tmp_path_factory.mktemp("small"))


@pytest.fixture(scope="session")
def long_run(tmp_path_factory):
    return evomino.run("linear", set=LONG, out=tmp_path_factory.mktemp("long"))
