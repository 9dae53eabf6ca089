"""The built-in genetic algorithm, with a mutation or a crossover of your own."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _parts
from ._generators import GlobalGenerators

# How many arguments the engine passes to each, and its key in `[evolution.ga]`.
_OPERATORS = {"mutate": (2, "mutation"), "crossover": (3, "crossover")}


@dataclass(frozen=True, kw_only=True)
class GeneticAlgorithm:
    """An `optimizer` that is the built-in genetic algorithm in all but the operators that it names.

    Selection, elites, the clamp and the rest stay as `[evolution.ga]` has them. An operator returns
    one child's weights. It must keep no state, and draw only from `rng`, a NumPy generator. Its
    further parameters are settings, which are stored and can be swept.

    Attributes:
        mutate: Is called as `mutate(child, rng)` for every child, and may change `child` in place.
        crossover: Is called as `crossover(first, second, rng)`, with the weights of two parents.
    """

    mutate: Callable[..., ArrayLike] | None = None
    crossover: Callable[..., ArrayLike] | None = None

    def __post_init__(self) -> None:
        for name, operator in _own(self).items():
            if not callable(operator) or isinstance(operator, type):
                raise TypeError(f"`{name}` must be a function, not {operator!r}")


def _own(algorithm: GeneticAlgorithm) -> dict[str, Any]:
    return {name: it for name in _OPERATORS if (it := getattr(algorithm, name)) is not None}


def _names(algorithm: GeneticAlgorithm) -> dict[str, Any]:
    return {
        name: _parts.name_of(operator) + _parts.arguments_of(operator, _OPERATORS[name][0])
        for name, operator in _own(algorithm).items()
    }


def name_of(algorithm: GeneticAlgorithm) -> str:
    """Those of its operators, if they have any."""
    names = (name for name in _names(algorithm).values() if not name.startswith("<lambda>"))
    return "+".join(names) or type(algorithm).__name__


def keys_of(algorithm: GeneticAlgorithm) -> dict[str, str]:
    """What it changes in `[evolution.ga]`."""
    return {_OPERATORS[name][1]: "custom" for name in _own(algorithm)}


def settings_of(algorithm: GeneticAlgorithm) -> dict[str, Any]:
    """Each operator's name, and the settings of both."""
    found = _names(algorithm)
    for name, operator in _own(algorithm).items():
        for key, value in _parts.settings_of(operator, _OPERATORS[name][0]).items():
            if found.setdefault(key, value) != value:
                raise ValueError(f"`{key}` has two values in these operators; rename one of them")
    return found


def left_to_file(algorithm: GeneticAlgorithm, written: _parts.Stored) -> dict[str, Any]:
    """The settings that its operators take from an experiment, unless that names others."""
    taken: dict[str, Any] = {}
    for name, label in _names(algorithm).items():
        operator = getattr(algorithm, name)
        if written.get(name, label) == label:
            own = _parts.settings_of(operator, _OPERATORS[name][0])
            taken |= _parts.left_to_file(operator, {k: v for k, v in written.items() if k in own})
    return taken


class Adapter:
    """Gives each call its generator, and checks the child."""

    def __init__(
        self, algorithm: GeneticAlgorithm, settings: _parts.Stored, on_use: Callable[[], None]
    ) -> None:
        self._on_use = on_use
        self._operators = {
            name: _parts.configured(operator, settings, _OPERATORS[name][0])
            for name, operator in _own(algorithm).items()
        }

    def has(self, name: str) -> bool:
        return name in self._operators

    def __call__(self, name: str, parents: list[NDArray[Any]], seed: int) -> NDArray[np.float64]:
        self._on_use()
        with GlobalGenerators((seed ^ seed >> 32) % 2**32):
            given = self._operators[name](*parents, np.random.default_rng(seed))
        expected = f"`{name}` must return {len(parents[0])} weights"
        try:
            child = np.asarray(given)
        except ValueError as cause:
            raise ValueError(f"{expected}, not rows of different lengths") from cause
        if child.dtype.kind not in "biuf":
            raise ValueError(f"{expected}, not {given!r:.80}")
        if child.shape != parents[0].shape:
            raise ValueError(f"{expected}, not an array of shape {child.shape}")
        for place in np.flatnonzero(~np.isfinite(child))[:1].tolist():
            value = "NaN" if np.isnan(child[place]) else child[place]
            raise ValueError(f"`{name}` gave {value} at [{place}]; every weight must be finite")
        return child.astype(np.float64)
