"""How good a player is."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, TypeVar

from . import _native
from ._arguments import Source, count, optional_count
from ._call import long_call
from ._model import Model
from ._settings import Settings
from ._tables import table
from ._workers import AnyExecutor

if TYPE_CHECKING:
    import pandas as pd

_Result = TypeVar("_Result", "Measurement", "Estimate", "Standings")


@dataclass(frozen=True, kw_only=True)
class Measurement:
    """What a player's games say about it. Each `_ci` is a 95% interval, as (low, high).

    The means count a capped game as it stood. A mean that is only the cap is a lower bound, and its
    interval runs from it to infinity. `lines_per_death` is all lines over all deaths. With no
    deaths, or a cap too short to know it, it is None and its interval ends at infinity. With too
    few games, the median score has None for an interval. `statistics` has every statistic by name,
    such as `tetris_share`. `table` has a row per game, as `games.csv` does.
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
    median_score: float = math.nan
    median_score_ci: tuple[int, int] | None = None
    lines_per_death: float | None
    lines_per_death_ci: tuple[float, float]
    statistics: dict[str, float | None] = field(default_factory=dict, repr=False, hash=False)
    statistics_ci: dict[str, Any] = field(default_factory=dict, repr=False, hash=False)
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


@dataclass(frozen=True, kw_only=True)
class Standings:
    """A player's results against an opponent.

    `win_rate` is wins over matches, and `win_rate_ci` is its 95% interval. `capped` counts the
    draws in which both were alive at the cap. `mean_points` and `attack_per_piece` are those of
    the player and of the opponent.
    """

    matches: int
    wins: int
    draws: int
    losses: int
    capped: int
    win_rate: float
    win_rate_ci: tuple[float, float]
    mean_rounds: float
    mean_points: tuple[float, float]
    attack_per_piece: tuple[float, float]


def result_of(kind: type[_Result], figures: dict[str, Any]) -> _Result:
    """A `kind` made of the engine's figures, where an interval has None for an infinite end."""

    def value(name: str) -> Any:
        match figures[name]:
            case (low, None):
                return low, math.inf
            case dict(columns) if name == "table":
                return table(columns)
            case other:
                return other

    return kind(**{each.name: value(each.name) for each in fields(kind)})


def evaluate(
    model: Model | Source,
    *,
    games: int = 100,
    seed: int = 1,
    max_pieces: int | None = None,
    set: Settings | None = None,
    threads: int | None = None,
    executor: AnyExecutor | None = None,
    progress: bool = True,
) -> Measurement:
    """Measure a player by playing games of at most `max_pieces`, like `evomino eval`.

    The cap is 100,000 by default, or the run's own if `model` is a run for points, or its folder.
    `model` and `set` are as `Model` takes them. The games' seeds derive from `seed`, and no run
    trains on them. See `help(evomino)` for `threads`, `executor` and `progress`.
    """
    handle = Model(model, set=set)._handle
    if max_pieces is None:
        own = None if isinstance(model, Model) else _native.cap_of_run(model)
        max_pieces = own or 100_000
    counts = count("games", games), count("seed", seed), count("max_pieces", max_pieces)
    with long_call(threads, executor, progress) as call:
        return result_of(Measurement, call.evaluate(handle, *counts))


def estimate(
    model: Model | Source,
    *,
    precision: float = 0.1,
    danger: str = "aggregate_height",
    guide: Model | Source | None = None,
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
    Under "value" it is the risk that a network has learned: the player itself, or else `guide`.
    The other arguments are those of `evaluate`.
    """
    if guide is not None and danger != "value":
        raise ValueError('only the danger "value" has a guide')
    handle, seed = Model(model, set=set)._handle, count("seed", seed)
    models = [handle, handle if guide is None else Model(guide)._handle]
    splitting = float(precision), danger, optional_count("max_pieces", max_pieces)
    with long_call(threads, executor, progress) as call:
        return result_of(Estimate, call.estimate(models, seed, *splitting))


def versus(
    model: Model | Source,
    opponent: Model | Source,
    *,
    matches: int = 200,
    seed: int = 1,
    max_pieces: int = 1000,
    threads: int | None = None,
    executor: AnyExecutor | None = None,
    progress: bool = True,
) -> Standings:
    """Play two models against each other, like `evomino versus`.

    The rules are the first model's if they have attack, or else the opponent's if those have. Two
    classic models play Block Battle. A match is drawn once each side has placed `max_pieces`. To
    change a player, pass a model such as `Model("lee", set={"player.lookahead": 0})`. The other
    arguments are those of `evaluate`.
    """
    handles = Model(model)._handle, Model(opponent)._handle
    counts = count("matches", matches), count("seed", seed), count("max_pieces", max_pieces)
    with long_call(threads, executor, progress) as call:
        return result_of(Standings, call.versus(*handles, *counts))
