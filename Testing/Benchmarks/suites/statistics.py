"""Statistics of 256^3 float32 samples, from Python."""

import ctypes
import os
import shutil
import subprocess
from pathlib import Path

import fieldtensor as ft
import numpy as np
from suite import Figure, build_folder, seconds
from timing import peak_growth

SHAPE = (256, 256, 256)
MILLION = 1_000_000


def table(arrays, program, **options):
    return ft.table(arrays, program, shape=arrays["p"].shape, device="cpu", **options)


def reading(p):
    """The floor: one pass over the array, on the library's threads."""
    library = ctypes.CDLL(str(build_folder() / "benchmark/libstreaming_floor.so"))
    stream = (ctypes.c_int64 * 2)(p.ctypes.data, 1)
    threads = int(os.environ["OMP_NUM_THREADS"])
    return lambda: library.stream_through(stream, 1, None, 0, ctypes.c_int64(p.nbytes), threads)


def profiles(p):
    calls = {"floor": reading(p)}
    for axes in ["x", "y", "z", "xy", "xz", "yz", "xyz"]:
        calls[axes] = lambda axes=axes: table({"p": p}, f"field_mean(p, over: {axes})")["Result"]
        expected = p.mean(tuple("zyx".index(letter) for letter in axes), np.float64)
        np.testing.assert_allclose(calls[axes](), expected.T.ravel(), atol=1e-12)
    times = seconds(calls, rounds=15, warm_bytes=2**23)
    floor = times.pop("floor")
    for axes, time in times.items():
        yield Figure(f"`field_mean(p, over: {axes})`: times the floor", time / floor, at_most=1.5)


def race(what, ours, theirs, at_least):
    np.testing.assert_allclose(ours(), theirs(), rtol=1e-6, atol=1e-9)
    times = seconds({"ours": ours, "theirs": theirs}, rounds=5, warm_bytes=2**27)
    return Figure(what, times["theirs"] / times["ours"], at_least=at_least)


def against_numpy(p, rng):
    for dtype in np.int32, np.int64:
        arrays = {"p": p, "label": rng.integers(0, 100, SHAPE, dtype)}
        yield race(
            f"`field_sum(p, by: label)`, 100 {dtype.__name__} labels: times faster than "
            "`np.bincount`",
            lambda arrays=arrays: table(arrays, "field_sum(p, by: label)")["Result"],
            lambda arrays=arrays: np.bincount(arrays["label"].ravel(), p.ravel()),
            3,
        )
    edges = np.linspace(float(p.min()), float(p.max()), 101).astype(p.dtype)
    counts = table({"p": p}, "histogram(p, bins: 100)")["Result"]
    np.testing.assert_array_equal(counts, np.histogram(p, edges)[0])
    yield race(
        "`histogram(p, bins: 100)`: times faster than `np.histogram`",
        lambda: table({"p": p}, "histogram(p, bins: 100)")["Result"].sum(),
        lambda: np.histogram(p, 100)[0].sum(),
        3,
    )

    def percentiles():
        return table({"p": p}, "field_percentile(p, {1, 99})")["Result"][0]

    what = "`field_percentile(p, {1, 99})`"
    yield race(
        f"{what}: times faster than `np.percentile`",
        percentiles,
        lambda: np.percentile(p, [1, 99]),
        5,
    )
    yield Figure(f"{what}: memory, in fields", peak_growth(percentiles) / p.nbytes, at_most=0.25)


def many_labels(p, rng):
    what = "`field_mean(p, by: label)`, a million labels"
    labels = rng.integers(0, MILLION, SHAPE, np.int32)

    def means(samples, label, threads=0):
        arrays = {"p": samples, "label": label}
        return lambda: table(arrays, "field_mean(p, by: label)", threads=threads)["Result"]

    calls = {"all": means(p, labels), "half": means(p[:128], labels[:128] // 2)}
    sums, counts = np.bincount(labels.ravel(), p.ravel()), np.bincount(labels.ravel())
    np.testing.assert_allclose(calls["all"](), sums[counts > 0] / counts[counts > 0], atol=1e-12)
    calls["numpy"] = lambda: np.bincount(labels.ravel(), p.ravel())
    times = seconds(calls, rounds=5, warm_bytes=2**27)
    yield Figure(f"{what}: times faster than `np.bincount`", times["numpy"] / times["all"])
    yield Figure(
        f"{what}: time over that of half the samples and labels",
        times["all"] / times["half"],
        at_most=3,  # quadratic growth would give 4
    )
    one, many = (peak_growth(means(p, labels, threads)) for threads in (1, 32))
    yield Figure(f"{what}: bytes for each label", one / MILLION)
    yield Figure(f"{what}: memory on 32 threads over that on 1", many / one, at_most=1.5)


def on_ranks():
    if not (shutil.which("mpirun") and shutil.which("pvbatch")):
        return
    script = Path(__file__).parents[1] / "label_memory.py"

    def largest_growth(count):
        launch = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-np", str(count)]
        return max(
            map(int, subprocess.check_output([*launch, "pvbatch", "--symmetric", script]).split())
        )

    what = "A million labels, met by every rank: memory per rank on 6 ranks over that on 2"
    yield Figure(what, largest_growth(6) / largest_growth(2), at_most=1.5)


def measure():
    rng = np.random.default_rng(0)
    p = rng.standard_normal(SHAPE, np.float32)
    yield from profiles(p)
    yield from against_numpy(p, rng)
    yield from many_labels(p, rng)
    yield from on_ranks()
