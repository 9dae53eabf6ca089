"""The scorers of your own that one call has, and where the engine finds each."""

from __future__ import annotations

import json
import threading
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeAlias

from . import _native, _parts, _scorer
from ._arguments import Source
from ._scorer import Adapter, ScorerSource

# A study may have several, each under the name of its arm.
ScorerSources: TypeAlias = ScorerSource | Mapping[str, ScorerSource]
SETTINGS = "player.scorer.settings"


@dataclass(frozen=True)
class _Entry:
    source: Any
    # That of the scorers that it serves.
    name: str
    # The settings in which an object may differ from those that are stored. None is for a new
    # experiment, which follows the scorer.
    free: Collection[str] | None


class _Guard:
    """Lets one thread at a time into a scorer, and keeps the first exception that comes out."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.error: BaseException | None = None

    def __enter__(self) -> None:
        self._lock.acquire()

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        if self.error is None:
            self.error = error
        self._lock.release()


class Scorers:
    """Makes the scorer for a table `[player.scorer]`. It travels to a cluster with each task."""

    def __init__(self, entries: Collection[_Entry] = ()) -> None:
        self._entries, self._guard = list(entries), _Guard()
        self._adapters: dict[str, Adapter] = {}

    @classmethod
    def for_folder(cls, scorer: ScorerSources | None, folder: Source) -> Scorers:
        """Those that a stored run or study is given."""
        scorers = cls()
        if scorer is None:
            return scorers
        if _native.is_study(folder):
            arms = _native.Study([folder], [], []).settings()["arms"]
        else:
            arms = [{"name": "", "experiment": _native.Experiment.stored(folder).settings()}]
        return scorers.add_arms(scorer, arms)

    def add_arms(self, scorer: ScorerSources, arms: list[dict[str, Any]]) -> Scorers:
        """Serve those of a study's arms that have a scorer of the caller's."""
        own = [(arm, it) for arm in arms if (it := arm["experiment"]["player"].get("scorer"))]
        if not own:
            raise ValueError("this was made with a built-in scorer, so leave `scorer` out")
        if len({it["name"] for _, it in own}) > 1 and not isinstance(scorer, Mapping):
            names = dict.fromkeys(arm.get("group", arm["name"]) for arm, _ in own)
            example = ", ".join(f"{name!r}: ..." for name in names)
            raise ValueError(f"`scorer`: give one for each arm, as in {{{example}}}")
        for arm, wanted in own:
            source, swept = of_arm("scorer", scorer, arm["name"]), _parts.swept_in(arm, SETTINGS)
            self._entries.append(_Entry(source, wanted["name"], swept))
        return self

    def declare(self, source: ScorerSource, name: str, arm: str) -> str:
        """Serve a new experiment. Return the name under which it must know the scorer."""
        if any(entry.name == name and entry.source is not source for entry in self._entries):
            name = f"{name} ({arm})"
        self._entries.append(_Entry(source, name, None))
        return name

    def __bool__(self) -> bool:
        return bool(self._entries)

    def __reduce__(self) -> tuple[type[Scorers], tuple[list[_Entry]]]:
        return type(self), (self._entries,)

    def __call__(self, wanted: dict[str, Any]) -> Adapter:
        key = json.dumps(wanted)
        with self._guard:
            if key not in self._adapters:
                self._adapters[key] = self._first_that_fits(wanted)
            return self._adapters[key]

    def bound(self, model: _native.Model, source: ScorerSource) -> _native.Model:
        """The model with the code of this one scorer."""
        wanted = model.player()["scorer"]
        self._entries.append(_Entry(source, wanted["name"], ()))
        return model.with_scorer(self._adapter(self._entries[-1], wanted))

    @contextmanager
    def raising(self) -> Iterator[None]:
        """Raise a scorer's own exception, in place of the engine's account of it."""
        try:
            yield
        except (RuntimeError, ValueError):
            error, self._guard.error = self._guard.error, None
            if error is None:
                raise
            raise error from error.__cause__

    def _first_that_fits(self, wanted: dict[str, Any]) -> Adapter:
        refusals = []
        for entry in (it for it in self._entries if it.name == wanted["name"]):
            try:
                return self._adapter(entry, wanted)
            except ValueError as refusal:
                refusals.append(refusal)
        raise next(iter(refusals), ValueError(f"`scorer`: `{wanted['name']}` is needed too"))

    def _adapter(self, entry: _Entry, wanted: dict[str, Any]) -> Adapter:
        name, settings = wanted["name"], wanted.get("settings", {})
        scorer, found = _scorer.made(entry.source, settings)
        if entry.free is None:
            _parts.check_known(SETTINGS, settings, found["settings"], f"the scorer {name}")
            return Adapter(scorer, found | {"name": name}, self._guard)
        # A study adds an arm's name to that of a scorer, if another arm has one of the same name.
        if found["name"] not in (name, name.partition(" (")[0]):
            raise ValueError(f"this needs the scorer `{name}`, and not `{found['name']}`")
        if not _scorer.is_maker(entry.source):
            _parts.check_same("a scorer", settings, _scorer.settings_of(entry.source), entry.free)
        shape = {"weight_count": wanted["weight_count"]} | settings
        given = {"weight_count": found["weight_count"]} | found["settings"]
        _parts.check_same("a scorer", shape, given)
        return Adapter(scorer, wanted, self._guard)


def of_arm(argument: str, parts: Any, arm: str) -> Any:
    """The optimizer or the scorer for an arm, given one for all or a dict of them."""
    if not isinstance(parts, Mapping):
        return parts
    # A sweep adds to an arm's name, after a space.
    names = [name for name in parts if f"{arm} ".startswith(f"{name} ")]
    if not names:
        raise ValueError(f"`{argument}`: there is none for the arm {arm!r}")
    return parts[max(names, key=len)]
