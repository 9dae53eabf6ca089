"""`score`, `layers` and ONNX are held to the scores that the engine plays by."""

import json

import numpy as np
import onnx
import onnxruntime
import pytest

import evomino
from evomino import Environment, Model

# A score near zero is a difference of larger terms, and keeps their rounding.
CLOSE = {"rtol": 1e-4, "atol": 1e-6}


def randomized(**player):
    file = json.loads(Model("dt-10").to_json())
    file["player"] |= player
    if "graph" in player:
        count = sum(len(sources) + 1 for sources in player["graph"])
    else:
        count = evomino.Fitness("linear", set={"player": file["player"]}).weight_count
    file["weights"] = np.random.default_rng(1).normal(0, 0.3, count).tolist()
    return Model.from_json(json.dumps(file))


MODELS = {
    "linear": lambda: Model("dt-10"),
    "relu": lambda: Model("neuro"),
    "tanh": lambda: randomized(hidden=[5, 3], activation="tanh", skip=True, inputs="scaled"),
    "sigmoid": lambda: randomized(hidden=[4], activation="sigmoid", inputs="scaled"),
    "centred": lambda: randomized(hidden=[4], inputs="centred", activation="identity"),
    "columns": lambda: randomized(column_units=3, row_units=2, inputs="centred"),
    "preview": lambda: randomized(hidden=[4], preview=True),
    "formula": lambda: randomized(features=["holes", "high"], formulas={"high": "max_height ^ 2"}),
    "tables": lambda: Model("neural-8"),
    "linear tables": lambda: randomized(features=["cells", "holes", "row_patterns"]),
    "graph": lambda: randomized(graph=[[4, 0], [], [9, 2], [1, 11, 9, 10]], activation="tanh"),
    "bare graph": lambda: randomized(graph=[[0, 4]]),
}


@pytest.fixture(params=MODELS)
def model(request):
    return MODELS[request.param]()


def played(model):
    """The inputs of every placement of some pieces, and the kernel's scores."""
    environment, inputs, scores = Environment(model), [], []
    while not environment.is_over and environment.pieces < 12:
        why = evomino.explain(model, environment.board, environment.piece)
        inputs.append(environment.features)
        scores.append(why.placements.score)
        environment.step(why.chosen)
    return np.concatenate(inputs), np.concatenate(scores)


def test_score_and_onnxruntime_give_the_kernels_scores(model):
    inputs, scores = played(model)
    assert len(set(scores)) > 10
    model.to_onnx("model.onnx")
    onnx.checker.check_model("model.onnx", full_check=True)
    session = onnxruntime.InferenceSession("model.onnx")
    assert json.loads(session.get_modelmeta().custom_metadata_map["inputs"]) == model.inputs
    np.testing.assert_allclose(model.score(inputs), scores, **CLOSE)
    np.testing.assert_allclose(session.run(["scores"], {"inputs": inputs})[0], scores, **CLOSE)


def test_each_of_seven_outputs_is_the_kernels_score_with_that_preview():
    model = randomized(hidden=[4, 3], preview=True)
    environment = Environment(model)
    environment.step(0)
    board, piece, inputs = environment.board, environment.piece, environment.features
    scores = [
        evomino.explain(model, board, piece, next=letter).placements.score for letter in "IJLOSTZ"
    ]
    model.to_onnx("model.onnx")
    mean, seven = onnxruntime.InferenceSession("model.onnx").run(None, {"inputs": inputs})
    np.testing.assert_allclose(seven.T, scores, **CLOSE)
    np.testing.assert_allclose(model.scores_by_preview(inputs).T, scores, **CLOSE)
    np.testing.assert_allclose(mean, np.mean(scores, axis=0), **CLOSE)


def test_the_nes_network_exports_its_seven_outputs():
    model = Model("neural-nes")
    inputs = Environment(model).features
    model.to_onnx("model.onnx")
    [seven] = onnxruntime.InferenceSession("model.onnx").run(
        ["scores_by_preview"], {"inputs": inputs}
    )
    np.testing.assert_allclose(seven, model.scores_by_preview(inputs), **CLOSE)


def test_layers_come_back_in_as_the_same_model(model):
    if "graph" in model.player:
        assert [layer.weights.shape[1] - 9 for layer in model.layers] == [*range(len(model.layers))]
        return
    if "column_units" in model.player:
        assert [layer.weights.shape for layer in model.layers] == [(1, 9)]
        return
    again = Model.from_layers(model.layers, model, skip=model.skip)
    assert again == model.with_weights(model.weights)


def test_a_network_from_elsewhere_scores_as_it_did_there():
    random = np.random.default_rng(0)
    first, last = (random.normal(size=(3, 5)), random.normal(size=3)), ([[1, -2, 3]], [0.5])
    model = Model.from_layers([first, last], "linear", set={"player.activation": "tanh"})
    inputs = random.normal(size=(2, 4, 5))
    expected = np.tanh(inputs @ first[0].T + first[1]) @ last[0][0] + 0.5
    np.testing.assert_allclose(model.score(inputs), expected, atol=1e-5)
    assert model.score(inputs[:0]).shape == (0, 4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Model("lee").score([[0] * 5]), "expected rows of 4"),
        (lambda: Model("lee").score([[0, 0, np.nan, 0]]), "input 2 of row 0 is not finite"),
        (lambda: Model.from_layers([(np.ones((5, 3)), np.ones(3))]), r"shape \(units, 5\)"),
        (lambda: Model.from_layers([(np.ones((3, 5)), np.ones(3))]), "the last must have one"),
        (lambda: Model("lee").scores_by_preview([[0] * 4]), "`player.preview`"),
        (lambda: Model.from_layers([]), "the last must have one"),
        (lambda: Model.from_layers([([[np.inf] * 5], [0])]), "is not finite"),
        (lambda: Model.from_layers(Model("neuro").layers, skip=[1]), "expected 5 weights"),
    ],
)
def test_a_wrong_shape_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
