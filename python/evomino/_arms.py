"""An experiment with changes of its own, and perhaps your own optimizer or scorer."""

from __future__ import annotations

import logging
from dataclasses import KW_ONLY, dataclass
from typing import Any

from . import _native, _operators, _optimizer, _parts, _scorer
from ._arguments import Source
from ._hooks import AnyOptimizer, custom_settings, settings_of
from ._operators import GeneticAlgorithm
from ._scorer import ScorerSource
from ._scorers import Scorers
from ._settings import Converter, Settings

# What a scorer of the caller's leaves of a built-in network.
_NO_NETWORK = {"hidden": [], "graph": [], "column_units": 0, "row_units": 0}
_NO_PATHS = {"skip": False, "preview": False}


@dataclass(frozen=True)
class Arm:
    """One method in `compare`.

    Attributes:
        experiment: A preset, an experiment file or a run.
        name: Its name in the tables and the report. By default it is that of the scorer and of the
            optimizer's class or operators, or else of the experiment.
        set: Overrides for this arm alone. Those of the study come after them.
        optimizer: As `run` takes it. Each run gets a copy, or a new one from a class or function.
        scorer: As `run` takes it.
    """

    experiment: Source = "neuro"
    _: KW_ONLY
    name: str | None = None
    set: Settings | None = None
    optimizer: AnyOptimizer | None = None
    scorer: ScorerSource | None = None


def resolve(arm: Arm, scorers: Scorers, **own: object) -> tuple[str, _native.Experiment, Any]:
    """The arm's name, its settings with those of `own`, and an instance of its optimizer.

    Its scorer is added to `scorers`.
    """
    loader, names = _Loader(arm, own), []
    if arm.optimizer is not None:
        loader.declare_optimizer(arm.optimizer)
    if arm.scorer is not None:
        names.append(loader.declare_scorer(arm.scorer, scorers))
    experiment, optimizer = loader.load(), arm.optimizer
    if optimizer is not None:
        check_custom(experiment.settings(), optimizer)
    if isinstance(optimizer, GeneticAlgorithm):
        names.append(_operators.name_of(optimizer))
    elif optimizer is not None:
        wanted = custom_settings(experiment.settings())
        optimizer = _optimizer.instance_of(optimizer, experiment.weight_count(), wanted)
        experiment = loader.load_for(optimizer, experiment)
        names.append(type(optimizer).__name__)
    return arm.name or " ".join(names) or experiment.settings()["name"], experiment, optimizer


def check_custom(settings: dict[str, Any], optimizer: AnyOptimizer) -> None:
    """Refuse a key of `[evolution.custom]` that the optimizer would not follow."""
    wanted, known = custom_settings(settings), settings_of(optimizer)
    _parts.check_known("evolution.custom", wanted, known, "the optimizer")
    if isinstance(optimizer, GeneticAlgorithm):
        for key in (it for it in ("mutate", "crossover") if wanted.get(it) != known.get(it)):
            raise ValueError(f"`evolution.custom.{key}` only names an operator; give another arm")


class _Loader:
    """Reads an arm's experiment, with what its own parts say before and after its overrides."""

    def __init__(self, arm: Arm, own: dict[str, object]) -> None:
        self._arm, self._own = arm, own
        self._before: dict[str, dict[str, Any]] = {"player": {}, "evolution": {}}
        self._after: dict[str, Any] = {}
        try:
            self._written = _native.Experiment.load(arm.experiment, []).settings()
        except ValueError:
            # It may be valid only with its overrides.
            self._written = {}

    def load(self) -> _native.Experiment:
        # A part's table takes the place of any that the experiment has.
        tables = [("player", "scorer"), ("evolution", "custom")]
        overrides = [f"{outer}.{key}={{}}" for outer, key in tables if key in self._before[outer]]
        with Converter() as convert:
            overrides += convert.overrides(self._before)
            overrides += convert.overrides(self._arm.set, **self._own, evolution=self._after)
            return _native.Experiment.load(self._arm.experiment, overrides)

    def declare_optimizer(self, optimizer: AnyOptimizer) -> None:
        written = custom_settings(self._written)
        if isinstance(optimizer, GeneticAlgorithm):
            written = _operators.left_to_file(optimizer, written)
        else:
            written = _parts.left_to_file(optimizer, written)
        self._before["evolution"]["custom"] = _as_written(settings_of(optimizer), written)
        if not isinstance(optimizer, GeneticAlgorithm):
            self._after = {"optimizer": "custom"}
            return
        self._after = {"optimizer": "ga", "ga": _operators.keys_of(optimizer)}
        if self._written.get("evolution", {}).get("optimizer") != "ga":
            self._before["evolution"]["leader"] = "best"

    def declare_scorer(self, source: ScorerSource, scorers: Scorers) -> str:
        written = self._written.get("player", {}).get("scorer", {}).get("settings", {})
        table = _scorer.made(source, _parts.left_to_file(source, written))[1]
        name = table["name"]
        table["name"] = scorers.declare(source, name, self._arm.name or name)
        self._before["player"] = _NO_NETWORK | _NO_PATHS | {"scorer": table}
        # The arm's overrides may change a setting, and with it the number of weights.
        wanted = self.load().settings()["player"]["scorer"]
        self._before["player"]["scorer"] = scorers(wanted).description
        return str(name)

    def load_for(self, optimizer: Any, given: _native.Experiment) -> _native.Experiment:
        """With the two keys that go with the built-in optimizer, unless `set` has them."""
        written = self._written.get("evolution", {})
        built_in = written.get("leader") if written.get("optimizer") != "custom" else None
        usual, has_mean = built_in or _evolution(given)["leader"], hasattr(optimizer, "mean")
        self._before["evolution"]["leader"] = usual if has_mean else "best"
        if built_in:
            population = _evolution(_native.Experiment(""))["population"]
            self._before["evolution"]["population"] = population
        experiment = self.load()
        if not has_mean and _evolution(experiment)["leader"] == "best" != usual:
            warning = "the optimizer has no `mean`, so each generation's leader is its best member"
            logging.getLogger("evomino").warning(warning)
        return experiment


def _as_written(defaults: _parts.Stored, written: _parts.Stored) -> dict[str, Any]:
    return {key: written.get(key, default) for key, default in defaults.items()}


def _evolution(experiment: _native.Experiment) -> Any:
    return experiment.settings()["evolution"]
