"""Tells whether an optimizer has the settings of the one that began a run.

Its attributes mix settings with what it has learned, and a checkpoint would overwrite both. So a
checkpoint also notes the plain ones: as the run began, and as they are now.
"""

from __future__ import annotations

import ast
import weakref
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

_SCALARS = (bool, int, float, str, type(None))
_ARRAY = "the array "
# Optimizers that a run has called, by their `id`, since not every object can be hashed.
_used: dict[int, OptimizerSettings] = {}


class OptimizerSettings:
    """The plain attributes that an optimizer had as its run began."""

    def __init__(self, optimizer: Any) -> None:
        self._first = dict(_plain_attributes(optimizer))
        self._varying: set[str] = set()
        self._is_used = id(optimizer) in _used

    def follow(self, optimizer: Any) -> None:
        """Note which of them the optimizer has changed itself."""
        now = dict(_plain_attributes(optimizer))
        self._varying |= {name for name, first in self._first.items() if now.get(name) != first}
        # An object with `__slots__` may take no weak reference.
        with suppress(TypeError):
            if id(optimizer) not in _used:
                weakref.finalize(optimizer, _used.pop, id(optimizer))
                _used[id(optimizer)] = self

    def record(self, optimizer: Any) -> dict[str, Any]:
        """Their first values, and the present values of those that vary."""
        self.follow(optimizer)
        now = dict(_plain_attributes(optimizer))
        return {"first": self._first, "last": {it: now.get(it) for it in sorted(self._varying)}}

    def continue_from(self, first: dict[str, str], last: dict[str, str | None]) -> None:
        """Take over the record of a run, unless that began with other settings."""
        for name, began in first.items():
            given = self._first.get(name, began)
            # A first mean may be drawn at random, while a first step size is chosen.
            is_learned = name in last and (self._is_used or began.startswith(_ARRAY))
            if given not in (began, last.get(name)) and not is_learned:
                raise ValueError(
                    f"the run began with an optimizer whose `{name}` was {began}, but this one "
                    f"has {given}; pass one with the same settings, or give another `out`"
                )
        self._first, self._varying = first, set(last)


def first_values(optimizer: Any) -> dict[str, Any]:
    """What the attributes were that an optimizer has changed in a run. An array's is `...`."""
    if (settings := _used.get(id(optimizer))) is None:
        return {}
    values: dict[str, Any] = dict.fromkeys(settings._varying, ...)
    for name in values:
        with suppress(SyntaxError, ValueError):
            values[name] = ast.literal_eval(settings._first[name])
    return values


def _plain_attributes(optimizer: Any) -> Iterator[tuple[str, str]]:
    """Its own values and arrays, and the values of what it holds, such as a library's object."""
    for name, value in _attributes(optimizer).items():
        if (text := _text(value)) is not None:
            yield name, text
        elif (array := _numbers(value)) is not None:
            yield name, f"{_ARRAY}of shape {array.shape} and checksum {zlib.crc32(array.tobytes())}"
        else:
            inner = ((key, _text(each)) for key, each in _attributes(value).items())
            yield from ((f"{name}.{key}", text) for key, text in inner if text is not None)


def _attributes(value: Any) -> Mapping[Any, Any]:
    if isinstance(value, dict):
        return value
    slots = [name for name in getattr(type(value), "__slots__", ()) if hasattr(value, name)]
    return {name: getattr(value, name) for name in slots} | dict(getattr(value, "__dict__", {}))


def _numbers(value: Any) -> NDArray[Any] | None:
    if isinstance(value, list) and all(isinstance(item, int | float) for item in value):
        value = np.array(value)
    return value if isinstance(value, np.ndarray) and not value.dtype.hasobject else None


def _text(value: Any) -> str | None:
    """How a number, a string or a tuple of those is written."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    items = value if isinstance(value, tuple) else (value,)
    return repr(value) if all(isinstance(item, _SCALARS) for item in items) else None
