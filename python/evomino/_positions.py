"""A position, as the engine reads it."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import count


def drawing(board: str | ArrayLike) -> str:
    """A board as text."""
    if isinstance(board, str):
        return board
    cells = np.asarray(board)
    if cells.ndim not in (1, 2) or cells.dtype.kind not in "biuf":
        raise ValueError("`board`: expected text with rows of `.` and `#`, or a matrix of numbers")
    return "\n".join(" ".join(map(str, row)) for row in np.atleast_2d(cells).astype(float))


def around(
    queue: str | None,
    hold: str | None,
    clears_in_a_row: int,
    back_to_back: bool,
    waiting_garbage: int,
) -> dict[str, Any]:
    """What a move depends on, besides the board and the piece in hand."""
    return {
        "queue": queue or "",
        "hold": hold,
        "clears_in_a_row": count("clears_in_a_row", clears_in_a_row, range(256)),
        "back_to_back": bool(back_to_back),
        "waiting_garbage": count("waiting_garbage", waiting_garbage, range(256)),
    }
