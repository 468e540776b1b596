"""Image filters against SciPy, and the recipes of docs/images.md against NumPy."""

import os
import re
from pathlib import Path

import fieldtensor as ft
import numpy as np
import pytest
from harness import assert_close, full

ndimage = pytest.importorskip("scipy.ndimage")

# CTest runs this file again on the stand-in for a GPU.
DEVICE = "cuda" if "FTEN_STANDIN_DEVICES" in os.environ else "cpu"
MODES = {
    "edge": "nearest",
    "periodic": "wrap",
    "mirror": "mirror",
    "reflect": "reflect",
    "zero": "constant",
}
SPACING = np.array([0.5, 1.25, 2])
PAGE = (Path(__file__).parents[3] / "docs/images.md").read_text(encoding="utf-8")
RECIPES = dict(re.findall(r"### (.+)\n\n(?:.+\n)*\n?```fieldtensor.*\n([^`]+)```", PAGE))


def run(arrays, program, shape, **options):
    report = {}
    options = {"spacing": tuple(SPACING), "cpu_engine": "interpreter", **options}
    outputs = ft.evaluate(arrays, program, shape=shape, device=DEVICE, report=report, **options)
    assert not report["fallback"]
    return outputs


def references(x, mode):
    """`x` is (z, y, x). A flat axis is no part of the image."""
    solid = np.array(x.shape) > 1

    def gaussian(sigma):
        return ndimage.gaussian_filter(x, (sigma / SPACING)[::-1] * solid, mode=mode)

    def box(function, *radius):
        return function(x, 2 * np.array(radius)[::-1] * solid + 1, mode=mode)

    return {
        "gaussian(x, 1)": gaussian(1),
        "gaussian(x, {2.5, 0, 3})": gaussian(np.array([2.5, 0, 3])),
        "box_mean(x, 1)": box(ndimage.uniform_filter, 1, 1, 1),
        "box_mean(x, {20, 3, 6})": box(ndimage.uniform_filter, 20, 3, 6),
        "dilate(x, {2, 11, 0})": box(ndimage.maximum_filter, 2, 11, 0),
        "erode(x, 4)": box(ndimage.minimum_filter, 4, 4, 4),
        "box_median(x, 1)": box(ndimage.median_filter, 1, 1, 1),
        "box_median(x, {3, 0, 2})": box(ndimage.median_filter, 3, 0, 2),
        "convolve(x, {1, 2, -4}, over: x)": ndimage.convolve1d(x, [1, 2, -4], 2, mode=mode),
        "convolve(x, {1, 0, 3, 0, 2}, over: y)": ndimage.convolve1d(
            x, [1, 0, 3, 0, 2], 1, mode=mode
        ),
        "convolve(x, 2, over: z)": 2 * x,
    }


@pytest.mark.parametrize("border", MODES)
@pytest.mark.parametrize("shape", [(5, 7, 19), (1, 6, 33), (9, 4, 1), (2, 3, 2)], ids=str)
def test_against_scipy(shape, border, precision, rng):
    x = rng.uniform(-1, 1, shape).astype(precision)
    expected = references(x.astype(float), MODES[border])
    program = "\n".join(f"out{i} = {text}" for i, text in enumerate(expected))
    outputs = run({"x": x}, program, shape, border=border)
    for got, (text, values) in zip(outputs.values(), expected.items(), strict=True):
        assert_close(got, values, 16 * np.finfo(precision).eps, text, 1)


def test_any_expression_type_and_components(rng):
    shape = (6, 5, 9)
    u = rng.uniform(-1, 1, (*shape, 3))
    n = rng.integers(0, 200, shape, np.uint8)
    outputs = run(
        {"U": u, "n": n},
        "a = gaussian(U, 1.5 * spacing); b = erode(dilate(n, 1), 1) - n\n"
        "c = ddx(box_mean(U_Y * n, 1)); d = box_mean(2, 1); e = field_max(box_median(n, 1))\n"
        "f = gaussian(U_X, spacing[2] / 3)",
        shape,
    )
    mean = ndimage.uniform_filter(u[..., 1] * n, 3, mode="nearest")
    expected = {
        "a": ndimage.gaussian_filter(u, (1.5, 1.5, 1.5, 0), mode="nearest"),
        "b": ndimage.grey_closing(n, 3, mode="nearest") - n,
        "c": np.gradient(mean, SPACING[0], axis=2),
        "d": np.full(shape, 2),
        "e": ndimage.median_filter(n, 3, mode="nearest").max(),
        "f": ndimage.gaussian_filter(u[..., 0], 2 / 3 / SPACING[::-1], mode="nearest"),
    }
    for name, values in expected.items():
        assert_close(outputs[name], values, 1e-12, name, 1)


@pytest.mark.parametrize("association", ["point", "cell"])
def test_a_closed_period_counts_its_end_once(association, rng):
    x = rng.uniform(-1, 1, 16)
    filters = [(ndimage.uniform_filter, 5), (ndimage.gaussian_filter, 7)]
    expected = np.stack([function(x, size, mode="wrap") for function, size in filters], -1)
    if association == "point":
        x, expected = np.append(x, x[0]), np.concatenate([expected, expected[:1]])
    options = {"border": "periodic_closed", "association": association}
    got = run({"x": x}, "{box_mean(x, 2), gaussian(x, 3.5)}", x.shape, **options)["Result"]
    assert_close(got, expected, 1e-15, association, 1)


@pytest.mark.parametrize("name", ["box_mean", "box_median", "dilate", "erode"])
def test_nan_spreads_over_its_box_only(name):
    x = np.ones((5, 6, 40))
    x[2, 3, 20] = np.nan
    got = run({"x": x}, f"{name}(x, {{5, 1, 0}})", x.shape)["Result"]
    x[2, 2:5, 15:26] = np.nan
    np.testing.assert_array_equal(got, x)


def image_of(arrays, first=(0, 0, 0)):
    model = pytest.importorskip("vtkmodules.vtkCommonDataModel")
    support = pytest.importorskip("vtkmodules.util.numpy_support")
    image = model.vtkImageData()
    ends = zip(first, arrays["x"].shape[::-1], strict=True)
    image.SetExtent([end for start, count in ends for end in (start, start + count - 1)])
    for name, values in arrays.items():
        array = support.numpy_to_vtk(values.ravel(), deep=True)
        array.SetName(name)
        image.GetPointData().AddArray(array)
    return image


def result_of(image):
    values = image.GetPointData().GetArray("Result")
    return np.array(memoryview(values)).reshape(*image.GetDimensions()[::-1], -1)


@pytest.mark.parametrize("border", ["edge", "periodic", "reflect"])
def test_pieces_give_the_same_bits(border, rng):
    model = pytest.importorskip("vtkmodules.vtkCommonDataModel")
    x = rng.uniform(-1, 1, (13, 11, 40)).astype(np.float32)
    program = "{gaussian(x, 0.8), box_mean(dilate(x, 1), 2), box_median(x, 1)}"
    whole = result_of(ft.evaluate(image_of({"x": x}), program, border=border, device=DEVICE))
    cuts = [np.s_[z : z + 3, y : y + 6, :] for z in range(0, 12, 2) for y in (0, 5)]
    pieces = model.vtkPartitionedDataSet()
    for i, cut in enumerate(cuts):
        pieces.SetPartition(i, image_of({"x": x[cut]}, (0, cut[1].start, cut[0].start)))
    pieces = ft.evaluate(pieces, program, border=border, device=DEVICE)
    for i, cut in enumerate(cuts):
        np.testing.assert_array_equal(result_of(pieces.GetPartition(i)), whole[cut])


def test_blanked_samples_are_left_out(rng):
    shape = (4, 5, 18)
    valid = rng.random(shape) > 0.3
    x = np.where(valid, rng.uniform(1, 2, shape), np.nan)
    image = image_of({"x": x, "vtkValidPointMask": valid.astype(np.int8)})

    def over_box(function, size=3):
        return ndimage.generic_filter(x, function, size, mode="nearest")

    def smooth(values):
        return ndimage.gaussian_filter(values, 1, mode="nearest")

    expected = {
        "gaussian(x, 1)": smooth(np.nan_to_num(x)) / smooth(valid * 1.0),
        "box_mean(x, 1)": over_box(np.nanmean),
        "erode(x, 1)": over_box(np.nanmin),
        "box_median(x, 1)": over_box(lambda box: np.sort(box)[np.isfinite(box).sum() // 2]),
        "convolve(x, {1, 0, -1}, over: x)": over_box(
            lambda box: np.diff(np.where(np.isnan(box), box[1], box)[::2])[0], (1, 1, 3)
        ),
    }
    for text, values in expected.items():
        got = result_of(ft.evaluate(image, text, device=DEVICE))
        assert_close(got[valid], values[valid], 1e-14, text, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gaussian(x, -1)", "between 0 and 1024 samples"),
        ("gaussian(x, nan)", "between 0 and 1024 samples"),
        ("gaussian(x, 1e9)", r"2e\+09 samples along x, and the limit is 1024"),
        ("gaussian(x, x)", "a constant, or a constant times spacing"),
        ("dilate(x, -1)", "whole number from 0 to 4096"),
        ("box_mean(x, 1.5)", "whole number from 0 to 4096"),
        ("erode(x, 1e12)", "whole number from 0 to 4096"),
        ("box_median(x, 16)", "35937 samples, and the limit is 32768"),
        ("convolve(x, {1, 1}, over: x)", "odd length"),
        ("convolve(x, {1, x, 1}, over: x)", "finite constants"),
        ("convolve(x, {1, 2, 1})", "needs the option over"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(ft.Error, match=message):
        run({"x": np.ones((2, 2, 2))}, text, (2, 2, 2))


def smoothed(values, sigma):
    sigmas = [*(sigma / SPACING[::-1]), *[0] * (values.ndim - 3)]
    return ndimage.gaussian_filter(values, sigmas, mode="nearest")


def gradient(values):
    return np.stack(np.gradient(values, *SPACING[::-1])[::-1], axis=-1)


def outer(v):
    return v[..., :, None] * v[..., None, :]


def test_the_recipe_for_vesselness():
    shape = (9, 15, 31)
    z, y, x = np.indices(shape) * SPACING[::-1, None, None, None]
    image = np.exp(-((x - 7.5) ** 2 + (y - 0.3 * z - 6) ** 2) / 8) + 0.1 * np.sin(x * y / 9)
    got = run({"I": image}, RECIPES["Vesselness"], shape)["Vesselness"]
    smooth = smoothed(image, 1.5)
    hessian = np.stack([gradient(part) for part in np.moveaxis(gradient(smooth), -1, 0)], axis=-1)
    for axis in range(3):
        second = ndimage.convolve1d(smooth, [1, -2, 1], 2 - axis)
        hessian[..., axis, axis] = second / SPACING[axis] ** 2
    values = np.linalg.eigvalsh(1.5**2 * hessian)
    a, b, c = np.moveaxis(np.take_along_axis(values, np.abs(values).argsort(), -1), -1, 0)
    expected = (
        (1 - np.exp(-2 * (b / c) ** 2))
        * np.exp(-2 * a**2 / np.abs(b * c))
        * (1 - np.exp(-(a**2 + b**2 + c**2) / (2 * 0.1**2)))
        * ((b < 0) & (c < 0))
    )
    inner = (slice(1, -1),) * 3
    assert expected[inner].max() > 0.5
    assert_close(got[inner], expected[inner], 1e-10, "vesselness", 1)


def test_the_recipe_for_the_structure_tensor(rng):
    image = rng.uniform(0, 1, (6, 7, 8))
    got = run({"I": image}, RECIPES["Structure tensor"], image.shape)
    tensor = smoothed(outer(gradient(smoothed(image, 1))), 3)
    values, vectors = np.linalg.eigh(tensor)
    assert_close(full(got["J"]), tensor, 1e-14, "J", 1)
    coherence = (values[..., 2] - values[..., 0]) / (values[..., 2] + values[..., 0])
    assert_close(got["Coherence"], coherence, 1e-10, "coherence", 1)
    assert_close(np.abs((got["Fibre"] * vectors[..., 0]).sum(-1)), 1 + 0 * image, 1e-9, "fibre")


def test_the_recipe_for_the_subgrid_stress(rng):
    u = rng.uniform(-1, 1, (6, 7, 8, 3))
    got = run({"U": u}, RECIPES["Filtered field and subgrid stress"], u.shape[:3])

    def resolved(values):
        return ndimage.uniform_filter(values, [5, 5, 5, *[1] * (values.ndim - 3)], mode="nearest")

    stress = resolved(outer(u)) - outer(resolved(u))
    slopes = np.stack([gradient(part) for part in np.moveaxis(resolved(u), -1, 0)], axis=-2)
    assert_close(full(got["Tau"]), stress, 1e-14, "Tau", 1)
    assert_close(got["Transfer"], -(stress * slopes).sum((-1, -2)), 1e-14, "Transfer", 1)


def test_the_recipe_for_a_warp(rng):
    shape = (6, 7, 8)
    image, u = rng.uniform(0, 1, shape), rng.uniform(-2, 2, (*shape, 3))
    got = run({"I": image, "U": u}, RECIPES["Warp"], shape)["Warped"]
    indices = np.indices(shape) + np.moveaxis((smoothed(u, 1) / SPACING)[..., ::-1], -1, 0)
    assert_close(
        got, ndimage.map_coordinates(image, indices, order=1, mode="nearest"), 1e-13, "", 1
    )


def test_the_recipe_for_statistics_per_label(rng):
    shape = (6, 7, 8)
    image, label = rng.uniform(0, 1, shape), rng.integers(0, 4, shape)
    got = run({"I": image, "label": label}, RECIPES["Statistics per label"], shape)
    for name, measure in {"Mean": ndimage.mean, "Spread": ndimage.standard_deviation}.items():
        assert_close(got[name], measure(image, label, range(4))[label], 1e-13, name)
    assert_close(got["Samples"], np.bincount(label.ravel())[label], 0, "Samples")
