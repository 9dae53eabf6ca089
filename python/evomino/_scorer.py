"""Your own scorer, as the engine calls it."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _parts
from ._arguments import count, float_array


class Scorer(Protocol):
    """What `run` asks of your own scorer. A class need not inherit from this.

    A `torch.nn.Module` serves as it is, if it maps rows of inputs to a score for each. These
    attributes are optional:

    name
        What tables call it, in place of the name of its class.
    layer_sizes
        How many of the weights each layer has, for `evolution.ga.crossover_within`.
    """

    @property
    def weight_count(self) -> int:
        """How many weights a member has."""

    def __call__(self, weights: NDArray[np.float32], inputs: NDArray[np.float32], /) -> ArrayLike:
        """The scores, of shape (members, rows). Higher is better.

        `weights` has the shape (members, weight_count), and `inputs` (members, rows, inputs). A row
        is one move, or else padding. Its score must depend only on itself and on its member.
        """


# A scorer or a PyTorch module, or a class or function that makes one.
ScorerSource: TypeAlias = Scorer | Callable[..., Any]


def is_maker(source: Any) -> bool:
    """Whether it makes a scorer. A function that is one itself has a `weight_count`."""
    is_class = isinstance(source, type)
    return is_class or (_parts.is_function(source) and not hasattr(source, "weight_count"))


def settings_of(source: Any) -> dict[str, Any]:
    """Those that it can be given."""
    return _parts.settings_of(source, 0 if is_maker(source) else 2)


def made(source: Any, settings: _parts.Stored) -> tuple[Any, dict[str, Any]]:
    """The scorer with these settings, and its table `[player.scorer]`."""
    given = 0 if is_maker(source) else 2
    scorer = _parts.configured(source, settings, given)
    own = settings_of(scorer)
    if is_maker(source):
        try:
            scorer = scorer()
        except TypeError as error:
            error.add_note("A `scorer` needs a `weight_count`, or must make one with no arguments.")
            raise
    function = source if _parts.is_function(scorer) and not is_maker(source) else scorer
    name = getattr(function, "name", None)
    if not isinstance(name, str):
        name = _parts.name_of(function) + _parts.arguments_of(source, given)

    # Whoever has a module has imported PyTorch, and no one else should need it.
    torch = sys.modules.get("torch")
    if torch and isinstance(scorer, torch.nn.Module):
        from ._torch import ModuleScorer

        function = scorer = ModuleScorer(scorer)
        own["structure"] = scorer.structure
    if not (callable(scorer) and hasattr(function, "weight_count")):
        raise TypeError(
            "`scorer` needs a `weight_count`, and must be callable as `scorer(weights, inputs)`, "
            f"unlike {scorer!r:.80}"
        )
    sizes = [count("layer_sizes", size) for size in getattr(function, "layer_sizes", ())]
    weights = count("weight_count", function.weight_count)
    return scorer, {"name": name, "weight_count": weights, "layer_sizes": sizes, "settings": own}


class Adapter:
    """Checks what a scorer returns. Each call is made inside `guard`."""

    def __init__(
        self, scorer: Any, description: _parts.Stored, guard: AbstractContextManager[None]
    ) -> None:
        self._scorer, self.description, self._guard = scorer, description, guard

    def __call__(self, weights: NDArray[Any], inputs: NDArray[Any]) -> NDArray[np.float32]:
        with self._guard:
            scores, shape = self._scorer(weights, inputs), inputs.shape[:2]
            is_usual = type(scores) is np.ndarray and scores.dtype == np.float32
            if is_usual and scores.shape == shape and scores.flags.carray:
                return scores  # type: ignore[no-any-return]
            return self._converted(scores, shape)

    def _converted(self, given: Any, shape: tuple[int, ...]) -> NDArray[np.float32]:
        name = self.description["name"]
        expected = f"the scorer `{name}` must return the shape (members, rows), here {shape}"
        try:
            scores = np.asarray(given)
        except ValueError as cause:
            raise ValueError(f"{expected}, not rows of different lengths") from cause
        if scores.dtype.kind not in "biuf":
            raise ValueError(f"{expected}, not {given!r:.80}")
        if scores.shape != shape:
            raise ValueError(f"{expected}, not {scores.shape}")
        return float_array(scores)
