"""Checks numbers and arrays on their way to the engine."""

import os
from collections.abc import Sequence
from numbers import Real
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Source: TypeAlias = str | os.PathLike[str]
_Value = TypeVar("_Value")


def count(name: str, value: Any, allowed: range = range(2**64)) -> int:
    """A whole number that the engine can hold. As in a file, 1e6 is one."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"`{name}`: expected a whole number, not {value!r}")
    number: Any = value
    if not (allowed.start <= number < allowed.stop and number == int(number)):
        last = "2^64 - 1" if allowed.stop == 2**64 else allowed[-1]
        raise ValueError(f"`{name}`: {value} is not a whole number from {allowed.start} to {last}")
    return int(number)


def optional_count(name: str, value: Any) -> int | None:
    """As `count`, or None."""
    return None if value is None else count(name, value)


def choice(name: str, value: _Value, choices: Sequence[object]) -> _Value:
    """One of the choices."""
    if value not in choices:
        raise ValueError(f"`{name}`: {value!r} is not one of {', '.join(map(repr, choices))}")
    return value


def float_array(values: ArrayLike) -> NDArray[np.float32]:
    """The values as 32-bit floats. The engine refuses any that become infinite."""
    with np.errstate(over="ignore"):
        return np.require(np.asarray(values, dtype=np.float32), requirements=["C", "A"])


def weight_array(weights: ArrayLike, dimensions: int, expected: str) -> NDArray[np.float32]:
    """As `float_array`, with so many dimensions."""
    array = float_array(weights)
    if array.ndim != dimensions:
        raise ValueError(f"`weights`: expected {expected}, not an array of shape {array.shape}")
    return array
