"""Replays, figures and inspections, which show themselves in a notebook."""

from __future__ import annotations

import html
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native
from ._arguments import Source, count, optional_count
from ._call import long_call
from ._model import Model, usual_cap
from ._scorer import ScorerSource
from ._scorers import Scorers, ScorerSources
from ._settings import Settings

if TYPE_CHECKING:
    import pandas as pd


class Replay:
    """Some games on a page with its own controls. `watch` makes one."""

    def __init__(self, page: _native.Page) -> None:
        self._page = page

    def save(self, path: Source) -> None:
        """Write the page, which needs no other file. The name must end in `.html`."""
        self._page.save(path, None, False)

    def _repr_html_(self) -> str:
        # A frame keeps the page's script and style apart from the notebook's.
        style = "width: 100%; height: 52rem; border: 0"
        page = html.escape(self._page.html())
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'


class Figures:
    """The figures of a report. `plot` makes them.

    Attributes:
        names: Those that are shown.
    """

    def __init__(self, page: _native.Page, figure: str | None = None) -> None:
        self._page = page
        self.names = page.figures() if figure is None else [figure]
        self._excerpt = page.excerpt(self.names)

    def save(self, path: Source, *, plain: bool = False) -> None:
        """Write the first figure as `.pdf`, `.svg` or `.png`, or the whole report as `.html`.

        With `plain`, a figure has no title and no notes.
        """
        self._page.save(path, self.names[0], plain)

    def _repr_html_(self) -> str:
        return self._excerpt

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {', '.join(self.names)}>"


class Inspection(Figures):
    """What a scorer has learned. `inspect` makes one.

    Attributes:
        details: Every figure, as `evomino inspect --json` prints them.
    """

    def __init__(self, page: _native.Page, details: dict[str, Any]) -> None:
        super().__init__(page)
        self.details = details

    @property
    def importance(self) -> pd.DataFrame:
        """A row per feature: the `loss` of holding it at its mean, as a share, and its interval."""
        import pandas as pd

        intervals = self.details["importance_ci"]
        rows = {
            name: [loss, *(intervals[name] or [None, None])]
            for name, loss in self.details["importance"].items()
        }
        return pd.DataFrame.from_dict(rows, orient="index", columns=["loss", "low", "high"])


def watch(
    *models: Model | Source,
    seed: int = 1,
    max_pieces: int | None = None,
    set: Settings | None = None,
    scorer: ScorerSource | None = None,
) -> Replay:
    """Replay the beginning and the end of each model's game, like `evomino watch --html`.

    All get the pieces of one `seed`. Each of `models`, and `set`, is as `Model` takes them.
    `scorer` serves those of them that were evolved with one of your own, and lack it.
    Without `max_pieces`, a game ends at the cap that `evaluate` gives the first model.
    """
    if max_pieces is None:
        max_pieces = usual_cap(models[0] if models else None)
    entrants, scorers = [], Scorers()
    for number, source in enumerate(models, 1):
        model = Model(source, set=set)
        if "scorer" in model.player and model._scorer is None:
            model = Model(model, scorer=scorer)
        handle = model._ready(scorers)
        name = handle.name() if isinstance(source, Model) else Path(source).name
        entrants.append((name or f"Player {number}", handle))
    with long_call(1, None, False, None, scorers) as call:
        return Replay(call.replay(entrants, count("seed", seed), count("max_pieces", max_pieces)))


def plot(
    *folders: Source,
    figure: str | None = None,
    width: str | None = None,
    scorer: ScorerSources | None = None,
) -> Figures:
    """Draw a run, a study, or several runs together, like `evomino plot`. Nothing is written.

    `figure` names the one figure that is wanted, such as "fitness". With a `width`, such as
    "3.33in" or "8.5cm", the figures are laid out to be printed at that size. Only the replay needs
    a `scorer` of your own, which is as for `resume`.
    """
    scorers = Scorers.for_folder(scorer, folders[0]) if len(folders) == 1 else Scorers()
    with scorers.raising():
        return Figures(_native.Page.of_folders(list(folders), width, scorers or None), figure)


def inspect(
    model: Model | Source,
    *,
    positions: int = 3000,
    games: int | None = None,
    pieces: int | None = None,
    seed: int = 1,
    set: Settings | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> Inspection:
    """Find how linear a scorer is and what each feature is worth, like `evomino inspect`.

    It looks at so many `positions`, and plays so many `games` for each feature, on a board that is
    lowered until they take about so many `pieces`. Both default as in the command. The other
    arguments are those of `evaluate`.
    """
    handle = Model(model, set=set)._handle
    source = None if isinstance(model, Model) else os.fspath(model)
    counts = [count("positions", positions), count("seed", seed)]
    effort = [optional_count("games", games), optional_count("pieces", pieces)]
    with long_call(threads, None, progress) as call:
        return Inspection(*call.inspect(handle, source, counts, effort))
