"""Every kind of trainer, driven from Python."""

import pandas as pd
import pytest

import evomino
from support import SMALL, results

CHAMPION = {"validation_games": 2, "playoff_games": 2, "test_games": 4, "max_pieces": 200}
TINY = {"game.height": 6, "training.generations": 2, "champion": CHAMPION}
EVOLVED = {"evolution.population": 10, "fitness.games": 1, "stages": []}
PRESETS = {
    "neat": EVOLVED | {"fitness.objective": "lines"},
    "openai-es": EVOLVED | {"fitness.objective": "lines"},
    "map-elites": EVOLVED | {"fitness.max_pieces": 100, "evolution.keep_members": True},
    "taught": {"evolution.population": 10, "fitness.games": 1, "game.height": 8},
    "pbt": {"evolution.population": 3, "learning.backups": 300},
}


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_runs_resumes_reproduces_and_is_compared(preset):
    settings = TINY | PRESETS[preset]
    evomino.run(preset, set=settings | {"training.generations": 1}, out="steps")
    run = evomino.resume("steps", generations=2)
    assert evomino.reproduce(run)
    study = evomino.compare(run, sweep={"champion.validation_games": [2, 3]}, seeds=1)
    assert len(study.verdicts) == 1
    names = ["generations.csv", "champion.json"]
    assert results(next(study.folder.glob("runs/1-*/*")), names) == results(run, names)

    for name in ("members", "archive"):
        file, table = run.folder / f"{name}.csv", getattr(run, name)
        assert table.empty != file.exists()
        if file.exists():
            stored = pd.read_csv(file, dtype={"parents": str}).fillna({"parents": ""})
            pd.testing.assert_frame_equal(table, stored, rtol=1e-14)


@pytest.mark.parametrize(("key", "low", "high"), [("budget", 100, 3000), ("target", 1, 1500)])
def test_a_spent_budget_or_a_met_target_can_be_raised(key, low, high):
    stopped = evomino.run("linear", set=SMALL | {f"training.{key}": low}, out="raised")
    straight = evomino.run("linear", set=SMALL | {f"training.{key}": high}, out="straight")
    assert len(stopped.generations) < len(straight.generations)
    assert results(evomino.resume(stopped, **{key: high})) == results(straight)
    with pytest.raises(ValueError, match="can only be raised"):
        evomino.resume(stopped, **{key: low})
