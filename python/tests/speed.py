"""Times two single-thread Dask workers against two local threads, and what a task costs.

Run `python python/tests/speed.py [PAIRS]` on an idle machine. It is a benchmark, not a test.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil

import evomino
from support import Cluster, command, results


def seconds_to_run(folder, *where):
    began = time.perf_counter()
    command("run", "--out", folder, *where).check_returncode()
    return time.perf_counter() - began


def tasks_done(cluster):
    return sum(cluster.client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def compare_runs(cluster, folder):
    """The idle cluster is frozen during the local run, which it would slow."""
    processes = [psutil.Process(process.pid) for process in cluster.processes]
    for process in processes:
        process.suspend()
    local = seconds_to_run(folder / "local", "--threads", 2)
    for process in processes:
        process.resume()
    before = tasks_done(cluster)
    dask = seconds_to_run(folder / "dask", "--dask", cluster.address)
    assert results(folder / "dask") == results(folder / "local")
    tasks = tasks_done(cluster) - before
    print(f"threads {local:.1f} s, Dask {dask:.1f} s in {tasks} tasks: {local / dask:.0%}")


def measure_overhead(cluster, rounds=100):
    """Rounds of games that are one piece long, so that all the time is overhead."""
    fitness = evomino.Fitness(set={"fitness.max_pieces": 1}, executor=cluster.client)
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
        cluster.add_workers(2)
        measure_overhead(cluster)
        for pair in range(int(sys.argv[1]) if sys.argv[1:] else 1):
            compare_runs(cluster, Path(scratch) / str(pair))
