"""What every long call has: somewhere to play, and a progress bar."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from . import _native
from ._arguments import optional_count
from ._scorers import Scorers
from ._workers import AnyExecutor, workers_of

_log = logging.getLogger("evomino")
# A bar that is gone in a moment is only a flicker.
_DELAY_SECONDS = 1.0


@contextmanager
def long_call(
    threads: int | None,
    executor: AnyExecutor | None,
    progress: bool,
    hooks: _native.Hooks | None = None,
    scorers: Scorers | None = None,
) -> Iterator[_native.Call]:
    """Yield a call for one piece of work."""
    threads = optional_count("threads", threads)
    scorers = scorers or Scorers()
    workers = None if executor is None else workers_of(executor, threads).carrying(scorers)
    # Not at the top, so that the command and the workers start sooner.
    from tqdm import tqdm

    with tqdm(
        disable=not progress,
        leave=False,
        delay=_DELAY_SECONDS,
        miniters=0,
        bar_format="{desc} |{bar:24}| {elapsed}{postfix}",
    ) as bar:

        def show(step: str, jobs: tuple[int, int], pieces: int, warnings: list[str]) -> None:
            for warning in warnings:
                with tqdm.external_write_mode():
                    _log.warning(warning)
            if progress:
                bar.n, bar.total = jobs[0], max(*jobs, 1)
                bar.set_description_str(step or "playing", refresh=False)
                bar.set_postfix_str(f"{pieces:,} pieces", refresh=False)
                bar.update(0)

        with scorers.raising():
            yield _native.Call(threads, workers, show, hooks, scorers or None)
