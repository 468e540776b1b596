"""Pointwise functions against NumPy."""

import fieldtensor as ft
import numpy as np
import pytest
import references
from harness import assert_close, evaluate_each, full

SIZES = [0, 1, 7, 8, 9, 255, 256, 257, 511, 512, 513, 1023, 1024, 1025]
MATRICES_2X2 = "let P = G[0:2, 0:2]; let Q = H[1:3, 0:2]; let w = V[0:2]"


def special_values(precision):
    limits = np.finfo(precision)
    sizes = [
        0,
        limits.smallest_subnormal,
        limits.tiny,
        1e-20,
        limits.eps,
        0.5 - limits.eps / 4,
        0.5,
    ]
    sizes += [1, 1 + limits.eps, 2, 2.5, 3, np.pi, 9, 26, 87, 88.5, 89.2, 103, 709.5, 710.2, 740]
    sizes += [2**23 + 1, 1e10, 2**52 + 1, 1e20, 1e30, limits.max, np.inf]
    return np.array([np.nan, *sizes, *(-size for size in sizes)], precision)


def check_elementwise(x, y, engine):
    limits = np.finfo(x.dtype)
    expected = references.elementwise(x.astype(float), y.astype(float))
    for text, got in evaluate_each({"x": x, "y": y}, expected, engine).items():
        assert got.dtype == x.dtype
        rounded = expected[text].astype(x.dtype)
        assert_close(got, rounded, 4 * limits.eps, text, np.abs(rounded) + limits.tiny)


def test_elementwise_at_every_size(precision, engine, rng):
    for size in SIZES:
        check_elementwise(*rng.uniform(-3, 3, (2, size)).astype(precision), engine)


def test_elementwise_on_special_values(precision, engine):
    x, y = np.meshgrid(special_values(precision), special_values(precision))
    check_elementwise(x.ravel(), y.ravel(), engine)


def test_elementwise_at_every_magnitude(precision, engine, rng):
    exponents = rng.uniform(-1, 1, (2, 4000)) * np.log10(np.finfo(precision).max)
    x, y = (rng.choice([-1, 1], exponents.shape) * 10**exponents).astype(precision)
    check_elementwise(x, y, engine)


def test_constants_fold_to_the_same_values():
    for x, y in [(0.75, 2.0), (-2.5, 0.5), (0.0, 3.0)]:
        expected = references.elementwise(np.array([x]), np.array([y]))
        prefix = f"let x = {x}; let y = {y}"
        for text, got in evaluate_each({"a": np.ones(1)}, expected, prefix=prefix).items():
            assert_close(got, expected[text], 1e-15, text)


def test_tensor_functions_at_every_size(precision, engine, rng):
    def random(*shape):
        return rng.uniform(-1, 1, shape).astype(precision).astype(float)

    for size in SIZES:
        x, y, u, v = random(size), random(size), random(size, 3), random(size, 3)
        g = (random(size, 3, 3) + 4 * np.eye(3)).astype(precision).astype(float)
        h = random(size, 3, 3)
        six = (random(size, 6) + [4, 4, 4, 0, 0, 0]).astype(precision).astype(float)
        expected = {
            **references.on_vectors(x, y, u, v),
            **references.on_square_matrices("G", g, "H", h, "V", v),
            **references.on_square_matrices("P", g[:, :2, :2], "Q", h[:, 1:, :2], "w", v[:, :2]),
            **references.on_symmetric(six, g),
        }
        arrays = dict(x=x, y=y, U=u, V=v, G=g.reshape(-1, 9), H=h.reshape(-1, 9), S=six)
        arrays = {name: array.astype(precision) for name, array in arrays.items()}
        for text, got in evaluate_each(arrays, expected, engine, MATRICES_2X2).items():
            scale = max(1, np.abs(expected[text]).max(initial=0))
            assert_close(got, expected[text], 12 * np.finfo(precision).eps, text, scale)


@pytest.mark.parametrize("scale", [1e-30, 1e30])
def test_scale_does_not_overflow_in_between(scale, precision, rng):
    if precision == "float64":
        scale = scale**10
    u, v = rng.uniform(-1, 1, (2, 50, 3))
    six = rng.uniform(-1, 1, (50, 6)) + [4, 4, 4, 0, 0, 0]
    cosine = references.dot(u, v) / references.length(u) / references.length(v)
    expected = {
        "cosine(U, V)": cosine,
        "cos(angle(U, V))": cosine,
        "cos_ratio(S_XX, S_YY, S_XY)": six[:, 3] / np.sqrt(six[:, 0] * six[:, 1]),
        "inverse(S) @ U": np.linalg.solve(full(six), u[..., None]),
        "solve(S, U)": np.linalg.solve(full(six), u[..., None]),
        "fractional_anisotropy(S)": references.on_symmetric(six, full(six))[
            "fractional_anisotropy(S)"
        ],
    }
    arrays = {name: (a * scale).astype(precision) for name, a in dict(U=u, V=v, S=six).items()}
    for text, got in evaluate_each(arrays, expected).items():
        assert_close(got, expected[text], 8 * np.finfo(precision).eps, text, 1)


def test_corners_of_the_safe_forms(precision):
    expected = {
        "cosine(zero * iHat, jHat)": 0,
        "angle(zero * iHat, jHat)": np.pi / 2,
        "angle(zero * iHat, zero * iHat)": np.pi / 2,
        "angle({one, 1e-9, 0}, iHat)": 1e-9,
        "angle({one, 2, 3}, {-1, -2, -3})": np.pi,
        "cos_ratio(zero, one, one)": 0,
        "cos_ratio(one, one, -2)": -1,
        "polar_angle(zero, one)": np.pi / 2,
        "polar_angle(one, 2)": 0,
        "fractional_anisotropy(zero * identity())": 0,
        "roundn(1e30 * one, 10)": 1e30,
        "roundn(one / 3e9, 10)": 3e-10,
        "roundn(-2.5 * one, -1)": -3,
        "root(-8 * one, 3)": np.nan,
        "root(8 * one, -1)": np.nan,
    }
    arrays = {"zero": np.zeros(1, precision), "one": np.ones(1, precision)}
    for text, got in evaluate_each(arrays, expected).items():
        assert_close(got, expected[text], 2 * np.finfo(precision).eps, text)


def test_integers_never_wrap():
    arrays = {"a": np.array([100], np.uint8), "b": np.array([200], np.uint8)}
    assert ft.evaluate(arrays, "{a - b, b + b}")["Result"].tolist() == [[-100, 400]]
