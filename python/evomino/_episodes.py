"""What Gymnasium's single and vector environments share: a batch of games, and their spaces."""

from __future__ import annotations

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from . import _native
from ._arguments import Source, choice, count
from ._drawing import picture, text
from ._model import Model, model_of
from ._settings import Settings

RENDER_MODES = ["ansi", "rgb_array"]
# The engine measures in 16 bits.
_LARGEST_FEATURE = 2**15 - 1
_LARGEST_FORMULA = 1e30
# Tucks and spins have no small bound, but games stay far below this many for each drop.
_PLACEMENTS_PER_DROP = 4


class Episodes:
    """So many games. The other arguments are those of `TetrisEnv`."""

    def __init__(
        self,
        games: int,
        source: Source | Model,
        set: Settings | None,
        observation: str,
        reward: str,
        action_count: int | None,
        render_mode: str | None,
    ) -> None:
        model = model_of(source, set)
        rules, self.inputs = model.game, model.inputs
        self._observation = choice("observation", observation, ["features", "boards", "both"])
        self._render_mode = choice("render_mode", render_mode, [None, *RENDER_MODES])
        # The hold gives a second piece to place.
        drops = (4 * rules["width"] - 6) * (2 if rules.get("hold") else 1)
        actions = drops if rules["placements"] == "drop" else _PLACEMENTS_PER_DROP * drops
        if action_count is not None:
            actions = count("action_count", action_count, range(drops, 2000))
        self._games = _native.Games(model._handle, actions, [None] * games)
        self._shape, self._board, self._rules = (games, actions), self._games.size(), rules
        self._is_modern = self._games.is_modern()
        rewards = ["lines", "score", "attack"] if self._games.has_attack() else ["lines", "score"]
        self._reward = choice("reward", reward, rewards)

        parts: dict[str, spaces.Space[Any]] = {
            "features": spaces.Box(*_input_range(model), (actions, len(self.inputs)), np.float32),
            "boards": spaces.Box(0, 1, (actions, *self._board), np.int8),
        }
        self.observation_space = parts.get(observation, spaces.Dict(parts))
        self.action_space: spaces.Space[Any] = spaces.Discrete(actions)
        self.masks = np.zeros(self._shape, bool)
        self._was_masked = np.zeros(games, bool)

    def restart(self, index: int, random: np.random.Generator, game_seed: object = None) -> None:
        """Start the game that has `game_seed`, or else one that `random` draws."""
        self._was_masked[index] = False
        if game_seed is None:
            self._games.restart(index, random.bit_generator.random_raw())
        else:
            self._games.restart(index, count("game_seed", game_seed))

    def step(
        self, actions: NDArray[Any], idle: NDArray[np.bool_]
    ) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """Play in each game that is not idle. Return the rewards, and which have ended."""
        if actions.shape != idle.shape or actions.dtype.kind not in "iu":
            raise ValueError(
                f"expected a whole number as the action of each of {len(idle)} games, not "
                f"{actions.dtype} of shape {actions.shape}"
            )
        rewards, ended = self._games.step(np.asarray(actions, np.int64), idle, self._reward)
        self._was_masked = ~(idle | self.masks[np.arange(len(idle)), np.where(idle, 0, actions)])
        return rewards, ended | self._was_masked

    def observe(self) -> tuple[Any, dict[str, Any]]:
        """The observations and the information, with a first axis of games."""
        features, masks = self._games.moves()
        self.masks = masks.reshape(self._shape)
        lines, score, pieces = self._games.tally()
        mask = self.masks.astype(np.int8)
        info: dict[str, NDArray[Any]]
        info = {"action_mask": mask, "lines": lines, "score": score, "pieces": pieces}
        info["masked_action"] = self._was_masked.copy()
        if self._is_modern:
            info |= self._games.states()
            info["queue"] = info["queue"].reshape(len(mask), -1)
        parts: dict[str, NDArray[Any]] = {"features": features.reshape(*self._shape, -1)}
        if self._observation != "features":
            boards = self._games.afterstates().view(np.int8)
            parts["boards"] = boards.reshape(*self._shape, *self._board)
        return parts.get(self._observation, parts), info

    def render(self, index: int) -> str | NDArray[np.uint8] | None:
        """One game, in the render mode."""
        if self._render_mode is None:
            return None
        cells, state = self._games.scene(index)
        board = cells.reshape(self._board)
        if self._render_mode == "rgb_array":
            return picture(board, state, self._rules, self._is_modern)
        lines = self._games.tally()[0][index]
        return text(board, state, self._rules, lines, self._games.has_attack())


def _input_range(model: Model) -> tuple[float, float]:
    """The least and the most that a scorer's input can be."""
    player = model.player
    if player.get("formulas", {}).keys() & player["features"]:
        return -_LARGEST_FORMULA, _LARGEST_FORMULA
    # The catalogue's features are counts. The inputs of column and row units are always centred.
    is_centred = player["inputs"] == "centred" or model._handle.shared()
    return -_LARGEST_FEATURE if is_centred else 0, _LARGEST_FEATURE


def one_of(batch: Any, index: int) -> Any:
    """One game's part of some observations or information."""
    if isinstance(batch, dict):
        return {key: values[index] for key, values in batch.items()}
    return batch[index]


def check_options(options: dict[str, Any] | None, known: list[str]) -> dict[str, Any]:
    """The options of `reset`, of which none is misspelt."""
    for key in options or {}:
        choice("options", key, known)
    return options or {}
