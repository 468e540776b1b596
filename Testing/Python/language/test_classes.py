"""Logits, the order of components, and whole-number types, against NumPy."""

import itertools

import numpy as np
import pytest
from harness import assert_close, evaluate_each
from references import round_away


@pytest.mark.parametrize("count", [2, 6, 9, 13])
def test_logits(count, precision, rng):
    v = (rng.normal(size=(300, count)) * rng.choice([1, 30, 1e4], (300, 1))).astype(precision)
    v[:20] = np.round(v[:20] / 40)
    v[20, 0] = -np.inf
    exact = v.astype(np.longdouble)
    got = evaluate_each({"v": v}, ["softmax(v)", "argmax(v)", "argmin(v)", "sort(v)", "sigmoid(v)"])
    eps = np.finfo(precision).eps
    weights = np.exp(exact - exact.max(axis=1, keepdims=True))
    assert_close(got["softmax(v)"], weights / weights.sum(1, keepdims=True), 4 * eps, "softmax", 1)
    sigmoid = np.exp(-np.logaddexp(0, -exact))
    assert_close(got["sigmoid(v)"], sigmoid, 4 * eps, "sigmoid", sigmoid + np.finfo(precision).tiny)
    np.testing.assert_array_equal(got["argmax(v)"], v.argmax(axis=1))
    np.testing.assert_array_equal(got["argmin(v)"], v.argmin(axis=1))
    np.testing.assert_array_equal(got["sort(v)"], np.sort(v))


@pytest.mark.parametrize("count", range(2, 9))
def test_every_order_with_nan(count):
    v = np.array(list(itertools.product([0, 1, np.nan], repeat=count)))
    got = evaluate_each({"v": v}, ["sort(v)", "argmax(v)"])
    np.testing.assert_array_equal(got["sort(v)"], np.sort(v))
    np.testing.assert_array_equal(got["argmax(v)"], v.argmax(axis=1) + 0 * v.sum(axis=1))


def test_whole_numbers(precision, engine):
    x = np.array([np.nan, np.inf, -np.inf, -0.4, 0.5, 2.5, -2.5, 255.4, 300, 3e9, -3e9], precision)
    whole = round_away(np.nan_to_num(x.astype(float)))
    got = evaluate_each(
        {"x": x}, ["uint8(x)", "int32(x)", "uint8(x) + 0.5", "int32(x) / 2"], engine
    )
    assert (got["uint8(x)"].dtype, got["int32(x)"].dtype) == (np.uint8, np.int32)
    np.testing.assert_array_equal(got["uint8(x)"], whole.clip(0, 255))
    np.testing.assert_array_equal(got["int32(x)"], whole.clip(-(2**31), 2**31 - 1))
    np.testing.assert_array_equal(got["uint8(x) + 0.5"], whole.clip(0, 255) + 0.5)
    halves = whole.clip(-(2**31), 2**31 - 1) / 2
    np.testing.assert_array_equal(got["int32(x) / 2"], halves.astype(precision))
