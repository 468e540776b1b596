"""What a program is compiled against and run on, whatever holds the data."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from . import _native
from ._errors import checked_count
from ._view import View


class FieldType(NamedTuple):
    name: str
    dtype: str | None = None
    components: int = 1
    component_names: tuple[str | None, ...] | None = None
    is_uniform: bool = False
    why_unusable: str | None = None  # ends the sentence '"p" ...'


# Gives one view per component, and the bytes that were copied to get them.
Loader = Callable[[], "tuple[tuple[View, ...], int]"]


class Field(NamedTuple):
    type: FieldType
    load: Loader = lambda: ((), 0)


def unusable(name: str, why: str) -> Field:
    return Field(FieldType(name, why_unusable=why))


class Grid(NamedTuple):
    extent: tuple[int, ...]  # as in VTK, but of the samples
    origin: tuple[float, ...]
    spacing: tuple[float, ...]
    direction: tuple[float, ...]
    cell_centred: tuple[bool, ...]

    def at_cell_centres(self, axes: Sequence[bool]) -> Grid:
        """Moves the samples half a spacing along the chosen of x, y and z."""
        shift = [0.5 * step * chosen for step, chosen in zip(self.spacing, axes)]
        origin = tuple(
            self.origin[row] + sum(self.direction[3 * row + i] * shift[i] for i in range(3))
            for row in range(3)
        )
        return self._replace(origin=origin, cell_centred=tuple(axes))


class Samples(Protocol):
    """The arrays of one association of the caller's data."""

    association: str
    fields: list[Field]
    grid: Grid | None
    count: int

    def positions(self) -> tuple[tuple[View, ...], int]:
        """A loader of x, y and z, for data without a grid."""

    def skip(self) -> tuple[View | None, int]:
        """A byte per sample, and the bits of it that keep a sample out of reductions."""

    def allocate(self, output: FieldType, gpu: int | None) -> View: ...

    def result(self, outputs: Sequence[FieldType], buffers: Sequence[View]) -> Any: ...


class RunOptions(NamedTuple):
    device: str = "auto"
    cpu_engine: int = 0
    threads: int = 0


def checked_threads(threads: int) -> int:
    return checked_count("threads", threads, 0, 1024)


class RunReport(NamedTuple):
    gpu: int | None
    engine: str
    instruction_set: str | None
    threads: int
    bytes_to_device: int
    bytes_from_device: int
    rounded_integers: bool
    fallback: str


@dataclass(frozen=True)
class CompileOptions:
    result_name: str
    precision: str | None
    borders: tuple[int, ...]
    replacement: float | None


class Program:
    def __init__(self, text: str, fields: Sequence[Field], options: CompileOptions) -> None:
        (
            self.handle,
            outputs,
            self.warnings,
            self.reads,
            self.reads_positions,
            self.reads_neighbours,
            self.precision,
            self.stages,
            self.reductions,
        ) = _native.compile(
            text,
            tuple(field.type for field in fields),
            options.result_name,
            options.precision,
            options.borders,
            options.replacement is not None,
            0.0 if options.replacement is None else options.replacement,
        )
        self.names_read = {field.type.name for field, is_read in zip(fields, self.reads) if is_read}
        self.outputs = [FieldType(*output) for output in outputs]
