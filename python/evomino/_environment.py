"""A game for your own learner to play."""

from __future__ import annotations

import operator
from typing import SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import Source, count
from ._model import Model
from ._settings import Settings, load_experiment


class Environment:
    """Tetris as a choice among afterstates: the boards that each placement of a piece leaves.

    The rules and the features come from `source`, a preset, an experiment file, a run or a
    `Model`, with `set` applied. It begins as after `reset(0)`.

    Attributes:
        inputs: The name of each column of `features`.
    """

    def __init__(self, source: Source | Model = "neuro", *, set: Settings | None = None) -> None:
        if isinstance(source, Model):
            self._model = Model(source, set=set)._handle
        else:
            self._model = load_experiment(source, set).blank_model()
        self.inputs: list[str] = self._model.input_names()
        self.reset(0)

    def reset(self, seed: int) -> NDArray[np.float32]:
        """Start a game, and return `features`.

        The pieces depend on `seed` alone. They are those of the row with this seed in a table of
        games.
        """
        self._game = _native.Environment(self._model, count("seed", seed))
        return self.features

    def step(self, placement: SupportsIndex) -> tuple[NDArray[np.float32], int, bool]:
        """Play that row of `features`. Return the new ones, the lines cleared, and `is_over`."""
        lines = self._game.step(operator.index(placement))
        features = self.features
        return features, lines, len(features) == 0

    @property
    def features(self) -> NDArray[np.float32]:
        """A row per placement and a column per input, as a scorer gets them.

        The engine's players break ties by the first row. A game that is over has no rows.
        """
        return self._game.features().reshape(-1, len(self.inputs))

    @property
    def fatal(self) -> NDArray[np.bool_]:
        """Whether each placement overflows the board."""
        return self._game.fatal()

    @property
    def is_over(self) -> bool:
        """Whether the game has ended. There is no cap."""
        return len(self.fatal) == 0

    @property
    def board(self) -> NDArray[np.bool_]:
        """The filled cells, of shape (height, width), top row first."""
        return self._game.board()

    @property
    def piece(self) -> str:
        """The letter of the piece to place."""
        return self._game.queue()[0]

    @property
    def preview(self) -> str:
        """The letter of the piece after it."""
        return self._game.queue()[1]

    @property
    def lines(self) -> int:
        """The lines cleared so far."""
        return self._game.tally()[0]

    @property
    def score(self) -> int:
        """The score so far."""
        return self._game.tally()[1]

    @property
    def pieces(self) -> int:
        """The pieces placed so far."""
        return self._game.tally()[2]
