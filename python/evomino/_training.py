"""Evolving players: one run, or a study of many."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from . import _native
from ._arguments import Source, optional_count
from ._call import long_call
from ._folders import Run, Study, load
from ._settings import Converter, Settings, load_experiment
from ._workers import AnyExecutor


def run(
    experiment: Source = "neuro",
    *,
    seed: int | None = None,
    out: Source | None = None,
    set: Settings | None = None,
    threads: int | None = None,
    executor: AnyExecutor | None = None,
    progress: bool = True,
) -> Run:
    """Evolve a player, like `evomino run`.

    `experiment` is a preset, an experiment file or a run, and `set` overrides its keys, as in
    `{"game.height": 10, "player.hidden": [8]}`. The folder `out` is under `results/runs` by
    default. The same call made again continues the run, or only reads it if it has finished.
    See `help(evomino)` for `threads`, `executor` and `progress`.
    """
    settings = load_experiment(experiment, set, seed=seed)
    folder = settings.default_folder() if out is None else out
    with _resumable(folder), long_call(threads, executor, progress) as call:
        call.run(settings, folder)
    return cast(Run, load(folder))


def compare(
    *experiments: Source,
    seeds: int | None = None,
    sweep: Settings | None = None,
    out: Source | None = None,
    set: Settings | None = None,
    threads: int | None = None,
    executor: AnyExecutor | None = None,
    progress: bool = True,
) -> Study:
    """Run experiments over many seeds and judge them, like `evomino compare`.

    Give two or more presets, experiment files or runs, or one study or its file. Each gets `seeds`
    runs, ten by default. `sweep` makes an arm of each for every combination of some values, as in
    `{"player.hidden": [[], [4]]}`, and then one experiment is enough. `set` overrides keys of every
    arm, or the study's `budget`, `metric`, `first_seed` or `name`. On an executor, runs go side by
    side. The rest is as in `run`.
    """
    if not experiments:
        raise ValueError("give one study file, or two or more presets or experiment files")
    with Converter() as convert:
        overrides = convert.overrides(set, seeds=seeds)
        study = _native.Study(experiments, overrides, convert.sweep(sweep))
    folder = study.default_folder() if out is None else out
    with _resumable(folder), long_call(threads, executor, progress) as call:
        call.compare(study, folder)
    return cast(Study, load(folder))


def resume(
    folder: Source,
    *,
    generations: int | None = None,
    threads: int | None = None,
    executor: AnyExecutor | None = None,
    progress: bool = True,
) -> Run | Study:
    """Continue a stopped run or study, or make it end after `generations` in all.

    The results are byte-identical to those of one that was never stopped.
    """
    generations = optional_count("generations", generations)
    with _resumable(folder), long_call(threads, executor, progress) as call:
        call.resume(folder, generations)
    return load(folder)


@contextmanager
def _resumable(folder: Source) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(f"To continue: evomino.resume({os.fspath(folder)!r})")
        raise
