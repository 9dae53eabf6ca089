"""Neuroevolution research on Tetris: fast, reproducible, with honest error bars.

`run` evolves a player in a folder, `resume` continues it, `load` reads it back, and `reproduce`
checks it. `compare` judges methods over many seeds. `evaluate`, `estimate` and `versus` measure a
`Model`, and `explain` gives its reasons for a move. `watch`, `plot` and `inspect` show players and
runs in a notebook. Your own `Optimizer` can take the place of a built-in one, or call `Fitness`
from its own loop. Your own `Scorer` can be evolved in place of a built-in network, and a
`GeneticAlgorithm` takes your own operators. Your own learner can play in `Environment`, or in
Gymnasium's "evomino/Tetris-v0".

A `Run` or a `Study` serves wherever its folder does, and a `Model` wherever its file does.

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

from . import _native, _registration
from ._arms import Arm
from ._environment import Environment
from ._explaining import Explanation, explain
from ._fitness import Fitness
from ._folders import Run, Study, load
from ._layers import Layer
from ._listing import runs
from ._measuring import (
    Estimate,
    Measurement,
    Standings,
    StudyMeasurement,
    estimate,
    evaluate,
    versus,
)
from ._model import Model
from ._operators import GeneticAlgorithm
from ._optimizer import Optimizer
from ._reproducing import Difference, Reproduction, reproduce
from ._scorer import Scorer
from ._showing import Figures, Inspection, Replay, inspect, plot, watch
from ._training import compare, resume, run

__version__ = _native.VERSION
__all__ = [
    "Arm",
    "Difference",
    "Environment",
    "Estimate",
    "Explanation",
    "Figures",
    "Fitness",
    "GeneticAlgorithm",
    "Inspection",
    "Layer",
    "Measurement",
    "Model",
    "Optimizer",
    "Replay",
    "Reproduction",
    "Run",
    "Scorer",
    "Standings",
    "Study",
    "StudyMeasurement",
    "compare",
    "estimate",
    "evaluate",
    "explain",
    "inspect",
    "load",
    "plot",
    "reproduce",
    "resume",
    "run",
    "runs",
    "versus",
    "watch",
]

_registration.register()
