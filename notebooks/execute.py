"""Executes the notebooks, each in an empty folder, and stores their outputs.

With `--small` nothing is stored, and each notebook's `small_budget` metadata is run after its cell
tagged `parameters`.
"""

import argparse
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient


def execute(path: Path, small: bool) -> None:
    notebook = nbformat.read(path, as_version=4)
    if small:
        [cell] = [cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", [])]
        cell.source += "\n" + notebook.metadata.small_budget
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(notebook, record_timing=False, coalesce_streams=True)
        client.execute(cwd=folder)
    if not small:
        for cell in notebook.cells:
            if "outputs" in cell:
                cell.outputs = [output for output in cell.outputs if not is_progress(output)]
        nbformat.write(notebook, path)


def is_progress(output: nbformat.NotebookNode) -> bool:
    """A progress bar that has gone leaves only blanks."""
    return output.get("name") == "stderr" and not output.text.strip()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, help="all of them by default")
    parser.add_argument("--small", action="store_true", help="only check that they run")
    arguments = parser.parse_args()
    for path in arguments.notebooks or sorted(Path(__file__).parent.glob("*.ipynb")):
        print(path.name, flush=True)
        execute(path, arguments.small)
