import math
import pickle

import numpy as np
import pytest

import evomino
from evomino import Model
from support import command_json

LOW = {"game.height": 7}


def test_evaluate_gives_the_figures_of_the_command():
    result = evomino.evaluate("dt-10", games=40, seed=5, set=LOW)
    told = command_json("eval", "dt-10", "--games", 40, "--seed", 5, "--set", "game.height=7")
    assert (result.mean_lines, result.pieces) == (told["mean_lines"], told["pieces"])
    assert list(result.lines_per_death_ci) == told["lines_per_death_ci"]
    assert result.table.lines.sum() == result.lines


def test_a_player_that_never_died_has_only_a_lower_bound():
    result = evomino.evaluate("dt-20", games=3, max_pieces=1e2)
    assert (result.lines_per_death, result.lines_per_death_ci[1]) == (None, math.inf)


def test_estimate_gives_the_figures_of_the_command():
    result = evomino.estimate(Model("dt-10"), precision=0.5, set={"game.height": 10})
    words = "eval dt-10 --splitting --precision 0.5 --set game.height=10"
    told = command_json(*words.split())
    assert (list(result.mean_lines_ci), result.pieces) == (told["mean_lines_ci"], told["pieces"])


def test_weights_survive_files_and_pickles_bit_for_bit():
    random = np.random.default_rng(0)
    weights = np.float32(random.normal(size=29) * 10.0 ** random.integers(-44, 37, 29))
    model = Model("neuro").with_weights(weights)
    model.save("mine.json")
    for copy in (Model("mine.json"), pickle.loads(pickle.dumps(model)), Model(model)):
        assert copy.weights.tobytes() == weights.tobytes()
        assert copy == model


def test_weights_cannot_be_changed_in_vain():
    with pytest.raises(ValueError, match="read-only"):
        Model("dt-10").weights[0] = 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Model("dt-10").with_weights([1, 2]), "2 given, but 9 inputs"),
        (lambda: Model("dt-10").with_weights([1e300] * 9), "number 1 is not finite"),
        (lambda: Model("dt-10").with_weights(np.ones((3, 3))), "expected a vector"),
        (lambda: Model("dt-10", generation=1), "has no generations"),
        (lambda: Model.from_json("{"), "line 1"),
        (lambda: evomino.evaluate("dt-10", games=0), "`games`: 0 is not in 1 to"),
        (lambda: evomino.evaluate("dt-10", games=1.5), "`games`: 1.5 is not a whole number"),
        (lambda: evomino.evaluate("dt-10", seed=math.nan), "`seed`: nan is not a whole number"),
        (lambda: evomino.estimate("dt-10", precision=math.nan), "`precision`"),
        (lambda: evomino.estimate("dt-10", danger="cluter"), "clutter"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
