"""Workers that die under one task more often than Dask allows."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import evomino
from support import Cluster, wait_until

GAME = {"model": "dt-10", "games": 1, "max_pieces": 100}


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "0")
    # The cluster ends first, so that a failed test does not wait for a worker.
    with ThreadPoolExecutor() as background, Cluster(tmp_path) as cluster:
        cluster.evaluate = lambda: background.submit(
            evomino.evaluate, **GAME, executor=cluster.client
        )
        yield cluster


def add_a_worker_that_dies_under_its_task(cluster):
    script = cluster.folder / "die.py"
    script.write_text("import os, evomino._task\nevomino._task.build = lambda: os._exit(1)\n")
    cluster.add_workers(1, "--preload", script)


def test_a_task_is_submitted_again_when_dask_gives_it_up(cluster, caplog):
    add_a_worker_that_dies_under_its_task(cluster)
    result = cluster.evaluate()
    wait_until(lambda: "submitted again (1 of 10 times)" in caplog.text)
    cluster.add_workers(1)
    assert result.result(120) == evomino.evaluate(**GAME)


def test_a_task_that_kills_every_worker_ends_the_work(cluster, monkeypatch, caplog):
    monkeypatch.setattr(evomino._workers, "_RESUBMISSIONS", 1)
    for _ in range(2):
        add_a_worker_that_dies_under_its_task(cluster)
    with pytest.raises(RuntimeError, match="a task failed: KilledWorker"):
        cluster.evaluate().result(120)
    assert caplog.text.count("submitted again") == 1
