"""Times two single-thread Dask workers against two local threads, and what a task costs.

Run `python python/tests/speed.py [KEY=VALUE...]` on an idle machine; the arguments override keys of
the default preset. It is a benchmark, not a test.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

import evomino
from support import COMMAND, Cluster, results


def seconds_to_run(folder, *where):
    began = time.perf_counter()
    words = [COMMAND, "run", "--quiet", "--out", folder, *where]
    words += [f"--set={assignment}" for assignment in sys.argv[1:]]
    subprocess.run(words, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def tasks_done(cluster):
    return sum(cluster.client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def compare_runs(cluster, folder):
    local = seconds_to_run(folder / "local", "--threads", "2")
    cluster.add_workers(2)
    before = tasks_done(cluster)
    dask = seconds_to_run(folder / "dask", "--dask", cluster.address)
    assert results(folder / "dask") == results(folder / "local")
    tasks = tasks_done(cluster) - before
    print(f"threads {local:.1f} s, Dask {dask:.1f} s in {tasks} tasks: {local / dask:.0%}")


def measure_overhead(cluster, rounds=100):
    """Rounds of games that are one piece long, so that all the time is overhead."""
    fitness = evomino.Fitness(
        set={"fitness.max_pieces": 1}, executor=cluster.client, progress=False
    )
    members = [[member] * fitness.weight_count for member in range(2)]
    processes = {"driver": psutil.Process(), "scheduler": psutil.Process(cluster.scheduler.pid)}
    fitness(members)
    before = {name: sum(process.cpu_times()[:2]) for name, process in processes.items()}
    tasks, waits = -tasks_done(cluster), []
    for _ in range(rounds):
        began = time.perf_counter()
        fitness(members)
        waits.append(time.perf_counter() - began)
    tasks += tasks_done(cluster)
    print(f"an empty round: {1000 * statistics.median(waits):.0f} ms")
    for name, process in processes.items():
        spent = sum(process.cpu_times()[:2]) - before[name]
        print(f"{name}: {1000 * spent / tasks:.1f} ms of processor time a task")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, Cluster(scratch) as cluster:
        compare_runs(cluster, Path(scratch))
        measure_overhead(cluster)
