"""A player, its weights and its rules."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Settings, Source, optional_count, overrides, weight_array


class Model:
    """A player, its weights, and the rules that it plays by. It never changes.

    `source` is a built-in name, a model file, a run folder or another model. With `generation`, a
    run folder stands for that generation's leader instead of its champion. `set` overrides keys,
    as in `Model("dt-10", set={"game.height": 10})`.
    """

    def __init__(
        self, source: Source | Model, *, generation: int | None = None, set: Settings | None = None
    ) -> None:
        if not isinstance(source, Model):
            generation = optional_count("generation", generation)
            self._json = _native.find_model(source, generation, overrides(set))
        elif generation is None:
            self._json = _native.parse_model(source._json, overrides(set))
        else:
            raise ValueError("a model is not a run folder, so it has no generations")

    @classmethod
    def from_json(cls, text: str) -> Model:
        """The model that a model file with this text holds."""
        model = cls.__new__(cls)
        model._json = _native.parse_model(text, [])
        return model

    def to_json(self) -> str:
        """The text of the model file. Its weights read back bit for bit."""
        return self._json

    def save(self, path: Source) -> None:
        """Write the model file, which every command takes as a MODEL."""
        Path(path).write_bytes(self._json.encode())

    @property
    def weights(self) -> NDArray[np.float32]:
        """The flat weights, read-only.

        A linear scorer has one per input. A network lists its units layer by layer, each unit's
        input weights and then its bias, and ends with its skip path, if any.
        """
        weights = _native.weights(self._json)
        weights.flags.writeable = False
        return weights

    def with_weights(self, weights: ArrayLike) -> Model:
        """The same player and rules with other weights, rounded to 32 bits."""
        return Model.from_json(_native.reweigh(self._json, weight_array(weights, 1, "a vector")))

    @property
    def inputs(self) -> list[str]:
        """The name of each of the scorer's inputs. A feature that is a list gives several."""
        return _native.input_names(self._json)

    @property
    def game(self) -> dict[str, Any]:
        """A copy of the rules."""
        return dict(json.loads(self._json)["game"])

    @property
    def player(self) -> dict[str, Any]:
        """A copy of the player's settings."""
        return dict(json.loads(self._json)["player"])

    def __eq__(self, other: object) -> bool:
        return self._json == other._json if isinstance(other, Model) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._json)

    def __repr__(self) -> str:
        file = json.loads(self._json)
        name = f" {file['name']!r}" if "name" in file else ""
        layers = "-".join(map(str, [len(self.inputs), *file["player"]["hidden"], 1]))
        return f"<Model{name}: {layers} on {file['game']['width']}x{file['game']['height']}>"
