import re
from pathlib import Path

import evomino

PAGE = Path(__file__).parents[2] / "docs" / "recipes.md"


def test_the_recipes_list_their_runs_and_draw_a_column():
    for example in re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL):
        exec(example, {})
    assert sorted(evomino.runs()["evolution.population"]) == [20, 50]
    assert b"/MediaBox [0 0 239.76 " in Path("fitness.pdf").read_bytes()
