import pytest

import evomino
from support import LONG, SMALL


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def small_run(tmp_path_factory):
    return evomino.run("linear", set=SMALL, out=tmp_path_factory.mktemp("small"))


@pytest.fixture(scope="session")
def long_run(tmp_path_factory):
    return evomino.run("linear", set=LONG, out=tmp_path_factory.mktemp("long"))
