from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pytest

import evomino
from support import SMALL, results

TABLES = ["runs.csv", "curves.csv", "test_games.csv", "comparison.json"]


class AtOnce(Executor):
    """The least that an executor can be."""

    def submit(self, function, /, *arguments):
        future = Future()
        future.set_result(function(*arguments))
        return future


@pytest.mark.parametrize(
    "make",
    [AtOnce, lambda: ThreadPoolExecutor(3), lambda: ProcessPoolExecutor(2, get_context("spawn"))],
)
def test_any_executor_gives_the_local_results(make, small_run):
    splitting = {"precision": 0.5, "set": {"game.height": 10}}
    with make() as executor:
        run = evomino.run("linear", set=SMALL, executor=executor)
        estimate = evomino.estimate("dt-10", **splitting, executor=executor)
    assert results(run.folder) == results(small_run.folder)
    assert estimate == evomino.estimate("dt-10", **splitting)


def test_matches_travel_too():
    settings = {"player.lookahead": 0, "fitness.max_pieces": 30}
    here = evomino.Fitness("block-battle", set=settings)
    there = evomino.Fitness("block-battle", set=settings, executor=AtOnce())
    members = np.random.default_rng(0).normal(size=(4, here.weight_count))
    assert (there(members).tolist(), there.pieces) == (here(members).tolist(), here.pieces)


def test_a_study_runs_side_by_side_and_gives_the_local_tables():
    unfinished = []

    class Counting(ThreadPoolExecutor):
        def submit(self, *arguments):
            runs = Path("there").glob("runs/*/*")
            unfinished.append(sum(not (run / "summary.json").exists() for run in runs))
            return super().submit(*arguments)

    with Counting(2) as pool:
        evomino.compare("linear", "neuro", seeds=3, set=SMALL, out="there", executor=pool)
    evomino.compare("linear", "neuro", seeds=3, set=SMALL, out="here")
    assert max(unfinished) == 3
    assert results("there", TABLES) == results("here", TABLES)


def test_one_failure_ends_a_study_with_its_cause_and_loses_nothing():
    class Failing(ThreadPoolExecutor):
        tasks = iter(range(10**9))

        def submit(self, *arguments):
            fails = next(self.tasks) == 30
            return super().submit(divmod, 1, 0) if fails else super().submit(*arguments)

    with Failing(2) as pool, pytest.raises(RuntimeError, match="a task failed: ZeroDivision"):
        evomino.compare("linear", "neuro", seeds=2, set=SMALL, out="there", executor=pool)
    evomino.resume("there")
    evomino.compare("linear", "neuro", seeds=2, set=SMALL, out="here")
    assert results("there", TABLES) == results("here", TABLES)


def test_an_executor_that_has_shut_down_is_an_error():
    pool = ThreadPoolExecutor()
    pool.shutdown()
    with pytest.raises(RuntimeError, match="cannot submit a task"):
        evomino.evaluate("dt-10", executor=pool)
