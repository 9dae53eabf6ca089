"""Times the environments under one NumPy policy, in processor time, taking turns.

Run `python python/tests/environment_speed.py`. It is a benchmark, not a test.
"""

import statistics
import time

import numpy as np

import evomino

ID = "evomino/Tetris-v0"


def plain(model):
    environment, weights = evomino.Environment(model), model.weights
    features = environment.reset(1)
    while True:
        scores = np.where(environment.fatal, -np.inf, features @ weights)
        features, _, is_over = environment.step(scores.argmax())
        if is_over:
            features = environment.reset(environment.pieces)
        yield 1


def with_tables(model, way):
    """A network with thousands of inputs, which are written out, listed sparsely or left unread."""
    environment = evomino.Environment(model)
    features = environment.reset(1)
    while True:
        scores = model.score(features) if way == "step" else environment.scores
        action = np.where(environment.allowed, scores, -np.inf).argmax()
        if way == "step":
            features = environment.step(action)[0]
        else:
            environment.play(action)
        if environment.is_over:
            features = environment.reset(environment.pieces)
        if way == "sparse_features":
            _ = environment.sparse_features
        yield 1


def single(model):
    import gymnasium

    env, weights = gymnasium.make(ID, source=model), model.weights
    features, info = env.reset(seed=1)
    while True:
        scores = np.where(info["action_mask"], features @ weights, -np.inf)
        features, _, terminated, truncated, info = env.step(scores.argmax())
        if terminated or truncated:
            features, info = env.reset()
        yield 1


def vector(model, games):
    import gymnasium

    envs, weights = gymnasium.make_vec(ID, games, source=model), model.weights
    features, info = envs.reset(seed=1)
    while True:
        scores = np.where(info["action_mask"], features @ weights, -np.inf)
        features, _, terminated, truncated, info = envs.step(scores.argmax(axis=1))
        # A game that has ended spends its next step on a reset.
        yield games - np.count_nonzero(terminated | truncated)


def rate(steps, seconds=0.3):
    """Pieces placed in a second."""
    began, pieces = time.process_time(), 0
    while (spent := time.process_time() - began) < seconds:
        pieces += sum(next(steps) for _ in range(20))
    return pieces / spent


if __name__ == "__main__":
    model = evomino.Model("dt-20")
    ways = {"Environment": plain(model), "gymnasium.make": single(model)}
    ways |= {f"make_vec, {games} games": vector(model, games) for games in (16, 64, 256, 1024)}
    for way in ("step", "sparse_features", "scores"):
        ways[f"neural-8, by {way}"] = with_tables(evomino.Model("neural-8"), way)
    rounds = [{name: rate(steps) for name, steps in ways.items()} for _ in range(7)]
    for name in ways:
        print(f"{name}: {statistics.median(each[name] for each in rounds):,.0f} pieces a second")
