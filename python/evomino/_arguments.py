"""Checks numbers and arrays on their way to the engine."""

import os
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Source: TypeAlias = str | os.PathLike[str]


def count(name: str, value: Any) -> int:
    """A whole number that the engine can hold. As in a file, 1e6 is one."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"`{name}`: expected a whole number, not {value!r}")
    number: Any = value
    if not (0 <= number < 2**64 and number == int(number)):
        raise ValueError(f"`{name}`: {value} is not a whole number from 0 to 2^64 - 1")
    return int(number)


def optional_count(name: str, value: Any) -> int | None:
    """As `count`, or None."""
    return None if value is None else count(name, value)


def weight_array(weights: ArrayLike, dimensions: int, expected: str) -> NDArray[np.float32]:
    """The weights as 32-bit floats. The engine refuses any that become infinite."""
    with np.errstate(over="ignore"):
        array = np.asarray(weights, dtype=np.float32)
    if array.ndim != dimensions:
        raise ValueError(f"`weights`: expected {expected}, not an array of shape {array.shape}")
    return np.require(array, requirements=["C", "A"])
