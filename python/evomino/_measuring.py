"""How good a player is."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar, Unpack, cast, overload

from . import _native
from ._arguments import Source, count, optional_count
from ._call import long_call
from ._model import Model, usual_cap
from ._scorer import ScorerSource
from ._scorers import Scorers, ScorerSources
from ._settings import Converter, Settings
from ._tables import table
from ._workers import AnyExecutor

if TYPE_CHECKING:
    import pandas as pd

    from ._folders import Study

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


@dataclass(frozen=True, kw_only=True, eq=False)
class StudyMeasurement:
    """How the champions of a study did on the same new games.

    Attributes:
        metric: What the figures are: the study's metric, or the score in place of wins.
        arms: A row per arm, with its `iqm`, and the `low` and `high` ends of the 95% interval.
        runs: A row per champion, with its `figure`.
        games: A row per game.
    """

    metric: str
    arms: pd.DataFrame
    runs: pd.DataFrame = field(repr=False)
    games: pd.DataFrame = field(repr=False)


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


class _Evaluating(TypedDict, total=False):
    games: int
    seed: int
    max_pieces: int | None
    set: Settings | None
    scorer: ScorerSources | None
    threads: int | None
    executor: AnyExecutor | None
    progress: bool


@overload
def evaluate(model: Study, **options: Unpack[_Evaluating]) -> StudyMeasurement: ...  # type: ignore[overload-overlap]
@overload
def evaluate(model: Model | Source, **options: Unpack[_Evaluating]) -> Measurement: ...
def evaluate(
    model: Model | Source,
    *,
    games: int = 100,
    seed: int = 1,
    max_pieces: int | None = None,
    set: Settings | None = None,
    scorer: ScorerSources | None = None,
    threads: int | None = None,
    executor: AnyExecutor | None = None,
    progress: bool = True,
) -> Measurement | StudyMeasurement:
    """Measure a player by playing games of at most `max_pieces`, like `evomino eval`.

    The cap is 100,000 by default, or the run's own if `model` is a run for points, or its folder.
    `model`, `set` and `scorer` are as `Model` takes them. The games' seeds derive from `seed`, and
    no run trains on them. Of a study, every champion plays those games, and `scorer` is as for
    `resume`. See `help(evomino)` for `threads`, `executor` and `progress`.
    """
    if max_pieces is None:
        max_pieces = usual_cap(model)
    counts = count("games", games), count("seed", seed), count("max_pieces", max_pieces)
    if not isinstance(model, Model) and _native.is_study(model):
        scorers = Scorers.for_folder(scorer, model)
        with Converter() as convert, long_call(threads, executor, progress, None, scorers) as call:
            metric, tables = call.evaluate_study(model, convert.overrides(set), counts)
        arms, runs, played = map(table, tables)
        return StudyMeasurement(metric=metric, arms=arms, runs=runs, games=played)
    scorers = Scorers()
    handle = Model(model, set=set, scorer=cast("ScorerSource | None", scorer))._ready(scorers)
    with long_call(threads, executor, progress, None, scorers) as call:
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
    scorer: ScorerSource | None = None,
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
    scorers, seed = Scorers(), count("seed", seed)
    handle = Model(model, set=set, scorer=scorer)._ready(scorers)
    models = [handle, handle if guide is None else Model(guide)._ready(scorers)]
    splitting = float(precision), danger, optional_count("max_pieces", max_pieces)
    with long_call(threads, executor, progress, None, scorers) as call:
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
    change a player, pass a model such as `Model("lee", set={"player.lookahead": 0})`, or
    `Model(run, scorer=...)`. The other arguments are those of `evaluate`.
    """
    scorers = Scorers()
    handles = Model(model)._ready(scorers), Model(opponent)._ready(scorers)
    counts = count("matches", matches), count("seed", seed), count("max_pieces", max_pieces)
    with long_call(threads, executor, progress, None, scorers) as call:
        return result_of(Standings, call.versus(*handles, *counts))
