"""Reports in a real browser, which is the system's Chromium."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

import evomino
from support import SMALL

HOSTILE = "</script><img src=x onerror=console.error(1)>"
# Games this short end before a replay's cap.
SHORT = SMALL | {"game.height": 5}


@pytest.fixture
def page():
    """It fails a test that logs an error or asks for anything but its file."""
    chromium = shutil.which("chromium") or pytest.skip("Chromium is not installed")
    trouble = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(offline=True)
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on("request", lambda it: it.is_navigation_request() or trouble.append(it.url))
        yield page
        browser.close()
    assert not trouble


def shown(figure):
    """The filled cells of a board, top row first, and the figures under it."""
    cells = figure.locator(".board i").evaluate_all("all => all.map(it => it.dataset.cell != '.')")
    labels, values = (figure.locator(tag).all_text_contents() for tag in ["dt", "dd"])
    return np.reshape(cells, (-1, 10)), dict(zip(labels, values, strict=True))


def assert_ends_as_the_engine_does(figure, model, seed):
    environment = evomino.Environment(model)
    environment.reset(seed)
    while not environment.is_over:
        environment.step(evomino.explain(model, environment.board, environment.piece).chosen)
    board, tally = shown(figure)
    np.testing.assert_array_equal(board, environment.board)
    assert [tally["Points"], tally["Lines"]] == [f"{environment.score:,}", f"{environment.lines:,}"]
    outcome = figure.locator(".outcome").text_content()
    assert outcome.startswith(f"topped out at piece {environment.pieces}:")


def test_a_runs_replay_steps_by_keyboard_to_the_engines_last_board(page):
    run = evomino.run("linear", set=SHORT | {"name": HOSTILE}, out="run")
    page.goto((run.folder / "report.html").resolve().as_uri())
    assert HOSTILE in page.locator("h1").text_content()
    champion = page.locator("#replay figure").last

    page.locator("#step").press("Home")
    for pieces in range(3):
        board, tally = shown(champion)
        # The piece that is about to be played is drawn too.
        assert (tally["Pieces"], board.sum()) == (str(pieces), 4 * pieces + 4)
        assert page.locator("#whys .rival").last.is_visible()
        page.locator("#forward").press("ArrowRight")

    page.locator("#speed").select_option("100")
    page.locator("#play").press("Enter")
    champion.get_by_text("topped out").wait_for()
    assert_ends_as_the_engine_does(champion, run.champion, int(run.games.seed[0]))


def test_a_studys_replay_shows_each_arms_median_champion(page):
    arms = [evomino.Arm("linear", name=HOSTILE), "neuro"]
    study = evomino.compare(*arms, seeds=3, set=SHORT, out="study")
    page.goto((study.folder / "report.html").resolve().as_uri())
    page.locator("#step").press("End")

    seed = int(page.locator("#replay .description").first.text_content().split()[4].rstrip(":"))
    figures = page.locator("#replay figure").all()
    groups, folders = study.runs.groupby("arm", sort=False), sorted(study.folder.glob("runs/*"))
    for figure, (arm, rows), folder in zip(figures, groups, folders, strict=True):
        median = rows.sort_values("figure", kind="stable").training_seed.iloc[1]
        assert figure.locator("figcaption").text_content() == f"{arm}, seed {median}"
        assert_ends_as_the_engine_does(figure, evomino.Model(folder / f"seed-{median}"), seed)


def open_replay(page, max_pieces):
    evomino.watch("dt-20", max_pieces=max_pieces).save("game.html")
    page.goto(Path("game.html").resolve().as_uri())
    return page.locator("#replay figure")


def test_the_slider_and_the_board_agree_after_going_back_to_the_page(page):
    figure = open_replay(page, 100)
    page.locator("#step").press("End")
    page.goto("about:blank")
    page.go_back()
    assert shown(figure)[1]["Pieces"] == page.locator("#step").input_value()


def test_a_skip_is_marked_where_it_happens(page):
    figure = open_replay(page, 2000)
    opening = int(page.locator("#skip option").get_attribute("value"))
    page.locator("#step").fill(str(opening - 1))
    assert figure.locator(".outcome").text_content() == ""
    page.locator("#forward").click()
    placed = shown(figure)[1]["Pieces"]
    assert figure.locator(".outcome").text_content() == f"skipped pieces {opening + 1} to {placed}"
