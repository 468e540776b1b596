"""Statistics under the CUDA engine, on the test-only stand-in for the driver. No GPU runs."""

import fieldtensor as ft
import numpy as np
import pytest
from numpy.testing import assert_allclose

RNG = np.random.default_rng(0)
P = RNG.uniform(1, 2, (3, 4, 5))
K = RNG.integers(0, 3, P.shape)
MEANS = np.bincount(K.ravel(), P.ravel()) / np.bincount(K.ravel())


@pytest.mark.parametrize("home", ["cpu", "cuda"])
@pytest.mark.parametrize(
    ("program", "expected", "step"),
    [
        ("p - field_mean(2 * p, over: xz)", P - 2 * P.mean((0, 2), keepdims=True), "grouped"),
        ("p - field_mean(p, by: k)", P - MEANS[K], "grouped"),
        ("p - field_mean(p, weight: k)", P - np.average(P, weights=K), "weighted"),
        ("p - field_median(p)", P - np.median(P), "percentiles"),
        ("p - field_var(p) + block", P - P.var(), ""),
    ],
)
def test_steps_on_the_host_are_named(program, expected, step, home):
    arrays = {"p": ft.Tensor(P).to(home), "k": ft.Tensor(K).to(home)}
    report = {}
    result = ft.evaluate(arrays, program, shape=P.shape, device="cuda", report=report)["Result"]
    assert_allclose(np.asarray(ft.Tensor(result).to("cpu")), expected, atol=1e-14)
    assert report["engine"] == "cuda"
    assert (report["fallback"] or "").partition(" ")[0].rstrip(":") == step


def test_a_table_of_arrays_on_the_device():
    arrays = {"p": ft.Tensor(P).to("cuda"), "k": ft.Tensor(K).to("cuda")}
    report = {}
    columns = ft.table(arrays, "field_mean(p, by: k) / field_max(p)", shape=P.shape, report=report)
    assert_allclose(columns["Result"], MEANS / P.max())
    assert "grouped statistics: they run on the host" in report["fallback"]
