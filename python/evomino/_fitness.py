"""The engine as a fitness function."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Source, count, weight_array
from ._arms import Arm, resolve
from ._call import long_call
from ._model import Model
from ._scorer import ScorerSource
from ._scorers import Scorers
from ._settings import Settings
from ._tables import table
from ._workers import AnyExecutor

if TYPE_CHECKING:
    import pandas as pd


class Fitness:
    """An experiment's fitness, as a function from a matrix of weights, for any optimizer.

    It takes the experiment's `seed`, `game`, `player` and `fitness`. The cap is
    `fitness.max_pieces` from the start, and stages do not apply. The arguments are those of `run`.

    Attributes:
        weight_count: How many weights a member has.
        generation: That of the last call, or 0.
        pieces: The pieces credited to members in all calls, as a run's budget counts them.
    """

    def __init__(
        self,
        experiment: Source = "neuro",
        *,
        seed: int | None = None,
        set: Settings | None = None,
        scorer: ScorerSource | None = None,
        threads: int | None = None,
        executor: AnyExecutor | None = None,
        progress: bool = True,
    ) -> None:
        self._experiment = resolve(Arm(experiment, set=set, scorer=scorer), Scorers(), seed=seed)[1]
        self._blank, self._scorers = Model._of(self._experiment.blank_model(), scorer), Scorers()
        if scorer is not None:
            self._scorers.declare(scorer, self._blank.player["scorer"]["name"], "")
        self._where = threads, executor, progress
        self._leader: NDArray[np.float32] | None = None
        self.weight_count: int = len(self._blank.weights)
        self.generation: int = 0
        self.pieces: int = 0

    def __call__(self, weights: ArrayLike, *, generation: int | None = None) -> NDArray[np.float64]:
        """The fitness of each row of `weights`. Higher is better, so negate it for a minimizer.

        All rows meet the same games: those of `generation` in a run with this seed. By default
        each call is the next generation, so that an optimizer cannot learn the games by heart.
        The last call's best row is the opponent in matches, and sets the levels of splitting.
        """
        return np.asarray(self._play(weights, generation, observes=False)["fitness"])

    def outcomes(self, weights: ArrayLike, *, generation: int | None = None) -> pd.DataFrame:
        """Like a call, but it returns a table with a row for each row of `weights`.

        After `fitness` come the member's means over its games: `pieces`, `deaths`, `lines` and
        `score` a game, its `stack_height`, the `holes_made` a piece, and the `tetris_share` of its
        lines. These are NaN under an objective that plays no whole games, such as "splitting".
        Last is the `rank` that a run selects by, from 1. It puts `fitness.contenders` first.
        """
        return table(self._play(weights, generation, observes=True))

    def model(self, weights: ArrayLike) -> Model:
        """The experiment's player with these weights, to evaluate or save."""
        return self._blank.with_weights(weights)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"_scorers": Scorers()} | state)
        # A pickle from version 0.1.0 holds the text of the experiment, and the leader as a list.
        if "_settings" in state:
            self._experiment = _native.Experiment(vars(self).pop("_settings"))
            self._leader = state["_leader"] and np.array(state["_leader"], np.float32)

    def _play(
        self, weights: ArrayLike, generation: int | None, *, observes: bool
    ) -> dict[str, Any]:
        members = weight_array(weights, 2, "a matrix with a row per member")
        generation = self.generation + 1 if generation is None else generation
        generation = count("generation", generation)
        with long_call(*self._where, None, self._scorers) as call:
            outcomes, pieces = call.fitness(
                self._experiment, members, self._leader, generation, observes
            )
        if len(members) > 0:
            self._leader = members[outcomes["rank"].argmin()].copy()
        self.generation = generation
        self.pieces += pieces
        return outcomes
