"""The table of the runs and studies in some folders."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from . import _native
from ._arguments import Source
from ._tables import table

if TYPE_CHECKING:
    import pandas as pd


def runs(*folders: Source) -> pd.DataFrame:
    """List the runs and studies in some folders, or else in `results/runs`, like `evomino runs`.

    Each has a row, with its `folder`, `kind`, `name`, `state`, `seed` and `result`, and then a
    column for each setting that differs, under its whole key. A damaged one names its `problem`.
    """
    return table(_native.list_runs([Path(folder) for folder in folders]))
