"""Time functions against NumPy, on a Series."""

import weakref

import fieldtensor as ft
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

pytestmark = pytest.mark.filterwarnings("error")

SHAPE = (3, 4, 5)
EVEN = 2.0 * np.arange(7)
UNEVEN = np.array([0, 0.1, 0.3, 0.7, 1.5, 1.6, 4])
P = np.random.default_rng(0).normal(size=(7, *SHAPE))
U = np.random.default_rng(1).normal(size=(7, *SHAPE, 3))


def series(times=EVEN, loads=None, p=P):
    def load(step):
        if loads is not None:
            loads.append(step)
        return {"p": p[step], "U": U[step], "gain": step}

    return ft.Series(times, load)


def result(program, step=0, times=EVEN, **arguments):
    return ft.evaluate(series(times, **arguments), program, time=times[step])["Result"]


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ("time_mean(U)", U.mean(0)),
        ("time_std(U)", U.std(0)),
        ("time_min(p)", P.min(0)),
        ("time_max(p * gain)", (P.T * np.arange(7)).T.max(0)),
        ("time_mean(U, time > 5)", U[3:].mean(0)),
        ("time_max(p, p < 9 & time < 3)", P[:2].max(0)),
        ("time_integral(p, time >= 4)", P[2:].sum(0) * 2 - P[2] - P[-1]),
        ("time_mean(ddx(p))", np.gradient(P, axis=3).mean(0)),
        ("time_max(field_max(p))", P.max()),
        ("time_mean(time)", 6),
        ("field_mean(time_std(p))", P.std(0).mean()),
        ("time_mean(p - field_median(p))", P.mean(0) - np.median(P, axis=(1, 2, 3)).mean()),
        ("time_mean(sq(p - time_mean(p)))", P.var(0)),
        ("time_std(ddt(p))", np.gradient(P, 2, axis=0).std(0)),
        ("ddx(time_max(p))", np.gradient(P.max(0), axis=2)),
    ],
)
def test_over_all_steps(program, expected):
    for step in (0, 4):
        assert_allclose(result(program, step), expected, rtol=1e-12, atol=1e-14)


@pytest.mark.parametrize("times", [EVEN, UNEVEN])
@pytest.mark.parametrize("step", [0, 1, 5, 6])
def test_nearby_steps(times, step):
    rate = np.gradient(U, times, axis=0)
    assert_allclose(result("ddt(U)", step, times), rate[step], atol=1e-13)
    second = np.gradient(rate, times, axis=0)[step]
    assert_allclose(result("ddt(ddt(U))", step, times), second, atol=1e-12)
    assert_array_equal(result("at_step(p, -2)", step, times), P[max(step - 2, 0)])
    assert result("at_step(time, 1)", step, times) == times[min(step + 1, 6)]


def test_uneven_steps_warn_and_the_advice_gives_the_weighted_mean():
    with pytest.warns(ft.ProgramWarning, match=r"time_integral\(x\) / time_integral\(1\)"):
        assert_allclose(result("time_mean(p)", times=UNEVEN), P.mean(0))
    areas = (P[1:] + P[:-1]).T @ np.diff(UNEVEN) / 2
    assert_allclose(result("time_integral(p) / time_integral(1)", times=UNEVEN), areas.T / 4)


def test_a_small_spread_around_a_large_mean_keeps_its_digits():
    assert_allclose(result("time_std(p)", p=1e9 + P), ((1e9 + P) - 1e9).std(0), rtol=1e-5)


def test_nan_and_invalid_samples_are_left_out():
    steps = [
        {"p": [1.0, np.nan, 5], "vtkValidPointMask": [1, 1, 0]},
        {"p": [2.0, 4, 6], "vtkValidPointMask": [1, 1, 1]},
        {"p": [6.0, 8, 9], "vtkValidPointMask": [1, 1, 1]},
    ]
    program = "mean = time_mean(p); rate = ddt(p); last = at_step(p, -1); no = time_min(p, 0 * p)"
    out = ft.evaluate(ft.Series([0, 1, 2], steps.__getitem__), program, time=1)
    assert_array_equal(out["mean"], [3, 6, 7.5])
    assert_array_equal(out["rate"], [2.5, np.nan, 3])
    assert_array_equal(out["last"], [1, np.nan, np.nan])
    assert np.isnan(out["no"]).all()


def test_a_session_keeps_an_average_until_its_formula_or_its_data_changes():
    loads, session = [], ft.Session()
    steps = series(loads=loads)

    def loads_for(program, data=steps, **arguments):
        loads.clear()
        return session.evaluate(data, program, **arguments)["Result"], sorted(loads)

    assert loads_for("a = time_std(U); time_mean(p)")[1] == list(range(7))
    rest, read = loads_for("b = 2 * gain * U; p - time_mean(p)", time=4)
    assert read == [2]
    assert_allclose(rest, P[2] - P.mean(0))
    assert_allclose(loads_for("time_mean(2 * p)")[0], 2 * P.mean(0))
    assert_allclose(loads_for("time_mean(U[0])")[0], U[..., 0].mean(0))
    assert_allclose(loads_for("time_mean(p)", series(p=-P))[0], -P.mean(0))
    for k in (1, 2):
        assert_allclose(loads_for("time_mean(k * p)", field_data={"k": k})[0], k * P.mean(0))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_long_arrays_with_a_few_gaps(dtype):
    p = np.random.default_rng(2).integers(0, 9, (4, 100_003)).astype(dtype)
    p[1, 5::40_000] = p[2, -1] = np.nan
    out = ft.evaluate(
        ft.Series(range(4), lambda step: {"p": p[step]}), "m = time_mean(p); s = time_std(p)"
    )
    assert_allclose(out["m"], np.nanmean(p, 0, float), 1e-7)
    assert_allclose(out["s"], np.nanstd(p, 0, float), 1e-7)


def test_steps_are_let_go_as_the_sweep_goes_on():
    alive, most = [], []

    def load(step):
        values = np.full(4, float(step))
        alive.append(weakref.ref(values))
        most.append(sum(each() is not None for each in alive))
        return {"p": values}

    out = ft.evaluate(ft.Series(range(40), load), "time_mean(p)")
    assert_array_equal(out["Result"], [19.5] * 4)
    assert max(most) <= 3


def test_a_single_value_may_come_from_steps_of_any_size():
    growing = ft.Series([0, 1], lambda step: {"p": np.ones(2 + step)})
    assert ft.evaluate(growing, "time_max(field_sum(p))")["Result"] == 3
    with pytest.raises(ft.Error, match=r"same samples at every step.*steps 1 and 0"):
        ft.evaluate(growing, "time_mean(p)")


def test_a_loader_that_fills_one_buffer_is_refused_and_a_constant_array_is_not():
    buffer = np.empty(SHAPE)

    def load(step):
        buffer[:] = P[step]
        return {"p": buffer, "copy": buffer.copy(), "fixed": P[0]}

    with pytest.raises(ft.Error, match=r'load\(0\) wrote over "p" of step 1'):
        ft.evaluate(ft.Series(EVEN, load), "time_mean(p)", time=2)
    out = ft.evaluate(ft.Series(EVEN, load), "time_mean(copy * fixed)", time=2)
    assert_allclose(out["Result"], P.mean(0) * P[0])


def test_an_exception_of_the_loader_reaches_the_caller():
    with pytest.raises(IndexError):
        ft.evaluate(series(np.arange(9)), "time_mean(p)")


@pytest.mark.parametrize(
    ("make", "program", "message"),
    [
        (lambda: {"p": [1.0]}, "time_mean(p)", "need data with time steps"),
        (lambda: series([3]), "ddt(p)", "at least two time steps"),
        (series, "at_step(p, 0.5)", "k must be a constant whole number"),
        (lambda: series([0, 2, 2]), "p", "step 2 has 2.0 after 2.0"),
        (lambda: series(np.arange(2).astype("datetime64[D]")), "p", "for seconds, pass"),
        (
            lambda: ft.Series([0, 1], [{"p": [1]}, {"q": [1]}].__getitem__),
            "ddt(p)",
            'at step 1: .* no array "p"',
        ),
        (lambda: series([]), "p", "one for each step"),
        (lambda: ft.Series([0], None), "p", "load must be a function"),
    ],
)
def test_bad_input_names_its_cause(make, program, message):
    with pytest.raises(ft.Error, match=message):
        ft.evaluate(make(), program)
