"""How good a player is."""

from __future__ import annotations

import json
import math
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any

from ._arguments import Settings, Source, count
from ._call import long_call
from ._model import Model
from ._tables import table
from ._workers import AnyExecutor

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, kw_only=True)
class Measurement:
    """What a player's games say about it. Each `_ci` is a 95% interval, as (low, high).

    The means count a capped game as it stood. `lines_per_death` is all lines over all deaths, which
    a cap does not bias. With no deaths it is None, and its interval ends at infinity. `table` has
    a row per game: `seed`, `lines`, `score`, `pieces`, and `ended` ("died" or "capped").
    """

    games: int
    deaths: int
    pieces: int
    lines: int
    max_lines: int
    mean_lines: float
    mean_lines_ci: tuple[float, float]
    mean_score: float
    mean_score_ci: tuple[float, float]
    lines_per_death: float | None
    lines_per_death_ci: tuple[float, float]
    table: pd.DataFrame = field(repr=False, compare=False)


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """A player's mean lines per game without a cap, and its 95% interval.

    If the interval ends at infinity, the mean is only a lower bound. `pieces` were simulated, in
    `repeats` independent estimates. `note` tells of anything unusual.
    """

    mean_lines: float
    mean_lines_ci: tuple[float, float]
    pieces: int
    repeats: int
    note: str | None


def fields_from(kind: type, figures: dict[str, Any]) -> dict[str, Any]:
    """The fields of `kind` among the engine's figures. JSON has null for an infinite end."""

    def value(name: str) -> Any:
        if name.endswith("_ci"):
            return tuple(math.inf if end is None else end for end in figures[name])
        return figures[name]

    return {each.name: value(each.name) for each in fields(kind) if each.name in figures}


def evaluate(
    model: Model | Source,
    *,
    games: int = 100,
    seed: int = 1,
    max_pieces: int = 100_000,
    set: Settings | None = None,
    threads: int | None = None,
    executor: AnyExecutor | None = None,
    progress: bool = True,
) -> Measurement:
    """Measure a player by playing games of at most `max_pieces`, like `evomino eval`.

    `model` and `set` are as `Model` takes them. The games' seeds derive from `seed`, and no run
    trains on them. See `help(evomino)` for `threads`, `executor` and `progress`.
    """
    text = Model(model, set=set).to_json()
    counts = count("games", games), count("seed", seed), count("max_pieces", max_pieces)
    with long_call(threads, executor, progress) as call:
        result = json.loads(call.evaluate(text, *counts))
    return Measurement(**fields_from(Measurement, result["figures"]), table=table(result["games"]))


def estimate(
    model: Model | Source,
    *,
    precision: float = 0.1,
    danger: str = "aggregate_height",
    seed: int = 1,
    max_pieces: int | None = None,
    set: Settings | None = None,
    threads: int | None = None,
    executor: AnyExecutor | None = None,
    progress: bool = True,
) -> Estimate:
    """Measure a player that almost never dies, like `evomino eval --splitting`.

    It goes on until the interval is within `precision` of the estimate, as a share, or until
    `max_pieces` are spent, ten billion by default. `danger` is the measure that splitting climbs.
    The other arguments are those of `evaluate`.
    """
    text, seed = Model(model, set=set).to_json(), count("seed", seed)
    # As text, so that the engine can name what is wrong with NaN too.
    options: dict[str, object] = {"precision": str(precision), "danger": danger}
    if max_pieces is not None:
        options["max_pieces"] = count("max_pieces", max_pieces)
    with long_call(threads, executor, progress) as call:
        result = json.loads(call.estimate(text, seed, json.dumps(options)))
    return Estimate(**fields_from(Estimate, result))
