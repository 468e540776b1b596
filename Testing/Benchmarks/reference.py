"""Checking a result against NumPy in float64, before it is timed."""

import formulas
import numpy as np

SLAB = 8


def probe_slabs(depth):
    """The first, middle and last planes."""
    starts = {0, max(0, depth // 2 - SLAB // 2), max(0, depth - SLAB)}
    return [(start, min(start + SLAB, depth)) for start in sorted(starts)]


def all_slabs(depth):
    return [(start, min(start + SLAB, depth)) for start in range(0, depth, SLAB)]


class Reference:
    def __init__(self, job, inputs):
        self.job = job
        self.inputs = inputs
        self.whole = None if job.is_local else self._evaluate(slice(None))

    def _evaluate(self, planes):
        wide = [array[planes].astype(np.float64) for array in self.inputs]
        return getattr(formulas, self.job.name)(np, *wide)

    def check(self, who, slab, results, tolerance):
        """`results` hold the slab's planes. `tolerance` is relative to the largest value."""
        start, end = slab
        first = max(0, start - 2) if self.job.is_local else 0
        expected = self._evaluate(slice(first, end + 2)) if self.job.is_local else self.whole
        for result, wanted in zip(results, expected, strict=True):
            part = wanted[start - first : end - first]
            error = np.abs(result.reshape(part.shape) - part).max() / np.abs(part).max()
            if not error <= tolerance:
                raise SystemExit(f"{who} is wrong on {self.job.title}: off by {error:.1e}")
