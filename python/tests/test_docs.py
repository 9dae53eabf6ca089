import importlib.util
import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "python.md"


def test_the_examples_of_the_manual_run():
    names, text = {}, PAGE.read_text(encoding="utf-8")
    for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(example, names)
    assert names["run"].finished
    assert any(Path("logs").iterdir())
    assert len(names["pyribs"].archive) > 5
    assert names["info"]["lines"].max() > 10


def test_the_examples_of_your_own_parts_run():
    names, text = {}, PAGE.with_name("own-parts.md").read_text(encoding="utf-8")
    for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        if "torch" not in example or importlib.util.find_spec("torch"):
            exec(example, names)
    assert len(names["tested"].transfer) == 4
    assert names["confirmed"].runs.training_seed.min() > 100
