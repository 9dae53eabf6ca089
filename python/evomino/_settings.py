"""Turns the dicts `set` and `sweep` into what the engine reads."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol, TypeAlias, runtime_checkable

import numpy as np

from . import _native
from ._arguments import Source

Settings: TypeAlias = Mapping[str, Any]


@runtime_checkable
class _Model(Protocol):
    def save(self, path: Source) -> None: ...


class Converter(ExitStack):
    """Converts settings. A model among them becomes a file, which lasts as long as the `with`."""

    def overrides(self, settings: Settings | None, **own: object) -> list[str]:
        """The `--set` arguments for `settings`, and then for those of `own` that are given."""
        _check_dict("set", settings, "{'game.height': 10}")
        given = {key: value for key, value in own.items() if value is not None}
        pairs = [*_leaves(settings or {}), *_leaves(given)]
        return [f"{key}={_toml(self._plain(value, key))}" for key, value in pairs]

    def sweep(self, sweep: Settings | None) -> list[tuple[str, Any]]:
        """Each key with a list of its values, or with a dict of labels or of nested keys."""
        _check_dict("sweep", sweep, "{'player.hidden': [[], [4]]}")
        pairs = [(key, self._plain(values, key)) for key, values in (sweep or {}).items()]
        for key, values in pairs:
            if not isinstance(values, list | dict):
                raise TypeError(f"`sweep`: `{key}` needs a list of values to try, not {values!r}")
        return pairs

    def tests(self, tests: Mapping[str, Settings] | None) -> list[tuple[str, list[str]]]:
        """Each further test's name, with its overrides."""
        _check_dict("tests", tests, "{'tall': {'game.height': 12}}")
        for name, changes in (tests or {}).items():
            _check_dict(f"tests[{name!r}]", changes, "{'game.height': 12}")
        return [(str(name), self.overrides(changes)) for name, changes in (tests or {}).items()]

    def _plain(self, value: object, key: str) -> Any:
        match value:
            case None:
                return "none"
            case np.ndarray() | np.generic():
                return self._plain(value.tolist(), key)
            case os.PathLike():
                return os.fspath(value)
            case bool() | str() | int() | float():
                return value
            case list() | tuple() | range():
                return [self._plain(item, key) for item in value]
            case Mapping():
                return {name: self._plain(item, key) for name, item in value.items()}
            case _Model():
                # A sweep numbers a value this long, so the random part stays out of arms' names.
                folder = self.enter_context(TemporaryDirectory(prefix="evomino-model-"))
                path = Path(folder) / "model.json"
                value.save(path)
                return str(path)
        raise TypeError(f"`{key}`: expected a number, text, a list or a dict, not {value!r}")


def load_experiment(source: Source, settings: Settings | None, **own: object) -> _native.Experiment:
    """A preset, an experiment file or a run's settings, with overrides."""
    with Converter() as convert:
        return _native.Experiment.load(source, convert.overrides(settings, **own))


def _check_dict(name: str, value: object, example: str) -> None:
    if not isinstance(value, Mapping | None):
        raise TypeError(f"`{name}` must be a dict, such as {example}, not {value!r}")


def _leaves(settings: Settings, prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in settings.items():
        if isinstance(value, Mapping):
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _toml(value: object) -> str:
    match value:
        case bool() | str():
            return json.dumps(value, ensure_ascii=False)
        case list():
            return f"[{', '.join(map(_toml, value))}]"
        case dict():
            return f"{{{', '.join(f'{_toml(key)} = {_toml(it)}' for key, it in value.items())}}}"
    return repr(value)
