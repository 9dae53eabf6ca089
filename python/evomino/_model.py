"""A player, its weights and its rules."""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _layers, _native
from ._arguments import Source, float_array, optional_count, weight_array
from ._changes import warn_of_changes
from ._layers import Layer
from ._scorer import ScorerSource
from ._scorers import Scorers
from ._settings import Converter, Settings, load_experiment


class Model:
    """A player, its weights, and the rules that it plays by. It never changes.

    `source` is a built-in name, a model file, a run, its folder, or another model. With
    `generation`, a run stands for that generation's leader instead of its champion. `set`
    overrides keys, as in `Model("dt-10", set={"game.height": 10})`. One that was evolved with
    your own `scorer` holds only its weights, and needs that scorer to play.
    """

    _scorer: ScorerSource | None = None

    def __init__(
        self,
        source: Source | Model,
        *,
        generation: int | None = None,
        set: Settings | None = None,
        scorer: ScorerSource | None = None,
    ) -> None:
        with Converter() as convert:
            overrides = convert.overrides(set)
            if not isinstance(source, Model):
                generation = optional_count("generation", generation)
                self._handle = _native.Model.load(source, generation, overrides)
                warn_of_changes(source)
            elif generation is None:
                self._handle = source._handle.with_overrides(overrides)
            else:
                raise ValueError("a model is not a run folder, so it has no generations")
        if scorer is not None and "scorer" not in self.player:
            raise ValueError("this model has a built-in scorer, so leave `scorer` out")
        self._scorer = getattr(source, "_scorer", None) if scorer is None else scorer

    @classmethod
    def _of(cls, handle: _native.Model, scorer: ScorerSource | None = None) -> Model:
        model = cls.__new__(cls)
        model._handle, model._scorer = handle, scorer
        return model

    def _ready(self, scorers: Scorers) -> _native.Model:
        """The handle with the code of any scorer, which joins the `scorers` of one call."""
        return self._handle if self._scorer is None else scorers.bound(self._handle, self._scorer)

    @classmethod
    def from_json(cls, text: str) -> Model:
        """The model that a model file with this text holds."""
        return cls._of(_native.Model(text))

    @classmethod
    def from_layers(
        cls,
        layers: Iterable[tuple[ArrayLike, ArrayLike]],
        source: Source | Model = "neuro",
        *,
        skip: ArrayLike | None = None,
        set: Settings | None = None,
    ) -> Model:
        """A model whose scorer was trained elsewhere. `layers` and `skip` are as the properties.

        The rules, the features, `player.activation` and the lookahead come from `source`, with
        `set` applied, as for `Environment`. A single layer makes a linear scorer, and loses its
        bias, which changes no move.
        """
        base = model_of(source, set)
        return cls._of(base._handle.with_layers(*_layers.checked(layers, skip, len(base.inputs))))

    def to_json(self) -> str:
        """The text of the model file. Its weights read back bit for bit."""
        return self._handle.to_json()

    def save(self, path: Source) -> None:
        """Write the model file, which every command takes as a MODEL.

        It is JSON, unless its name ends in `.toml`. A file of a run or a study is refused.
        """
        _native.check_export(path)
        Path(path).write_bytes(self._handle.text_for(path).encode())

    def to_onnx(self, path: Source) -> None:
        """Write `score` as an ONNX model, from `inputs` to `scores`. It needs `evomino[onnx]`.

        A network that has `player.preview` gives `scores_by_preview` too, as a second output.
        The metadata has `inputs`, `game` and `player`, each as JSON.
        """
        try:
            from ._onnx import export
        except ModuleNotFoundError as error:
            if error.name != "onnx":
                raise
            advice = "`to_onnx` needs the package onnx, which the extra `evomino[onnx]` installs"
            raise ModuleNotFoundError(advice, name="onnx") from None
        facts = {"inputs": self.inputs, "game": self.game, "player": self.player}
        metadata = {key: json.dumps(value) for key, value in facts.items()}
        model = export(*self._parts(), self._handle.shared(), self.player, metadata)
        _native.check_export(path)
        Path(path).write_bytes(model.SerializeToString())

    def score(self, inputs: ArrayLike) -> NDArray[np.float32]:
        """The scorer's output for each row of `inputs`, such as `Environment.features`.

        The last axis holds the inputs, and any others stay as they are. There is no lookahead.
        """
        rows = self._rows(inputs)
        if self._scorer is None:
            return self._handle.scores(rows.ravel()).reshape(rows.shape[:-1])
        with (scorers := Scorers()).raising():
            return self._ready(scorers).scores(rows.ravel()).reshape(rows.shape[:-1])

    def scores_by_preview(self, inputs: ArrayLike) -> NDArray[np.float32]:
        """The seven outputs of a network that has `player.preview`. `score` is their mean.

        The last axis has one for each piece that may be next, in the order of "IJLOSTZ".
        """
        rows = self._rows(inputs)
        return self._handle.scores_by_preview(rows.ravel()).reshape(*rows.shape[:-1], 7)

    def _rows(self, inputs: ArrayLike) -> NDArray[np.float32]:
        rows, count = float_array(inputs), self._handle.input_count()
        if rows.shape[-1:] != (count,):
            raise ValueError(f"`inputs`: expected rows of {count}, not the shape {rows.shape}")
        return rows

    @property
    def layers(self) -> list[Layer]:
        """A copy of the scorer's layers. All but the last go through `player.activation`.

        A linear scorer is one layer. In a graph, such as NEAT evolves, each unit is a layer that
        sees the inputs and then every unit before it, with a weight of zero where there is no link.
        The units of a column network are not layers, and are left out.
        """
        return self._parts()[0]

    @property
    def skip(self) -> NDArray[np.float32] | None:
        """A copy of the weights that go straight from the inputs to a network's score, if any."""
        return self._parts()[1]

    def _parts(self) -> tuple[list[Layer], NDArray[np.float32] | None]:
        self._handle.check_built_in("this")
        layers, skip = self._handle.layers()
        return [Layer(flat.reshape(len(biases), -1), biases) for flat, biases in layers], skip

    @property
    def weights(self) -> NDArray[np.float32]:
        """The flat weights, read-only.

        A linear scorer has one per input. A network lists its units layer by layer, each unit's
        input weights and then its bias, and ends with its skip path, if any.
        """
        weights = self._handle.weights()
        weights.flags.writeable = False
        return weights

    def with_weights(self, weights: ArrayLike) -> Model:
        """The same player and rules with other weights, rounded to 32 bits."""
        return Model._of(
            self._handle.with_weights(weight_array(weights, 1, "a vector")), self._scorer
        )

    @property
    def inputs(self) -> list[str]:
        """The name of each of the scorer's inputs. A feature that is a list gives several."""
        return self._handle.input_names()

    @property
    def game(self) -> dict[str, Any]:
        """A copy of the rules."""
        return self._handle.rules()

    @property
    def player(self) -> dict[str, Any]:
        """A copy of the player's settings."""
        return self._handle.player()

    def __eq__(self, other: object) -> bool:
        return self._handle == other._handle if isinstance(other, Model) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._handle)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        # A pickle from version 0.1.0 holds the text of the model file.
        if "_json" in state:
            self._handle = _native.Model(vars(self).pop("_json"))

    def _repr_html_(self) -> str:
        page = _native.Page.of_model(self._handle)
        return page.excerpt(page.figures())

    def __repr__(self) -> str:
        name, game = self._handle.name(), self.game
        label = f"Model {name!r}" if name else "Model"
        layers = "-".join(map(str, [len(self.inputs), *self.player["hidden"], 1]))
        if "graph" in self.player:
            layers = f"a graph with {len(self.inputs)} inputs"
        if self._handle.shared():
            layers = "a column network"
        if "scorer" in self.player:
            layers = f"the scorer {self.player['scorer']['name']}"
        return f"<{label}: {layers} on {game['width']}x{game['height']}>"


def model_of(source: Source | Model, settings: Settings | None) -> Model:
    """A model with overrides, or else an experiment's player with every weight zero."""
    if isinstance(source, Model):
        return Model(source, set=settings)
    return Model._of(load_experiment(source, settings).blank_model())


def usual_cap(model: Model | Source | None) -> int:
    """Return the cap on a game that `evomino eval` gives this model."""
    own = None if model is None or isinstance(model, Model) else _native.cap_of_run(model)
    return own or 100_000
