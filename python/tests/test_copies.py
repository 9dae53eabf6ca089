"""Copies and pickles of `Environment`."""

import copy
import pickle

import numpy as np
import pytest

from evomino import Environment, Model
from support import DATA


def future(environment, pieces=8):
    """Plays on, as low as it can, and tells what happened."""
    seen = []
    for _ in range(pieces):
        seen.append((environment.piece, environment.score, environment.features.tobytes()))
        environment.step(environment.afterstates.any(axis=2).sum(axis=1).argmin())
    return seen


def letters(environment, pieces):
    return "".join(piece for piece, *_ in future(environment, pieces))


@pytest.mark.parametrize("source", ["neuro", "nes", "block-battle"])
@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))]
)
def test_a_copy_is_a_separate_game_with_the_same_future(source, clone):
    environment = Environment(source)
    future(environment, 12)
    expected = future(clone(environment))
    assert environment.pieces == 12
    assert future(environment) == expected


def test_the_stored_sample_goes_on_as_its_game_does():
    stored = pickle.loads((DATA / "environment-v1.pickle").read_bytes())
    environment = Environment("block-battle")
    environment.reset(3)
    future(environment, 16)
    assert future(stored) == future(environment)


@pytest.mark.parametrize("keep_preview", [True, False])
def test_a_copy_for_search_keeps_what_was_seen_and_the_bag(keep_preview):
    environment = Environment(set={"game.pieces": "bag"})
    gone, real = letters(environment, 2), letters(environment.copy(), 5)
    copies = (environment.copy(seed=seed, keep_preview=keep_preview) for seed in range(200))
    futures = {letters(each, 5) for each in copies}
    assert all(sorted(gone + each) == sorted("IJLOSTZ") for each in futures)
    assert {each[0] for each in futures} == {real[0]}
    assert len(futures) == (6 if keep_preview else 24)


@pytest.mark.parametrize("name", ["dt-10", "nes"])
def test_an_afterstate_is_the_board_that_its_step_leaves(name):
    environment = Environment(Model(name))
    while environment.lines < 2:
        for placement, afterstate in enumerate(environment.afterstates):
            twin = environment.copy()
            twin.step(placement)
            assert np.array_equal(twin.board, afterstate)
        environment.step(Model(name).score(environment.features).argmax())
