"""What a run or a study leaves in its folder."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native
from ._arguments import Source
from ._changes import warn_of_changes
from ._measuring import Estimate, Measurement, result_of
from ._model import Model
from ._tables import table

if TYPE_CHECKING:
    import pandas as pd


class _Folder:
    """Lets a run or a study stand wherever the path of its folder does."""

    folder: Path

    def __fspath__(self) -> str:
        # With the dot, a folder named `linear` is not taken for the preset. `Path` would drop it.
        return os.path.join(os.curdir, self.folder)  # noqa: PTH118

    def _repr_html_(self) -> str | None:
        try:
            page = _native.Page.of_folders([self], None, None)
        except (OSError, ValueError):
            # The folder has gone, or has nothing to draw yet.
            return None
        return page.excerpt(page.figures()[:1])


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Run(_Folder):
    """A run, as its folder stood when it was read. Until it has finished it has no champion.

    Attributes:
        folder: Where it is. The run serves wherever this does: as a model or an experiment.
        settings: Every setting, as in `experiment.toml`.
        generations: A row per generation, as in `generations.csv`.
        games: A row per test game, as in `games.csv`.
        members: A row per member and generation, as in `members.csv`, if the run keeps them.
        archive: A row per elite, as in `archive.csv`, once a run of MAP-Elites has finished.
        front: A row per member of the Pareto front, once a run of NSGA-II has finished.
        champion: The leader that did best on validation seeds.
        champion_generation: The generation that it led, or the last if it is not a leader.
        validation: Its result in validation and playoff, in `champion.metric`. Tune by this.
        test: How it did on test seeds, unless `champion.test_games` is 0.
        estimate: Its lines per game by splitting, if the settings called for that.
    """

    folder: Path
    settings: dict[str, Any]
    generations: pd.DataFrame
    games: pd.DataFrame
    members: pd.DataFrame = field(default_factory=lambda: table({}))
    archive: pd.DataFrame = field(default_factory=lambda: table({}))
    front: pd.DataFrame = field(default_factory=lambda: table({}))
    champion: Model | None
    champion_generation: int | None
    test: Measurement | None
    estimate: Estimate | None
    validation: float | None = None

    @property
    def finished(self) -> bool:
        """Whether the run has ended, with a champion."""
        return self.champion is not None

    def __setstate__(self, state: dict[str, Any]) -> None:
        # A pickle from an earlier version may lack these.
        vars(self).update({"members": table({}), "archive": table({}), "front": table({})} | state)

    def __repr__(self) -> str:
        state = "untested" if self.finished else "unfinished"
        state = f"{self.test.mean_lines:,.1f} lines a test game" if self.test else state
        return f"<Run in {self.folder}: {len(self.generations)} generations, {state}>"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Study(_Folder):
    """A comparison, as its folder stood when it was read. Its tables cover the finished runs.

    Attributes:
        folder: Where it is. The study serves wherever this does.
        settings: Every setting of every arm, as in `study.toml`.
        finished: Whether every run has ended. Until then there are no verdicts.
        runs: A row per run, with the `figure` that it is judged by.
        curves: Every run's generations, after the columns `arm` and `training_seed`.
        test_games: Every run's test games, after the same two columns.
        arms: A row per arm, with its interquartile mean and 95% interval.
        verdicts: A row per pair of arms, with its `ratio`. `winner` is missing if there is none.
        transfer: A row per arm and further test, with its `iqm` and 95% interval.
        transfer_runs: A row per run and further test, with its `figure`.
        conclusion: The verdicts in words, and any warnings.
        latex: The tables of `tables.tex`, for LaTeX with the package `booktabs`.
    """

    folder: Path
    settings: dict[str, Any]
    finished: bool
    runs: pd.DataFrame
    curves: pd.DataFrame
    test_games: pd.DataFrame
    arms: pd.DataFrame
    verdicts: pd.DataFrame
    conclusion: str
    latex: str = ""
    transfer: pd.DataFrame = field(default_factory=lambda: table({}))
    transfer_runs: pd.DataFrame = field(default_factory=lambda: table({}))

    def __setstate__(self, state: dict[str, Any]) -> None:
        # A pickle from an earlier version lacks these.
        vars(self).update({"transfer": table({}), "transfer_runs": table({})} | state)

    def __repr__(self) -> str:
        state = "" if self.finished else ", unfinished"
        return f"<Study in {self.folder}: {len(self.runs)} runs{state}>"


def load(folder: Source) -> Run | Study:
    """Read the folder of a run or a study, which may be stopped or still running."""
    return _study(folder) if _native.is_study(folder) else _run(folder)


def _run(folder: Source) -> Run:
    found = _native.read_run(folder)
    warn_of_changes(folder)
    test = found["test"] and result_of(Measurement, found["test"])
    return Run(
        folder=Path(folder),
        settings=found["settings"],
        generations=table(found["generations"]),
        games=test.table if test else table({}),
        members=table(found["members"]),
        archive=table(found["archive"]),
        front=table(found["front"]),
        champion=found["champion"] and Model._of(found["champion"]),
        champion_generation=found["champion_generation"],
        test=test,
        validation=found["validation"],
        estimate=found["estimate"] and result_of(Estimate, found["estimate"]),
    )


def _study(folder: Source) -> Study:
    found = _native.read_study(folder)
    names = ("runs", "curves", "test_games", "arms", "verdicts", "transfer", "transfer_runs")
    warnings = [f"Warning: {warning}" for warning in found["warnings"]]
    return Study(
        folder=Path(folder),
        settings=found["settings"],
        finished=found["finished"],
        conclusion="\n".join(found["conclusions"] + warnings),
        latex=found["latex"],
        **{name: table(found[name]) for name in names},
    )
