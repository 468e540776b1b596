"""Weights, groups, percentiles and tables against NumPy."""

import itertools

import fieldtensor as ft
import numpy as np
import pytest
from harness import assert_close, evaluate_each, packed

pytestmark = pytest.mark.filterwarnings("error::fieldtensor.ProgramWarning")

AXES = ["x", "y", "z", "xy", "xz", "yz", "xyz"]


def variance(x, w, axis):
    mean = (w * x).sum(axis, keepdims=True) / w.sum(axis, keepdims=True)
    return (w * (x - mean) ** 2).sum(axis) / w.sum(axis)


WEIGHTED = {
    "field_sum": lambda x, w, axis: (w * x).sum(axis),
    "field_mean": lambda x, w, axis: (w * x).sum(axis) / w.sum(axis),
    "field_var": variance,
    "field_std": lambda x, w, axis: np.sqrt(variance(x, w, axis)),
    "field_rms": lambda x, w, axis: np.sqrt((w * x * x).sum(axis) / w.sum(axis)),
}
UNWEIGHTED = {
    "field_count": lambda x, w, axis: w.sum(axis),
    "field_min": lambda x, w, axis: np.fmin.reduce(np.where(w, x, np.nan), axis, initial=np.nan),
    "field_max": lambda x, w, axis: np.fmax.reduce(np.where(w, x, np.nan), axis, initial=np.nan),
}


def references(arrays, options):
    """For each call on x, a function of which samples to take, and of the axes to reduce."""
    x, w, m = (arrays[name].astype(float) for name in "xwm")
    present = ~np.isnan(x)
    x, w = np.nan_to_num(x), np.nan_to_num(w)

    def call(reduce, weights):
        return lambda chosen, axis: reduce(x[chosen], weights[chosen], axis)

    calls = {}
    for name, reduce in (WEIGHTED | UNWEIGHTED).items():
        calls[f"{name}(x{options})"] = call(reduce, 1.0 * present)
        calls[f"{name}(x, m{options})"] = call(reduce, present * m)
    for name, reduce in WEIGHTED.items():
        calls[f"{name}(x, weight: w{options})"] = call(reduce, present * w)
        calls[f"{name}(x, m, weight: w{options})"] = call(reduce, present * m * w)
    return calls


def noisy(rng, shape, precision):
    x, w = rng.uniform(1, 2, (2, *shape)).astype(precision)
    x[rng.random(shape) < 0.002] = np.nan
    x[-1, 0] = w[0, -1, ::3] = np.nan
    return {"x": x, "w": w, "m": rng.random(shape) < 0.7}


def table_of(arrays, expressions, **options):
    """The key columns by their names, and each expression's column by its text."""
    names = {f"out{i}": text for i, text in enumerate(expressions)}
    options.setdefault("shape", next(iter(arrays.values())).shape[:3])
    columns = ft.table(arrays, "\n".join(f"{n} = {text}" for n, text in names.items()), **options)
    return {names.get(name, name): column for name, column in columns.items()}


def test_a_mean_along_z():
    z, _, x = np.indices((5, 3, 4), dtype=float)
    outputs = ft.evaluate({"p": x + 10 * z}, "field_mean(p, over: z)", shape=x.shape)
    np.testing.assert_array_equal(outputs["Result"], x + 20)


def test_weights(precision, rng):
    arrays = noisy(rng, (3, 40, 700), precision)
    calls = references(arrays, "")
    for text, got in evaluate_each(arrays, calls, shape=(3, 40, 700)).items():
        assert_close(got, calls[text](..., None), 1e-12, text)


@pytest.mark.parametrize("shape", [(3, 4, 5), (70, 2, 1100)])
@pytest.mark.parametrize("axes", AXES)
def test_over(axes, shape, precision, rng):
    arrays = noisy(rng, shape, precision)
    calls = references(arrays, f", over: {axes}")
    if shape[0] > 3:
        calls = dict(itertools.islice(calls.items(), 2, None, 5))
    reduced = tuple("zyx".index(letter) for letter in axes)
    columns = table_of(arrays, calls, spacing=(2, 3, 4), origin=(1, 0, -1))
    fields = evaluate_each(arrays, calls, shape=shape)
    for text, reference in calls.items():
        expected = reference(..., reduced)
        assert_close(columns.pop(text), expected.T, 1e-12, text, 1 + expected.T)
        spread = np.broadcast_to(np.expand_dims(expected, reduced), shape)
        assert_close(fields[text], spread, max(1e-12, np.finfo(precision).eps), text, 1 + spread)
    places = {"X": 1 + 2 * np.arange(shape[2]), "Y": 3 * np.arange(shape[1])}
    places["Z"] = 4 * np.arange(shape[0]) - 1
    kept = {f"coords{a}": line for a, line in places.items() if a.lower() not in axes}
    assert list(columns) == list(kept)
    for name, grid in zip(kept, np.meshgrid(*kept.values(), indexing="ij")):
        np.testing.assert_array_equal(columns[name], grid.ravel())


@pytest.mark.parametrize(
    "labels",
    [np.uint8([0, 1, 2]), np.int32([-7, 3, 4000]), np.int64([-(10**15), 5, 2**40 + 1, 2**40])],
    ids=["dense", "gaps", "far apart"],
)
def test_by(labels, precision, rng):
    shape = (2, 30, 1200)
    arrays = noisy(rng, shape, precision)
    key = arrays["k"] = rng.choice(labels, shape)
    key[0, :3] = labels[0]
    calls = references(arrays, ", by: k")
    columns = table_of(arrays, calls)
    fields = evaluate_each(arrays, calls, shape=shape, precision="float64")
    keys, places = np.unique(key, return_inverse=True)
    assert columns["key"].tolist() == keys.tolist()
    for text, reference in calls.items():
        expected = np.array([reference(key == label, None) for label in keys])
        assert_close(columns[text], expected, 1e-11, text)
        assert_close(fields[text], expected[places], 1e-11, text)


@pytest.mark.parametrize("dtype", [np.int16, np.int32, np.int64, np.float32])
def test_plain_sums_by_many_labels(dtype, precision, rng):
    key = rng.integers(-30000, 30000, 5003).astype(dtype)
    x = rng.integers(1, 9, key.size).astype(precision)
    x[::7] = np.nan
    keys, places = np.unique(key, return_inverse=True)
    columns = table_of({"x": x, "k": key}, ["field_sum(x, by: k)", "field_count(x, by: k)"])
    expected = keys, np.bincount(places, np.nan_to_num(x)), np.bincount(places, ~np.isnan(x))
    np.testing.assert_array_equal(list(columns.values()), expected)


def test_a_sample_in_no_group_sees_nan():
    arrays = {"x": np.array([1.0, 2, 4, 8, np.nan]), "k": np.array([0, np.nan, -0.0, 5, 7])}
    nan = np.nan
    expected = {
        "field_sum(x, by: k)": [5, nan, 5, 8, 0],
        "field_mean(x, x != 1, by: k)": [4, nan, 4, 8, nan],
        "field_count(x, by: k, bins: 2, range: {0, 6})": [2, nan, 2, 1, nan],
        "field_sum(x, by: k * nan)": [nan] * 5,
        "field_sum(x, by: block) + block": [15] * 5,
    }
    for text, got in evaluate_each(arrays, expected).items():
        assert_close(got, expected[text], 0, text)


@pytest.mark.parametrize("bins", [1, 10, 77])
def test_histogram(bins, precision, rng):
    tenths = np.arange(-3, 14) / 10
    x = np.concatenate([tenths, rng.normal(0.5, 0.3, 70000)]).astype(precision)
    for limits, option in ((0, 1), ", range: {0, 1}"), ((float(x.min()), float(x.max())), ""):
        edges = np.linspace(*limits, bins + 1)
        calls = [
            f"histogram(x, bins: {bins}{option})",
            f"histogram(x, x > 0.5, bins: {bins}{option})",
            f"field_sum(x, by: x, bins: {bins}{option})",
        ]
        key, counts, masked, sums = table_of({"x": x}, calls).values()
        assert_close(key, (edges[1:] + edges[:-1]) / 2, 1e-14, "key", 1)
        edges = edges.astype(precision)
        np.testing.assert_array_equal(counts, np.histogram(x, edges)[0])
        np.testing.assert_array_equal(masked, np.histogram(x[x > 0.5], edges)[0])
        assert_close(sums, np.histogram(x, edges, weights=x.astype(float))[0], 1e-9, "sums", 1)


@pytest.mark.parametrize("x", [[3.0, 3.0], [np.nan]])
def test_a_histogram_of_one_value_or_none(x):
    x = np.array(x)
    counts, edges = np.histogram(x[~np.isnan(x)], 4)
    columns = ft.table({"x": x}, "histogram(x, bins: 4)", shape=x.shape)
    np.testing.assert_array_equal(columns["Result"], counts)
    np.testing.assert_array_equal(columns["key"], edges[:-1] + 0.125)


SPREADS = {
    "normal": lambda rng, n: rng.normal(size=n),
    "large mean": lambda rng, n: 1e5 + rng.normal(size=n),
    "ties": lambda rng, n: rng.integers(-2, 3, n) * (rng.random(n) < 0.3),
    "every magnitude": lambda rng, n: rng.choice([-1, 1], n) * 10 ** rng.uniform(-40, 38, n),
    "neighbours": lambda rng, n: 1 + rng.integers(0, 9, n) * 2.0**-52,
}


@pytest.mark.parametrize("spread", SPREADS)
def test_percentiles_are_exact(spread, precision, rng):
    q = [0, 0.1, 33.3, 50, 99.5, 100]
    many = np.linspace(0, 100, 41)
    for size in [1, 2, 513, 140001]:
        x = SPREADS[spread](rng, size).astype(precision)
        x[1:][rng.random(size - 1) < 0.1] = np.nan
        m = np.append(True, rng.random(size - 1) < 0.5)
        wide = x.astype(float)
        expected = {
            f"field_percentile(x, {{{str(q)[1:-1]}}})": np.nanpercentile(wide, q),
            f"field_percentile(x, {{{str(many.tolist())[1:-1]}}}, m)": np.nanpercentile(
                wide[m], many
            ),
            "field_median(x)": np.nanpercentile(wide, 50),
            "field_median(x, m)": np.nanpercentile(wide[m], 50),
            "field_median(x, x != x)": np.nan,
        }
        for text, got in evaluate_each({"x": x, "m": m}, expected).items():
            assert_close(got, expected[text], 0, f"{text}, {size}")


def test_percentiles_of_vectors_and_infinities(rng):
    u = rng.normal(size=(101, 3))
    arrays = {"U": u, "a": np.array([-np.inf] * 20 + [1.0] * 61 + [np.inf] * 20)}
    expected = {
        "field_percentile(U, {10, 90})": np.percentile(u, [10, 90], axis=0),
        "field_median(U)": np.median(u, axis=0),
        "field_percentile(a, {0, 19.5, 20, 80, 80.5, 95.5})": [-np.inf] * 2 + [1, 1] + [np.inf] * 2,
        "min(U_X, field_percentile(U_X, 100 * field_mean(a == 1)))": np.minimum(
            u[:, 0], np.percentile(u[:, 0], 100 * (61 / 101))
        ),
    }
    for text, got in evaluate_each(arrays, expected).items():
        assert_close(got, expected[text], 0, text)


@pytest.mark.parametrize("option", ["weight: 2", "over: x", "by: k"])
@pytest.mark.parametrize(("mean", "scale"), [(1e9, 1), (0, 1e-170), (0, 1e160)])
def test_spreads_keep_their_digits(option, mean, scale, rng):
    x = mean + scale * rng.normal(size=50000)
    x[0] = mean + 100 * scale
    plain = (x - mean) / scale
    expected = {
        f"field_std(x, {option})": scale * plain.std(),
        f"field_rms(x - {mean}, {option})": scale * np.sqrt(np.mean(plain**2)),
        f"field_std(0.1 * k, {option})": 0,
    }
    for text, got in table_of({"x": x, "k": np.ones(x.shape)}, expected).items():
        assert_close(got, expected.get(text, 1), 1e-11, text)


def test_products_beyond_float32():
    arrays = {"T": np.float32([1e7, 3e7]), "mass": np.float32([3e33, 1e33])}
    expected = {"field_mean(T, weight: mass)": 1.5e7, "field_rms(mass)": np.sqrt(5e66)}
    for text, got in evaluate_each(arrays, expected).items():
        assert_close(got, expected[text], 1e-7, text)


def test_any_number_of_threads_gives_the_same_bits(rng):
    shape = (20, 100, 150)
    arrays = {"x": rng.normal(size=shape), "k": rng.integers(0, 1000, shape)}
    options = ["weight: k", "by: k", "by: k * 1e9", "by: x, bins: 9"]
    calls = [f"field_std(x, {o})" for o in options + [f"over: {axes}" for axes in AXES]]
    one, *more = (evaluate_each(arrays, calls, shape=shape, threads=n) for n in (1, 2, 5))
    for other, text in itertools.product(more, calls):
        np.testing.assert_array_equal(one[text], other[text], text)


@pytest.mark.parametrize("dtype", ["int8", "uint16", "int64", "float16", "float32", "float64"])
def test_arrays_are_read_in_any_layout(dtype, rng):
    stored = rng.integers(0, 100, (3, 9, 8, 14)).astype(dtype)
    u = np.moveaxis(stored, 0, -1)[::-1, 1:, ::2]
    wide = u.astype(float)
    assert_close(
        table_of({"U": u}, ["field_mean(U, over: xz)"])["field_mean(U, over: xz)"],
        wide.mean((0, 2)),
        1e-14,
        dtype,
    )
    (median,) = table_of({"U": u}, ["field_median(U)"]).values()
    np.testing.assert_array_equal(median, [np.median(wide, (0, 1, 2))])


def test_integrals_of_groups(precision, rng):
    spacing = (0.5, 2, 3)
    a = rng.uniform(1, 2, (4, 5, 6)).astype(precision)
    k = rng.integers(0, 3, a.shape).astype(np.uint8)

    def integral(values, axes):
        for axis in sorted("xyz".index(letter) for letter in axes):
            ends = [np.delete(values, end, 2 - axis) for end in (0, -1)]
            values = (spacing[axis] * (ends[0] + ends[1]) / 2).sum(2 - axis, keepdims=True)
        return values

    wide, one = a.astype(float), np.ones(a.shape)
    expected = {"volume_mean(a)": integral(wide, "xyz") / integral(one, "xyz")}
    for axes in AXES:
        expected[f"integrate(a, over: {axes})"] = one * integral(wide, axes)
        expected[f"volume_mean(a, over: {axes})"] = one * integral(wide, axes) / integral(one, axes)
    totals, sizes = (
        np.ravel([integral(f * (k == n), "xyz") for n in range(3)]) for f in (wide, one)
    )
    expected |= {"integrate(a, by: k)": totals[k], "volume_mean(a, by: k)": (totals / sizes)[k]}
    for text, got in evaluate_each(
        {"a": a, "k": k}, expected, shape=a.shape, spacing=spacing
    ).items():
        assert_close(got, expected[text], 64 * np.finfo(precision).eps, text)


def test_a_repeated_plane_counts_once(rng):
    a = rng.normal(size=(3, 5))
    closed = np.pad(a, [(0, 1), (0, 1)], "wrap")
    expected = {
        "field_mean(a, over: x)": np.pad(a.mean(1), (0, 1), "wrap")[:, None] + 0 * closed,
        "field_sum(a, by: 0)": np.full(closed.shape, a.sum()),
        "field_median(a)": np.median(a),
    }
    results = evaluate_each({"a": closed}, expected, shape=(4, 6), border="periodic_closed")
    for text, got in results.items():
        assert_close(got, expected[text], 1e-14, text, 1)


def test_statistics_nest_and_have_derivatives(rng):
    u = rng.normal(size=(4, 5, 6, 3))
    mean = u.mean((0, 2), keepdims=True)
    wobble = u - mean
    stresses = np.einsum("zyxi,zyxj->yij", wobble, wobble) / 24
    program = """let u = U - field_mean(U, over: xz)
                 R = field_mean(outer(u, u), over: xz)
                 Shear = field_mean(ddy(field_mean(U_X, over: xz)), over: xz)
                 Share = R[0, 0] / field_max(R[0, 0]); Two = 2"""
    columns = ft.table({"U": u}, program, shape=u.shape[:3])
    assert list(columns) == ["coordsY", "R", "Shear", "Share", "Two"]
    assert_close(columns["R"], packed(stresses), 1e-14, "R", 1)
    assert_close(columns["Shear"], np.gradient(mean[0, :, 0, 0]), 1e-14, "Shear", 1)
    assert_close(columns["Share"], stresses[:, 0, 0] / stresses[:, 0, 0].max(), 1e-14, "Share")
    assert columns["Two"].tolist() == [2] * 5


def test_rows_ascend_and_a_turned_grid_has_indices():
    arrays = {"a": np.arange(6.0).reshape(2, 3)}
    falling = ft.table(arrays, "field_sum(a, over: y)", shape=(2, 3), spacing=(-2, 1, 1))
    assert {n: c.tolist() for n, c in falling.items()} == {
        "coordsX": [-4, -2, 0],
        "Result": [7, 5, 3],
    }
    turn = [[0.6, -0.8, 0], [0.8, 0.6, 0], [0, 0, 1]]
    turned = ft.table(arrays, "field_sum(a, over: y)", shape=(2, 3), direction=turn)
    assert {n: c.tolist() for n, c in turned.items()} == {"indexX": [0, 1, 2], "Result": [3, 5, 7]}


def test_a_table_of_single_values_and_of_replaced_ones():
    arrays = {"a": np.array([1.0, 3.0]), "k": np.array([0, 1])}
    single = ft.Session().table(arrays, "m = field_mean(a); v = {1, time}", shape=(2,), time=7)
    assert {n: c.tolist() for n, c in single.items()} == {"m": [2], "v": [[1, 7]]}
    program = "min(field_mean(a, a > 2, by: k) / 3, field_max(a * inf))"
    replaced = ft.table(
        arrays, f"{program} + 0 / field_sum(k, by: k)", shape=(2,), replace_invalid=-1
    )
    assert replaced["Result"].tolist() == [-1, 1]


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("field_mean(a, wieght: a)", "did you mean weight"),
        ("field_mean(a, over: x, over: y)", "given twice"),
        ("field_max(a, weight: a)", 'field_max has no option "weight"'),
        ("field_median(a, over: x)", "field_median takes no options"),
        ("field_mean(a, over: x, by: a)", "give one of them"),
        ("field_mean(a, bins: 3)", "bins: needs by:"),
        ("field_mean(a, by: a, range: {0, 1})", "range: needs bins:"),
        ("histogram(a)", "histogram needs the option bins"),
        ("histogram(a, bins: 0)", "from 1 to 16777216"),
        ("histogram(a, bins: 2, range: {0, a})", "range: must be the same for all samples"),
        ("histogram(a, bins: 2, range: {1, 0})", r"in that order, not \{1, 0\}"),
        ("histogram(1 / a, bins: 2)", "run from 0.666667 to inf; give a finite range"),
        ("field_mean(a, by: a)", "must be whole, but one is 0.5; add bins"),
        ("field_mean(a, by: 1 + 1e-9 * a)", "must be whole, but one is 1.0000000005"),
        ("field_mean(a, by: 1 / a)", "within 1e15 of zero, but one is inf"),
        (
            "field_percentile(a, 101)",
            "column 1: in field_percentile, q runs from 0 to 100, not 101",
        ),
        ("field_percentile(a, -field_max(a))", "q runs from 0 to 100, not -1.5"),
        ("field_percentile(a, a)", "q must be the same for all samples"),
        ("b = a - field_mean(a, over: x)", '"b" differs from sample to sample'),
        ("b = field_sum(a, over: x); c = field_sum(a, over: y)", '"b" and "c" have different'),
        ("b = histogram(a, bins: 2) + histogram(a, bins: 3)", '"b" mixes different'),
        ("key = histogram(a, bins: 2)", '"key" is the column that tells'),
    ],
)
def test_errors(program, message):
    with pytest.raises(ft.Error, match=message):
        ft.table({"a": np.array([0, 0.5, 1, 1.5])}, program, shape=(4,))


def test_a_mask_that_may_be_meant_as_a_weight():
    arrays = {"a": np.array([1.0, 3.0]), "size": np.array([2.0, 6.0])}
    for call, option in itertools.product((ft.evaluate, ft.table), ("", ", over: x", ", by: 0")):
        with pytest.warns(ft.ProgramWarning, match="weight:"):
            call(arrays, f"field_sum(field_mean(a, size{option}))", shape=(2,))
        with pytest.warns(ft.ProgramWarning, match="weight:"):
            call(arrays, f"field_mean(a, size{option})", shape=(2,))
        advised = call(arrays, f"field_mean(a, weight: size{option})", shape=(2,))
        assert (advised["Result"] == 2.5).all()


def test_too_many_groups():
    a = np.broadcast_to(np.uint8(1), (2, 4097, 4096))
    with pytest.raises(ft.Error, match="over: leaves more than 16777216 groups"):
        ft.table({"a": a}, "field_sum(a, over: z)", shape=a.shape)
