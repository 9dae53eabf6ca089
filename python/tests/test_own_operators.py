"""The genetic algorithm with operators of your own, and the settings of your own parts."""

import functools

import numpy as np
import pytest

import evomino
from evomino import Arm, GeneticAlgorithm
from optimizers import OWN, Climber
from parts import blend, cauchy
from support import SMALL, command, generations_in, results

PLAY = ["generations.csv", "leaders.csv", "games.csv"]


def run(out, more=None, **options):
    return evomino.run(set=SMALL | (more or {}), out=out, plots=False, **options)


def test_all_else_is_equal():
    idle = GeneticAlgorithm(mutate=lambda child, rng: child + 0 * rng.normal())
    still = run("still", {"evolution.ga.mutation_rate": 0})
    assert results(run("idle", optimizer=idle), PLAY) == results(still, PLAY)
    first = GeneticAlgorithm(crossover=lambda first, second, rng: first)
    uncrossed = run("uncrossed", {"evolution.ga.crossover": "none"})
    assert results(run("first", optimizer=first), PLAY) == results(uncrossed, PLAY)
    assert results(run("plain", optimizer=GeneticAlgorithm())) == results(run("built-in"))
    wild = run("wild", optimizer=GeneticAlgorithm(mutate=lambda child, rng: child * 1e3))
    assert np.abs(evomino.Model(wild, generation=4).weights).max() <= 1


def test_the_operators_are_stored_by_name_and_needed_again():
    mine = GeneticAlgorithm(mutate=functools.partial(cauchy, scale=0.3))
    done = run("run", optimizer=mine)
    evolution = done.settings["evolution"]
    assert (evolution["optimizer"], evolution["ga"]["mutation"]) == ("ga", "custom")
    assert evolution["custom"] == {"mutate": "cauchy", "scale": 0.3}
    assert evomino.reproduce(done, optimizer=GeneticAlgorithm(mutate=cauchy))
    with pytest.raises(ValueError, match="pass a new one"):
        evomino.resume(done)
    with pytest.raises(ValueError, match="`mutate` was 'cauchy', but this one has 'none'"):
        evomino.resume(done, optimizer=GeneticAlgorithm(crossover=blend))
    with pytest.raises(ValueError, match=r"`scale` was 0\.3, but this one has 0\.05"):
        run("run", optimizer=GeneticAlgorithm(mutate=cauchy))
    assert "only a program that supplies it" in command("resume", "run").stderr


def test_an_operator_takes_its_settings_from_a_file_unless_the_caller_chose_them():
    wide, wider = (functools.partial(cauchy, scale=scale) for scale in (0.3, 0.6))
    file = run("run", optimizer=GeneticAlgorithm(mutate=wide)).folder / "experiment.toml"
    for mutate, scale in [(cauchy, 0.3), (wider, 0.6)]:
        again = evomino.run(file, optimizer=GeneticAlgorithm(mutate=mutate), plots=False)
        assert again.settings["evolution"]["custom"]["scale"] == scale


def test_operators_that_differ_only_in_an_array_share_no_folder():
    arrays = [functools.partial(cauchy, scale=np.full(29, scale)) for scale in (0.1, 0.2)]
    first, second = (run(None, optimizer=GeneticAlgorithm(mutate=it)) for it in arrays)
    assert first.folder != second.folder
    with pytest.raises(ValueError, match="whose `mutate` was"):
        evomino.resume(first, optimizer=GeneticAlgorithm(mutate=arrays[1]))


@pytest.mark.parametrize(
    ("mutate", "kind", "message"),
    [
        (lambda child, rng: None, ValueError, "`mutate` must return 29 weights, not None"),
        (lambda child, rng: child[1:], ValueError, r"not an array of shape \(28,\)"),
        (lambda child, rng: child * np.nan, ValueError, r"gave NaN at \[0\]"),
        (lambda child, rng: {}["mine"], KeyError, "mine"),
    ],
)
def test_a_fault_is_named_and_finished_generations_stay(mutate, kind, message):
    with pytest.raises(kind, match=message):
        run("run", optimizer=GeneticAlgorithm(mutate=mutate))
    assert generations_in("run") == 1


def test_the_settings_of_an_operator_are_swept():
    arm = Arm(optimizer=GeneticAlgorithm(mutate=cauchy))
    study = evomino.compare(arm, sweep={"evolution.custom.scale": [0.01, 1]}, seeds=1, set=SMALL)
    assert study.arms.arm.tolist() == ["cauchy scale=0.01", "cauchy scale=1"]
    wide = run("wide", optimizer=GeneticAlgorithm(mutate=functools.partial(cauchy, scale=1.0)))
    assert results(sorted(study.folder.glob("runs/*/*"))[1], PLAY) == results(wide, PLAY)
    assert "no effect" not in study.conclusion.replace("mutation_scale` have no effect", "")
    assert evomino.reproduce(study, optimizer=arm.optimizer)
    with pytest.raises(ValueError, match=r"`evolution\.custom\.scal`: the optimizer has no such"):
        evomino.compare(arm, sweep={"evolution.custom.scal": [1, 2]}, set=SMALL)


class Stepping(Climber):
    def __init__(self, weight_count, sigma=0.5):
        super().__init__(weight_count)
        self.sigma = sigma

    def step_size(self):
        return self.sigma


@pytest.mark.parametrize("optimizer", [Stepping, Stepping(5)])
def test_the_settings_of_an_optimizer_are_swept(optimizer):
    arm, sweep = Arm("linear", optimizer=optimizer), {"evolution.custom.sigma": [0.1, 2]}
    study = evomino.compare(arm, sweep=sweep, seeds=1, set=OWN, plots=False)
    assert study.curves.groupby("arm").step_size.max().tolist() == [0.1, 2]
    stored = [each["experiment"]["evolution"]["custom"] for each in study.settings["arms"]]
    assert stored == [{"sigma": 0.1}, {"sigma": 2}]
    longer = evomino.resume(study, generations=5, optimizer=optimizer)
    assert longer.curves.query("generation == 5").step_size.tolist() == [0.1, 2]
    # Further tests need no optimizer, since nothing is trained.
    assert len(evomino.compare(study, tests={"low": {"game.height": 5}}).transfer) == 2
