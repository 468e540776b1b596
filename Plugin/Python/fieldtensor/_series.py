"""Data with time steps, which are loaded as they are wanted."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._errors import Error
from ._host import Host

_serial_numbers = itertools.count(1)


class Series:
    """Time steps. `load(i)` gives step i, as a dataset or a dict, when that is wanted.

    A Session takes a step to stay the same: after the data has changed, make a new Series.
    """

    __module__ = "fieldtensor"

    def __init__(self, times: ArrayLike, load: Callable[[int], Any]) -> None:
        try:
            given = np.array(times, dtype=np.float64)
        except (TypeError, ValueError) as error:
            raise Error(f"times must be numbers, not {times!r}") from error
        if given.ndim != 1 or not given.size or not np.isfinite(given).all():
            raise Error("times must be a list of finite numbers, one for each step")
        if (falls := np.flatnonzero(np.diff(given) <= 0)).size:
            step = falls[0] + 1
            raise Error(
                f"times must rise, but step {step} has {given[step]} after {given[step - 1]}"
            )
        if not callable(load):
            raise Error(f"load must be a function of the step's number, not {type(load).__name__}")
        self.times: tuple[float, ...] = tuple(given.tolist())
        self.load = load
        self._serial_number = next(_serial_numbers)

    def __len__(self) -> int:
        return len(self.times)

    def __iter__(self) -> Iterator[Any]:
        return map(self.load, range(len(self)))

    def __repr__(self) -> str:
        return f"Series({len(self)} steps, from {self.times[0]:g} to {self.times[-1]:g})"


def nearest_step(times: ArrayLike, time: float) -> int:
    return int(np.abs(np.subtract(times, time)).argmin())


class Steps:
    """The runtime's timeline. It keeps a step only while the runtime may want it again soon."""

    def __init__(
        self, series: Series, time: float, settings: str, make_host: Callable[[Any], Host]
    ) -> None:
        """`settings` is all else that a step's values depend on."""
        self.times = series.times
        self.step = nearest_step(series.times, time)
        self.identity = hash((series._serial_number, settings)) | 1
        self._make: Callable[[int], Host] = lambda step: make_host(series.load(step))
        self._lent: dict[int, Host] = {}
        self._released: dict[int, Host] = {}

    def current_host(self) -> Host:
        host = self._make(self.step)
        host.time = self.times[self.step]
        host.timeline = (self.times, self.step, self.identity, self)
        return host

    def lend(self, step: int) -> Host:
        if step not in self._lent:
            is_kept = step in self._released
            self._lent[step] = self._released.pop(step) if is_kept else self._make(step)
        return self._lent[step]

    def release(self) -> None:
        self._lent, self._released = {}, self._lent
