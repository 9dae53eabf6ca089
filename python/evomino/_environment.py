"""A game for your own learner to play."""

from __future__ import annotations

import operator
from typing import Self, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Source, count, optional_count
from ._model import Model, model_of
from ._positions import around, drawing
from ._settings import Settings


class Environment:
    """Tetris as a choice among afterstates: the boards that each placement of a piece leaves.

    The rules and the features come from `source`, a preset, an experiment file, a run or a
    `Model`, with `set` applied. It begins as after `reset(0)`. It can be copied and pickled.

    Attributes:
        inputs: The name of each column of `features`.
    """

    def __init__(self, source: Source | Model = "neuro", *, set: Settings | None = None) -> None:
        model = model_of(source, set)
        self.inputs: list[str] = model.inputs
        self._game = _native.Environment(model._handle, None)

    def reset(
        self,
        seed: int,
        *,
        board: str | ArrayLike | None = None,
        piece: str | None = None,
        next: str | None = None,
        hold: str | None = None,
        clears_in_a_row: int = 0,
        back_to_back: bool = False,
        waiting_garbage: int = 0,
    ) -> NDArray[np.float32]:
        """Start a game, and return `features`.

        The pieces depend on `seed` alone. They are those of the row with this seed in a table of
        games. The other arguments give a position to start from, as `explain` takes it. The pieces
        that they leave open then derive from `seed`, and the lines and the score start from 0.
        """
        seed, position = (
            count("seed", seed),
            (next, hold, clears_in_a_row, back_to_back, waiting_garbage),
        )
        if board is None and piece is None and not any(position):
            self._game = self._game.restarted(seed)
        else:
            cells = "" if board is None else drawing(board)
            self._game = self._game.moved(seed, cells, piece, around(*position))
        return self.features

    def play(self, placement: SupportsIndex) -> int:
        """Play that row of `features`, and return the lines cleared.

        Unlike `step`, it does not write out the new features, which with tables takes the longest.
        """
        return self._game.step(operator.index(placement))

    def step(self, placement: SupportsIndex) -> tuple[NDArray[np.float32], int, bool]:
        """Play that row of `features`. Return the new ones, the lines cleared, and `is_over`."""
        lines, features = self.play(placement), self.features
        return features, lines, len(features) == 0

    def copy(self, *, seed: int | None = None, keep_preview: bool = True) -> Self:
        """A separate game in the same position, with the same pieces to come.

        With a `seed`, the unseen pieces are drawn anew, so that a search cannot see the real ones.
        A bag keeps what is left in it. The previews count as seen, unless `keep_preview` is false.
        """
        if seed is None and not keep_preview:
            raise ValueError("`keep_preview`: a new preview needs a `seed`")
        twin = type(self).__new__(type(self))
        vars(twin).update(vars(self))
        twin._game = self._game.copy(optional_count("seed", seed), keep_preview)
        return twin

    def __copy__(self) -> Self:
        return self.copy()

    @property
    def features(self) -> NDArray[np.float32]:
        """A row per placement and a column per input, as a scorer gets them.

        The engine's players break ties by the first row. The moves through the hold come last, and
        a place has a row for each kind of spin that reaches it. A game that is over has no rows.
        """
        return self._game.features()

    @property
    def sparse_features(self) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """`features` without the idle entries of tables: some of its columns, and their values.

        Both have a row per placement, padded with zeros, as PyTorch's `EmbeddingBag` takes them. A
        column may come twice in a row, and its values then add up.
        """
        return self._game.sparse_features()

    @property
    def scores(self) -> NDArray[np.float32]:
        """The score of each placement by the `Model` that is the source, as `explain` gives it.

        There is no lookahead. An experiment as the source has no weights, so all its scores are 0.
        """
        return self._game.scores()

    @property
    def fatal(self) -> NDArray[np.bool_]:
        """Whether each placement overflows the board."""
        return self._game.fatal()

    @property
    def allowed(self) -> NDArray[np.bool_]:
        """Whether the engine's player would choose among each placement, as in Gymnasium's mask.

        It keeps to `player.shortlist` and `player.avoid_fatal`. `step` takes the others too.
        """
        return self._game.allowed()

    @property
    def is_over(self) -> bool:
        """Whether the game has ended. There is no cap."""
        return len(self.fatal) == 0

    @property
    def board(self) -> NDArray[np.bool_]:
        """The filled cells, of shape (height, width), top row first.

        Under lock-out it has all 28 rows that a stack may reach, as `afterstates` has.
        """
        return self._game.cells(False).reshape(self._game.size())

    @property
    def afterstates(self) -> NDArray[np.bool_]:
        """The board that each placement leaves, once full rows are cleared."""
        return self._game.cells(True).reshape(len(self.fatal), *self._game.size())

    @property
    def piece(self) -> str:
        """The letter of the piece to place."""
        return self._game.state()["piece"]

    @property
    def preview(self) -> str:
        """The letter of the piece after it."""
        return self.queue[0]

    @property
    def queue(self) -> str:
        """The letters of all `game.previews`, the next piece first."""
        return self._game.state()["queue"]

    @property
    def hold(self) -> str | None:
        """The letter of the piece in the hold, if one has been put there."""
        return self._game.state()["hold"]

    @property
    def clears_in_a_row(self) -> int:
        """How many of the last moves in a row have cleared lines, under any rules."""
        return self._game.state()["clears_in_a_row"]

    @property
    def back_to_back(self) -> bool:
        """Whether the last clear was a tetris or a spin, under any rules."""
        return self._game.state()["back_to_back"]

    @property
    def waiting_garbage(self) -> int:
        """The rows of garbage that will rise, unless attack cancels them."""
        return self._game.state()["waiting_garbage"]

    @property
    def attack(self) -> int:
        """The rows of attack so far, before cancelling."""
        return self._game.state()["attack"]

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
