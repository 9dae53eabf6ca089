"""Times the evolution of a NumPy network on one thread, in processor time, taking turns.

Run `OPENBLAS_NUM_THREADS=1 python python/tests/scorer_speed.py`. It is a benchmark, not a test.
"""

import statistics
import tempfile
import time

import gymnasium
import numpy as np

import evomino
from parts import Network

GAMES = 5
SETTINGS = {"game.height": 8, "player.lookahead": 0, "fitness.games": GAMES}
SETTINGS |= {"training.generations": 20}


def evolve(seed, **own):
    """A whole run. Validation and the test take time, but their decisions are not counted."""
    with tempfile.TemporaryDirectory() as out:
        options = {"threads": 1, "progress": False, "plots": False}
        run = evomino.run(seed=seed, set=SETTINGS, out=out, **options, **own)
    return run.generations.pieces.iloc[-1]


def by_hand(seed):
    """The quickest kind of loop: a game that ends begins again, so that none stands idle."""
    began, pieces, scorer, rng = time.process_time(), 0, Network(), np.random.default_rng(seed)
    envs = gymnasium.make_vec("evomino/Tetris-v0", 200 * GAMES, set=SETTINGS)
    members = rng.uniform(-1, 1, (200, 29)).astype(np.float32)
    for generation in range(10):
        features, info = envs.reset(seed=seed + generation)
        lines = np.zeros(envs.num_envs)
        for _ in range(100):
            scores = scorer(members, features.reshape(200, -1, 5)).reshape(envs.num_envs, -1)
            actions = np.where(info["action_mask"], scores, -np.inf).argmax(axis=1)
            features, rewards, terminated, _, info = envs.step(actions)
            lines += rewards
            pieces += envs.num_envs - np.count_nonzero(terminated)
        best = np.argsort(-lines.reshape(200, GAMES).sum(axis=1))[:40]
        members = (members[best].repeat(5, 0) + rng.normal(0, 0.1, (200, 29))).astype(np.float32)
    return pieces / (time.process_time() - began)


def rate(seed, **own):
    began = time.process_time()
    return evolve(seed, **own) / (time.process_time() - began)


if __name__ == "__main__":
    evolve(0)
    ways = {
        "the built-in network": rate,
        "the same in NumPy": lambda seed: rate(seed, scorer=Network),
        "a loop over make_vec": by_hand,
    }
    rounds = [{name: way(seed) for name, way in ways.items()} for seed in (1, 2, 3)]
    for name in ways:
        print(f"{name}: {statistics.median(each[name] for each in rounds):,.0f} decisions a second")
