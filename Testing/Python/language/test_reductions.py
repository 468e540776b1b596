"""Field reductions against NumPy."""

import numpy as np
import pytest
from harness import assert_close, evaluate_each

REDUCTIONS = {
    "field_sum": np.nansum,
    "field_mean": np.nanmean,
    "field_min": np.nanmin,
    "field_max": np.nanmax,
    "field_std": np.nanstd,
    "field_var": np.nanvar,
    "field_rms": lambda values, axis: np.sqrt(np.nanmean(values**2, axis)),
    "field_count": lambda values, axis: (~np.isnan(values)).sum(axis),
}


def test_reductions_skip_nan_and_masked_samples(precision, engine, rng):
    for size in [1, 7, 8, 9, 255, 256, 257, 511, 512, 513, 1023, 1024, 1025, 70001]:
        u = rng.uniform(1, 2, (size, 2)).astype(precision)
        u[1:][rng.random((size - 1, 2)) < 0.2] = np.nan
        mask = np.append(1, rng.choice([0, -0.0, np.nan, 1, -2, np.inf], size - 1)).astype(
            precision
        )
        kept = u[(mask != 0) & ~np.isnan(mask)]
        expected = {}
        for name, reduce in REDUCTIONS.items():
            expected[f"{name}(U)"] = reduce(u.astype(float), axis=0)
            expected[f"{name}(U, m)"] = reduce(kept.astype(float), axis=0)
        for text, got in evaluate_each({"U": u, "m": mask}, expected, engine).items():
            assert got.dtype == np.float64
            assert_close(got, expected[text], 1e-12, f"{text}, {size}")


@pytest.mark.parametrize(
    ("values", "arguments"), [([], "a"), ([np.nan] * 3, "a"), ([1, 2], "a, a > 5"), ([1], "a, 0")]
)
def test_no_samples(values, arguments, precision):
    expected = {f"{name}({arguments})": np.nan for name in REDUCTIONS}
    expected.update(
        {f"{name}({arguments})": 0 for name in ["field_sum", "field_count", "integrate"]}
    )
    arrays = {"a": np.array(values, precision)}
    for text, got in evaluate_each(arrays, expected).items():
        assert_close(got, expected[text], 0, text)


def test_infinities_are_kept(precision):
    a = np.array([1, np.inf, 2], precision)
    expected = {f"{name}(a)": reduce(a, axis=0) for name, reduce in REDUCTIONS.items()}
    for text, got in evaluate_each({"a": a}, expected).items():
        assert_close(got, expected[text], 0, text)


def test_a_small_spread_around_a_large_mean(engine, rng):
    a = 1e8 + rng.normal(size=100_000)
    (got,) = evaluate_each({"a": a}, ["field_std(a)"], engine).values()
    assert_close(got, (a - 1e8).std(), 1e-9, "field_std")


def test_reductions_anywhere_in_an_expression(precision, engine, rng):
    stored = rng.normal(size=999).astype(precision)
    a = stored.astype(float)
    centred = a - a.mean()
    expected = {
        "(a - field_mean(a)) / field_std(a)": centred / a.std(),
        "field_max(abs(a - field_mean(a)))": np.abs(centred).max(),
        "a * field_mean(a, a > field_mean(a, a > 0))": a * a[a > a[a > 0].mean()].mean(),
        "field_sum(1) + field_mean(gain)": 999.5,
    }
    results = evaluate_each({"a": stored}, expected, engine, field_data={"gain": 0.5})
    for text, got in results.items():
        assert_close(got, expected[text], 8 * np.finfo(precision).eps, text, 4)


@pytest.mark.parametrize("shape", [(4, 5, 6), (1, 5, 2), (3, 1, 1)])
@pytest.mark.parametrize("border", ["edge", "periodic", "zero"])
def test_integrate(shape, border, precision, rng):
    spacing = (0.5, -1.25, 2.0)
    stored = rng.uniform(1, 2, shape).astype(precision)

    def integral(values):
        for step in spacing:
            if values.shape[-1] == 1:
                values = values[..., 0]
            elif border == "periodic":
                values = values.sum(axis=-1) * abs(step)
            else:
                values = (values[..., 1:] + values[..., :-1]).sum(axis=-1) * abs(step) / 2
        return values

    a = stored.astype(float)
    expected = {
        "integrate(1)": integral(np.ones(shape)),
        "integrate({a, -a})": [integral(a), -integral(a)],
        "integrate(a, a > 1.5)": integral(a * (a > 1.5)),
        "integrate(a > 1.5 ? nan : a)": integral(a * (a <= 1.5)),
    }
    results = evaluate_each({"a": stored}, expected, shape=shape, spacing=spacing, border=border)
    for text, got in results.items():
        assert_close(got, expected[text], 1e-13, text)
