import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
# What each page's examples have done by their end.
PAGES = {
    "python.md": lambda names: names["run"].finished and any(Path("logs").iterdir()),
    "own-optimizer.md": lambda names: len(names["pyribs"].archive) > 5,
    "gymnasium.md": lambda names: names["info"]["lines"].max() > 10,
}


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_of_the_manual_run(page):
    """One that is marked `py` needs PyTorch, and is left out."""
    names, text = {}, (DOCS / page).read_text(encoding="utf-8")
    for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(example, names)
    assert PAGES[page](names)
