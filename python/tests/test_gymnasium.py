"""The environments are held to Gymnasium's checker and vectoriser, and to the engine's games."""

import copy
import pickle
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

import evomino
from evomino import Environment, Model
from support import command_json

ID = "evomino/Tetris-v0"
LOW = {"game.height": 6}
PRESETS = sorted(path.stem for path in (Path(__file__).parents[2] / "experiments").glob("*.toml"))

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"observation": "boards", "render_mode": "rgb_array"},
        {"observation": "both", "source": "block-battle", "reward": "score"},
        {"source": Model("nes")},
    ],
)
def test_the_checker_finds_nothing(options):
    check_env(gymnasium.make(ID, **options).unwrapped)


def assert_random_play_stays_in_the_space(**options):
    check_env(gymnasium.make(ID, **options).unwrapped)
    envs, random = gymnasium.make_vec(ID, 4, **options), np.random.default_rng(0)
    features, info = envs.reset(seed=0)
    for _ in range(40):
        assert features in envs.observation_space
        mask = info["action_mask"]
        features, *_, info = envs.step((mask * random.random(mask.shape)).argmax(axis=1))


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_stays_in_its_space(preset):
    assert_random_play_stays_in_the_space(source=preset)


@pytest.mark.parametrize(
    "formula", ["-holes", "max_height ^ 9", "9 ^ 99", "-(9 ^ 99)", "1 / holes"]
)
@pytest.mark.parametrize("inputs", ["raw", "centred"])
def test_any_formula_stays_in_its_space(formula, inputs):
    player = {"features": ["holes", "mine"], "formulas": {"mine": formula}, "inputs": inputs}
    assert_random_play_stays_in_the_space(source="linear", set={"player": player})


@pytest.mark.parametrize(
    "player", [{"inputs": "centred"}, {"inputs": "raw", "column_units": 1}, {"inputs": "scaled"}]
)
def test_the_whole_catalogue_stays_in_its_space(player):
    names = [feature["name"] for feature in command_json("features")]
    settings = {"player": player | {"features": names}}
    assert_random_play_stays_in_the_space(source="linear", set=settings)


def test_the_mask_keeps_to_the_shortlist_and_another_action_ends_the_episode():
    env, plain = gymnasium.make(ID, source="learn"), Environment("learn")
    mask = env.reset(options={"game_seed": 0})[1]["action_mask"]
    assert mask.sum() == 6
    assert np.array_equal(np.flatnonzero(mask), np.flatnonzero(plain.allowed))
    assert not plain.fatal.any()
    _, _, terminated, _, info = env.step(plain.allowed.argmin())
    assert (terminated, info["masked_action"]) == (True, True)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("dellacherie", {}),
        ("neural-8", {"player.shortlist": 6}),
        ("lee", {"player": {"shortlist": 2, "lookahead": 0}}),
        ("lee", {"player": {"shortlist": 2, "lookahead": 0, "avoid_fatal": False}}),
        ("lee", {"player": {"shortlist": 2, "lookahead": 0}, "game.scoring": "block_battle"}),
    ],
)
def test_greedy_play_under_the_mask_repeats_the_games_of_the_engine(name, settings):
    model = Model(name, set=LOW | settings)
    games = evomino.evaluate(model, games=20).table
    envs = gymnasium.make_vec(ID, len(games), source=model, reward="score")
    features, info = envs.reset(options={"game_seed": games.seed})
    scores, playing = np.zeros(len(games)), np.ones(len(games), bool)
    while playing.any():
        assert np.array_equal(info["action_mask"], envs.action_masks())
        actions = np.where(info["action_mask"], model.score(features), -np.inf).argmax(axis=1)
        features, rewards, terminated, _, info = envs.step(actions)
        scores += rewards * playing
        assert np.array_equal(
            info["lines"][terminated & playing], games.lines[terminated & playing]
        )
        playing &= ~terminated
    assert np.array_equal(scores, games.score)


@pytest.mark.parametrize("mode", AutoresetMode)
def test_the_vector_environment_equals_gymnasiums_own(mode):
    options = {"set": LOW, "observation": "both", "max_episode_steps": 7, "render_mode": "ansi"}
    native = gymnasium.make_vec(ID, 3, autoreset_mode=mode, **options)
    plain = gymnasium.make_vec(ID, 3, "sync", {"autoreset_mode": mode}, **options)
    assert native.observation_space == plain.observation_space
    assert native.action_space == plain.action_space
    assert data_equivalence(native.reset(seed=[5, 6, 7]), plain.reset(seed=5), exact=True)
    for name in ["action_masks", "render"]:
        assert data_equivalence(native.call(name), plain.call(name), exact=True)
    for name in ["inputs", "action_space", "observation_space", "render_mode"]:
        assert native.get_attr(name) == plain.get_attr(name)
    random, endings = np.random.default_rng(0), np.zeros(2)
    for _ in range(80):
        # Some of these are masked.
        actions = random.integers(12, size=3)
        (*ours, info), (*theirs, expected) = native.step(actions), plain.step(actions)
        assert data_equivalence(tuple(ours), tuple(theirs), exact=True)
        ended = ours[2] | ours[3]
        if "final_info" in info:
            # Gymnasium has zeros for the games that go on.
            final, theirs = info.pop("final_info"), expected.pop("final_info")
            assert all(np.array_equal(final[key][ended], theirs[key][ended]) for key in theirs)
        assert data_equivalence(info, expected, exact=True)
        assert native.render() == plain.render()
        endings += ours[2].sum(), ours[3].sum()
        if mode is AutoresetMode.DISABLED and ended.any():
            native.reset(options={"reset_mask": ended})
            plain.reset(options={"reset_mask": ended})
    assert (endings > 3).all()


def test_observations_are_padded_rows_of_the_plain_environment():
    env, plain = (
        gymnasium.make(ID, source="block-battle", observation="both"),
        Environment("block-battle"),
    )
    observation, _ = env.reset(options={"game_seed": 0})
    for _ in range(20):
        count, solid = len(plain.features), 20 - len(plain.board)
        assert observation in env.observation_space
        assert np.array_equal(observation["features"][:count], plain.features)
        assert np.array_equal(observation["boards"][:count, : 20 - solid], plain.afterstates)
        assert observation["boards"][:count, 20 - solid :].all()
        assert not any(part[count:].any() for part in observation.values())
        action = plain.afterstates.any(axis=2).sum(axis=1).argmin()
        observation, reward, *_ = env.step(action)
        assert reward == plain.step(action)[1]
    assert solid == 1


def test_a_masked_action_ends_the_episode_and_one_outside_the_space_is_refused():
    env = gymnasium.make(ID, set={"game.pieces": "sz"})
    env.reset(seed=0)
    assert env.get_wrapper_attr("action_masks")().tolist() == [True] * 17 + [False] * 17
    assert env.step(0)[2:4] == (False, False)
    with pytest.raises(ValueError, match="there is no action 34"):
        env.step(34)
    _, *outcome, info = env.step(17)
    assert (outcome, info["masked_action"]) == ([0, True, False], True)


def test_info_tells_of_every_masked_action_and_of_no_other():
    envs, random = gymnasium.make_vec(ID, 8, set=LOW), np.random.default_rng(0)
    (_, info), idle, fatal = envs.reset(seed=0), np.zeros(8, bool), 0
    for actions in random.integers(12, size=(60, 8)):
        masked, pieces = ~idle & (info["action_mask"][range(8), actions] == 0), info["pieces"]
        _, _, idle, _, info = envs.step(actions)
        assert np.array_equal(info["masked_action"], masked)
        assert idle[masked].all()
        fatal += (masked & (info["pieces"] > pieces)).sum()
    assert fatal > 10


def test_neighbouring_seeds_share_no_games():
    envs = gymnasium.make_vec(ID, 64)

    def games(seed):
        envs.reset(seed=seed)
        steps = [envs.step(np.full(64, step % 3 * 3))[0] for step in range(12)]
        return {game.tobytes() for game in np.stack(steps, axis=1)}

    assert games(1) == games(1)
    assert len(games(1) | games(2)) == 128


def test_an_old_gymnasium_is_named_only_when_an_environment_is_made(monkeypatch):
    monkeypatch.delattr(gymnasium, "registry")
    monkeypatch.setattr(gymnasium, "register", lambda id, entry_point: None)
    monkeypatch.delattr(gymnasium.vector, "AutoresetMode")
    monkeypatch.delitem(sys.modules, "evomino.envs", raising=False)
    evomino._registration.register()
    with pytest.raises(ImportError, match=r"needs Gymnasium 1\.1"):
        gymnasium.make(ID)


@pytest.mark.parametrize("clone", [copy.copy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_goes_its_own_way(clone):
    for env, action in [(gymnasium.make(ID).unwrapped, 0), (gymnasium.make_vec(ID, 2), [0, 1])]:
        env.reset(seed=1)
        twin = clone(env)
        steps = [twin.step(action) for _ in range(30)]
        assert data_equivalence(tuple(steps), tuple(env.step(action) for _ in steps), exact=True)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gymnasium.make(ID, observation="board"), "not one of 'features', 'boards'"),
        (lambda: gymnasium.make(ID).reset(options={"seed": 1}), "not one of 'game_seed'"),
        (lambda: gymnasium.make_vec(ID, 0), "`num_envs`"),
        (lambda: gymnasium.make_vec(ID, 3).reset(seed=[1, 2]), "one for each of the 3"),
        (lambda: gymnasium.make(ID, action_count=9), "from 34 to"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
