"""Stretched grids and higher orders, against NumPy and closed forms. Arrays are (z, y, x, ...)."""

import fieldtensor as ft
import numpy as np
import pytest
from harness import assert_close, packed
from numpy.polynomial import Polynomial

NODES = (
    np.array([0, 0.1, 0.3, 0.7, 0.8, 1.1, 1.5, 1.6, 2]),
    np.cos(np.linspace(0, np.pi, 10)),  # a channel's, which fall
    np.sinh(np.linspace(-1, 1, 8)),
)


def result(f, text, **options):
    return ft.evaluate({"f": f}, text, shape=f.shape[:3], cpu_engine="interpreter", **options)[
        "Result"
    ]


def places(nodes, association="point"):
    return [(along[1:] + along[:-1]) / 2 if association == "cell" else along for along in nodes]


def product(x, y, z):
    return z[:, None, None] * y[:, None] * x


@pytest.mark.parametrize("association", ["point", "cell"])
def test_first_derivatives_are_numpys(association, precision, rng):
    x, y, z = places(NODES, association)
    u = rng.normal(size=(len(z), len(y), len(x), 3)).astype(precision)
    expected = np.stack(np.gradient(u.astype(float), z, y, x, axis=(0, 1, 2))[::-1], -1)
    got = result(u, "grad(f)", coordinates=NODES, association=association)
    assert_close(got, expected, 8 * np.finfo(precision).eps, "grad", np.abs(expected).max())


def test_second_derivatives_are_those_of_a_parabola(rng):
    x = NODES[0]
    f = rng.normal(size=len(x))
    inner = [2 * np.polyfit(x[i : i + 3], f[i : i + 3], 2)[0] for i in range(len(x) - 2)]
    got = result(f, "laplacian(f)", coordinates=(x,))
    assert_close(got, np.pad(inner, 1, "edge"), 1e-11, "laplacian")


@pytest.mark.parametrize("order", [4, 6])
@pytest.mark.parametrize("association", ["point", "cell"])
@pytest.mark.parametrize("is_stretched", [False, True])
def test_polynomials_of_the_order_are_exact_up_to_the_walls(order, association, is_stretched, rng):
    spacing = (0.25, -0.2, 0.3)
    nodes = NODES if is_stretched else [step * np.arange(9) for step in spacing]
    factors = [Polynomial(rng.normal(size=order + 1)) for _ in range(3)]

    def derivative(*axes):
        parts = zip(factors, places(nodes, association), strict=True)
        return product(*(p.deriv(axes.count(axis))(at) for axis, (p, at) in enumerate(parts)))

    hessian = np.stack([np.stack([derivative(i, j) for j in range(3)], -1) for i in range(3)], -1)
    expected = np.concatenate([np.stack([*map(derivative, range(3))], -1), packed(hessian)], -1)
    options = {"coordinates": NODES} if is_stretched else {"spacing": spacing}
    options.update(association=association, derivative_order=order)
    got = result(derivative(), "{grad(f), hessian(f)}", **options)
    assert_close(got, expected, 1e-11, "derivatives", np.abs(expected).max())


@pytest.mark.parametrize("order", [2, 4, 6])
@pytest.mark.parametrize("border", ["edge", "periodic_closed"])
def test_convergence_on_a_smoothly_stretched_axis(order, border):
    def errors(count):
        even = np.linspace(0, 2 * np.pi, count + 1)
        x = even + 0.3 * np.sin(even + 1)
        options = {"coordinates": (x,), "derivative_order": order, "border": border}
        got = result(np.sin(x), "{ddx(f), laplacian(f)}", **options)
        return np.abs(got - np.stack([np.cos(x), -np.sin(x)], -1)).max(0)

    # At a wall a second derivative has one order less, and so has a first one of two samples.
    expected = [order] * 2 if border != "edge" else [order if order > 2 else 1, order - 1]
    rates = np.log2(errors(64) / errors(128))
    assert (rates > np.subtract(expected, 0.3)).all(), rates


def test_a_closed_period():
    f = np.sin(np.linspace(0, 2 * np.pi, 17))
    text = "{ddx(f), laplacian(f), integrate(cos(coordsX)^2)}"
    got = result(f, text, spacing=(np.pi / 8,), border="periodic_closed")
    expected = [np.sin(np.pi / 8) / (np.pi / 8), 0, np.pi]
    assert_close(got[[0, -1]], [expected] * 2, 1e-14, text, 1)


def test_the_step_across_an_open_seam_is_the_mean_of_the_end_steps(rng):
    x = NODES[0]
    f, step = rng.normal(size=len(x)), 0.25
    expected = np.gradient(np.pad(f, 1, "wrap"), np.r_[x[0] - step, x, x[-1] + step])[1:-1]
    got = result(f, "ddx(f)", coordinates=(x,), border="periodic")
    assert_close(got, expected, 1e-14, "ddx", np.abs(expected).max())


MODES = {
    "edge": "nearest",
    "periodic": "grid-wrap",
    "periodic_closed": "wrap",
    "mirror": "mirror",
    "reflect": "reflect",
    "zero": "grid-constant",
}


@pytest.mark.parametrize("border", MODES)
@pytest.mark.parametrize("is_turned", [False, True])
def test_sample_on_an_image_is_scipys(border, is_turned, rng):
    ndimage = pytest.importorskip("scipy.ndimage")
    f = rng.normal(size=(4, 5, 21))
    if border == "periodic_closed":
        f = np.pad(f, (0, 1), "wrap")
    spacing = np.array([0.5, -1.25, 2])
    direction = np.linalg.qr(rng.normal(size=(3, 3)))[0] if is_turned else np.eye(3)
    shift = rng.uniform(-1, 1, (*f.shape, 3)) * rng.choice([1, 30], (*f.shape[:2], 1, 1))
    got = ft.evaluate(
        {"f": f, "u": shift * spacing @ direction.T},
        "sample(f, coords + u)",
        cpu_engine="interpreter",
        **dict(shape=f.shape, spacing=spacing, origin=(1, -2, 3), direction=direction),
        border=border,
    )["Result"]
    indices = np.indices(f.shape) + np.moveaxis(shift[..., ::-1], -1, 0)
    expected = ndimage.map_coordinates(f, indices, order=1, mode=MODES[border])
    assert_close(got, expected, 1e-12, border, 1)


@pytest.mark.parametrize("association", ["point", "cell"])
def test_sample_on_a_stretched_grid_is_scipys(association, rng):
    interpolate = pytest.importorskip("scipy.interpolate")
    x, y, z = places(NODES, association)
    f = rng.normal(size=(len(z), len(y), len(x)))
    to = rng.uniform(-1.5, 2.5, (*f.shape, 3))
    options = {"shape": f.shape, "coordinates": NODES, "association": association}
    got = ft.evaluate({"f": f, "to": to}, "sample(f, to)", cpu_engine="interpreter", **options)
    inside = to.clip([a.min() for a in (x, y, z)], [a.max() for a in (x, y, z)])
    expected = interpolate.interpn((z, y[::-1], x), f[:, ::-1], inside[..., ::-1])
    assert_close(got["Result"], expected, 1e-13, association, 1)
