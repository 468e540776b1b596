"""Extreme scales, vectors of 2, and what only the data can show to be a mistake."""

from fractions import Fraction

import fieldtensor as ft
import numpy as np
import pytest
from harness import assert_close, evaluate_each, full


def test_lengths_at_every_scale(precision, engine, rng):
    limits = np.finfo(precision)
    exponents = np.arange(limits.minexp - 8, limits.maxexp - 2)[:, None]
    arrays = {
        name: np.ldexp(rng.uniform(-1, 1, (len(exponents), count)), exponents).astype(precision)
        for name, count in {"U": 3, "S": 6, "G": 9}.items()
    }
    u, six, g = (np.ldexp(array.astype(float), -exponents) for array in arrays.values())
    deviator = full(six) - six[:, :3].mean(axis=1)[:, None, None] * np.eye(3)
    lengths = {
        "mag(U)": np.linalg.norm(u, axis=1),
        "frobenius(G)": np.linalg.norm(g, axis=1),
        "frobenius(S)": np.linalg.norm(full(six), axis=(1, 2)),
        "von_mises(S)": np.sqrt(1.5) * np.linalg.norm(deviator, axis=(1, 2)),
    }
    got = evaluate_each(arrays, [*lengths, "norm(U)"], engine)
    for text, length in lengths.items():
        expected = np.ldexp(length, exponents[:, 0])
        assert_close(got[text], expected, 4 * limits.eps, text, expected + limits.tiny)
    assert_close(got["norm(U)"], u / lengths["mag(U)"][:, None], 4 * limits.eps, "norm", 1)


def test_lengths_of_special_values(precision, engine):
    most = np.finfo(precision).max
    u = np.array(
        [[0, 0, 0], [np.inf, 1, 0], [np.nan, 1, 0], [0.6 * most, 0.6 * most, 0]], precision
    )
    stress = np.tile(np.array([1e30, 1e30, 1e30, 1e-30, 0, 0], precision), (4, 1))
    got = evaluate_each({"U": u, "S": stress}, ["mag(U)", "von_mises(S)"], engine)
    assert_close(got["mag(U)"], [0, np.inf, np.nan, 0.72**0.5 * float(most)], 1e-6, "mag")
    assert_close(got["von_mises(S)"], [3**0.5 * 1e-30] * 4, 1e-6, "von_mises")


@pytest.mark.parametrize("by", ["rows", "columns"])
def test_determinants_of_any_scales(by, precision, engine, rng):
    limits = np.finfo(precision)
    exponents = rng.integers(limits.minexp + 8, limits.maxexp - 8, (600, 3))
    if by == "columns":
        exponents = exponents * 2 // 7
    exponents = exponents[np.abs(exponents.sum(axis=1)) < limits.maxexp - 10]
    g = (rng.uniform(-1, 1, (len(exponents), 3, 3)) + 4 * np.eye(3)).astype(precision)
    scaled = np.ldexp(g, exponents[:, :, None] if by == "rows" else exponents[:, None, :])
    got = evaluate_each({"G": scaled.reshape(-1, 9)}, ["det(G)", "inverse(G)"], engine)
    expected = np.ldexp(np.linalg.det(g.astype(float)), exponents.sum(axis=1))
    assert_close(got["det(G)"], expected, 12 * limits.eps, "det")
    if by == "rows":
        inverse = np.ldexp(got["inverse(G)"].reshape(-1, 3, 3), exponents[:, None, :])
        assert_close(inverse, np.linalg.inv(g.astype(float)), 4 * limits.eps, "inverse", 1)


@pytest.mark.parametrize(
    "rows",
    [
        [[2.0**66, 2.0**66], [2.0**66, 2.0**66 + 2.0**56]],
        [[1e30, 1e-30], [1e30, 3e-30]],
        [[1e30, 1e-30, 0], [1e30, 3e-30, 0], [0, 0, 1]],
    ],
)
def test_determinants_whose_terms_do_not_fit(rows):
    matrix = np.array(rows, np.float32)
    (a, b), (c, d) = ([Fraction(float(x)) for x in row] for row in matrix[:2, :2])
    text = f"det(reshape(A, {len(rows)}, {len(rows)}))"
    got = evaluate_each({"A": matrix.reshape(1, -1)}, [text])[text]
    assert_close(got, float(a * d - b * c), 1e-6, text)


@pytest.mark.filterwarnings("error")
def test_vectors_of_two_in_a_plane(rng):
    shape = (5, 6)
    u, v = rng.uniform(1, 2, (2, *shape, 2))
    f = rng.uniform(1, 2, shape)
    u3, v3 = (np.concatenate([w, np.zeros((*shape, 1))], axis=-1) for w in (u, v))
    slopes = np.stack([*np.gradient(f)[::-1], np.zeros(shape)], axis=-1)
    g = np.stack([*np.gradient(u3, axis=(0, 1))[::-1], np.zeros_like(u3)], axis=-1)
    cosine = (u3 * slopes).sum(-1) / np.linalg.norm(u3, axis=-1) / np.linalg.norm(slopes, axis=-1)
    flat = g[..., :2, :2]
    expected = {
        "grad(U) @ U": g @ u3[..., None],
        "U @ grad(U)": u3[..., None, :] @ g,
        "dot(U, grad(f))": (u3 * slopes).sum(-1),
        "cross(U, V)": np.cross(u3, v3),
        "cross(grad(f), V)": np.cross(slopes, v3),
        "cross(U, kHat)": np.cross(u3, [0, 0, 1]),
        "cosine(U, grad(f))": cosine,
        "cos(angle(grad(f), U))": cosine,
        "solve(grad(U) + 9 * identity(), V)": np.linalg.solve(g + 9 * np.eye(3), v3[..., None]),
        "det(grad(U)[0:2, 0:2])": np.linalg.det(flat),
        "eigenvalues(strain_rate(U)[0:2, 0:2])": np.linalg.eigvalsh(
            (flat + flat.swapaxes(-1, -2)) / 2
        )[..., ::-1],
    }
    for text, got in evaluate_each({"U": u, "V": v, "f": f}, expected, shape=shape).items():
        assert_close(got, expected[text], 1e-14, text, 1)


SHAPE = (3, 4, 5)
P = np.arange(60.0).reshape(SHAPE) ** 2
ARRAYS = {"p": P, "Volume": np.arange(60.0).reshape(SHAPE) % 7, "inside": 255.0 * (P > 99)}
ARRAYS |= {"Even": np.full(SHAPE, 0.125), "dV": 0.125, "switch": 1}


@pytest.mark.parametrize(
    ("text", "offer", "mended", "expected"),
    [
        (
            "field_mean(p, Volume)",
            "weight: m",
            "field_mean(p, weight: Volume)",
            np.average(P, weights=ARRAYS["Volume"]),
        ),
        (
            "field_max(p, Volume)",
            "m != 0",
            "field_max(p, Volume != 0)",
            P[ARRAYS["Volume"] != 0].max(),
        ),
        ("field_sum(p, Even)", "weight: m", "field_sum(p, weight: Even)", P.sum() / 8),
        ("field_sum(p, dV)", "weight: m", "field_sum(p, weight: dV)", P.sum() / 8),
        ("field_mean(p, 2)", "over: z", "field_mean(p, over: z)", P.mean(axis=0) + 0 * P),
        (
            "integrate(p, coordsZ)",
            "over: z",
            "integrate(p, over: z)",
            P.sum(axis=0) - (P[0] + P[2]) / 2 + 0 * P,
        ),
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_mask_that_is_meant_as_something_else(text, offer, mended, expected):
    with pytest.warns(ft.ProgramWarning, match=offer):
        ft.evaluate(ARRAYS, text, shape=SHAPE)
    assert_close(ft.evaluate(ARRAYS, mended, shape=SHAPE)["Result"], expected, 1e-14, mended)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "program",
    ["field_mean(p, inside)", "field_mean(p, switch)", "let m = field_mean(p, Volume); p"],
)
def test_true_and_unused_masks_are_quiet(program):
    assert np.isfinite(ft.evaluate(ARRAYS, program, shape=SHAPE)["Result"]).all()


def test_a_coordinate_that_is_zero_everywhere_is_no_mask():
    with pytest.warns(ft.ProgramWarning, match="over: z"):
        assert ft.evaluate({"p": P[0]}, "integrate(p, coordsZ)", shape=SHAPE[1:])["Result"] == 0


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("matrix", "expected"), [("hessian(f)", 11), ("grad(U)", -7)])
def test_a_determinant_of_derivatives_in_a_plane(matrix, expected):
    def middle(text, shape):
        z, y, x = np.indices(shape, float)
        arrays = {
            "f": x * x + x * y + 3 * y * y + z * z / 2,
            "U": np.stack([2 * x + y, x - 3 * y, x + z], -1),
        }
        return np.median(ft.evaluate(arrays, text, shape=shape)["Result"])

    with pytest.warns(ft.ProgramWarning, match=r"\[0:2, 0:2\]"):
        assert middle(f"det({matrix})", (1, 9, 9)) == 0
    assert middle(f"det({matrix}[0:2, 0:2])", (1, 9, 9)) == expected
    assert middle(f"det({matrix})", (9, 9, 9)) == expected
    assert middle("det(strain_rate(U))", (1, 9, 9)) == 0.75


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("order", ["XX YX ZX XY YY ZY XZ YZ ZZ", "XX YY ZZ XY YZ ZX YX ZY XZ"])
def test_nine_components_that_are_not_named_row_by_row(order):
    stored = [3.0 * "XYZ".index(row) + "XYZ".index(column) for row, column in order.split()]

    def first_column(matrix):
        named = {"shape": (1,), "component_names": {"S": order.split()}}
        return ft.evaluate({"S": np.array([stored])}, matrix + " @ iHat", **named)["Result"]

    with pytest.warns(ft.ProgramWarning, match="another order") as caught:
        first_column("S")
    offer = str(caught[0].message).splitlines()[0].partition("write ")[2]
    assert first_column(offer).tolist() == [[0, 3, 6]]


def test_field_data_of_several_tuples():
    model = pytest.importorskip("vtkmodules.vtkCommonDataModel")
    support = pytest.importorskip("vtkmodules.util.numpy_support")
    image = model.vtkImageData()
    image.SetDimensions(2, 1, 1)
    for name, values in {"Properties": [9.0, 8, 7, 6, 5], "Rows": [[1.0, 2], [3, 4]]}.items():
        array = support.numpy_to_vtk(np.array(values), deep=True)
        array.SetName(name)
        image.GetFieldData().AddArray(array)
    result = ft.evaluate(image, "{Properties[0], Properties[indexX + 3], Rows[1, :]}")
    got = support.vtk_to_numpy(result.GetPointData().GetArray("Result"))
    assert got.tolist() == [[9, 6, 3, 4], [9, 5, 3, 4]]


def slope_of_a_sine(text, count, border):
    step = 2 * np.pi / 16
    arrays = {"f": np.sin(step * np.arange(count)).reshape(1, 1, count)}
    return ft.evaluate(arrays, text, shape=(1, 1, count), spacing=(step, 1, 1), border=border)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("text", ["ddx(f)", "ddx(sin(coordsX))"])
def test_a_repeated_end_plane_is_noticed(text):
    with pytest.warns(ft.ProgramWarning, match="along x the last plane .* use periodic_closed"):
        slope_of_a_sine(text, 17, "periodic")
    for count, border in [(17, "periodic_closed"), (16, "periodic")]:
        slope = slope_of_a_sine(text, count, border)["Result"].ravel()[0]
        assert slope == pytest.approx(np.sinc(1 / 8), rel=1e-13)
