"""One game, as a Gymnasium environment."""

from __future__ import annotations

import copy
import operator
from typing import Any, Self, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from ._arguments import Source
from ._episodes import RENDER_MODES, Episodes, check_options, one_of
from ._model import Model
from ._settings import Settings


class TetrisEnv(gymnasium.Env[Any, SupportsIndex]):
    """Tetris as a choice among placements. Action `i` plays row `i` of the observation.

    `info` has the `action_mask`, and the game's `lines`, `score` and `pieces`. An action that the
    mask forbids ends the episode, and sets `masked_action` in `info`. Under modern rules it also
    has `piece`, `queue`, `hold`, `clears_in_a_row`, `back_to_back`, `waiting_garbage` and `attack`,
    as whole numbers. A piece is its place in "IJLOSTZ", and an empty hold is 7.

    Args:
        source: Gives the rules and the features, with `set` applied, as for `Environment`.
        observation: "features" for the scorer's inputs of each placement, "boards" for the board
            that each leaves, or "both" for a dict of the two.
        reward: "lines", "score", or in a game of attack "attack".
        action_count: The number of actions. By default there is one for each drop of a T, or
            four times as many under rules that allow tucks and spins. A hold doubles it.
        render_mode: "ansi" or "rgb_array".

    Attributes:
        inputs: The name of each column of the features.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        source: Source | Model = "neuro",
        *,
        set: Settings | None = None,
        observation: str = "features",
        reward: str = "lines",
        action_count: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        self._episodes = Episodes(1, source, set, observation, reward, action_count, render_mode)
        self.observation_space = self._episodes.observation_space
        self.action_space = self._episodes.action_space
        self.inputs = self._episodes.inputs
        self.render_mode = render_mode
        self._has_ended: bool | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Start a game. The option `game_seed` picks one from a table of games."""
        game_seed = check_options(options, ["game_seed"]).get("game_seed")
        super().reset(seed=seed)
        self._episodes.restart(0, self.np_random, game_seed)
        self._has_ended = False
        return self._observe()

    def step(self, action: SupportsIndex) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Play a placement. Once the episode has ended, nothing changes until `reset`."""
        if self._has_ended is None:
            raise ResetNeeded("call `reset` before `step`")
        actions, idle = np.array([operator.index(action)]), np.array([self._has_ended])
        rewards, ended = self._episodes.step(actions, idle)
        self._has_ended |= bool(ended[0])
        observation, info = self._observe()
        return observation, float(rewards[0]), self._has_ended, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Whether each action is allowed."""
        return self._episodes.masks.flatten()

    def render(self) -> Any:
        """The board and the piece in hand."""
        return self._episodes.render(0)

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def _observe(self) -> tuple[Any, dict[str, Any]]:
        observations, infos = self._episodes.observe()
        # Gymnasium would stack NumPy's booleans as objects.
        info = one_of(infos, 0) | {"masked_action": bool(infos["masked_action"][0])}
        return one_of(observations, 0), info
