import fieldtensor as ft
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

xr = pytest.importorskip("xarray")


def coordinate(name, values):
    return xr.DataArray(values, {name: values}, name)


X, Y = coordinate("x", [0.0, 1, 3, 7]), coordinate("y", [10.0, 8, 6, 4])
MEMBER = coordinate("member", [1, 2, 3])
T = 3 * X + 5 * Y


def test_arrays_align_by_name_and_coordinates_are_the_geometry():
    data = xr.Dataset({"T": T, "T2": T.transpose(), "slope": 2 * Y, "k": 7})
    out = ft.evaluate(data, "dx = ddx(T); dy = ddy(T); gap = T - T2; s = T * slope + k + x")
    assert list(out) == ["dx", "dy", "gap", "s"]
    assert_allclose(out["dx"], 3)
    assert_allclose(out["dy"], 5)
    assert_array_equal(out["gap"], 0)
    xr.testing.assert_allclose(out["s"], T * 2 * Y + 7 + X)


def test_other_dimensions_are_a_batch_if_the_program_reads_them():
    data = xr.Dataset({"T": T * MEMBER, "bounds": (("member", "end"), np.zeros((3, 2)))})
    data = data.rename(x="lon", y="Y")
    out = ft.evaluate(data, "d = ddx(T); m = field_mean(T)", axes={"x": "lon"})
    xr.testing.assert_allclose(out["d"], data["T"].differentiate("lon"))
    xr.testing.assert_allclose(out["m"], data["T"].mean(["lon", "Y"]))


def test_even_coordinates_make_an_image_even_in_float32_and_falling():
    x = coordinate("x", np.linspace(3, 0, 31, dtype=np.float32))
    out = ft.evaluate(xr.Dataset({"a": 2.0 * x}), "d = ddx(a); g = gaussian(a, 0.2); c = coordsX")
    assert_allclose(out["d"], 2, rtol=1e-5)
    assert_allclose(out["g"][10:20], 2 * x[10:20], rtol=1e-5)
    assert_allclose(out["c"], x, atol=1e-6)


def test_an_axis_that_the_arrays_lack_joins_only_for_coordinates():
    data = xr.Dataset({"h": 2 * X, "T": T})
    assert ft.evaluate(data, "field_sum(h)")["Result"] == 22
    xr.testing.assert_equal(ft.evaluate(data, "h * coordsY")["Result"], 2 * X * Y)
    assert_array_equal(ft.evaluate(data.isel(y=1), "h * coordsY")["Result"], 16 * X)


def test_components_have_a_dimension_and_come_back_in():
    out = ft.evaluate(xr.Dataset({"T": T}), "g = grad(T); H = outer(g, {1, 0, 0})")
    assert_allclose(out["g"].sel(g_component="Y"), 5)
    assert_allclose(ft.evaluate(out, "g_Y + H_XX")["Result"], 8)
    wind = xr.Dataset({"V": coordinate("part", [3.0, 4]) * X}).assign_coords(part=["u", "v"])
    out = ft.evaluate(wind, "s = mag(V) + V_v; W = 2 * V", axes={"c": "part"})
    assert_allclose(out["s"], 9 * X)
    xr.testing.assert_equal(out["W"], 2 * wind["V"].transpose())


def test_a_formula_on_single_samples_needs_no_grid():
    data = xr.Dataset({"a": T, "b": MEMBER}).rename(x="lon", y="lat")
    xr.testing.assert_equal(ft.evaluate(data, "a + b")["Result"], data["a"] + data["b"])
    for program in ("ddx(a)", "a - field_mean(a)", "coordsX * a"):
        with pytest.raises(ft.Error, match=r'axes=\{"x": "lon"'):
            ft.evaluate(data, program)


def test_tensors_and_scalings_align_by_name():
    data = xr.Dataset({"T": T, "T2": T.transpose()})
    tensor = ft.to_tensor(data, ["T", "T2"])
    assert_array_equal(tensor.numpy()[0], [T.transpose("y", "x")] * 2)
    xr.testing.assert_equal(ft.from_tensor(data, tensor)["T2"], T)
    assert ft.Scaling.fit(data, "T", mask="x > 2").affines[0].center == T[2:].mean()


def test_steps_align_by_name_too():
    first = xr.Dataset({"T": T * MEMBER * coordinate("run", [1, 10, 100])})
    steps = ft.Series([0, 2], [first, 3 * first.transpose()].__getitem__)
    xr.testing.assert_allclose(ft.evaluate(steps, "ddt(T)")["Result"], first["T"])


def test_a_derivative_along_an_axis_that_has_another_name_warns():
    with pytest.warns(ft.ProgramWarning, match=r"ddx is 0.*\['lon'\], pass axes"):
        ft.evaluate(xr.Dataset({"T": T.rename(x="lon")}), "ddx(T) + ddy(T)")


@pytest.mark.parametrize(
    ("program", "arguments", "message"),
    [
        ("T", {"axes": "XY"}, "axes must map"),
        ("T", {"axes": {"x": "lon"}}, r"'lon', but the dimensions are"),
        ("T", {"axes": {"x": "y", "z": "y"}}, "more than once"),
        ("T", {"spacing": 2}, "has its own"),
        ("T", {"association": "cell"}, "points"),
        ("Temperatur", {}, '"?Temperature'),
        ("ddx(when)", {"axes": {"x": "day"}}, "'day' must be real numbers"),
    ],
)
def test_bad_input_names_its_cause(program, arguments, message):
    days = np.array(["2020-01-01", "2020-01-03"], "datetime64[ns]")
    data = xr.Dataset({"T": T, "Temperature": T, "when": ("day", [1, 2])}, {"day": days})
    with pytest.raises(ft.Error, match=message):
        ft.evaluate(data, program, **arguments)
