"""Why a player moves as it does."""

from __future__ import annotations

import html
from dataclasses import dataclass
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from ._arguments import Source
from ._model import Model
from ._positions import around, drawing
from ._scorer import ScorerSource
from ._scorers import Scorers
from ._settings import Settings
from ._tables import table

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Explanation:
    """Every placement of a piece, as a player sees it. The rows are in the order that breaks ties.

    Attributes:
        chosen: The row that is played.
        placements: A row per placement: its `turns` and `column`, which a skip lacks; whether it
            is a `spin`, and whether that is a `mini`; whether it is `fatal`; whether it is
            `excluded` by the shortlist or the reaction time; the scorer's `score`; its `value`,
            which takes lookahead in; its `cells` as (x, y), with y = 0 the floor; its `piece`,
            which is another one through the hold; and the `keys` that make it.
        features: The same rows, with a column per input. The values are not scaled.
        review: The text of `evomino explain`, whose columns and rows count from 1.
    """

    chosen: int
    placements: pd.DataFrame
    features: pd.DataFrame
    review: str = ""

    def _repr_html_(self) -> str:
        return f'<pre style="line-height: 1.15">{html.escape(self.review)}</pre>'

    def __repr__(self) -> str:
        return f"<Explanation: row {self.chosen} of {len(self.placements)} placements is played>"


def explain(
    model: Model | Source,
    board: str | ArrayLike,
    piece: str,
    *,
    next: str | None = None,
    hold: str | None = None,
    clears_in_a_row: int = 0,
    back_to_back: bool = False,
    waiting_garbage: int = 0,
    set: Settings | None = None,
    scorer: ScorerSource | None = None,
) -> Explanation:
    """Weigh every placement of `piece`, a letter, like `evomino explain`.

    `board` is text with rows of `.` and `#`, a fumen, or a matrix with 0 for an empty cell, such
    as `Environment.board`. The top row comes first, and rows left out at the top are empty. `next`
    is a letter or a queue such as "TSZIO", and without it there is no lookahead. `hold` and the
    three after it are as `Environment` has them. `Model` takes `model`, `set` and `scorer`.
    """
    import pandas as pd

    model, scorers = Model(model, set=set, scorer=scorer), Scorers()
    situation = around(next, hold, clears_in_a_row, back_to_back, waiting_garbage)
    with scorers.raising():
        found, inputs = (
            model._ready(scorers).explain(drawing(board), piece, situation),
            model.inputs,
        )
    lists = {"cells": found["cells"], "piece": found["pieces"], "keys": found["keys"]}
    return Explanation(
        chosen=found["chosen"],
        review=found["review"],
        placements=table(found["placements"] | lists),
        features=pd.DataFrame(found["features"].reshape(-1, len(inputs)), columns=inputs),
    )
