"""`Fitness` and `Environment` are held to what the engine's own runs record."""

import numpy as np
import pytest

import evomino
from evomino import Environment, Fitness, Model
from support import SMALL


def test_a_leader_has_the_fitness_that_its_run_recorded(small_run):
    fitness = Fitness(small_run.folder, set={"fitness.max_pieces": 500})
    rows = small_run.generations.query("max_pieces == 500")
    assert len(rows) > 1
    for row in rows.itertuples():
        leader = Model(small_run.folder, generation=row.generation)
        assert fitness([leader.weights]).tolist() == [row.best_fitness]
        assert fitness.model(leader.weights).game == leader.game


def test_matches_are_played_against_the_last_best_row():
    start = Model("dt-20")
    fitness = Fitness("block-battle", set={"player": start.player, "fitness.games": 10})
    assert fitness([-start.weights]).tolist() == [0]
    assert fitness([start.weights]).tolist() == [1]
    assert 0 < fitness([start.weights])[0] < 1


def test_rows_are_judged_apart_however_the_matrix_is_laid_out():
    fitness = Fitness("linear", set=SMALL)
    members = np.asfortranarray(np.random.default_rng(1).normal(-1, 1, (8, fitness.weight_count)))
    together, pieces = fitness(members), fitness.pieces
    assert len(set(together)) > 3
    assert [fitness([row], generation=1)[0] for row in members] == together.tolist()
    assert fitness.pieces == 2 * pieces
    assert fitness(members).tolist() != together.tolist()
    assert fitness(members[:0]).shape == (0,)


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([0.0] * 5, "a row per member"),
        ([[0.0] * 4], "row 0: `weights`: 4 given"),
        ([[0.0] * 5, [np.nan] * 5], "row 1: `weights`: number 1 is not finite"),
    ],
)
def test_bad_members_are_named(weights, message):
    with pytest.raises(ValueError, match=message):
        Fitness("linear")(weights)


@pytest.mark.parametrize("inputs", ["raw", "scaled"])
def test_greedy_play_repeats_the_games_of_the_engine(inputs):
    # Scaled inputs are rounded, so the weights must leave no near ties.
    model = Model("dellacherie", set={"game.height": 7, "player.inputs": inputs})
    model = model.with_weights(model.weights * np.sqrt([2, 3, 5, 7, 11, 13]))
    environment = Environment(model)
    for game in evomino.evaluate(model, games=5).table.itertuples():
        features, lines, is_over = environment.reset(game.seed), 0, False
        while not is_over:
            scores = np.where(environment.fatal, -np.inf, (features * model.weights).sum(axis=1))
            features, cleared, is_over = environment.step(scores.argmax())
            lines += cleared
        tally = (lines, environment.lines, environment.score, environment.pieces)
        assert tally == (game.lines, game.lines, game.score, game.pieces)


def test_the_board_is_the_afterstate_that_was_chosen():
    environment = Environment(set={"player.features": ["column_heights"], "game.width": 6})
    assert environment.inputs == [f"column_heights[{x}]" for x in range(6)]
    for placement in (0, 4, 2):
        heights, preview = environment.features[placement], environment.preview
        environment.step(placement)
        board = environment.board
        assert np.array_equal(np.logical_or.accumulate(board).sum(axis=0), heights)
        assert (board.shape, environment.piece) == ((20, 6), preview)


def test_an_impossible_step_is_refused():
    environment = Environment()
    for placement in (-1, len(environment.features)):
        with pytest.raises(ValueError, match="there is no placement"):
            environment.step(placement)
    while not environment.is_over:
        environment.step(0)
    with pytest.raises(ValueError, match="the game is over"):
        environment.step(0)
