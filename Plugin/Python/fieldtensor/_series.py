"""Data with time steps, which are loaded as they are wanted."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import Error
from ._host import Host, Piece
from ._text import Text

_WATCHED_VALUES = 251
_serial_numbers = itertools.count(1)


class Series:
    """Time steps. `load(i)` gives step i, as a dataset or a dict, when that is wanted.

    A Session takes a step to stay the same: after the data has changed, make a new Series.
    """

    __module__ = "fieldtensor"

    def __init__(self, times: ArrayLike, load: Callable[[int], Any]) -> None:
        try:
            if np.asarray(times).dtype.kind in "mM":
                raise Error(
                    "times must be numbers, in the unit that ddt and time_integral are to use: "
                    'for seconds, pass (times - times[0]) / np.timedelta64(1, "s")'
                )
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


class _Watch:
    """Some values of a step's arrays, which tell if loading another step writes over them."""

    def __init__(self, pieces: Sequence[Piece], text: Text) -> None:
        arrays = [array for piece in pieces for each in piece.data for array in each]
        names = {str(array.name) for array in arrays}
        self._seen = [
            (array.name, values, self._some_of(values))
            for array in arrays
            if array.dtype and not array.why_unusable and text.mentions(str(array.name), names)
            for values in (view.numpy() for view in array.lend().components if view.gpu is None)
        ]

    @staticmethod
    def _some_of(values: NDArray[Any]) -> bytes:
        return values.flat[:: values.size // _WATCHED_VALUES | 1].tobytes()

    def overwritten(self) -> str | None:
        return next((name for name, now, then in self._seen if self._some_of(now) != then), None)


class Steps:
    """The runtime's timeline. It keeps a step only while the runtime may want it again soon."""

    def __init__(
        self,
        series: Series,
        time: float,
        program: str,
        settings: str,
        make_host: Callable[[Any], Host],
    ) -> None:
        """`settings` is all else that a step's values depend on."""
        self.times = series.times
        self.step = nearest_step(series.times, time)
        self.identity = hash((series._serial_number, settings)) | 1
        self._make: Callable[[int], Host] = lambda step: make_host(series.load(step))
        self._program = program
        self._current: Sequence[Piece] = ()
        self._watch: _Watch | None = None
        self._lent: dict[int, Host] = {}
        self._released: dict[int, Host] = {}

    def current_host(self) -> Host:
        host = self._make(self.step)
        host.time = self.times[self.step]
        host.timeline = (self.times, self.step, self.identity, self)
        self._current = host.pieces
        return host

    def _load_other(self, step: int) -> Host:
        self._watch = self._watch or _Watch(self._current, Text(self._program))
        host = self._make(step)
        if name := self._watch.overwritten():
            raise Error(
                f'load({step}) wrote over "{name}" of step {self.step}, which is still in use: '
                "let load give new arrays, or copies, for each step"
            )
        return host

    def lend(self, step: int) -> Host:
        if step not in self._lent:
            is_kept = step in self._released
            self._lent[step] = self._released.pop(step) if is_kept else self._load_other(step)
        return self._lent[step]

    def release(self) -> None:
        self._lent, self._released = {}, self._lent
