"""The arguments of `evaluate`, checked and turned into what the runtime takes."""

from __future__ import annotations

import sys
from collections.abc import Mapping, MutableMapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._controller import Communicator
from ._dict_host import DictHost, describe_field_data
from ._errors import Error, checked_count, checked_number, checked_text, choice_index
from ._host import Host
from ._program import RunOptions, checked_threads
from ._series import Series, Steps
from ._vtk_host import VTKHost, is_vtk

# In the order of the C enumerations.
_ASSOCIATIONS = ("auto", "point", "cell")
_BORDERS = ("edge", "periodic", "mirror", "zero", "periodic_closed", "reflect")
_ENGINES = ("auto", "interpreter", "compiled")


class Calculation(NamedTuple):
    program: str
    result_name: str
    precision: str | None
    borders: tuple[int, ...]
    replace_invalid: bool
    replacement: float
    derivative_order: int
    association: int
    ignore_patches: bool


def _is_dict(data: object) -> bool:
    return isinstance(data, Mapping) and not is_vtk(data)


@dataclass(frozen=True)
class Request:
    """docs/python.md describes each argument."""

    device: str = "auto"
    cpu_engine: str = "auto"
    precision: str = "auto"
    border: str | Sequence[str] = "edge"
    derivative_order: int = 2
    use_boundary_patches: bool = True
    association: str = "auto"
    shape: Sequence[int] | None = None
    spacing: ArrayLike | None = None
    origin: ArrayLike | None = None
    direction: ArrayLike | None = None
    field_data: Mapping[str, ArrayLike] | None = None
    component_names: Mapping[str, Sequence[str | None]] | None = None
    time: float = 0.0
    result_name: str = "Result"
    replace_invalid: float | None = None
    threads: int = 0
    controller: Any = None
    report: MutableMapping[str, Any] | None = None

    def run_options(self) -> RunOptions:
        return RunOptions(
            checked_text("device", str(self.device)),
            choice_index("cpu_engine", self.cpu_engine, _ENGINES),
            checked_threads(self.threads),
        )

    def calculation(self, host: Host, program: str) -> Calculation:
        choice_index("precision", self.precision, ("auto", "float32", "float64"))
        borders = (self.border,) * 3 if isinstance(self.border, str) else self.border
        if not isinstance(borders, Sequence) or len(borders) != 3:
            raise Error(f"border must be one name, or three for x, y and z, not {self.border!r}")
        association = choice_index("association", self.association, _ASSOCIATIONS)
        replacement = self.replace_invalid
        return Calculation(
            checked_text("program", program),
            checked_text("result_name", self.result_name),
            None if self.precision == "auto" else self.precision,
            tuple(choice_index("border", name, _BORDERS) for name in borders),
            replacement is not None,
            0.0 if replacement is None else checked_number("replace_invalid", replacement),
            checked_count("derivative_order", self.derivative_order, 2, 6),
            max(association, isinstance(host, DictHost)),  # a dict's arrays are where it is told
            not self.use_boundary_patches,
        )

    def host(self, data: Any, communicator: Communicator | None) -> Host:
        if not isinstance(data, Series):
            return self._host_of_step(data, communicator)
        given = (self.shape, self.spacing, self.origin, self.direction, self.component_names)
        with np.printoptions(threshold=sys.maxsize, floatmode="unique"):
            settings = repr((given, self.field_data))
        make_host = partial(self._host_of_step, communicator=communicator)
        return Steps(data, checked_number("time", self.time), settings, make_host).current_host()

    def _host_of_step(self, data: Any, communicator: Communicator | None) -> Host:
        geometry = (self.shape, self.spacing, self.origin, self.direction)
        host: Host
        if _is_dict(data):
            host = DictHost(data, self.association == "cell", str(self.device), *geometry)
            # Nothing says how the ranks' arrays would join, so each is a block of its own.
            rank = communicator.rank if communicator else 0
            host.pieces = [host.pieces[0]._replace(group=rank, block=rank)]
        elif not is_vtk(data):
            kind = type(data).__name__
            raise Error(f"data must be a dict of arrays or a VTK dataset, not {kind}")
        elif any(value is not None for value in geometry):
            raise Error(
                "shape, spacing, origin and direction are for a dict: a dataset has its own"
            )
        else:
            host = VTKHost(data)
        for name in ("field_data", "component_names"):
            value = getattr(self, name)
            if value is not None and not isinstance(value, Mapping):
                raise Error(f"{name} must be a dict, not {type(value).__name__}")
        host.communicator = communicator
        host.time = checked_number("time", self.time)
        if self.field_data:
            host.add_field_data(describe_field_data(self.field_data))
        if self.component_names:
            host.name_components(self.component_names)
        return host
