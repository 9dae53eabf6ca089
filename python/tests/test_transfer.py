"""Further tests, runs without a test, and games from a position."""

import pickle

import numpy as np
import pytest

import evomino
from support import SMALL


def test_a_finished_study_takes_further_tests_in_its_own_folder():
    study = evomino.compare("linear", "neuro", seeds=3, set=SMALL, out="study", plots=False)
    assert study.transfer.empty
    rows, tests = [], {"Same": {}, "10x5": {"game": {"height": 5}}}
    tested = evomino.compare(study, tests=tests, callback=rows.append)
    assert (rows, tested.folder.resolve()) == ([], study.folder.resolve())
    assert tested.transfer.columns[:5].tolist() == ["arm", "test", "iqm", "low", "high"]
    matrix = tested.transfer.pivot(index="arm", columns="test", values="iqm")
    assert matrix["Same"].tolist() == study.arms.interquartile_mean.tolist()
    assert (matrix["10x5"] < matrix["Same"]).all()
    assert evomino.plot(tested, figure="transfer").names == ["transfer"]

    found = evomino.evaluate(study, games=7, set={"game.height": 5})
    first = evomino.evaluate(study.folder / "runs/1-linear/seed-1", games=7, set={"game.height": 5})
    assert (found.runs.figure[0], len(found.games)) == (first.lines_per_death, 42)


def test_a_run_without_a_test_has_the_validation_of_one_with(small_run):
    untested = evomino.run("linear", set=SMALL | {"champion.test_games": 0})
    assert (untested.finished, untested.test, len(untested.games)) == (True, None, 0)
    assert untested.validation == small_run.validation > 0
    assert untested.champion == small_run.champion
    assert "has had no test" in untested._repr_html_()
    assert evomino.reproduce(untested)


@pytest.mark.parametrize("name", ["dt-10", "neural-8", "evolved-modern", "columns"])
def test_an_environment_starts_from_the_position_of_another(name):
    model = evomino.Model(name, set={"player.lookahead": 0})
    game, other = evomino.Environment(model), evomino.Environment(model)
    for _ in range(12):
        game.play(np.where(game.allowed, game.scores, -np.inf).argmax())
    position = {"board": game.board, "piece": game.piece, "next": game.queue, "hold": game.hold}
    position |= {"clears_in_a_row": game.clears_in_a_row, "back_to_back": game.back_to_back}
    assert np.array_equal(other.reset(5, **position), game.features)
    assert (other.pieces, other.queue) == (0, game.queue)
    assert np.array_equal(pickle.loads(pickle.dumps(other)).scores, game.scores)
    assert np.allclose(game.scores, model.score(game.features), atol=1e-3)

    columns, values = game.sparse_features
    dense = np.zeros_like(game.features)
    np.add.at(dense, (np.arange(len(dense))[:, None], columns), values)
    assert np.array_equal(dense, game.features)


def test_a_position_is_checked():
    game = evomino.Environment()
    assert len(game.reset(1, piece="O")) == 9
    game.reset(1, board="######....", piece="I")
    assert max(game.copy().play(row) for row in range(17)) == 1
    for position, message in [({"board": "#" * 10}, "full"), ({"hold": "T"}, "no hold")]:
        with pytest.raises(ValueError, match=message):
            game.reset(1, **position)
