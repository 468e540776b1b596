"""A batch of separate fields, each of which is a run of its own."""

from __future__ import annotations

import json
import math
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _native
from ._errors import Error
from ._host import Host
from ._program import RunOptions

if TYPE_CHECKING:
    from ._request import Calculation

_TOTALS = ("bytes_copied", "bytes_to_device", "bytes_from_device")


class Batch:
    """Which field is being worked on. The steps of a series share it."""

    def __init__(self) -> None:
        self.shape: tuple[int, ...] | None = None
        self.current: tuple[int, ...] | None = None
        self.dimensions: list[Hashable] = []  # of an xarray Dataset, in the first step's order
        self.why_no_reductions: str | None = None  # for fields of one sample, which run together

    def set_shape(self, shape: tuple[int, ...]) -> None:
        if 0 in shape:
            raise Error(f"the batch is empty: it has shape {shape}")
        if self.shape not in (None, shape):
            raise Error(f"one step has a batch of shape {shape}, and another of {self.shape}")
        self.shape = shape

    def item(self) -> tuple[int, ...]:
        shape = self.shape or ()
        if self.current is None and math.prod(shape) > 1:
            raise Error(f"only evaluate takes a batch: pass one of its {math.prod(shape)} fields")
        if self.current is None and self.why_no_reductions:
            raise Error(self.why_no_reductions)
        return self.current or (0,) * len(shape)


def _add_report(total: dict[str, Any], report: dict[str, Any]) -> None:
    for key in _TOTALS:
        total[key] += report[key]
    total["warnings"] += [each for each in report["warnings"] if each not in total["warnings"]]


def calculate_each(
    session: object, host: Host, calculation: Calculation, options: RunOptions
) -> tuple[str, bool]:
    """As `_native.calculate`, with one report for all fields of the host's batch."""
    batch: Batch | None = getattr(host, "batch", None)
    if not batch or not (batch.shape or batch.why_no_reductions):
        return _native.calculate(session, host, calculation, options)
    session = session or _native.create_session()
    times, step, identity, steps = host.timeline
    total: dict[str, Any] = {}
    for item in np.ndindex(batch.shape or ()):
        batch.current = item
        host.timeline = (times, step, hash((identity, item)), steps)
        text, reduces = _native.calculate(session, host, calculation, options)
        if reduces and batch.why_no_reductions:
            raise Error(batch.why_no_reductions)
        if total:
            _add_report(total, json.loads(text))
        else:
            total = json.loads(text)
    return json.dumps(total), reduces
