"""Long programs against their statements run one by one, at 128^3 in float32."""

import ctypes
import os

import fieldtensor as ft
import numpy as np
from suite import Figure, seconds
from timing import peak_growth

SHAPE = (128, 128, 128)
FIELD_BYTES = 4 * 128**3

CHAINS = {
    "60 steps of a wave": [("v", "v + 0.1 * laplacian(u)"), ("u", "u + 0.1 * v")] * 60,
    "60 steps of diffusion, each divided by `field_max`": (
        [("u", "u + 0.1 * laplacian(u)"), ("u", "u / field_max(u)")] * 60
    ),
    "A sum of 40 terms `laplacian(sin(k * p))`": [
        ("u", f"u + laplacian(sin({k} * p))") for k in range(2, 42)
    ],
}


def evaluate(arrays, program):
    return ft.evaluate(arrays, program, shape=SHAPE, cpu_engine="compiled", device="cpu")["Result"]


def as_one(arrays, statements):
    return evaluate(arrays, "".join(f"let {name} = {text}\n" for name, text in statements) + "u")


def one_by_one(arrays, statements):
    arrays = dict(arrays)
    for name, text in statements:
        arrays[name] = evaluate(arrays, text)
    return arrays["u"]


def fields_held(run):
    """Released buffers would hide some of the growth, so none is kept."""
    setting = os.environ.get("FIELDTENSOR_REUSE_MIB", "")
    os.environ["FIELDTENSOR_REUSE_MIB"] = "0"
    run()
    ctypes.CDLL(None).malloc_trim(0)
    growth = peak_growth(run)
    os.environ["FIELDTENSOR_REUSE_MIB"] = setting
    return growth / FIELD_BYTES


def compare(title, arrays, statements):
    calls = {
        "as one": lambda: as_one(arrays, statements),
        "one by one": lambda: one_by_one(arrays, statements),
    }
    np.testing.assert_array_equal(calls["as one"](), calls["one by one"]())
    times = seconds(calls, rounds=5, warm_bytes=8 * FIELD_BYTES)
    yield Figure(f"{title}: times as long", times["as one"] / times["one by one"], at_most=1.2)
    yield Figure(f"{title}: fields held", fields_held(calls["as one"]), at_most=6)


def measure():
    random = np.random.default_rng(0)
    arrays = {name: random.random(SHAPE, np.float32) for name in "uvp"}
    for title, statements in CHAINS.items():
        yield from compare(title, arrays, statements)
