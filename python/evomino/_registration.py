"""Makes the environment known to Gymnasium."""


def register() -> None:
    """Do nothing if Gymnasium is not installed."""
    try:
        import gymnasium
    except ImportError:
        return
    if "evomino/Tetris-v0" not in gymnasium.registry:
        gymnasium.register(
            "evomino/Tetris-v0",
            entry_point="evomino.envs:TetrisEnv",
            vector_entry_point="evomino.envs:TetrisVectorEnv",
            # A good player would never end. This is the cap of `evaluate`.
            max_episode_steps=100_000,
        )
