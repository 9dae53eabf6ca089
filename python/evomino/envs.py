"""The classes behind `gymnasium.make("evomino/Tetris-v0")` and `gymnasium.make_vec`."""

from ._single_env import TetrisEnv
from ._vector_env import TetrisVectorEnv

__all__ = ["TetrisEnv", "TetrisVectorEnv"]
