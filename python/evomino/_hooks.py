"""Hands your own optimizers, operators and callback to a run or a study."""

from __future__ import annotations

import logging
import math
import os
from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeAlias

from . import _native, _operators, _optimizer, _parts
from ._arguments import Source
from ._operators import GeneticAlgorithm
from ._optimizer import OptimizerSource
from ._scorers import Scorers, of_arm

Callback: TypeAlias = Callable[[dict[str, Any]], object]
AnyOptimizer: TypeAlias = OptimizerSource | GeneticAlgorithm
# A study may have several, each under the name of its arm.
Optimizers: TypeAlias = AnyOptimizer | Mapping[str, AnyOptimizer]
_Adapter: TypeAlias = _optimizer.Adapter | _operators.Adapter


class Hooks:
    """Serves one call."""

    def __init__(self, callback: Callback | None = None) -> None:
        if not (callback is None or callable(callback)):
            raise TypeError(f"`callback` must be a function of one row, not {callback!r}")
        self._callback = callback
        self._adapter: _Adapter | None = None
        self._optimizers: Optimizers | None = None
        self._is_used = False
        self._has_scorer = self._has_trained = False

    @property
    def has_optimizer(self) -> bool:
        """Whether one was given."""
        return self._adapter is not None or self._optimizers is not None

    def for_run(self, optimizer: AnyOptimizer | None, experiment: _native.Experiment) -> Hooks:
        """Give a run its optimizer, if any."""
        if optimizer is not None:
            settings = custom_settings(experiment.settings())
            self._adapter = self._adapt(optimizer, experiment.weight_count(), settings, fresh=False)
        return self

    def for_study(self, optimizers: Optimizers | None) -> Hooks:
        """Give each run of a study's custom arms an optimizer of its own."""
        self._optimizers = optimizers
        return self

    def for_new_scorers(self, scorers: Scorers) -> Hooks:
        """Watch whether these, if there are any, come to be trained."""
        self._has_scorer = bool(scorers)
        return self

    def for_folder(self, optimizer: Any, folder: Source) -> Hooks:
        """Give the optimizer to whatever the folder holds, if that was made with one."""
        if _native.is_study(folder):
            arms = _native.Study([folder], [], []).settings()["arms"]
            _check_needed(optimizer, any(is_custom(arm["experiment"]) for arm in arms), folder)
            check_arms(optimizer, arms)
            return self.for_study(optimizer)
        experiment = _native.Experiment.stored(folder)
        _check_needed(optimizer, is_custom(experiment.settings()), folder)
        if optimizer is not None:
            _check_same(optimizer, experiment.settings())
        return self.for_run(optimizer, experiment)

    def native(self) -> _native.Hooks:
        """What the engine calls."""
        operators = self._adapter if isinstance(self._adapter, _operators.Adapter) else None
        return _native.Hooks(
            None if operators else self._adapter,
            operators,
            None if self._optimizers is None else self._adapter_of,
            self._call_back if self._callback is not None or self._has_scorer else None,
        )

    def warn_if_unused(self, folder: Source) -> None:
        """A folder knows its settings, but it cannot tell whether the code has changed."""
        idle = {
            "the optimizer was not called": self.has_optimizer and not self._is_used,
            "the scorer was not trained": self._has_scorer and not self._has_trained,
        }
        for what in (what for what, is_idle in idle.items() if is_idle):
            logging.getLogger("evomino").warning(
                "%s holds results already, so %s; if it has changed since, give another `out`",
                os.fspath(folder),
                what,
            )

    def _note_use(self) -> None:
        self._is_used = True

    def _adapter_of(self, arm: str, weight_count: int, settings: _parts.Stored) -> _Adapter:
        optimizer = of_arm("optimizer", self._optimizers, arm)
        return self._adapt(optimizer, weight_count, settings, fresh=True)

    def _adapt(
        self, source: AnyOptimizer, weight_count: int, settings: _parts.Stored, *, fresh: bool
    ) -> _Adapter:
        if isinstance(source, GeneticAlgorithm):
            return _operators.Adapter(source, settings, self._note_use)
        optimizer = _optimizer.instance_of(source, weight_count, settings, fresh=fresh)
        return _optimizer.Adapter(optimizer, weight_count, self._note_use)

    def _call_back(self, row: dict[str, Any], run: tuple[str, int] | None) -> None:
        self._has_trained = True
        figures = {key: it for key, it in row.items() if it is not None and not math.isnan(it)}
        place = {"arm": run[0], "training_seed": run[1]} if run else {}
        if self._callback is not None:
            self._callback(place | figures)


def is_custom(settings: dict[str, Any]) -> bool:
    """Whether these settings leave the optimizer or an operator to the caller."""
    evolution = settings.get("evolution", {})
    ga = evolution.get("ga", {})
    return "custom" in (evolution.get("optimizer"), ga.get("mutation"), ga.get("crossover"))


def custom_settings(settings: dict[str, Any]) -> _parts.Stored:
    """The table `[evolution.custom]` of an experiment."""
    return dict(settings.get("evolution", {}).get("custom", {}))


def settings_of(optimizer: AnyOptimizer) -> dict[str, Any]:
    """What an optimizer would put in that table."""
    if isinstance(optimizer, GeneticAlgorithm):
        return _operators.settings_of(optimizer)
    return _optimizer.settings_of(optimizer)


def check_arms(optimizer: Optimizers | None, arms: list[dict[str, Any]]) -> None:
    """Refuse optimizers that do not fit the arms of a stored study."""
    custom = [arm for arm in arms if is_custom(arm["experiment"])]
    groups = dict.fromkeys(arm.get("group", arm["name"]) for arm in custom)
    if len(groups) > 1 and not isinstance(optimizer, Mapping):
        example = ", ".join(f"{name!r}: ..." for name in groups)
        raise ValueError(f"`optimizer`: give one for each arm, as in {{{example}}}")
    for arm in custom:
        swept = _parts.swept_in(arm, "evolution.custom")
        _check_same(of_arm("optimizer", optimizer, arm["name"]), arm["experiment"], swept)


def check_continues(experiment: _native.Experiment, folder: Source) -> None:
    """Refuse an optimizer whose settings are not those of any run that is in the folder."""
    try:
        stored = custom_settings(_native.Experiment.stored(folder).settings())
    except ValueError:
        return
    _parts.check_same("an optimizer", stored, custom_settings(experiment.settings()))


def _check_same(optimizer: Any, stored: dict[str, Any], free: Collection[str] = ()) -> None:
    """A class or a function is given the stored settings. An object must have them already."""
    given = {} if _parts.is_function(optimizer) else settings_of(optimizer)
    if isinstance(optimizer, GeneticAlgorithm):
        given = {key: given.get(key, "none") for key in ("mutate", "crossover")}
    _parts.check_same("an optimizer", custom_settings(stored), given, free)


def _check_needed(optimizer: object, is_needed: bool, folder: Source) -> None:
    where = os.fspath(folder)
    if is_needed and optimizer is None:
        raise ValueError(f"{where} was made with your own optimizer; pass a new one as `optimizer`")
    if optimizer is not None and not is_needed:
        raise ValueError(f"{where} was made with a built-in optimizer, so leave `optimizer` out")
