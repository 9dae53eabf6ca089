"""Checking a folder by playing it again."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from ._arguments import Source
from ._call import long_call
from ._hooks import Hooks, Optimizers
from ._scorers import Scorers, ScorerSources
from ._workers import AnyExecutor


@dataclass(frozen=True, kw_only=True)
class Difference:
    """The first place where a stored file is not what its settings produce.

    Attributes:
        message: All the rest, as a sentence.
        folder: The folder of the file, which may be one run of a study.
        file: The file's name.
        line: Counted from 1, a header included.
        row: In a CSV file, counted from 1 below the header.
        column: In a CSV file, the heading of the first cell that differs.
        stored: That cell, or else the line. It is None if the file or the line is missing.
        reproduced: The same, from the new run.
        cause: Any fault, since fixed, that the stored result rests on, and the version that has it.
    """

    message: str
    folder: Path
    file: str
    line: int
    row: int | None
    column: str | None
    stored: str | None
    reproduced: str | None
    cause: str | None = None


@dataclass(frozen=True, kw_only=True)
class Reproduction:
    """What came of playing so many `runs` again. It counts as true if there is no `difference`."""

    runs: int
    difference: Difference | None

    @property
    def identical(self) -> bool:
        """Whether the results are the same as the stored ones."""
        return self.difference is None

    def __bool__(self) -> bool:
        return self.identical


def reproduce(
    folder: Source,
    *,
    optimizer: Optimizers | None = None,
    scorer: ScorerSources | None = None,
    threads: int | None = None,
    executor: AnyExecutor | None = None,
    progress: bool = True,
) -> Reproduction:
    """Play a run or a study again from its settings, like `evomino reproduce`.

    Nothing in the folder changes. One that is unfinished is checked as far as it got.
    `optimizer` and `scorer` are as for `resume`. See `help(evomino)` for the other arguments.
    """
    hooks, scorers = Hooks().for_folder(optimizer, folder), Scorers.for_folder(scorer, folder)
    with long_call(threads, executor, progress, hooks.native(), scorers) as call:
        runs, found = call.reproduce(folder)
    if found is None:
        return Reproduction(runs=runs, difference=None)
    where, sentence, fields = found
    first = Difference(message=f"{where} differs in {sentence}", folder=where, **fields)
    return Reproduction(runs=runs, difference=first)
