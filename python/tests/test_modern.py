"""Modern Tetris through `explain`, `Environment`, Gymnasium, `watch` and `inspect`."""

import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import evomino
from evomino import Environment, Model
from evomino._drawing import text
from support import command_json

ID = "evomino/Tetris-v0"
RULES = {
    "placements": "srs",
    "pieces": "bag",
    "hold": True,
    "previews": 5,
    "scoring": "guideline",
    "garbage_rate": 0.3,
}
MODEL = Model("dt-20", set={"game": RULES})
FUMEN = "v115@HhB8HeA8CeH8AeG8JeFKJ"

pytestmark = pytest.mark.filterwarnings("error")


def greedy(model, features, mask):
    return np.where(mask, model.score(features), -np.inf).argmax(axis=-1)


def test_explain_gives_the_moves_of_the_command():
    MODEL.save("model.json")
    options = ["--board", FUMEN, "--piece", "S", "--hold", "T", "--next", "ZIOLJ"]
    told = command_json("explain", "model.json", *options)
    result = evomino.explain(MODEL, FUMEN, "S", hold="T", next="ZIOLJ")
    assert result.chosen == told["chosen"]
    rows = result.placements
    assert list(rows.piece) == [each["piece"] for each in told["placements"]]
    assert list(rows["keys"]) == [each["keys"] for each in told["placements"]]
    spins = np.where(rows.mini, "mini", np.where(rows.spin, "full", "none"))
    assert list(spins) == [each["spin"] for each in told["placements"]]
    assert "full" in spins


def test_an_environment_shows_all_that_explain_needs_up_to_its_death():
    environment, random, highest = Environment(MODEL), np.random.default_rng(0), 0
    while not environment.is_over:
        names = ["hold", "clears_in_a_row", "back_to_back", "waiting_garbage"]
        around = {name: getattr(environment, name) for name in names}
        position = environment.board, environment.piece
        why = evomino.explain(MODEL, *position, next=environment.queue, **around)
        assert np.array_equal(why.features, environment.features)
        twin = pickle.loads(pickle.dumps(environment))
        assert (twin.queue, twin.hold) == (environment.queue, environment.hold)
        environment.step(random.integers(len(environment.features)))
        highest = max(highest, 28 - environment.board.any(axis=1).argmax())
    assert highest > 20
    assert environment.hold is not None


@pytest.mark.parametrize(
    "options",
    [
        {"source": MODEL, "observation": "both", "reward": "attack", "render_mode": "rgb_array"},
        {"source": MODEL, "render_mode": "ansi"},
        {"set": {"game": {"hold": True, "previews": 7, "height": 4}}, "render_mode": "rgb_array"},
    ],
)
def test_the_checker_finds_nothing(options):
    check_env(gymnasium.make(ID, **options).unwrapped)


def test_greedy_play_repeats_the_games_of_the_engine_through_the_hold():
    games = evomino.evaluate(MODEL, games=4, max_pieces=60).table
    envs = gymnasium.make_vec(ID, 4, source=MODEL, reward="attack")
    features, info = envs.reset(options={"game_seed": games.seed})
    assert (info["hold"] == 7).all()
    attack, waiting = np.zeros(4), 0
    for _ in range(60):
        features, rewards, *_, info = envs.step(greedy(MODEL, features, info["action_mask"]))
        attack, waiting = attack + rewards, waiting + info["waiting_garbage"].sum()
    assert np.array_equal(info["score"], games.score)
    assert np.array_equal(info["attack"], attack)
    assert min(attack.sum(), waiting) > 0
    assert (info["hold"] < 7).all()


def test_the_vector_environment_has_the_information_of_gymnasiums_own():
    results = []
    for mode in ("sync", "vector_entry_point"):
        envs = gymnasium.make_vec(ID, 2, vectorization_mode=mode, source=MODEL)
        envs.reset(seed=[1, 2])
        results.append([envs.step(np.array([40, 3])) for _ in range(30)])
    assert data_equivalence(*results)


def test_the_information_and_the_text_name_the_same_pieces():
    env = gymnasium.make(ID, source=MODEL, render_mode="ansi")
    _, before = env.reset(seed=1)
    *_, info = env.step(np.flatnonzero(before["action_mask"])[-1])
    assert (info["hold"], info["piece"]) == (before["piece"], before["queue"][1])
    hold, *queue = ("IJLOSTZ"[number] for number in [info["hold"], *info["queue"]])
    assert f"hold {hold}, next {''.join(queue)}" in env.render()


@pytest.mark.parametrize(
    ("has_attack", "chain"), [(False, []), (True, ["combo 2", "back-to-back ready"])]
)
def test_the_text_shows_a_chain_only_where_the_rules_pay_for_it(has_attack, chain):
    state = {"piece": "T", "queue": "I", "hold": None, "attack": 0, "waiting_garbage": 0}
    state |= {"clears_in_a_row": 3, "back_to_back": True}
    drawn = text(np.zeros((4, 10), bool), state, {"height": 4}, 6, has_attack)
    assert drawn.splitlines()[-1].split(", ") == ["piece T", "next I", "6 lines", *chain]


def test_a_classic_game_has_no_attack_to_reward():
    with pytest.raises(ValueError, match="reward"):
        gymnasium.make(ID, reward="attack")


def test_watch_and_inspect_take_a_modern_player():
    evomino.watch(MODEL, max_pieces=30).save("replay.html")
    assert '"hold":"' in Path("replay.html").read_text(encoding="utf-8")
    beam = {"player.lookahead": 2, "game.garbage_rate": 1.0}
    inspection = evomino.inspect(MODEL, positions=10, set=beam)
    assert inspection.details["play"]["games"] == 40
