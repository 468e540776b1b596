import copy
import gc
import json
import pickle

import fieldtensor as ft
import numpy as np
import pytest
from datasets import bit_array, make_image, model, numbered_image, planar_array, values, vtk_array
from numpy.testing import assert_allclose, assert_array_equal


def test_x_is_the_fastest_axis():
    first = ft.to_tensor(numbered_image(), ["f", "U"])
    last = ft.to_tensor(numbered_image(), ["U", "f"], layout="channels_last")
    assert (first.shape, first.channels) == ((1, 4, 2, 3, 4), ["f", "U_X", "U_Y", "U_Z"])
    assert np.asarray(first)[0, :, 1, 2, 3].tolist() == [123, 1123, 2123, 3123]
    assert np.asarray(last)[0, 1, 0, 2].tolist() == [1102, 2102, 3102, 102]
    assert first.metrics == ft.Metrics(zero_copy=False, bytes_copied=4 * 24 * 4)
    assert (first.layout, first.association, first.device) == ("channels_first", "point", "cpu")


@pytest.mark.parametrize(
    ("name", "arguments", "is_shared"),
    [
        ("U", {"layout": "channels_last"}, True),
        ("f", {}, True),
        ("f", {"dtype": np.float32, "squeeze": True, "normalize": "none"}, True),
        ("U", {}, False),
        ("f", {"copy": True}, False),
        ("f", {"dtype": "float16"}, False),
        ("f", {"normalize": "minmax"}, False),
        ("f", {"normalize": [ft.Affine(2)]}, False),
    ],
)
def test_the_metrics_are_true(name, arguments, is_shared):
    image = numbered_image()
    x = ft.to_tensor(image, name, **arguments)
    array = np.asarray(x)
    assert x.metrics.zero_copy == np.shares_memory(array, values(image, name)) == is_shared
    assert x.metrics.bytes_copied == (0 if is_shared else array.nbytes)
    assert x.metrics.affine_operations == (0 if x.affines[0] == ft.Affine() else 24)
    array[...] = -1
    assert (values(image, name) == -1).all() == is_shared


def test_a_tensor_outlives_its_image():
    image = make_image((1, 1, 100_000), a=np.arange(100_000.0))
    array = np.asarray(ft.to_tensor(image, "a"))
    del image
    gc.collect()
    make_image((1, 1, 100_000), a=np.zeros(100_000))
    assert_array_equal(array.ravel(), np.arange(100_000))


@pytest.mark.parametrize("normalize", [None, ft.Affine(2)])
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copied_or_pickled_tensor_has_its_own_values(clone, normalize):
    image = make_image((1, 1, 3), a=[1.0, 2, 4])
    x = ft.to_tensor(image, "a", normalize=normalize)
    twin = clone(x)
    np.asarray(x)[...] = -1
    assert not twin.metrics.zero_copy
    assert_array_equal(values(ft.from_tensor(image, twin), "a"), [1, 2, 4])
    assert b"fieldtensor._" not in pickle.dumps(twin.affines)


def normalized(a, method="standard", **more):
    image = make_image((1, 1, len(a)), a=a, **more)
    return np.asarray(ft.to_tensor(image, "a", normalize=method)).ravel()


def test_known_normalisations():
    expected = [-1.224745, 0, 1.224745]
    assert_allclose(normalized(np.int32([0, 1, 2])), expected, atol=1e-6)
    assert_allclose(normalized([0, np.nan, 1, 2]), np.insert(expected, 1, np.nan), atol=1e-6)
    assert_allclose(normalized([3.0, 4, 7], "minmax"), [0, 0.25, 1])
    assert_allclose(normalized([3.0, 4], [(2, 1, 3)]), [1, 3])
    assert_allclose(normalized([0.0, 2, 50], vtkGhostType=np.uint8([0, 0, 1])), [-1, 1, 49])


@pytest.mark.parametrize("method", ["standard", "minmax"])
def test_a_constant_channel_becomes_zero_and_comes_back(method):
    image = make_image((1, 1, 7), a=np.full(7, 0.1))
    x = ft.to_tensor(image, "a", normalize=method, dtype="float32")
    assert not np.asarray(x).any()
    assert_array_equal(values(ft.from_tensor(image, x), "a"), 0.1)


def test_a_batch_shares_its_statistics():
    data = np.random.default_rng(2).normal([1, 50], [2, 9], size=(3, 2, 3, 4, 2))
    x = ft.to_tensor([make_image((2, 3, 4), V=v) for v in data], "V", normalize="standard")
    axes = (0, 1, 2, 3)
    assert_allclose(x, np.moveaxis((data - data.mean(axes)) / data.std(axes), -1, 1))


def test_earlier_statistics_are_matched_by_name():
    image = numbered_image()
    earlier = ft.to_tensor(image, ["f", "U"], normalize="minmax")
    doubled = make_image((2, 3, 4), f=2 * values(image, "f"), U=values(image, "U"))
    x = ft.to_tensor(doubled, ["U", "f"], normalize=earlier)
    assert_allclose(np.asarray(x).max(axis=(0, 2, 3, 4)), [1, 1, 1, 2])
    saved = json.loads(json.dumps(x.affines))
    assert_array_equal(ft.to_tensor(doubled, ["U", "f"], normalize=saved), x)
    with pytest.raises(ft.Error, match='no channel "U_X"'):
        ft.to_tensor(image, "U", normalize=ft.to_tensor(image, "f", normalize="minmax"))


def test_planar_and_bit_arrays_take_a_counted_copy():
    image = make_image((1, 1, 2))
    large = np.int64([[2**62 + 1, -(2**53) - 1], [3, -(2**63)]])
    image.GetPointData().AddArray(planar_array("V", large))
    image.GetPointData().AddArray(bit_array("m", [0, 1]))
    x = ft.to_tensor(image, "V", layout="channels_last")
    assert np.asarray(x)[0, 0, 0].tolist() == large.tolist()
    assert x.metrics == ft.Metrics(zero_copy=False, bytes_copied=32)
    assert np.asarray(ft.to_tensor(image, "m")).ravel().tolist() == [False, True]


def test_rounded_integers_are_not_silent():
    with pytest.warns(ft.ProgramWarning, match="rounded"):
        ft.to_tensor(make_image((1, 1, 1), id=[2**53 + 1], p=[0.5]), ["id", "p"])


def test_other_datasets():
    grid = model.vtkRectilinearGrid()
    grid.SetDimensions(4, 3, 1)
    grid.GetCellData().AddArray(vtk_array("c", np.arange(6.0)))
    assert_array_equal(ft.to_tensor(grid, "c"), np.arange(6).reshape(1, 1, 1, 2, 3))

    from vtkmodules.vtkFiltersSources import vtkSphereSource

    sphere = vtkSphereSource()
    sphere.Update()
    x = ft.to_tensor(sphere.GetOutput(), "Normals")
    assert_array_equal(np.asarray(x)[0].T, values(sphere.GetOutput(), "Normals"))
    assert_array_equal(
        values(ft.from_tensor(sphere.GetOutput(), x, suffix="2"), "Normals2").T, np.asarray(x)[0]
    )


def test_an_empty_image():
    image = model.vtkImageData()
    image.GetPointData().AddArray(vtk_array("a", np.zeros(0)))
    x = ft.to_tensor(image, "a", normalize="standard")
    assert np.asarray(x).shape == (1, 1, 0, 0, 0)
    assert values(ft.from_tensor(image, x, suffix="2"), "a2").size == 0


IMAGE = numbered_image()


@pytest.mark.parametrize(
    ("image", "arrays", "arguments", "message"),
    [
        (IMAGE, "p", {}, r"no point array \"p\", only \['f', 'U'\]"),
        (IMAGE, "f", {"association": "cell"}, '"f" is point data'),
        (IMAGE, [], {}, "list of names"),
        (IMAGE, {"f", "U"}, {}, "list of names"),
        (IMAGE, ["f", "f"], {}, "more than once"),
        (IMAGE, "f", {"layout": "NCHW"}, "channels_first"),
        (IMAGE, "f", {"dtype": "complex64"}, "real NumPy type"),
        (IMAGE, "f", {"dtype": "uint8", "normalize": "minmax"}, "floating-point"),
        (IMAGE, "f", {"normalize": "zscore"}, "'standard'"),
        (IMAGE, "f", {"normalize": True}, "not bool"),
        (IMAGE, "f", {"normalize": [(np.nan, 0)]}, "finite"),
        (IMAGE, "U", {"normalize": [(1, 0)] * 2}, "2 affines"),
        (IMAGE, "f", {"device": "tpu"}, "tpu"),
        (IMAGE, "f", {"device": "cuda:99"}, "(?i)cuda"),
        (make_image((1, 1, 2), f=[0, np.inf]), "f", {"normalize": "standard"}, '"f".*infinit'),
        ([], "f", {}, "empty"),
        ([IMAGE, make_image((4, 3, 2))], "f", {}, r"\(4, 3, 2\) points.*\(2, 3, 4\)"),
        ([IMAGE, make_image((2, 3, 4))], "f", {}, "image 1: there is no"),
        ([IMAGE, make_image((2, 3, 4), U=np.ones(24))], "U", {}, "1 components in image 1"),
        (np.zeros(3), "f", {}, "not ndarray"),
    ],
)
def test_bad_input_names_its_cause(image, arrays, arguments, message):
    with pytest.raises(ft.Error, match=message):
        ft.to_tensor(image, arrays, **arguments)


def test_pyvistas_complex_and_bool_types_come_back():
    image = pytest.importorskip("pyvista").ImageData(dimensions=(3, 1, 1))
    image["z"], image["m"] = np.complex64([3 + 6j, 1j, 2]), np.array([True, False, True])
    assert ft.to_tensor(image, "m").dtype == bool
    x = ft.to_tensor(image, ["z", "m"], normalize="standard")
    assert x.channels == ["z_real", "z_imag", "m"]
    out = ft.from_tensor(image, x, suffix="2")
    assert (out["z2"].dtype, out["m2"].dtype) == (np.complex64, bool)
    assert_allclose(out["z2"], image["z"], atol=1e-6)
    assert_array_equal(out["m2"], image["m"])
    plain = ft.from_tensor(image, x, arrays={"z": 2, "m": 1})
    assert plain["z"].dtype == plain["m"].dtype == np.float32
    assert image["z"].dtype == np.complex64
