"""`reproduce`, `explain`, `versus`, sweeps and the median score, against the command."""

from pathlib import Path

import numpy as np
import pytest

import evomino
from evomino import Model
from support import SMALL, command, command_json


def test_reproduce_names_the_first_difference():
    run = evomino.run("linear", set=SMALL, out="run")
    assert evomino.reproduce(run) == evomino.Reproduction(runs=1, difference=None)
    games = run.folder / "games.csv"
    games.write_text(games.read_text().replace("died", "capped", 1))
    result = evomino.reproduce(run)
    assert not result
    first = result.difference
    assert (first.folder, first.file, first.column) == (run.folder, "games.csv", "ended")
    assert (first.stored, first.reproduced) == ("capped", "died")
    assert f"error: {evomino.reproduce('run').difference.message}" in (
        command("reproduce", "run").stderr
    )


def test_one_experiment_is_swept_extended_and_reproduced():
    study = evomino.compare("neuro", sweep={"player.hidden": [[], [4]]}, seeds=1, set=SMALL)
    assert study.arms.arm.tolist() == ["neuro hidden=[]", "neuro hidden=[4]"]
    assert [arm["experiment"]["player"]["hidden"] for arm in study.settings["arms"]] == [[], [4]]
    assert len(evomino.compare(study, out=study, seeds=2).runs) == 4
    result = evomino.reproduce(study)
    assert (result.identical, result.runs) == (True, 4)


@pytest.mark.parametrize("sweep", [["game.height"], {"game.height": 7}, {"game.height": [1j]}])
def test_a_sweep_of_the_wrong_type_is_named(sweep):
    with pytest.raises(TypeError, match=r"^`(sweep|game.height)`"):
        evomino.compare("linear", sweep=sweep)


def test_the_warnings_of_a_study_and_of_its_runs_are_logged(caplog):
    settings = SMALL | {"fitness.max_pieces": 3}
    evomino.compare("linear", sweep={"game.width": np.array([6, 7])}, seeds=1, set=settings)
    logged = [record.message for record in caplog.records if record.name == "evomino"]
    assert sum("rules differ" in text for text in logged) == 1
    assert any(text.startswith("linear width=6, seed 1: ") and "cap" in text for text in logged)


def test_explain_gives_the_figures_of_the_command():
    board = "#.........\n###.##.###\n"
    Path("board.txt").write_text(board)
    told = command_json("explain", "lee", "--board", "board.txt", "--piece", "T", "--next", "I")
    result = evomino.explain("lee", board, "T", next="I")
    assert result.chosen == told["chosen"]
    assert result.features.to_dict("records") == [it["features"] for it in told["placements"]]
    for row, expected in zip(result.placements.itertuples(), told["placements"], strict=True):
        assert (row.score, row.value) == tuple(np.float32([expected["score"], expected["value"]]))
        assert [list(cell) for cell in row.cells] == expected["cells"]


def test_explain_takes_the_board_of_an_environment():
    model = Model("dellacherie")
    environment = evomino.Environment(model)
    for placement in (0, 5, 2):
        environment.step(placement)
    result = evomino.explain(model, environment.board, environment.piece)
    assert np.array_equal(result.features, environment.features)
    for board in [environment.board * 7, environment.board.ravel()]:
        assert evomino.explain(model, board, environment.piece).features.equals(result.features)


@pytest.mark.parametrize(
    ("board", "piece", "message"),
    [("###", "T", "3 cells"), ([[-1] * 10], "T", "neither 0 nor"), ("", "X", "not a piece")],
)
def test_a_bad_position_is_named(board, piece, message):
    with pytest.raises(ValueError, match=message):
        evomino.explain("lee", board, piece)


def test_versus_gives_the_figures_of_the_command():
    result = evomino.versus(Model("dt-20"), "dellacherie", matches=6, seed=3)
    told = command_json("versus", "dt-20", "dellacherie", "--matches", 6, "--seed", 3)
    for name, figure in vars(result).items():
        assert np.array_equal(figure, told[name]), name


def test_a_measurement_has_the_median_score(small_run):
    result = small_run.test
    assert result.median_score == result.table.score.median()
    assert result.median_score_ci[0] <= result.median_score <= result.median_score_ci[1]
    assert evomino.evaluate(small_run, games=2).median_score_ci is None


def test_labels_a_baseline_and_latex():
    sweep = {"player": {"hidden": {"no_layer": [], "small": [2]}}}
    own = {"baseline": "neuro hidden=no_layer", "references": ["lee"]}
    study = evomino.compare("neuro", sweep=sweep, seeds=2, set=SMALL | own)
    assert list(study.runs["player.hidden"]) == ["no_layer"] * 2 + ["small"] * 2
    linear, network = study.arms["interquartile_mean"]
    assert list(study.verdicts["ratio"]) == [network / linear]
    assert r"neuro hidden=no\_layer & 2 &" in study.latex
    assert "lee (reference)" in study.latex
