"""Scorers and operators for the tests. As a script, it is a run of them that is killed."""

import os
import signal
import sys

import numpy as np

import evomino
from support import SMALL


class Network:
    """The built-in network of five inputs, with its weights in the same order."""

    def __init__(self, units=4):
        self.units = units
        self.layer_sizes = [6 * units, units + 1]
        self.weight_count = sum(self.layer_sizes)

    def __call__(self, weights, inputs):
        first = weights[:, : 6 * self.units].reshape(-1, self.units, 6)
        last = weights[:, None, 6 * self.units :]
        hidden = np.maximum(first[..., :5] @ inputs.swapaxes(1, 2) + first[..., 5:], 0)
        return (last[..., :-1] @ hidden + last[..., -1:])[:, 0]


class Linear:
    """It adds in the engine's own order, and so gives the same bits as the built-in one."""

    def __init__(self, weight_count=5):
        self.weight_count = weight_count

    def __call__(self, weights, inputs):
        return sum(weights[:, None, at] * inputs[..., at] for at in range(self.weight_count))


def cauchy(child, rng, scale=0.05):
    return child + scale * rng.standard_cauchy(len(child))


def blend(first, second, rng):
    return first + np.random.uniform() * (second - first)


def run_all(out, **options):
    optimizer = evomino.GeneticAlgorithm(mutate=cauchy, crossover=blend)
    settings = SMALL | {"training.generations": 6, "player.lookahead": 1, "fitness.max_pieces": 99}
    settings |= {"champion.max_pieces": 200}
    return evomino.run(scorer=Network(), optimizer=optimizer, set=settings, out=out, **options)


if __name__ == "__main__":

    def die(row):
        if row["generation"] == 4:
            os.kill(os.getpid(), signal.SIGKILL)

    run_all(sys.argv[1], callback=die)
