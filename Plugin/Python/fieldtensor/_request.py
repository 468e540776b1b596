"""The arguments of `evaluate`, checked and turned into what the runtime takes."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, MutableMapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from ._batch import Batch
from ._controller import Communicator
from ._dict_grid import Geometry
from ._dict_host import DictHost, Values, describe_field_data
from ._errors import Error, checked_count, checked_number, checked_text, choice_index
from ._foreign import Unusable, as_array
from ._host import Host
from ._program import RunOptions, checked_threads
from ._series import Series, Steps
from ._text import Text
from ._view import View
from ._vtk_host import VTKHost, is_vtk
from ._xarray_host import XarrayHost, is_xarray

# In the order of the C enumerations.
_ASSOCIATIONS = ("auto", "point", "cell")
_BORDERS = ("edge", "periodic", "mirror", "zero", "periodic_closed", "reflect")
_ENGINES = ("auto", "interpreter", "compiled")

_ONLY_FOR_DICTS = (
    "shape, axes, spacing, origin, direction and coordinates are for a dict: a dataset has its own"
)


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


def _fingerprint(value: Any) -> str:
    """Text that differs if any digit of any array in the value does."""
    if isinstance(value, Mapping):
        return _fingerprint(list(value.items()))
    if isinstance(value, (list, tuple)):
        return f"[{', '.join(map(_fingerprint, value))}]"
    try:
        array = as_array(value)
    except Unusable:
        return repr(value)
    return repr((array.copied_to(None).numpy() if isinstance(array, View) else array).tolist())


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
    axes: str | Mapping[str, Hashable] | None = None
    spacing: ArrayLike | None = None
    origin: ArrayLike | None = None
    direction: ArrayLike | None = None
    coordinates: Sequence[ArrayLike] | None = None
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

    def host(
        self, data: Any, communicator: Communicator | None, program: str | None = None
    ) -> Host:
        """The program, if there is one, helps to tell what the axes of arrays are."""
        make_host = partial(
            self._host_of_step, communicator=communicator, program=program, batch=Batch()
        )
        if not isinstance(data, Series):
            return make_host(data)
        given = (self.shape, self.axes, self._geometry(), self.component_names, self.field_data)
        settings = _fingerprint((given, self.association))
        time, make_step = checked_number("time", self.time), partial(make_host, is_fleeting=True)
        return Steps(data, time, program or "", settings, make_step).current_host()

    def _geometry(self) -> Geometry:
        return Geometry(self.spacing, self.origin, self.direction, self.coordinates)

    def _array_host(self, data: Any, program: str | None, batch: Batch) -> Host:
        text = None if program is None else Text(checked_text("program", program))
        geometry, is_cells, device = self._geometry(), self.association == "cell", str(self.device)
        if not is_xarray(data):
            values = Values(data)
            axes = values.axes(self.shape, self.axes, geometry.is_given, text)
            return DictHost(values, axes, geometry, is_cells, device, batch)
        if self.shape is not None or geometry.is_given:
            raise Error(_ONLY_FOR_DICTS)
        if is_cells:
            raise Error("the samples of an xarray Dataset are points: leave out association")
        return XarrayHost(data, self.axes, text, device, batch)

    def _host_of_step(
        self,
        data: Any,
        communicator: Communicator | None,
        program: str | None,
        batch: Batch,
        is_fleeting: bool = False,
    ) -> Host:
        if isinstance(data, Mapping) and not is_vtk(data):
            host = self._array_host(data, program, batch)
            # Nothing says how the ranks' arrays would join, so each is a block of its own.
            rank = communicator.rank if communicator else 0
            host.pieces = [host.pieces[0]._replace(group=rank, block=rank)]
            if communicator:
                batch.item()  # refuses a batch: ranks with other numbers of fields would hang
        elif not is_vtk(data):
            kind = type(data).__name__
            advice = "; pass its .to_dataset()" if hasattr(data, "to_dataset") else ""
            raise Error(
                f"data must be a dict of arrays, an xarray Dataset or a VTK dataset, not {kind}"
                + advice
            )
        elif self.shape is not None or self.axes is not None or self._geometry().is_given:
            raise Error(_ONLY_FOR_DICTS)
        else:
            host = VTKHost(data, is_fleeting)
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
