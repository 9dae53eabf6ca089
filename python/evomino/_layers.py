"""A scorer's flat weights as matrices, and back."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import float_array


class Layer(NamedTuple):
    """Units that each sum `weights @ inputs + biases`. The shapes are those of PyTorch's `Linear`.

    Attributes:
        weights: A row per unit, and a column per input of the layer.
        biases: One per unit.
    """

    weights: NDArray[np.float32]
    biases: NDArray[np.float32]


def split(
    flat: NDArray[np.float32], inputs: int, player: dict[str, Any]
) -> tuple[list[Layer], NDArray[np.float32] | None]:
    """The layers, and the skip path if there is one."""
    layers = []
    if "graph" in player:
        for count, sources in enumerate(player["graph"], inputs):
            own, flat = np.split(flat, [len(sources) + 1])
            layers.append(Layer(np.zeros((1, count), np.float32), own[-1:]))
            layers[-1].weights[0, sources] = own[:-1]
        return layers, None
    if not player["hidden"]:
        return [Layer(flat[np.newaxis], np.zeros(1, np.float32))], None
    for units in [*player["hidden"], 1]:
        own, flat = np.split(flat, [units * (inputs + 1)])
        rows, inputs = own.reshape(units, inputs + 1), units
        layers.append(Layer(rows[:, :-1].copy(), rows[:, -1].copy()))
    return layers, flat if player["skip"] else None


def join(
    layers: Iterable[tuple[ArrayLike, ArrayLike]], skip: ArrayLike | None, inputs: int
) -> tuple[list[int], NDArray[np.float32]]:
    """The sizes of the hidden layers, and the flat weights."""
    matrices, count = [], inputs
    for index, layer in enumerate(layers):
        if not isinstance(layer, tuple | list) or len(layer) != 2:
            raise TypeError(f"`layers[{index}]`: expected a pair of weights and biases")
        weights, biases = map(float_array, layer)
        if weights.ndim != 2 or weights.shape[1] != count or biases.shape != weights.shape[:1]:
            raise ValueError(
                f"`layers[{index}]`: expected weights of shape (units, {count}) and a bias per "
                f"unit, not the shapes {weights.shape} and {biases.shape}"
            )
        matrices.append(np.column_stack([weights, biases]))
        count = len(biases)
    if not matrices or count != 1:
        raise ValueError("`layers`: the last must have one unit, which gives the score")
    hidden = [len(matrix) for matrix in matrices[:-1]]
    if skip is not None:
        matrices.append(float_array(skip))
        if not hidden or matrices[-1].shape != (inputs,):
            raise ValueError(f"`skip`: expected {inputs} weights, beside at least one hidden layer")
    flat = np.concatenate([matrix.ravel() for matrix in matrices])
    return hidden, flat if hidden else flat[:-1]
