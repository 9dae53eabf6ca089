"""Your own optimizer, as the engine calls it."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _parts, _saved_state
from ._generators import GlobalGenerators
from ._optimizer_settings import OptimizerSettings, first_values
from ._tables import table


class Optimizer(Protocol):
    """What `run` asks of your own optimizer. A class need not inherit from this.

    Its state is saved by pickling, unless it has `save()`, which returns bytes, and
    `restore(state)`. The parameters of its class are its settings, which are stored and can be
    swept. These are optional too:

    mean
        A method or an attribute: the centre of the search, for `evolution.leader = "mean"`.
    start_from(weights)
        Is given the weights of `training.start`, before anything else is called.
    step_size()
        A number for each generation, which the run records and plots.
    """

    def ask(self, seed: int, /) -> ArrayLike:
        """A matrix with a row of weights per member.

        A run can be reproduced only if `seed`, which is below 2^32, decides all that is random.
        The global generators of `numpy.random` and `random` are seeded with it already.
        """

    def tell(self, members: NDArray[Any], fitness: NDArray[np.float64], /) -> object:
        """Learn from the measured fitness of each row. Higher is better.

        If it has a third parameter named `outcomes`, that gets a table as from `Fitness.outcomes`.
        """


# An optimizer, or a class or function that makes one from the number of weights.
OptimizerSource: TypeAlias = Optimizer | Callable[[int], Optimizer]


def settings_of(source: OptimizerSource) -> dict[str, Any]:
    """Its settings as they were when it was made, though a run may have changed them since."""
    settings = _parts.settings_of(source, 1)
    first = {name.lower(): _parts.plain(value) for name, value in first_values(source).items()}
    return {key: it for key, now in settings.items() if (it := first.get(key, now)) is not None}


def instance_of(
    source: OptimizerSource, weight_count: int, settings: _parts.Stored, *, fresh: bool = False
) -> Any:
    """The optimizer itself, or a copy if it must be `fresh`, or else the one that it makes."""
    own = settings_of(source)
    changes = {key: value for key, value in settings.items() if own.get(key, value) != value}
    optimizer = _parts.configured(source, changes, 1, weight_count)
    if callable(optimizer) and (isinstance(optimizer, type) or not hasattr(optimizer, "ask")):
        optimizer, fresh = optimizer(weight_count), False
    if not all(callable(getattr(optimizer, name, None)) for name in ("ask", "tell")):
        raise TypeError(
            f"`optimizer` needs the methods `ask(seed)` and `tell(members, fitness)`, which "
            f"{optimizer!r} lacks"
        )
    # It would take the seed for a number of members, and draw billions.
    if str(getattr(optimizer.ask, "__module__", "")).startswith("cma."):
        raise TypeError(
            "`optimizer`: pycma's own `ask` takes no seed, and its `tell` minimizes; wrap it in a "
            "class, as docs/python.md shows"
        )
    return _saved_state.copied(optimizer) if fresh else optimizer


class Adapter:
    """Checks what an optimizer returns, and fills in the methods that it lacks."""

    def __init__(self, optimizer: Any, weight_count: int, on_use: Callable[[], None]) -> None:
        self._optimizer, self._weight_count, self._on_use = optimizer, weight_count, on_use
        self._members: NDArray[Any] = np.empty(0)
        self._settings = OptimizerSettings(optimizer)
        self._generators = GlobalGenerators(0)
        try:
            self.takes_outcomes = "outcomes" in inspect.signature(optimizer.tell).parameters
        except ValueError:
            # A method that was written in C may have no signature.
            self.takes_outcomes = False

    def ask(self, seed: int) -> NDArray[np.float32]:
        self._on_use()
        # Many libraries take no seed of more than 32 bits.
        seed = (seed ^ seed >> 32) % 2**32
        self._generators = GlobalGenerators(seed)
        with self._generators:
            asked = self._optimizer.ask(seed)
        self._settings.follow(self._optimizer)
        self._members, rounded = self._checked("ask", asked, 2)
        return rounded

    def tell(self, outcomes: dict[str, Any]) -> None:
        more = {"outcomes": table(outcomes)} if self.takes_outcomes else {}
        with self._generators:
            self._optimizer.tell(self._members, outcomes["fitness"], **more)

    def mean(self) -> NDArray[np.float32]:
        if not hasattr(self._optimizer, "mean"):
            raise ValueError('`evolution.leader` is "mean", but the optimizer has no `mean`')
        mean = self._optimizer.mean
        return self._checked("mean", mean() if callable(mean) else mean, 1)[1]

    def start_from(self, weights: NDArray[np.float32]) -> bool:
        method = getattr(self._optimizer, "start_from", None)
        with self._generators:
            return method is not None and method(weights.astype(np.float64)) is not False

    def step_size(self) -> float | None:
        method = getattr(self._optimizer, "step_size", None)
        if not callable(method):
            return None
        given = method()
        size = np.asarray(given)
        if size.ndim != 0 or size.dtype.kind not in "iuf" or not np.isfinite(size):
            raise ValueError(f"the optimizer's `step_size` must give a number, not {given!r}")
        return float(size)

    def save(self) -> bytes:
        return _saved_state.save(self._optimizer, self._settings)

    def restore(self, state: bytes) -> None:
        self._on_use()
        self._optimizer = _saved_state.restore(self._optimizer, self._settings, state)

    def _checked(
        self, method: str, weights: object, dimensions: int
    ) -> tuple[NDArray[Any], NDArray[np.float32]]:
        """A copy of the weights, and the same in 32 bits."""
        count = self._weight_count
        shape = f"a matrix of shape (members, {count})" if dimensions == 2 else f"{count} weights"
        expected = f"the optimizer's `{method}` must give {shape}"
        try:
            exact = np.array(weights)
        except ValueError as cause:
            raise ValueError(f"{expected}, not rows of different lengths") from cause
        if exact.dtype.kind not in "biuf":
            raise ValueError(f"{expected}, not {weights!r:.80}")
        if exact.ndim != dimensions or exact.shape[-1] != count or exact.size == 0:
            raise ValueError(f"{expected}, not an array of shape {exact.shape}")
        with np.errstate(over="ignore"):
            rounded = exact.astype(np.float32)
        for place in np.argwhere(~np.isfinite(rounded))[:1].tolist():
            value = "NaN" if np.isnan(exact[*place]) else exact[*place]
            raise ValueError(
                f"the optimizer's `{method}` gave {value} at {place}; every weight must be finite "
                "as a 32-bit float"
            )
        return exact, rounded
