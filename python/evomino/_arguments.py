"""Turns Python values into what the engine reads."""

import json
import os
from collections.abc import Mapping
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Source: TypeAlias = str | os.PathLike[str]
Settings: TypeAlias = Mapping[str, Any]


def overrides(settings: Settings | None, **own: object) -> list[str]:
    """The `--set` arguments for `settings`, and then for those of `own` that are given."""
    if not isinstance(settings, Mapping | None):
        raise TypeError(f"`set` must be a dict, such as {{'game.height': 10}}, not {settings!r}")
    given = {key: value for key, value in own.items() if value is not None}
    return _assignments(settings or {}, "") + _assignments(given, "")


def _assignments(settings: Settings, prefix: str) -> list[str]:
    found = []
    for key, value in settings.items():
        if isinstance(value, Mapping):
            found += _assignments(value, f"{prefix}{key}.")
        else:
            found.append(f"{prefix}{key}={_toml(value, f'{prefix}{key}')}")
    return found


def _toml(value: object, key: str) -> str:
    match value:
        case np.ndarray() | np.generic():
            return _toml(value.tolist(), key)
        case os.PathLike():
            return _toml(os.fspath(value), key)
        case bool() | str():
            return json.dumps(value, ensure_ascii=False)
        case int() | float():
            return repr(value)
        case list() | tuple() | range():
            return f"[{', '.join(_toml(item, key) for item in value)}]"
        case Mapping():
            pairs = (f"{_toml(name, key)} = {_toml(item, key)}" for name, item in value.items())
            return f"{{{', '.join(pairs)}}}"
    raise TypeError(f"`{key}`: expected a number, text, a list or a dict, not {value!r}")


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
