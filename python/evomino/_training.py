"""Evolving players: one run, or a study of many."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from numbers import Real
from typing import Never, cast

from . import _native
from ._arguments import Source, optional_count
from ._arms import Arm, check_custom, resolve
from ._call import long_call
from ._folders import Run, Study, load
from ._hooks import (
    AnyOptimizer,
    Callback,
    Hooks,
    Optimizers,
    check_arms,
    check_continues,
    is_custom,
)
from ._operators import GeneticAlgorithm
from ._scorer import ScorerSource
from ._scorers import Scorers, ScorerSources, of_arm
from ._settings import Converter, Settings
from ._workers import AnyExecutor

_RENAMED = {"max_pieces": "budget", "max_placements": "placement_budget"}


def run(
    experiment: Source = "neuro",
    *,
    seed: int | None = None,
    out: Source | None = None,
    set: Settings | None = None,
    optimizer: AnyOptimizer | None = None,
    scorer: ScorerSource | None = None,
    callback: Callback | None = None,
    threads: int | None = None,
    executor: AnyExecutor | None = None,
    progress: bool = True,
    plots: bool = True,
) -> Run:
    """Evolve a player, like `evomino run`.

    `experiment` is a preset, an experiment file or a run, and `set` overrides its keys, as in
    `{"game.height": 10, "player.hidden": [8]}`. The folder `out` is under `results/runs` by
    default. The same call made again continues the run, or only reads it if it has finished.
    With `plots=False` it draws no plots and no report.

    `optimizer` takes the place of the experiment's. It is your own `Optimizer`, or a class or
    function that makes one from the number of weights. Continuing such a run may unpickle its
    checkpoint, so do that only in a folder that you trust. It may also be a `GeneticAlgorithm`.

    `scorer` takes the place of the experiment's network. It is your own `Scorer` or a
    `torch.nn.Module`, or a class or function that makes one. The folder holds none of its code.

    `callback` is given a dict after each generation: its row of `generations.csv`, without the
    cells that are empty. An exception from it, the optimizer or the scorer stops the run, which
    keeps its finished generations. See `help(evomino)` for the other arguments.
    """
    arm, scorers = Arm(experiment, set=set, optimizer=optimizer, scorer=scorer), Scorers()
    _, settings, optimizer = resolve(arm, scorers, seed=seed)
    hooks = Hooks(callback).for_run(optimizer, settings).for_new_scorers(scorers)
    folder = settings.default_folder() if out is None else out
    if out is None and hooks.has_optimizer and not isinstance(optimizer, GeneticAlgorithm):
        # The settings do not tell two such optimizers apart.
        folder = f"{folder}-{type(optimizer).__name__}"
    check_continues(settings, folder)
    with _resumable(folder, hooks, scorers, threads, executor, progress) as call:
        call.run(settings, folder, plots)
    return cast(Run, load(folder))


def compare(
    *experiments: Source | Arm,
    seeds: int | None = None,
    sweep: Settings | None = None,
    out: Source | None = None,
    set: Settings | None = None,
    tests: Mapping[str, Settings] | None = None,
    optimizer: Optimizers | None = None,
    scorer: ScorerSources | None = None,
    callback: Callback | None = None,
    threads: int | None = None,
    executor: AnyExecutor | None = None,
    progress: bool = True,
    plots: bool = True,
) -> Study:
    """Run experiments over many seeds and judge them, like `evomino compare`.

    Give two or more presets, experiment files or runs, or one study or its file. Each gets `seeds`
    runs, ten by default. `sweep` makes an arm of each for every combination of some values, as in
    `{"player.hidden": [[], [4]]}`, and then one experiment is enough. A dict in place of the list
    gives each value a label. `set` overrides keys of every arm, or the study's own, such as
    `baseline`, `placement_budget` or `leave_one_out`. On an executor, runs go side by side. An
    `Arm` has a name, overrides, an optimizer or a scorer of its own. The rows that `callback` gets
    begin with `arm` and `training_seed`.

    `tests` are further tests under other rules, as in `{"tall": {"game.height": 12}}`, which every
    champion takes for `Study.transfer`. A finished study takes them without training again.
    `optimizer` and `scorer` serve a study that is read from its folder or file, as in `resume`. The
    rest is as in `run`.
    """
    if not experiments:
        raise ValueError("give one study file, or two or more presets or experiment files")
    sources: list[Source | tuple[str, _native.Experiment]] = []
    optimizers: dict[str, AnyOptimizer] = {}
    scorers = Scorers()
    for arm in experiments:
        if isinstance(arm, Arm):
            name, settings, _ = resolve(arm, scorers)
            sources.append((name, settings))
            if arm.optimizer is not None and is_custom(settings.settings()):
                optimizers[name] = arm.optimizer
        else:
            sources.append(arm)
    with Converter() as convert:
        overrides = convert.overrides(set, seeds=seeds)
        study = _native.Study(sources, overrides, convert.sweep(sweep), convert.tests(tests))

    arms, only = study.settings()["arms"], experiments[0] if len(experiments) == 1 else None
    if any(isinstance(arm, Arm) for arm in experiments) and (optimizer, scorer) != (None, None):
        raise ValueError("beside an `Arm`, give each `optimizer` and `scorer` to its own `Arm`")
    hooks = Hooks(callback).for_new_scorers(scorers)
    if optimizer is not None:
        check_arms(optimizer, arms)
    if scorer is not None:
        scorers.add_arms(scorer, arms)
    for each in (each for each in arms if optimizers and is_custom(each["experiment"])):
        check_custom(each["experiment"], of_arm("optimizer", optimizers, each["name"]))
    hooks.for_study(optimizers or optimizer)
    folder = study.default_folder(None if isinstance(only, Arm) else only) if out is None else out
    with _resumable(folder, hooks, scorers, threads, executor, progress) as call:
        call.compare(study, folder, plots)
    return cast(Study, load(folder))


def resume(
    folder: Source,
    *,
    generations: int | None = None,
    budget: int | None = None,
    placement_budget: int | None = None,
    target: float | None = None,
    optimizer: Optimizers | None = None,
    scorer: ScorerSources | None = None,
    callback: Callback | None = None,
    threads: int | None = None,
    executor: AnyExecutor | None = None,
    progress: bool = True,
    **unknown: Never,
) -> Run | Study:
    """Continue a stopped run or study, or make it end after `generations` in all.

    `budget` and `placement_budget` raise a spent budget, and `target` a met target. The results
    are byte-identical to those of one that was never stopped. If it was made with your own
    `optimizer` or `scorer`, pass a new one of the same kind, or for several arms a dict from each
    one's name. The rest is as in `run`.
    """
    for keyword in unknown:
        advice = f"; it is now `{_RENAMED[keyword]}`" if keyword in _RENAMED else ""
        raise TypeError(f"resume() got an unexpected keyword argument {keyword!r}{advice}")
    limits = (
        optional_count("generations", generations),
        optional_count("budget", budget),
        optional_count("placement_budget", placement_budget),
    )
    if isinstance(target, bool) or not isinstance(target, Real | None):
        raise TypeError(f"`target`: expected a number, not {target!r}")
    hooks = Hooks(callback).for_folder(optimizer, folder)
    scorers = Scorers.for_folder(scorer, folder)
    with _resumable(folder, hooks, scorers, threads, executor, progress) as call:
        call.resume(folder, *limits, target)
    return load(folder)


@contextmanager
def _resumable(
    folder: Source,
    hooks: Hooks,
    scorers: Scorers,
    threads: int | None,
    executor: AnyExecutor | None,
    progress: bool,
) -> Iterator[_native.Call]:
    try:
        with long_call(threads, executor, progress, hooks.native(), scorers) as call:
            yield call
    except KeyboardInterrupt as interrupt:
        more = ", optimizer=..." if hooks.has_optimizer else ""
        more += ", scorer=..." if scorers else ""
        interrupt.add_note(f"To continue: evomino.resume({os.fspath(folder)!r}{more})")
        raise
    hooks.warn_if_unused(folder)
