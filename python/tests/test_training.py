import csv
import logging
from pathlib import Path

import numpy as np
import pytest

import evomino
from support import SMALL, command, command_json, flags, results


def test_a_run_has_the_folder_and_the_bytes_that_the_command_gives():
    told = command_json("run", "neuro", "--seed", 3, *flags(SMALL))
    moved = Path(told["folder"]).rename("by-command")
    run = evomino.run(seed=3, set=SMALL, threads=1)
    assert run.folder == Path(told["folder"])
    assert results(run.folder) == results(moved)
    assert run.test.mean_lines == told["test"]["mean_lines"]
    assert run.champion_generation == told["champion_generation"]


def test_the_tables_are_the_files(small_run):
    run = evomino.load(small_run.folder)
    for name in ("generations", "games"):
        header, *rows = csv.reader((run.folder / f"{name}.csv").read_text().splitlines())
        table = getattr(run, name)
        assert table.columns.tolist() == header
        for column in table.select_dtypes("number"):
            stored = [float(row[header.index(column)] or "nan") for row in rows]
            np.testing.assert_array_equal(table[column], stored)
    assert run.champion == evomino.Model(run.folder)
    assert run.settings["evolution"]["population"] == 30


def test_a_run_made_in_steps_equals_a_straight_one(small_run):
    first = evomino.run("linear", set=SMALL | {"training.generations": 2}, out="steps")
    assert len(first.generations) == 2
    assert results(evomino.resume("steps", generations=4).folder) == results(small_run.folder)


def test_settings_may_be_nested_and_hold_numpy_values_paths_and_tables(small_run):
    start = Path('a "quoted" name.json')
    small_run.champion.save(start)
    more = {
        "name": "naïve = #1",
        "player": {"hidden": np.array([3]), "skip": np.True_, "inputs": "raw"},
        "fitness": {"max_pieces": 1e3},
        "training.start": start,
        "stages": [{"generations": np.int64(1), "height": 6}],
    }
    settings = evomino.run("linear", set=SMALL | more).settings
    assert (settings["name"], settings["player"]["hidden"]) == ("naïve = #1", [3])
    assert settings["fitness"]["max_pieces"] == 1000
    assert settings["stages"] == [{"generations": 1, "height": 6}]
    assert np.array_equal(
        np.float32(settings["training"]["start_weights"][-5:]), small_run.champion.weights
    )


def test_a_study_says_what_the_command_says_and_can_be_extended():
    study = evomino.compare("linear", "neuro", seeds=2, set=SMALL)
    told = command_json("compare", "linear", "neuro", "--seeds", 2, "--out", "b", *flags(SMALL))
    assert results(study.folder, ["runs.csv"]) == results("b", ["runs.csv"])
    assert study.verdicts.p_value.tolist() == [each["p_value"] for each in told["verdicts"]]
    assert study.verdicts.winner.isna().all()
    assert study.conclusion.startswith(f"linear has {told['verdicts'][0]['ratio']:.2f} times")
    assert "beats" not in study.conclusion
    assert evomino.resume(study.folder, generations=5).curves.generation.max() == 5


def test_a_study_that_is_half_done_has_runs_but_no_verdict():
    study = evomino.compare("linear", "neuro", seeds=1, set=SMALL)
    next(study.folder.glob("runs/2-*/*/summary.json")).unlink()
    half = evomino.load(study.folder)
    assert (half.finished, half.runs.arm.tolist(), half.verdicts.empty) == (False, ["linear"], True)


def test_warnings_are_logged(caplog):
    with caplog.at_level(logging.WARNING, "evomino"):
        evomino.run("linear", set=SMALL | {"fitness.max_pieces": 3})
    assert "reached the cap of 3 pieces" in caplog.text


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: evomino.run("nuero"), "run nuero"),
        (lambda: evomino.run(set={"game.hieght": 9}), "run --set game.hieght=9"),
        (lambda: evomino.run(seed=-1), "run --set seed=-1"),
        (lambda: evomino.run(threads=0), "run --threads 0"),
        (lambda: evomino.compare("neuro"), "compare neuro"),
        (lambda: evomino.resume("nowhere"), "resume nowhere"),
        (lambda: evomino.load("nowhere"), "resume nowhere"),
        (lambda: evomino.evaluate("dt10x"), "eval dt10x"),
    ],
)
def test_bad_input_has_the_message_of_the_command(call, words):
    told = command(*words.split())
    with pytest.raises(ValueError, match=r"\w") as raised:
        call()
    assert (told.returncode, told.stderr) == (2, f"error: {raised.value}\n")
    assert not Path("results").exists()


@pytest.mark.parametrize(
    "arguments",
    [{"set": ["seed=1"]}, {"set": {"seed": 1j}}, {"threads": "2"}, {"executor": "tcp://a:1"}],
)
def test_a_wrong_type_is_named(arguments):
    with pytest.raises(TypeError, match=r"^`\w+`"):
        evomino.run(**arguments)


def test_plots_can_be_left_out_and_no_export_replaces_a_champion():
    evomino.run("linear", set=SMALL, out="run", plots=False)
    assert not Path("run/report.html").exists()
    before = results("run")
    for export in evomino.Model("lee").save, evomino.Model("lee").to_onnx:
        with pytest.raises(ValueError, match="belongs to the run"):
            export("run/champion.json")
    assert results("run") == before
