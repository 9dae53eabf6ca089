import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

import evomino
from support import (
    COMMAND,
    LONG,
    SMALL,
    Cluster,
    command,
    flags,
    generations_in,
    results,
    wait_until,
)

ENDLESS = ["eval", "dt-20", "--games", 1, "--max-pieces", "1e12", "--set", "game.height=28"]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("dask")) as cluster:
        cluster.add_workers(2)
        yield cluster


@pytest.fixture
def empty_cluster(tmp_path):
    with Cluster(tmp_path) as cluster:
        yield cluster


@contextmanager
def driver(cluster, *words):
    words = [COMMAND, *map(str, words), "--quiet", "--dask", cluster.address]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def tasks_done(cluster):
    return cluster.client.run(lambda dask_worker: dask_worker.state.executed_count)


def busy_workers(cluster):
    return sum(cluster.client.run(lambda dask_worker: len(dask_worker.active_keys)).values())


def test_two_workers_share_a_run_and_give_the_local_bytes(cluster, small_run):
    before = tasks_done(cluster)
    run = evomino.run("linear", set=SMALL, executor=cluster.client)
    assert results(run.folder) == results(small_run.folder)
    assert [count > before[worker] for worker, count in tasks_done(cluster).items()] == [True] * 2


def test_the_command_takes_a_scheduler_file_for_a_study(cluster):
    words = ["compare", "linear", "neuro", "--seeds", 2, *flags(SMALL), "--out"]
    before = tasks_done(cluster)
    assert command(*words, "there", "--dask", cluster.file).returncode == 0
    assert tasks_done(cluster) != before
    assert command(*words, "here").returncode == 0
    assert results("there", ["curves.csv"]) == results("here", ["curves.csv"])


def test_a_killed_driver_resumes_to_the_local_bytes(cluster, long_run):
    with driver(cluster, "run", "linear", "--out", "run", *flags(LONG)):
        wait_until(lambda: generations_in("run") >= 5)
    assert not evomino.load("run").finished
    done = command("resume", "run", "--dask", cluster.address)
    assert "Continuing after generation" in done.stderr
    assert results("run") == results(long_run.folder)


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_driver_that_stops_frees_its_worker_in_the_middle_of_a_game(cluster, stop, status):
    with driver(cluster, *ENDLESS) as process:
        wait_until(lambda: busy_workers(cluster) == 1)
        process.send_signal(stop)
        assert process.wait(60) == status
        assert "Traceback" not in process.stderr.read()
    wait_until(lambda: busy_workers(cluster) == 0)


def test_a_killed_worker_changes_no_byte(empty_cluster, long_run):
    victim, _ = empty_cluster.add_workers(2)
    with driver(empty_cluster, "run", "linear", "--out", "run", *flags(LONG)) as process:
        wait_until(lambda: generations_in("run") >= 5)
        # Frozen first, so that it is sure to die with a task that the run waits for.
        victim.send_signal(signal.SIGSTOP)
        wait_until(lambda: is_stalled(process))
        victim.kill()
        assert not evomino.load("run").finished
        assert process.wait(240) == 0
    assert results("run") == results(long_run.folder)


def is_stalled(process):
    before = generations_in("run")
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(1)
    return generations_in("run") == before


def test_a_run_waits_for_its_first_worker(empty_cluster, small_run, caplog):
    with ThreadPoolExecutor() as background:
        run = background.submit(evomino.run, "linear", set=SMALL, executor=empty_cluster.client)
        wait_until(lambda: "no workers yet" in caplog.text)
        empty_cluster.add_workers(1)
    assert results(run.result().folder) == results(small_run.folder)


def test_a_worker_of_another_build_is_refused(empty_cluster):
    empty_cluster.add_workers(1)

    def become(version, signature):
        from evomino import _native, _task

        _native.VERSION, _native.signature = version, lambda: signature
        _task.build.cache_clear()

    for build in [("0.0.1", evomino._native.signature()), (evomino.__version__, "00000000")]:
        empty_cluster.client.run(become, *build)
        message = "a worker is refused: it has evomino {} with signature {}".format(*build)
        with pytest.raises(RuntimeError, match=message):
            evomino.evaluate("dt-10", games=1, max_pieces=1, executor=empty_cluster.client)


def test_a_lost_scheduler_fails_the_command(empty_cluster, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "5s")
    empty_cluster.add_workers(1)
    with driver(empty_cluster, *ENDLESS) as process:
        wait_until(lambda: busy_workers(empty_cluster) == 1)
        empty_cluster.client.close()
        empty_cluster.scheduler.kill()
        assert process.wait(120) == 1
        assert process.stderr.read().endswith("the scheduler is gone\n")


def test_what_is_no_address_is_refused():
    told = command("run", "--dask", "missing.json")
    assert (told.returncode, "neither an address" in told.stderr) == (2, True)


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "1s")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = "tcp://{}:{}".format(*deaf.getsockname())
        told = command("run", "--dask", address)
    assert told.returncode == 1
    assert told.stderr.startswith(f"error: --dask: cannot reach the scheduler at {address}")
