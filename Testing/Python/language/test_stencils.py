"""Derivatives and reads against NumPy. Arrays are (z, y, x, ...); an `axis` is 0 for x."""

import itertools

import numpy as np
import pytest
from harness import assert_close, evaluate_each, packed, transposed
from references import dot, round_away

PAD_MODES = {
    "edge": "edge",
    "periodic": "wrap",
    "mirror": "reflect",
    "reflect": "symmetric",
    "zero": "constant",
}
SPACING = (0.5, -1.25, 2.0)
NAMES = [*PAD_MODES, "periodic_closed"]
BORDERS = [(name,) * 3 for name in NAMES] + [("periodic", "zero", "edge")]
SHAPES = [*itertools.permutations([1, 2, 3]), (1, 1, 1), (1, 1, 300), (1, 9, 2), (5, 6, 19)]
FARTHEST = 45


class Grid:
    def __init__(self, borders, spacing=SPACING):
        self.borders = borders
        self.spacing = spacing

    def padded(self, f, axis, width):
        if self.borders[axis] == "periodic_closed":
            count = f.shape[2 - axis]
            indices = np.arange(-width, count + width) % max(count - 1, 1)
            indices[width : width + count] = np.arange(count)
            return f.take(indices, 2 - axis)
        widths = [(width, width) if a == 2 - axis else (0, 0) for a in range(f.ndim)]
        return np.pad(f, widths, PAD_MODES[self.borders[axis]])

    def at(self, f, *offsets):
        for axis, offset in enumerate(offsets):
            indices = np.arange(f.shape[2 - axis]) + abs(offset) + offset
            f = self.padded(f, axis, abs(offset)).take(indices, 2 - axis)
        return f

    def read(self, f, *positions):
        indices = list(np.indices(f.shape[:3]))
        for axis, position in enumerate(positions):
            f = self.padded(f, axis, FARTHEST)
            indices[2 - axis] = round_away(position).astype(int) + FARTHEST
        return f[tuple(indices)]

    def step(self, f, axis, offset):
        return self.at(f, *[0] * axis, offset)

    def d(self, f, axis):
        if f.shape[2 - axis] == 1:
            return np.zeros_like(f)
        if self.borders[axis] == "edge":
            return np.gradient(f, self.spacing[axis], axis=2 - axis)
        return (self.step(f, axis, 1) - self.step(f, axis, -1)) / (2 * self.spacing[axis])

    def dd(self, f, axis, other):
        count = f.shape[2 - axis]
        if axis != other:
            return self.d(self.d(f, other), axis)
        if count < (3 if self.borders[axis] == "edge" else 2):
            return np.zeros_like(f)
        second = (self.step(f, axis, 1) - 2 * f + self.step(f, axis, -1)) / self.spacing[axis] ** 2
        if self.borders[axis] == "edge":
            return second.take(np.arange(count).clip(1, count - 2), 2 - axis)
        return second

    def grad(self, f):
        return np.stack([self.d(f, axis) for axis in range(3)], axis=-1)

    def div(self, u):
        return sum(self.d(u[..., axis], axis) for axis in range(3))

    def laplacian(self, f):
        return sum(self.dd(f, axis, axis) for axis in range(3))

    def hessian(self, f):
        rows = [np.stack([self.dd(f, i, j) for j in range(3)], axis=-1) for i in range(3)]
        return np.stack(rows, axis=-2)


def stencils(grid, f, g, u):
    k, j, i = np.indices(f.shape)
    return {
        "grad(f)": grid.grad(f),
        "ddx(f * g)": grid.d(f * g, 0),
        "ddy(U + 1)": grid.d(u + 1, 1),
        "ddz(ddx(f))": grid.d(grid.d(f, 0), 2),
        "ddx(ddx(ddx(f)))": grid.d(grid.d(grid.d(f, 0), 0), 0),
        "div(f * U)": grid.div(f[..., None] * u),
        "div(grad(f))": grid.div(grid.grad(f)),
        "laplacian(f + 1)": grid.laplacian(f + 1),
        "hessian(f)": packed(grid.hessian(f)),
        "at(U, 1)": grid.at(u, 1),
        "at(U, -1, 2)[1]": grid.at(u, -1, 2)[..., 1],
        "at(f + 1, 0, 0, -1)": grid.at(f + 1, 0, 0, -1),
        "at(f, 23, -40, 7)": grid.at(f, 23, -40, 7),
        "at(at(f, 2, 1), -3)": grid.at(grid.at(f, 2, 1), -3),
        "at(1, -1, 1)": grid.at(np.ones_like(f), -1, 1),
        "at(indexX + 10 * indexY, 1, -1)": grid.at(i + 10 * j, 1, -1),
        "read(U, 32 * g)": grid.read(u, 32 * g),
        "read(f + 1, 8 * g, indexY - 1.5)": grid.read(f + 1, 8 * g, j - 1.5),
        "read(f, 0, 4 * g, indexZ + 1)": grid.read(f, 0 * f, 4 * g, k + 1),
    }


def nested_stencils(grid, f, g, u):
    return {
        "laplacian(laplacian(f))": grid.laplacian(grid.laplacian(f)),
        "laplacian(U)": grid.laplacian(u),
        "ddx(1)": grid.d(np.ones_like(f), 0),
        "at(laplacian(f), -2, 1)": grid.at(grid.laplacian(f), -2, 1),
        "hessian(at(f, 1) * g)": packed(grid.hessian(grid.at(f, 1) * g)),
        "ddy(read(ddx(f), 4 * g))": grid.d(grid.read(grid.d(f, 0), 4 * g), 1),
        "read(read(f, 4 * g), 1, 4 * f)": grid.read(grid.read(f, 4 * g), f * 0 + 1, 4 * f),
        "at(read(f, 4 * g), 1, 1)": grid.at(grid.read(f, 4 * g), 1, 1),
        "grad(div(grad(sin(f) * g)))": grid.grad(grid.div(grid.grad(np.sin(f) * g))),
        "div(outer(U, g * U))": grid.div(np.einsum("...i,...,...j->...ij", u, g, u)),
        "ddx(f - field_mean(ddy(g)))": grid.d(f - grid.d(g, 1).mean(), 0),
    }


def check(table, borders, shape, precision, engine, rng, **options):
    arrays = {
        name: rng.uniform(-1, 1, shape + channels).astype(precision)
        for name, channels in dict(f=(), g=(), U=(3,)).items()
    }
    expected = table(Grid(borders), *(array.astype(float) for array in arrays.values()))
    options.update(shape=shape, spacing=SPACING, border=borders)
    results = evaluate_each(arrays, expected, engine, **options)
    for text, got in results.items():
        scale = max(8, np.abs(expected[text]).max())
        assert_close(got, expected[text], 8 * np.finfo(precision).eps, f"{text}, {shape}", scale)


@pytest.mark.parametrize("table", [stencils, nested_stencils])
@pytest.mark.parametrize("borders", BORDERS, ids="-".join)
def test_every_border_on_axes_of_every_length(table, borders, precision, rng):
    for shape in SHAPES:
        check(table, borders, shape, precision, "interpreter", rng)


@pytest.mark.parametrize(
    ("table", "borders", "shape", "real"),
    [
        (stencils, ("edge", "mirror", "periodic"), (4, 5, 37), "float32"),
        (stencils, ("zero", "edge", "mirror"), (1, 2, 3), "float64"),
        (nested_stencils, ("periodic", "zero", "edge"), (3, 4, 21), "float64"),
    ],
)
@pytest.mark.parametrize("engine", ["compiled"], indirect=True)
def test_compiled_stencils(table, borders, shape, real, engine, rng):
    check(table, borders, shape, real, engine, rng)


def beside_the_shell(grid, f, g, u):
    _, j, i = np.indices(f.shape)
    return {
        "laplacian(U)": grid.laplacian(u),
        "hessian(f)": packed(grid.hessian(f)),
        "{ddx(U), g, at(f, -2, 1)}": np.concatenate(
            [grid.d(u, 0), g[..., None], grid.at(f, -2, 1)[..., None]], axis=-1
        ),
        "at(g, 1) * indexX + indexY": grid.at(g, 1) * i + j,
        "f - field_mean(ddx(g))": f - grid.d(g, 0).mean(),
    }


@pytest.mark.parametrize("border", ["edge", "periodic"])
@pytest.mark.parametrize("engine", ["compiled"], indirect=True)
def test_rows_so_long_that_their_ends_are_mended_afterwards(border, precision, engine, rng):
    for shape in [(3, 45, 128), (3, 31, 131), (2, 3, 5003)]:
        check(beside_the_shell, (border,) * 3, shape, precision, engine, rng)


def across_tiles(grid, f, g, u):
    return {
        "laplacian(f)": grid.laplacian(f),
        "div(g * U)": grid.div(g[..., None] * u),
        "at(f, -2, 9, -9) + at(f, 600, 1)": grid.at(f, -2, 9, -9) + grid.at(f, 600, 1),
        "at(ddy(U_Y), 5, -1, 2)": grid.at(grid.d(u[..., 1], 1), 5, -1, 2),
    }


@pytest.mark.parametrize("borders", BORDERS, ids="-".join)
def test_a_grid_that_is_cut_into_tiles_along_every_axis(borders, precision, rng):
    check(across_tiles, borders, (17, 17, 643), precision, "interpreter", rng, threads=4)


@pytest.mark.parametrize("border", NAMES)
def test_positions_that_are_not_finite_or_far_away(border, precision):
    f = np.arange(1, 8, dtype=precision)
    position = np.array([np.nan, np.inf, -np.inf, 2.0**40, -(2.0**40), 1e30, -1e30], precision)
    (got,) = evaluate_each({"f": f, "i": position}, ["read(f, i)"], border=border).values()
    whole = [int(i) for i in position[3:].clip(-(2.0**62), 2.0**62)]
    far = {
        "edge": [7, 1, 7, 1],
        "periodic": [f[i % 7] for i in whole],
        "mirror": [f[6 - abs(i % 12 - 6)] for i in whole],
        "reflect": [f[min(i % 14, 13 - i % 14)] for i in whole],
        "periodic_closed": [f[i % 6] for i in whole],
        "zero": [0] * 4,
    }
    assert_close(got, [np.nan] * 3 + far[border], 0, border)


def flow(u, gradient):
    g = gradient
    square = g @ g
    curl = (g - transposed(g))[..., [2, 0, 1], [1, 2, 0]]
    return {
        "grad(U)": g,
        "div(U)": np.trace(g, axis1=-2, axis2=-1),
        "curl(U)": curl,
        "vorticity(U)": curl,
        "q_criterion(U)": -np.trace(square, axis1=-2, axis2=-1) / 2,
        "lambda2(U)": np.linalg.eigvalsh((square + transposed(square)) / 2)[..., 1],
        "swirl(U)^2": np.linalg.eigvals(g).imag.max(axis=-1) ** 2,
        "strain_rate(U)": packed(g + transposed(g)) / 2,
        "helicity(U)": dot(u, curl),
        "enstrophy(U)": dot(curl, curl) / 2,
    }


@pytest.mark.parametrize(("shape", "components"), [((5, 6, 19), 3), ((1, 7, 9), 2)])
def test_flow_measures(shape, components, precision, engine, rng):
    stored = rng.uniform(-1, 1, (*shape, components)).astype(precision)
    u = np.pad(stored.astype(float), [(0, 0)] * 3 + [(0, 3 - components)])
    expected = flow(u, Grid(["edge"] * 3).grad(u))
    results = evaluate_each({"U": stored}, expected, engine, shape=shape, spacing=SPACING)
    for text, got in results.items():
        scale = np.abs(expected["grad(U)"]).max() ** 2
        assert_close(got, expected[text], 16 * np.finfo(precision).eps, text, scale)


def test_flow_measures_of_a_stored_gradient(rng):
    g = rng.uniform(-1, 1, (50, 3, 3))
    names = ("vorticity", "q_criterion", "lambda2", "swirl", "strain_rate")
    measures = flow(g[:, 0], g).items()
    expected = {text.replace("(U)", "(G)"): x for text, x in measures if text.startswith(names)}
    assert len(expected) == len(names)
    for text, got in evaluate_each({"G": g.reshape(-1, 9)}, expected).items():
        assert_close(got, expected[text], 1e-14, text, 1)


@pytest.mark.parametrize(
    ("real", "step", "size"),
    [
        ("float32", 1e23, 1e30),
        ("float32", -1e-20, 1e-25),
        ("float64", 1e200, 1e300),
        ("float64", 1e-170, 1e-200),
    ],
)
def test_second_derivatives_at_any_spacing(real, step, size, rng):
    f = (size * rng.uniform(-1, 1, (4, 5, 6))).astype(real)
    hessian = Grid(["edge"] * 3).hessian(f.astype(float)) / step / step
    expected = {"hessian(f)": packed(hessian), "laplacian(f)": np.trace(hessian, 0, -2, -1)}
    spacing = step * np.array(SPACING)
    for text, got in evaluate_each({"f": f}, expected, shape=f.shape, spacing=spacing).items():
        assert_close(got, expected[text], 8 * np.finfo(real).eps, text, np.abs(hessian).max())


@pytest.mark.parametrize(("step", "size"), [(1e-42, 1e-30), (1e45, 1e30)])
def test_first_derivatives_at_a_spacing_beyond_float32(step, size):
    arrays = {"f": np.float32([0, 1, 4, 9]) * np.float32(size)}
    (got,) = evaluate_each(arrays, ["ddx(f)"], spacing=(step, 1, 1)).values()
    assert_close(got, np.array([1, 2, 4, 5]) * size / step, 1e-6, "ddx")


def test_a_displacement_of_one_spacing_moves_one_sample(precision, rng):
    f = rng.normal(size=(3, 4, 5)).astype(precision)
    f[1, 2, 3] = np.nan
    grid = Grid(["edge"] * 3)
    expected = {
        "sample(f, coords + {4, 0, 0})": grid.at(f, 1),
        "sample(f, coords + {0, 2, 0})": grid.at(f, 0, -1),
        "read(f, indexX + 4 / spacing[0])": grid.at(f, 1),
        "spacing": np.tile([4, 2, 0.5], (*f.shape, 1)),
    }
    options = dict(shape=f.shape, spacing=(4, -2, 0.5), origin=(8, 1, 0), precision=precision)
    for text, got in evaluate_each({"f": f}, expected, **options).items():
        assert_close(got, expected[text], 0, text)


@pytest.mark.parametrize("border", ["edge", "mirror"])
def test_sample_beside_values_that_are_not_finite(border, precision, engine):
    f = np.array([1, np.nan, 2, np.inf, np.inf, 3, 1e30, 5], precision)
    at = np.array([0, 2, 3, 3.5, 5, 7, 1.5, np.inf], precision)
    text = "sample(f, {at, 0, 0})"
    got = evaluate_each({"f": f, "at": at}, [text], engine, border=border, precision=precision)
    assert_close(got[text], [1, 2, np.inf, np.inf, 3, 5, np.nan, np.nan], 0, text)


def test_sample_reads_any_type_and_feeds_another(precision, engine, rng):
    shape = (2, 3, 150)
    values = rng.integers(0, 100, (*shape, 2))
    types = ["int8", "uint16", "int32", "int64", "float16", "float32", "float64"]
    arrays = {f"f_{name}": values[..., 0].astype(name) for name in types}
    arrays["V"] = values.astype("float32")
    grid = Grid(["edge", "periodic", "edge"])

    def moved(f):
        f = 0.75 * f + 0.25 * grid.at(f, 1)
        return (f + grid.at(f, 0, -1)) / 2

    expected = {f"moved({name})": moved(array.astype(float)) for name, array in arrays.items()}
    expected["moved(moved(V_X) * V_Y) + V_X"] = (
        moved(moved(values[..., 0]) * values[..., 1]) + values[..., 0]
    )
    expected["sample(V_X, {moved(V_Y) > 50, 1, 0})"] = values[0, 1, :, 0][
        1 * (moved(values[..., 1]) > 50)
    ]
    prefix = "def moved(x) = sample(x, coords + {0.25, -0.5, 0})"
    options = dict(shape=shape, border=grid.borders, precision=precision)
    for text, got in evaluate_each(arrays, expected, engine, prefix, **options).items():
        assert_close(got, expected[text], 0, text)


@pytest.mark.parametrize("scale", [1e-30, 1e30])
def test_swirl_at_any_scale(scale):
    arrays = {"k": np.full((3, 3, 3), scale, np.float32)}
    text = "swirl(k * {indexX - 3 * indexY, 3 * indexX + indexY, -2 * indexZ})"
    got = evaluate_each(arrays, [text], shape=(3, 3, 3))[text]
    assert_close(got, np.full(27, 3 * scale), 1e-6, text)


def test_a_sheared_and_rotated_grid(engine, rng):
    shape, origin = (4, 5, 6), np.array([1, -2, 0.5])
    direction = np.linalg.qr(rng.normal(size=(3, 3)))[0] @ [[1, 0.3, 0], [0, 1, 0], [0, 0.2, 1]]
    to_world = direction * SPACING
    to_index = np.linalg.inv(to_world)
    k, j, i = np.indices(shape)
    f = rng.normal(size=shape)
    steps = Grid(["edge"] * 3, (1, 1, 1))
    hessian = to_index.T @ steps.hessian(f) @ to_index
    expected = {
        "coords": origin + np.stack([i, j, k], axis=-1) @ to_world.T,
        "grad(f)": steps.grad(f) @ to_index,
        "hessian(f)": packed(hessian),
        "laplacian(f)": np.trace(hessian, axis1=-2, axis2=-1),
        "grad(2 * coordsX - coordsY + time * coordsZ)": np.tile([2, -1, 3], (*shape, 1)),
    }
    geometry = dict(shape=shape, spacing=SPACING, origin=origin, direction=direction, time=3)
    for text, got in evaluate_each({"f": f}, expected, engine, **geometry).items():
        assert_close(got, expected[text], 1e-13, text, np.abs(expected[text]).max())
