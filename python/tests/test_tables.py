"""A file guards a name that a spreadsheet would run. A table has the name itself."""

import evomino
from support import SMALL

TINY = SMALL | {"training.generations": 1, "stages": [], "fitness.max_pieces": 50}


def test_a_front_has_its_objectives_own_names():
    objectives = {"fitness.objective": ["score", "-holes_made"]}
    run = evomino.run("nsga2", set=TINY | objectives)
    assert list(run.front.columns[:3]) == ["member", "score", "-holes_made"]
    assert (run.front["-holes_made"] <= 0).all()
    assert (run.folder / "front.csv").read_text().startswith("member,score,'-holes_made,")


def test_an_archive_has_its_behaviours_own_names():
    grid = {"behaviours": ["stack_height", "-holes_made"], "ranges": [[0, 7], [-1, 0]]}
    run = evomino.run("map-elites", set=TINY | {"evolution.map_elites": grid})
    assert list(run.archive.columns[3:5]) == ["stack_height", "-holes_made"]


def test_a_study_has_its_arms_own_names():
    arms = [evomino.Arm("linear", name="-a"), evomino.Arm("neuro", name="=b")]
    study = evomino.load(evomino.compare(*arms, set=TINY, seeds=1).folder)
    for table in (study.runs, study.curves, study.test_games, study.arms):
        assert set(table.arm) == {"-a", "=b"}
    assert {"-a", "=b"} <= set(study.verdicts.iloc[0])
