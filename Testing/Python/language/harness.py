"""Running many expressions as one program, and moving between NumPy's matrices and VTK's."""

import fieldtensor as ft
import numpy as np

SYMMETRIC_SLOTS = [[0, 3, 5], [3, 1, 4], [5, 4, 2]]


def evaluate_each(arrays, expressions, engine="interpreter", prefix="", **options):
    """Each expression's result, by its text. One program keeps the number of compiles small."""
    expressions = list(expressions)
    program = prefix + "".join(f"\nout{i} = {text}" for i, text in enumerate(expressions))
    report = {}
    options.setdefault("shape", (len(next(iter(arrays.values()))),))
    outputs = ft.evaluate(
        arrays, program, device="cpu", cpu_engine=engine, report=report, **options
    )
    assert not report["fallback"]
    return {text: outputs[f"out{i}"] for i, text in enumerate(expressions)}


def full(six):
    return six[..., SYMMETRIC_SLOTS]


def packed(matrices):
    return matrices[..., [0, 1, 2, 0, 1, 0], [0, 1, 2, 1, 2, 2]]


def transposed(matrices):
    return np.swapaxes(matrices, -1, -2)


def assert_close(got, expected, tolerance, what, scale=None):
    """Within `tolerance` times `scale`, or else times each value. NaN and infinity must match."""
    expected = np.asarray(expected, np.float64)
    assert got.size == expected.size, what
    got = got.astype(np.float64).reshape(expected.shape)
    limit = tolerance * (np.abs(expected) if scale is None else scale)
    good = np.isfinite(expected) & (np.abs(got - expected) <= limit)
    good |= (got == expected) | (np.isnan(got) & np.isnan(expected))
    assert good.all(), f"{what}: {got[~good][:4]} is not {expected[~good][:4]}"
