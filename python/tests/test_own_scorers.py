"""A scorer of your own, wherever a built-in one serves."""

import functools
import pickle
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import evomino
import parts
from evomino import Arm
from parts import Linear, Network
from support import SMALL, Cluster, command, generations_in, results

RAW = SMALL | {"player.inputs": "raw", "champion.max_pieces": 300}
ALGORITHM = evomino.GeneticAlgorithm(mutate=parts.cauchy, crossover=parts.blend)


@pytest.fixture(scope="module")
def straight(tmp_path_factory):
    return parts.run_all(tmp_path_factory.mktemp("straight"), threads=2)


@pytest.mark.parametrize(
    "more",
    [
        {},
        {"player.lookahead": 1, "fitness.max_pieces": 60},
        {"player.shortlist": 4, "fitness.contenders": 0.2},
        {"player.features": ["holes", "cells"], "game.width": 5, "game.height": 5},
    ],
)
def test_it_gives_the_results_of_the_built_in_scorer_that_it_copies(more):
    settings = RAW | more
    built_in = evomino.run("linear", set=settings, out="built-in", plots=False)
    if "player.features" in more:
        # Tables are summed in another order, which whole weights do not feel.
        weights = (built_in.champion.weights * 8).round()
        own = evomino.Fitness("linear", set=settings, scorer=Linear(26)).model(weights)
        games = [
            evomino.evaluate(it).table for it in (own, built_in.champion.with_weights(weights))
        ]
        assert games[0].equals(games[1])
        return
    own = evomino.run("linear", set=settings, scorer=Linear(), out="own", plots=False)
    files = ["generations.csv", "leaders.csv", "games.csv"]
    assert results(own, files) == results(built_in, files)


@pytest.mark.parametrize(
    "preset", ["cma-es", "cross-entropy", "openai-es", "map-elites", "nsga2", "taught"]
)
def test_any_flat_optimizer_evolves_it(preset):
    features = {"player.features": evomino.Model("neuro").player["features"], "stages": []}
    settings = RAW | features | {"training.generations": 2, "fitness.max_pieces": 50}
    run = evomino.run(preset, scorer=Network(2), set=settings, plots=False)
    assert np.count_nonzero(run.champion.weights) == 15


@pytest.mark.parametrize("lookahead", [0, 1])
def test_one_call_scores_the_moves_of_a_whole_generation(lookahead):
    shapes = []

    def scorer(weights, inputs):
        assert weights.dtype == inputs.dtype == np.float32
        shapes.append((*weights.shape, *inputs.shape))
        return Linear()(weights, inputs)

    scorer.weight_count = 5
    settings = RAW | {"player.lookahead": lookahead, "fitness.max_pieces": 3}
    evomino.Fitness("linear", set=settings, scorer=scorer)(np.random.normal(size=(30, 5)))
    assert len(shapes) == 3 * (1 + lookahead)
    assert {(*shape[:3], shape[4]) for shape in shapes} == {(30, 5, 30, 5)}


def test_a_killed_run_resumes_to_the_bytes_of_a_straight_one(straight):
    killed = subprocess.run([sys.executable, parts.__file__, "killed"])
    assert (killed.returncode, generations_in("killed")) == (-signal.SIGKILL, 4)
    resumed = evomino.resume("killed", scorer=Network, optimizer=ALGORITHM, threads=1)
    assert results(resumed) == results(straight)
    assert evomino.reproduce(resumed, scorer=Network(), optimizer=ALGORITHM)


def test_dask_gives_the_same_bytes(straight, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(parts.__file__).parent))

    class Broken(Network):
        def __call__(self, weights, inputs):
            raise KeyError("mine")

    with Cluster(tmp_path) as cluster:
        cluster.add_workers(2)
        assert results(parts.run_all("run", executor=cluster.client)) == results(straight)
        done = cluster.client.run(lambda dask_worker: dask_worker.state.executed_count)
        assert sum(done.values()) >= 6
        with pytest.raises(RuntimeError, match="the scorer `Broken` failed: KeyError: 'mine'"):
            evomino.run(scorer=Broken(), set=SMALL, out="broken", executor=cluster.client)


def test_the_folder_opens_without_the_scorer_and_says_what_needs_it(straight):
    run = evomino.load(straight)
    table = {"name": "Network", "weight_count": 29, "layer_sizes": [24, 5]}
    assert run.settings["player"]["scorer"] == table | {"settings": {"units": 4}}
    assert len(run.champion.weights) == 29
    assert 'id="replay"' in (run.folder / "report.html").read_text()
    assert command("plot", run.folder, "--out", "plots").returncode == 0
    assert "needs the scorer <code>Network" in Path("plots/report.html").read_text()
    assert Path("plots/weights.png").exists()

    calls = [
        lambda: evomino.evaluate(run),
        lambda: evomino.estimate(run),
        lambda: evomino.versus(run, "lee"),
        lambda: evomino.watch(run),
        lambda: evomino.explain(run, "", "T"),
        lambda: run.champion.score(np.zeros(5)),
        lambda: evomino.Environment(run.champion).scores,
        lambda: evomino.resume(run, generations=9, optimizer=ALGORITHM),
        lambda: evomino.reproduce(run, optimizer=ALGORITHM),
    ]
    for call in calls:
        with pytest.raises(ValueError, match="needs the scorer `Network`"):
            call()
    for call in (lambda: evomino.inspect(run), lambda: run.champion.layers):
        with pytest.raises(ValueError, match="the layers of `Network` are not known"):
            call()
    for word in ("eval", "watch", "resume", "inspect"):
        done = command(word, run.folder)
        assert (done.returncode, "needs the scorer" in done.stderr) == (2, True), word


def test_with_the_scorer_a_champion_serves_as_any_does(straight):
    own = pickle.loads(pickle.dumps(evomino.Model(straight, scorer=Network())))
    twin = evomino.Fitness(set={"game.height": 7}).model(own.weights)
    found, expected = (evomino.explain(it, "##.#######", "J", next="S") for it in (own, twin))
    assert np.allclose(found.placements.value, expected.placements.value, atol=1e-3)
    assert np.allclose(own.score(found.features), found.placements.score, atol=1e-3)
    assert "holes" in found.review
    assert evomino.evaluate(straight, scorer=Network, games=5) == evomino.evaluate(own, games=5)
    assert evomino.versus(own, "lee", matches=2).matches == 2
    blind = {"player.lookahead": 0, "game.height": 5}
    assert evomino.estimate(own, set=blind, precision=0.5).mean_lines > 0
    assert (
        "Generation"
        not in evomino.watch(straight, "lee", scorer=Network, max_pieces=9)._repr_html_()
    )
    evomino.plot(straight, scorer=Network).save("report.html")
    assert 'id="replay"' in Path("report.html").read_text()


@pytest.mark.parametrize(
    ("scorer", "message"),
    [
        (Network(3), "whose `units` was 4, but this one has 3"),
        (Linear(29), "needs the scorer `Network`, and not `Linear`"),
    ],
)
def test_another_scorer_is_refused(straight, scorer, message):
    with pytest.raises(ValueError, match=message):
        evomino.evaluate(straight, scorer=scorer)
    with pytest.raises(ValueError, match=message):
        evomino.reproduce(straight, scorer=scorer, optimizer=ALGORITHM)


@pytest.mark.parametrize(
    ("spoil", "kind", "message"),
    [
        (lambda scores: scores[..., None], ValueError, r"shape \(members, rows\), here \(\d+, "),
        (lambda scores: None, ValueError, "not None"),
        (lambda scores: scores * np.nan, RuntimeError, r"`Bad` gave NaN for \[0, 0\]"),
        (lambda scores: scores + np.inf, RuntimeError, "every score must be finite"),
        (lambda scores: {}["mine"], KeyError, "mine"),
    ],
)
def test_a_fault_is_named_and_finished_generations_stay(spoil, kind, message):
    rows = []

    class Bad(Linear):
        def __call__(self, weights, inputs):
            scores = super().__call__(weights, inputs)
            return spoil(scores) if len(rows) == 2 else scores.astype(float).T.copy().T

    with pytest.raises(kind, match=message):
        evomino.run("linear", scorer=Bad, set=RAW, out="run", callback=rows.append)
    assert generations_in("run") == 2
    rows.clear()
    mended = evomino.resume("run", scorer=Bad).generations
    assert mended.equals(evomino.run("linear", set=RAW, plots=False).generations)


def test_what_cannot_take_a_scorer_is_refused_at_once():
    for options, kind, message in [
        ({"scorer": "relu"}, TypeError, "needs a `weight_count`"),
        ({"scorer": lambda weights, inputs: inputs}, TypeError, "needs a `weight_count`"),
        ({"scorer": Linear(0)}, ValueError, "weight_count"),
        ({"scorer": Network, "set": {"player.hidden": [3]}}, ValueError, "takes the place of"),
        ({"scorer": Network, "set": {"evolution.optimizer": "neat"}}, ValueError, "no scorer of"),
        ({"scorer": Network, "set": {"player.scorer.settings.unit": 2}}, ValueError, "`units`"),
    ]:
        with pytest.raises(kind, match=message):
            evomino.run(out="run", **options)
    assert not Path("run").exists()


def test_its_settings_are_swept_and_stored():
    sweep, tests = {"player.scorer.settings.units": [1, 3]}, {"tall": {"game.height": 8}}
    with ThreadPoolExecutor(2) as pool:
        arm, options = Arm(scorer=Network()), {"seeds": 2, "set": RAW, "executor": pool}
        study = evomino.compare(arm, sweep=sweep, tests=tests, **options)
    assert study.transfer.arm.tolist() == ["Network units=1", "Network units=3"]
    last = evomino.load(sorted(study.folder.glob("runs/*/seed-1"))[1])
    alone = evomino.run(scorer=Network, set=RAW | {"player.scorer.settings.units": 3}, plots=False)
    assert results(last) == results(alone)
    assert len(last.champion.weights) == 22
    assert re.search(r"player.scorer.settings.units & 1 & Network units=1", study.latex)
    assert evomino.reproduce(study, scorer=Network())
    assert len(evomino.evaluate(study, scorer=Network, games=3).games) == 12


def test_two_scorers_of_one_name_keep_to_their_own_arms():
    def make(sign):
        def scorer(weights, inputs):
            return sign * inputs[..., 4]

        scorer.weight_count = 1
        return scorer

    scorers = {"tidy": make(-1), "messy": make(1)}
    arms = [Arm(name=name, scorer=scorer) for name, scorer in scorers.items()]
    study = evomino.compare(*arms, "linear", seeds=1, set=RAW | {"training.generations": 1})
    lines = study.runs.set_index("arm").mean_lines
    assert lines["tidy"] > lines["messy"]
    with pytest.raises(ValueError, match="give one for each arm"):
        evomino.reproduce(study, scorer=make(1))
    assert evomino.reproduce(study, scorer=scorers)


class Bent(Linear):
    def __init__(self, bend=np.tanh, gain=1.0):
        super().__init__()
        self.bend, self.gain = bend, gain

    def __call__(self, weights, inputs):
        return super().__call__(weights, self.bend(self.gain * inputs))


def test_scorers_that_differ_only_in_a_function_share_no_folder():
    usual = evomino.run(scorer=Bent, set=RAW, plots=False)
    other = evomino.run(scorer=Bent(np.sin), set=RAW, plots=False)
    assert usual.folder != other.folder
    assert other.settings["player"]["scorer"]["name"] == "Bent(bend=sin)"
    assert evomino.reproduce(usual, scorer=Bent())
    assert evomino.reproduce(other, scorer=functools.partial(Bent, bend=np.sin))
    with pytest.raises(ValueError, match=r"needs the scorer `Bent\(bend=sin\)`, and not `Bent`"):
        evomino.evaluate(other, scorer=Bent)


def test_a_warning_says_when_earlier_results_were_only_read(caplog):
    run = evomino.run(scorer=Bent, set=RAW, plots=False)
    evomino.resume(run, scorer=Bent)
    assert "not trained" not in caplog.text
    evomino.run(scorer=Bent, set=RAW, plots=False)
    assert "the scorer was not trained" in caplog.text


def test_a_file_gives_only_the_settings_that_the_caller_has_not_chosen():
    run = evomino.run(scorer=Bent(gain=2.0), set=RAW, plots=False)
    for scorer, gain in [(Bent, 2), (functools.partial(Bent, gain=3.0), 3)]:
        again = evomino.run(run.folder / "experiment.toml", scorer=scorer, plots=False)
        assert again.settings["player"]["scorer"]["settings"] == {"gain": gain}


@pytest.mark.parametrize("recurrent", [False, True])
def test_a_pytorch_module_is_taken_as_it_is(recurrent):
    torch = pytest.importorskip("torch")
    nn = torch.nn

    class Rows(nn.Module):
        def __init__(self):
            super().__init__()
            self.cell = nn.LSTM(10, 1, batch_first=True)

        def forward(self, cells):
            return self.cell(cells.reshape(-1, 7, 10))[0][:, -1, 0]

    layers = [nn.Unflatten(1, (1, 7, 10)), nn.Conv2d(1, 2, 3), nn.Flatten(), nn.Linear(80, 1)]
    module = Rows() if recurrent else nn.Sequential(*layers)
    settings = SMALL | {"player.features": ["cells"], "training.generations": 2}
    run = evomino.run(scorer=module, set=settings, plots=False)
    assert evomino.reproduce(run, scorer=module)
    model, features = evomino.Model(run, scorer=module), evomino.Environment(run).features
    nn.utils.vector_to_parameters(torch.tensor(model.weights), module.parameters())
    expected = module(torch.tensor(features)).detach().ravel()
    assert np.allclose(model.score(features), expected, atol=1e-5)
