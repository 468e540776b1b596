"""Each family of functions through Python under device="cuda", against NumPy."""

import fieldtensor as ft
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

SHAPE = (11, 14, 37)
_random = np.random.default_rng(11)
p, U = _random.normal(size=SHAPE), _random.normal(size=(*SHAPE, 3))
ARRAYS = {"p": p, "U": U}


def on_host(value):
    return np.asarray(value.to("cpu") if isinstance(value, ft.Tensor) else value)


# The program, its options, and the reference.
CASES = [
    ("norm(1e200 * U)", {}, lambda: U / np.linalg.norm(U, axis=-1, keepdims=True)),
    ("softmax(U)", {}, lambda: np.exp(U) / np.exp(U).sum(-1, keepdims=True)),
    ("uint8(100 * p)", {}, lambda: np.clip(np.rint(100 * p), 0, 255)),
    ("div(U)", {}, lambda: sum(np.gradient(U[..., i], axis=2 - i) for i in range(3))),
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
