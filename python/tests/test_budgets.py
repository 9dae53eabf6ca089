"""Raising a spent budget."""

from pathlib import Path
from typing import Any

import pytest

import evomino


def test_a_raised_budget_takes_a_run_further(tmp_path: Path) -> None:
    settings = {"game.height": 6, "evolution.population": 8, "training.budget": 1}
    run = evomino.run("linear", out=tmp_path, set=settings, plots=False, progress=False)
    assert len(run.generations) == 1
    longer = evomino.resume(tmp_path, budget=10**9, generations=2, progress=False)
    assert isinstance(longer, evomino.Run)
    assert len(longer.generations) == 2


@pytest.mark.parametrize(
    ("old", "new"), [("max_pieces", "budget"), ("max_placements", "placement_budget")]
)
def test_an_old_keyword_is_refused_with_its_new_name(tmp_path: Path, old: str, new: str) -> None:
    keywords: dict[str, Any] = {old: 9}
    with pytest.raises(TypeError, match=f"`{new}`"):
        evomino.resume(tmp_path, **keywords)


def test_none_removes_a_value_that_may_be_absent() -> None:
    def lines(limit: int | None) -> float:
        model = evomino.Model("dt-10", set={"game.max_lines": 5})
        changed = evomino.Model(model, set={"game": {"max_lines": limit}})
        return evomino.evaluate(changed, games=1, max_pieces=200).mean_lines

    assert lines(5) < 9
    assert lines(None) > 70
    with pytest.raises(ValueError, match=r"`game\.height`"):
        evomino.Model("dt-10", set={"game.height": None})
