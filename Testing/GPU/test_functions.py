"""Each family of functions through Python under device="cuda", against NumPy and SciPy."""

import fieldtensor as ft
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

SHAPE = (11, 14, 37)
_random = np.random.default_rng(11)
p, U = _random.normal(size=SHAPE), _random.normal(size=(*SHAPE, 3))
X, Y, Z = (np.cumsum(_random.uniform(0.5, 2, size)) for size in SHAPE[::-1])
ARRAYS = {"p": p, "U": U}


def ndimage():
    return pytest.importorskip("scipy.ndimage")


def on_host(value):
    return np.asarray(value.to("cpu") if isinstance(value, ft.Tensor) else value)


def along_x(offset):
    return np.roll(p, -offset, 2)


# The program, its options, and the reference.
CASES = [
    ("norm(1e200 * U)", {}, lambda: U / np.linalg.norm(U, axis=-1, keepdims=True)),
    ("softmax(U)", {}, lambda: np.exp(U) / np.exp(U).sum(-1, keepdims=True)),
    ("uint8(100 * p)", {}, lambda: np.clip(np.rint(100 * p), 0, 255)),
    (
        "ddx(p)",
        {"border": "periodic", "derivative_order": 4},
        lambda: (8 * (along_x(1) - along_x(-1)) - (along_x(2) - along_x(-2))) / 12,
    ),
    (
        "grad(p) + coords",
        {"coordinates": (X, Y, Z)},
        lambda: np.stack(
            np.add(np.gradient(p, Z, Y, X), np.meshgrid(Z, Y, X, indexing="ij"))[::-1], -1
        ),
    ),
    (
        "at(p, -2)",
        {"border": "reflect"},
        lambda: np.pad(p, [(0, 0)] * 2 + [(2, 0)], "symmetric")[..., :-2],
    ),
    ("gaussian(p, 1.5)", {}, lambda: ndimage().gaussian_filter(p, 1.5, mode="nearest")),
    ("box_median(p, 1)", {}, lambda: ndimage().median_filter(p, 3, mode="nearest")),
    ("dilate(p, 2)", {}, lambda: ndimage().maximum_filter(p, 5, mode="nearest")),
]


@pytest.mark.parametrize("is_resident", [False, True], ids=["host", "resident"])
@pytest.mark.parametrize(("program", "options", "reference"), CASES, ids=[c[0] for c in CASES])
def test_function(program, options, reference, is_resident):
    arrays = {name: ft.Tensor(a).to("cuda") if is_resident else a for name, a in ARRAYS.items()}
    report = {}
    out = ft.evaluate(arrays, program, device="cuda", shape=SHAPE, report=report, **options)
    assert report["engine"] == "cuda" or report["fallback"]
    assert_allclose(on_host(out["Result"]), reference(), rtol=1e-12, atol=1e-13)


def test_an_input_goes_up_once_for_all_stages():
    report = {}
    out = ft.evaluate({"p": p}, "p - field_max(p)", device="cuda", shape=SHAPE, report=report)
    assert_array_equal(out["Result"], p - p.max())
    assert report["bytes_to_device"] == report["bytes_from_device"] == p.nbytes


def test_a_batch_that_lies_on_the_device_in_another_order():
    resident = {"p": ft.Tensor(p).to("cuda")}
    out = ft.evaluate(resident, "d = ddx(p); m = field_mean(p)", axes="XBY", coordinates=(Z, X))
    assert_allclose(on_host(out["d"]), np.gradient(p, Z, axis=0), rtol=1e-12, atol=1e-13)
    assert_allclose(on_host(out["m"]), p.mean((0, 2)), rtol=1e-12, atol=1e-13)
