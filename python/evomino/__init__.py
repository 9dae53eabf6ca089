"""Neuroevolution research on Tetris: fast, reproducible, with honest error bars.

`run` evolves a player in a folder, `resume` continues it, and `load` reads it back. `compare`
judges methods over many seeds. `evaluate` and `estimate` measure a `Model`. `Fitness` lends the
engine to your own optimizer, and `Environment` to your own learner.

Bad input raises `ValueError`, and work that fails raises `RuntimeError`. Warnings go to the logger
named "evomino".

The long calls share three options, none of which changes a result:

threads
    How many threads to play on, one per core by default. With an `executor`, how many tasks it
    can run at once, where it does not tell.
executor
    A `concurrent.futures.Executor` or a Dask client to play on instead.
progress
    Whether to show a progress bar on standard error.
"""

from . import _native
from ._environment import Environment
from ._fitness import Fitness
from ._folders import Run, Study, load
from ._measuring import Estimate, Measurement, estimate, evaluate
from ._model import Model
from ._training import compare, resume, run

__version__ = _native.VERSION
__all__ = [
    "Environment",
    "Estimate",
    "Fitness",
    "Measurement",
    "Model",
    "Run",
    "Study",
    "compare",
    "estimate",
    "evaluate",
    "load",
    "resume",
    "run",
]
