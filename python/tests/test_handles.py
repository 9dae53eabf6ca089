"""Models, runs and studies as values, and their tables and settings against the files."""

import copy
import json
import pickle
import tomllib

import numpy as np
import pandas as pd
import pytest

import evomino
from evomino import Model
from support import SMALL


def read_csv(path):
    names = dict.fromkeys(["arm", "a", "b", "winner"], str)
    return pd.read_csv(path, dtype=names, keep_default_na=False, na_values=[""])


def test_frames_and_settings_are_what_the_files_hold():
    more = {"training.start": "lee", "player.features": Model("lee").player["features"]}
    study = evomino.compare("linear", sweep={"game.width": [6, 7]}, seeds=2, set=SMALL | more)
    run = evomino.load(next(study.folder.glob("runs/*/*")))
    tables = {study: "runs curves test_games arms verdicts", run: "generations games"}
    for result, names in tables.items():
        for name in names.split():
            stored = read_csv(result.folder / f"{name}.csv")
            pd.testing.assert_frame_equal(getattr(result, name), stored, rtol=1e-14)
    assert study.settings == tomllib.loads((study.folder / "study.toml").read_text())
    file = tomllib.loads((run.folder / "experiment.toml").read_text())
    # It says where the settings came from, and is none itself.
    del file["origin"]
    assert run.settings == file


@pytest.mark.parametrize("name", ["neuro", "nes", "block-battle"])
def test_a_models_settings_are_those_of_its_file(name):
    model = Model(name)
    file = json.loads(model.to_json())
    assert (model.game, model.player) == (file["game"], file["player"])


def test_an_arm_keeps_its_name(tmp_path):
    arms = (f'[[arms]]\nname = "{name}"\nexperiment = "linear"\n' for name in ("+hidden", "1"))
    (tmp_path / "study.toml").write_text("".join(arms))
    study = evomino.compare("study.toml", seeds=1, set=SMALL)
    assert study.runs.arm.tolist() == ["+hidden", "1"]


def test_a_model_is_a_value():
    model = Model("dt-10").with_weights(np.zeros(9))
    copies = [copy.copy(model), copy.deepcopy(model), pickle.loads(pickle.dumps(model))]
    assert {model, *copies, Model.from_json(model.to_json())} == {model}
    assert model != model.with_weights(-model.weights)
    assert model != Model(model, set={"game.height": 9})
    assert repr(Model("dt-10")).startswith("<Model 'dt-10': 9-1 on 10x")


def released(kind, state):
    """What comes of loading a pickle that holds these attributes."""

    class Released:
        def __reduce__(self):
            return object.__new__, (kind,), state

    return pickle.loads(pickle.dumps(Released()))


def test_a_model_that_was_pickled_as_its_text_loads():
    assert released(Model, {"_json": Model("lee").to_json()}) == Model("lee")


def test_a_fitness_that_was_pickled_with_its_text_goes_on(small_run):
    fitness = evomino.Fitness(small_run)
    members = np.random.default_rng(0).normal(size=(5, fitness.weight_count))
    fitness(members)
    state = {key: value for key, value in vars(fitness).items() if key != "_experiment"}
    state["_settings"] = (small_run.folder / "experiment.toml").read_text()
    state["_leader"] = state["_leader"].tolist()
    assert released(evomino.Fitness, state)(members).tolist() == fitness(members).tolist()


def test_a_run_that_was_pickled_without_members_has_none(small_run):
    newer = ("members", "archive")
    run = released(evomino.Run, {k: v for k, v in vars(small_run).items() if k not in newer})
    assert run.members.empty
    assert run.archive.empty
    assert run.champion == small_run.champion


@pytest.mark.parametrize("name", ["model.json", "model.toml"])
def test_a_saved_model_loads(name):
    Model("neuro").save(name)
    assert Model(name) == Model("neuro")


def test_a_fitness_can_be_sent_to_another_process():
    fitness = evomino.Fitness("linear", set=SMALL)
    members = np.random.default_rng(0).normal(size=(5, fitness.weight_count))
    assert pickle.loads(pickle.dumps(fitness))(members).tolist() == fitness(members).tolist()


def test_a_run_serves_as_its_folder_even_if_that_is_named_like_a_preset():
    run = evomino.run("linear", set=SMALL, out="neuro")
    assert Model(run) == run.champion == evomino.load(run).champion
    assert evomino.evaluate(run, games=3) == evomino.evaluate(run.champion, games=3)
    assert evomino.Fitness(run).weight_count == len(run.champion.weights)
    assert evomino.Environment(run).board.shape == (7, 10)
    assert len(evomino.resume(run, generations=5).generations) == 5
    assert len(evomino.run(run, out=run, set={"training.generations": 6}).generations) == 6


def test_a_run_or_a_model_is_a_start(small_run):
    for start in (small_run, small_run.champion):
        run = evomino.run("linear", set=SMALL | {"training.start": start})
        weights = np.float32(run.settings["training"]["start_weights"])
        assert np.array_equal(weights, small_run.champion.weights)


def test_a_sweep_of_models_is_the_same_study_each_time(small_run):
    sweep = {"training": {"start": [small_run.champion, Model(small_run, generation=1)]}}
    first, again = (evomino.compare("linear", sweep=sweep, seeds=1, set=SMALL) for _ in range(2))
    assert first.arms.arm.tolist() == ["linear start=#1", "linear start=#2"]
    assert again.folder == first.folder
