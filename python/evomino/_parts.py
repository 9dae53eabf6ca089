"""The settings of a part of your own: an optimizer, an operator or a scorer.

They are the parameters of its class or function that have plain values. An object tells them by
attributes of the same names. The engine stores them, and a study may sweep them.
"""

from __future__ import annotations

import functools
import inspect
import math
import zlib
from collections.abc import Collection, Mapping
from typing import Any, TypeAlias

import numpy as np

# Values as a file holds them, under keys in lower case.
Stored: TypeAlias = Mapping[str, Any]

_BY_NAME = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
_MOST_ITEMS = 64


def is_function(source: object) -> bool:
    """Whether it is a class or a function, and not an object that can be called."""
    return isinstance(source, type | functools.partial) or inspect.isroutine(source)


def name_of(source: Any) -> str:
    """That of a class or a function, or of an object's class."""
    if isinstance(source, functools.partial):
        return name_of(source.func)
    return str(getattr(source, "__name__", type(source).__name__))


def arguments_of(source: Any, given: int) -> str:
    """Those that no setting can hold, as in `(activation=tanh)`. They are part of its name."""
    maker = source.func if isinstance(source, functools.partial) else source
    defaults = _values(maker if is_function(maker) else type(maker), 0)
    marks = [
        f"{name}={mark}"
        for name, value in _values(source, given).items()
        if value is not defaults.get(name) and (mark := _mark(value))
    ]
    return f"({', '.join(marks)})" if marks else ""


def settings_of(source: Any, given: int) -> dict[str, Any]:
    """As they are stored. The engine itself passes a function's first `given` arguments."""
    stored = {name.lower(): plain(value) for name, value in _values(source, given).items()}
    return {key: it for key, it in stored.items() if it is not None and key != "weight_count"}


def plain(value: Any) -> Any:
    """A value as a file holds it, or None if no file can."""
    if isinstance(value, np.generic):
        value = value.item()
    match value:
        case None:
            return "none"
        case bool() | str():
            return value
        case int():
            return value if abs(value) < 2**63 else None
        case float():
            return value if math.isfinite(value) else None
        case list() | tuple() if len(value) <= _MOST_ITEMS:
            items = [plain(item) for item in value]
            return None if None in items else items
    return None


def configured(source: Any, wanted: Stored, given: int, *first: Any) -> Any:
    """The same part with those of the `wanted` settings that it has.

    An object whose settings differ is made anew, with `first` as the first arguments of its class,
    unless it has attributes for those.
    """
    values = _values(source, given)
    changes = {
        name: _like(value, wanted[name.lower()])
        for name, value in values.items()
        if wanted.get(name.lower(), plain(value)) != plain(value)
    }
    if not changes:
        return source
    if is_function(source):
        return functools.partial(source, **changes)
    names = [parameter.name for parameter in _parameters(type(source))]
    arguments = dict(zip(names, first, strict=False)) | values | changes
    for name in (name for name in names if name not in arguments):
        kind = name_of(source)
        raise ValueError(
            f"`{next(iter(changes))}` cannot be changed in this {kind}, which has no attribute "
            f"for its parameter `{name}`; pass the class itself, or a functools.partial of it"
        )
    return type(source)(**arguments)


def left_to_file(source: Any, written: Stored) -> dict[str, Any]:
    """Those of an experiment's settings that the caller has not chosen, as an object has all."""
    if not is_function(source):
        return {}
    chosen = {name.lower() for name in getattr(source, "keywords", ())}
    return {key: value for key, value in written.items() if key not in chosen}


def check_known(table: str, wanted: Stored, known: Collection[str], name: str) -> None:
    """Refuse a key that the part would never read."""
    for key in (key for key in wanted if key not in known):
        listed = f"its settings are `{'`, `'.join(known)}`" if known else "it has none"
        raise ValueError(
            f"`{table}.{key}`: {name} has no such setting; {listed}. A setting is a parameter "
            "that has a default, or in an object an attribute of the same name"
        )


def check_same(noun: str, stored: Stored, given: Stored, free: Collection[str] = ()) -> None:
    """Refuse a part whose settings are not those that a run began with, but for `free` ones."""
    for key, began in stored.items():
        if key not in free and given.get(key, began) != began:
            raise ValueError(
                f"the run began with {noun} whose `{key}` was {began!r}, but this one has "
                f"{given[key]!r}; pass one with the same settings"
            )


def swept_in(arm: Mapping[str, Any], table: str) -> set[str]:
    """The keys in `table` that a study's arm has from a sweep."""
    keys = (key.rpartition(".") for key in arm.get("swept", ()))
    return {key for within, _, key in keys if within == table}


def _parameters(function: Any, given: int = 0) -> list[inspect.Parameter]:
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        # One that was written in C may have no signature.
        return []
    return [parameter for parameter in parameters[given:] if parameter.kind in _BY_NAME]


def _values(source: Any, given: int) -> dict[str, Any]:
    if is_function(source):
        parameters = _parameters(source, given)
        return {it.name: it.default for it in parameters if it.default is not it.empty}
    names = (parameter.name for parameter in _parameters(type(source)))
    return {name: getattr(source, name) for name in names if hasattr(source, name)}


def _mark(value: Any) -> str | None:
    """A function's name, or the checksum of an array or of a dict of plain values."""
    if is_function(value) or isinstance(value, np.ufunc):
        return name_of(value)
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return f"#{zlib.crc32(value.tobytes()):08x}"
    if isinstance(value, Mapping):
        items = sorted((str(key), _mark(it) or plain(it)) for key, it in value.items())
        return f"#{zlib.crc32(repr(items).encode()):08x}"
    return None


def _like(usual: Any, stored: Any) -> Any:
    """A stored value in the type of the `usual` one, where a file does not keep that."""
    if stored == "none" and not isinstance(usual, str):
        return None
    if isinstance(usual, float) and type(stored) is int:
        return float(stored)
    return tuple(stored) if isinstance(usual, tuple) and isinstance(stored, list) else stored
