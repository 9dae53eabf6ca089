"""A game as text, or as a picture."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native

_CELL_PIXELS = 16
_MARGIN, _EMPTY, _FILLED, _PIECE, _TO_COME, _WAITING = range(6)
_COLOURS = np.array(
    [[16, 18, 24], [38, 42, 54], [190, 196, 208], [240, 170, 50], [90, 160, 230], [240, 70, 70]],
    np.uint8,
)


def text(
    board: NDArray[np.bool_],
    state: _native.State,
    rules: dict[str, Any],
    lines: int,
    has_attack: bool,
) -> str:
    """Rows of `.` and `#`, and a line for the rest. Empty rows above the visible are left out."""
    top = min([len(board) - rules["height"], *np.flatnonzero(board.any(axis=1))])
    rows = "\n".join("".join(row) for row in np.where(board[top:], "#", "."))
    parts = [
        f"piece {state['piece']}",
        rules.get("hold") and f"hold {state['hold'] or 'empty'}",
        f"next {state['queue']}",
        f"{lines} lines",
    ]
    # Every game keeps its chain, but only a game of attack pays for it.
    if has_attack:
        parts += [
            state["attack"] and f"attack {state['attack']}",
            state["clears_in_a_row"] > 1 and f"combo {state['clears_in_a_row'] - 1}",
            state["back_to_back"] and "back-to-back ready",
            state["waiting_garbage"] and f"waiting garbage {state['waiting_garbage']}",
        ]
    return f"{rows}\n{', '.join(str(part) for part in parts if part)}\n"


def picture(
    board: NDArray[np.bool_], state: _native.State, rules: dict[str, Any], is_modern: bool
) -> NDArray[np.uint8]:
    """The board with the piece in hand above it, as an array of shape (y, x, 3).

    A modern game has its hold and waiting garbage on the left, and its queue on the right.
    """
    is_visible = np.arange(len(board))[::-1, None] < rules["height"]
    stack = np.where(board, _FILLED, np.where(is_visible, _EMPTY, _MARGIN))
    cells = np.vstack([_slot(state["piece"], board.shape[1], _PIECE), stack])
    if is_modern:
        queue = np.vstack([_slot(letter, 5, _TO_COME) for letter in state["queue"]])
        parts = [_slot(state["hold"], 5, _TO_COME), cells, np.pad(queue, ((0, 0), (1, 0)))]
        height, floor = max(map(len, parts)), len(cells)
        cells = np.hstack([np.pad(part, ((0, height - len(part)), (0, 0))) for part in parts])
        cells[floor - min(state["waiting_garbage"], rules["height"]) : floor, 4] = _WAITING
    # A cell's first row and column of pixels are left as a grid line.
    tile = np.pad(np.ones((_CELL_PIXELS - 1,) * 2, int), (1, 0))
    return _COLOURS[np.kron(np.pad(cells, 1), tile).astype(np.intp)]


def _slot(letter: str | None, width: int, colour: int) -> NDArray[np.int_]:
    """Three rows, with a piece in the middle of the upper two."""
    slot = np.full((3, width), _MARGIN)
    if letter:
        x, y = np.transpose(_native.Games.piece_cells(letter))
        slot[1 - y, x + (width - 4) // 2 + (3 - x.max()) // 2] = colour
    return slot
