"""The engine's CSV, as pandas tables."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

# An arm may be called "1" or "None".
_NAMES = ("arm", "a", "b", "winner")


def table(csv: str) -> pd.DataFrame:
    """Read every number bit for bit. With no rows there are no columns."""
    # Not at the top: it takes longer to import than many a command takes to run.
    import pandas as pd

    if not csv:
        return pd.DataFrame()
    # Later versions are exact by default, and warn if asked to be.
    is_old = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
    exactly: dict[str, Any] = {"float_precision": "round_trip"} if is_old else {}
    frame: pd.DataFrame = pd.read_csv(
        io.StringIO(csv),
        dtype=dict.fromkeys(_NAMES, str),
        keep_default_na=False,
        na_values=[""],
        **exactly,
    )
    return frame
