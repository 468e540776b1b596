import json
import pickle
import weakref

import fieldtensor as ft
import numpy as np
import pytest
from datasets import make_image, model, values
from numpy.testing import assert_allclose, assert_array_equal

pytestmark = pytest.mark.filterwarnings("error::fieldtensor.ProgramWarning")

RANDOM = np.random.default_rng(6)
P = RANDOM.normal(1e5, 3, (3, 2, 3, 4))
U = RANDOM.normal(0, 2, (3, 2, 3, 4, 3)) * 0.5 ** np.arange(3).reshape(3, 1, 1, 1, 1)
SOLID = (RANDOM.random(P.shape) < 0.3).astype("uint8")
STEPS = [make_image((2, 3, 4), p=p, U=u, solid=s) for p, u, s in zip(P, U, SOLID)]


def moments(scaling):
    return np.transpose([(each.center, 1 / each.scale) for each in scaling.affines])


def multiblock(datasets):
    group = model.vtkMultiBlockDataSet()
    for index, dataset in enumerate(datasets):
        group.SetBlock(index, dataset)
    return group


@pytest.mark.parametrize("gather", [list, iter, multiblock])
def test_a_fit_spans_all_steps(gather):
    scaling = ft.Scaling.fit(gather(STEPS), ["p", "U"])
    channels = np.concatenate([P[..., None], U], axis=-1).reshape(-1, 4)
    assert scaling.channels == ["p", "U_X", "U_Y", "U_Z"]
    assert_allclose(moments(scaling), [channels.mean(0), channels.std(0)], rtol=1e-10)


def test_a_fit_holds_no_earlier_step():
    held = []

    def steps():
        for p in P:
            assert all(earlier() is None for earlier in held[:-1])
            step = p.copy()
            held.append(weakref.ref(step))
            yield {"p": step}

    scaling = ft.Scaling.fit(steps(), "p", shape=P.shape[1:])
    assert_allclose(moments(scaling).ravel(), [P.mean(), P.std()], rtol=1e-10)


def test_a_series_is_loaded_once_and_a_mask_sees_its_times():
    loaded = []
    series = ft.Series([0, 5, 20], lambda step: loaded.append(step) or STEPS[step])
    scaling = ft.Scaling.fit(series, "p", mask="time > 1")
    x = ft.to_tensor(series, "p", normalize=scaling)
    assert_allclose(x[:, 0], (P - P[1:].mean()) / P[1:].std(), atol=1e-10)
    assert loaded == [0, 1, 2] * 2


def test_a_mask_and_a_method_for_each_array():
    methods = {"solid": "none", "U_X": "minmax"}
    scaling = ft.Scaling.fit(STEPS, ["p", "solid", "U_X"], methods, mask="solid == 0")
    p, u = P[SOLID == 0], U[SOLID == 0, 0]
    expected = [[p.mean(), 0, u.min()], [p.std(), 1, np.ptp(u)]]
    assert_allclose(moments(scaling), expected, rtol=1e-10)


def test_a_saved_scaling_serves_in_any_order(tmp_path):
    scaling = ft.Scaling.fit(STEPS, ["p", "U"])
    scaling.save(tmp_path / "é.json")
    assert json.loads((tmp_path / "é.json").read_text())["format"] == "fieldtensor-channels"
    loaded = ft.Scaling.load(tmp_path / "é.json")
    assert loaded == scaling == pickle.loads(pickle.dumps(scaling))
    assert loaded == ft.to_tensor(STEPS, ["p", "U"], normalize="standard").scaling
    assert b"fieldtensor._" not in pickle.dumps(scaling)
    assert repr(loaded).startswith("Scaling([(p - 100000) * 0.")

    x = np.asarray(ft.to_tensor(STEPS[1], ["U", "p"], normalize=loaded))
    assert_allclose(x[0, 3], (P[1] - P.mean()) / P.std(), atol=1e-10)
    out = ft.from_tensor(
        STEPS[0], x[:, :3], arrays={"U": 3}, layout="channels_first", denormalize=loaded
    )
    assert_allclose(values(out, "U"), U[1].reshape(-1, 3), atol=1e-14)


def test_an_output_takes_the_component_names_of_the_scaling():
    image = make_image((1, 1, 2), V=[[1.0, 10], [3, 30]])
    image.GetPointData().GetArray("V").SetComponentName(0, "r")
    scaling = ft.Scaling.fit(image, "V")
    y = np.ones((1, 2, 1, 1, 2))
    out = ft.from_tensor(image, y, arrays={"V": 2}, layout="channels_first", denormalize=scaling)
    assert_allclose(values(out, "V"), [[3, 30]] * 2)


@pytest.mark.parametrize("w", [0.0, 7.0])
def test_noise_in_a_constant_channel_is_not_silent(tmp_path, w):
    image = make_image((1, 1, 2), U=[[1, 2, w], [3, 3, w]])
    ft.Scaling.fit(image, "U", "minmax").save(tmp_path / "s.json")
    scaling = ft.Scaling.load(tmp_path / "s.json")
    x = ft.to_tensor(image, "U", normalize=scaling)
    ft.from_tensor(image, 0.5 * np.asarray(x), like=x)
    with pytest.warns(ft.ProgramWarning, match='"U_Z" was constant') as caught:
        noisy = ft.from_tensor(image, np.asarray(x) + 0.01, like=x)
    assert [each.filename for each in caught] == [__file__]
    with pytest.warns(ft.ProgramWarning, match='"U_Z" was constant'):
        ft.to_tensor(noisy, "U", normalize=scaling)
    ft.to_tensor(noisy, ["U_X", "U_Y"], normalize=scaling)


@pytest.mark.parametrize("spread", [0.3, 0.98, 3])
def test_probabilities_are_not_rounded_silently(spread):
    labels = np.uint8([0, 1, 1, 0, 0, 0])
    image = make_image((1, 1, 6), mask=labels)
    x = ft.to_tensor(image, "mask", dtype="float32")
    y = 0.5 + spread * (np.asarray(x) - 0.5)
    with pytest.warns(ft.ProgramWarning, match='dtype="float32"'):
        ft.from_tensor(image, y, like=x)
    assert_array_equal(values(ft.from_tensor(image, y, like=x, dtype="float32"), "mask"), y.ravel())
    ft.from_tensor(image, y, like=x, dtype="uint8")


@pytest.mark.parametrize("dtype", ["float16", "float32"])
def test_rounding_is_quiet_where_it_loses_little(dtype):
    image = make_image((2, 3, 4), solid=SOLID[0], grey=RANDOM.integers(0, 256, 24, "uint8"))
    x = ft.to_tensor(image, ["solid", "grey"], dtype=dtype, normalize="standard")
    denoised = np.asarray(x) * np.float32([1, 0.9]).reshape(2, 1, 1, 1)
    assert_array_equal(values(ft.from_tensor(image, denoised, like=x), "solid"), SOLID[0].ravel())


@pytest.mark.parametrize(
    ("data", "arguments", "message"),
    [
        ([], {}, "empty"),
        (STEPS, {"normalize": {"q": "none"}}, "'q', which is not in arrays"),
        (STEPS, {"normalize": "affine"}, "'minmax'"),
        (STEPS, {"mask": "U"}, "one scalar"),
        (STEPS, {"mask": "solid > 1"}, "leaves no sample"),
        ([STEPS[0], make_image((1, 1, 2), q=[1.0, 2])], {}, 'image 1: there is no point array "p"'),
        ([STEPS[0], make_image((1, 1, 1), p=[1.0, 2])], {}, "2 components at step 1"),
    ],
)
def test_bad_input_names_its_cause(data, arguments, message):
    with pytest.raises(ft.Error, match=message):
        ft.Scaling.fit(data, "p", **arguments)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "not valid JSON in UTF-8: Line 1"),
        ("[" * 5000, "nested too deeply"),
        ("[" * 300 + "]" * 300, "nested too deeply"),
        ('{"version": 1, "version": 2}', "twice"),
        ('{"format": "fieldtensor-channels", "version": 2}', "only up to version 1"),
    ],
    ids=range(5),
)
def test_a_damaged_file_is_refused(tmp_path, text, message):
    (tmp_path / "s.json").write_text(text)
    with pytest.raises(ft.Error, match=f"s.json.*{message}"):
        ft.Scaling.load(tmp_path / "s.json")
