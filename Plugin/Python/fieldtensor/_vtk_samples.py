"""The point or cell data of a VTK dataset as the samples of a program."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from . import _vtk
from ._program import Field, FieldType, Program, unusable
from ._view import View, view_of_array


def _columns(array: Any) -> tuple[tuple[View, ...], int]:
    values, copied = _vtk.read(array)
    return view_of_array(values)[0].columns(), copied


def _field(name: str, array: Any, count: int, is_uniform: bool) -> Field:
    why = _vtk.why_unusable(array, count)
    if why:
        return unusable(name, f"is field data that {why}" if is_uniform else why)
    return Field(
        _vtk.field_type(name, array)._replace(is_uniform=is_uniform), lambda: _columns(array)
    )


class VTKSamples:
    def __init__(self, data: Any, association: str) -> None:
        self._data = data
        self._dataset = dataset = _vtk.unwrap(data)
        self.association = association
        self._new_arrays: list[Any] = []
        self.count = _vtk.sample_count(dataset, association)
        self.grid = _vtk.grid_of(dataset, association)
        other = _vtk.other_association(association)
        sampled = _vtk.named_arrays(_vtk.attributes(dataset, association))
        uniform = _vtk.named_arrays(dataset.GetFieldData())
        elsewhere = _vtk.named_arrays(_vtk.attributes(dataset, other))
        self.fields = [
            *(_field(name, array, self.count, is_uniform=False) for name, array in sampled),
            *(_field(name, array, 1, is_uniform=True) for name, array in uniform),
            *(unusable(name, f"is {other} data") for name, _ in elsewhere),
        ]

    def positions(self) -> tuple[tuple[View, ...], int]:
        from vtkmodules.vtkCommonCore import vtkDoubleArray
        from vtkmodules.vtkFiltersCore import vtkCellCenters

        dataset = self._dataset
        if self.association == "point" and dataset.IsA("vtkPointSet") and self.count:
            return _columns(dataset.GetPoints().GetData())
        array = vtkDoubleArray()
        array.SetNumberOfComponents(3)
        array.SetNumberOfTuples(self.count)
        if self.association == "cell":
            vtkCellCenters.ComputeCellCenters(dataset, array)
        elif self.count:
            from vtkmodules.vtkFiltersGeneral import vtkRectilinearGridToPointSet

            converter = vtkRectilinearGridToPointSet()
            converter.SetInputData(dataset)
            converter.Update()
            array = converter.GetOutput().GetPoints().GetData()
        return _columns(array)[0], 24 * self.count

    def skip(self) -> tuple[View | None, int]:
        return _vtk.skip_mask(self._dataset, self.association)

    def cautions(self, program: Program) -> list[str]:
        """Where the result may not be what the caller takes it for."""
        notes = []
        if program.reductions and _vtk.is_one_of_several_ranks():
            notes.append("field reductions cover this rank only; Tensor Calculator spans all ranks")
        if (
            program.reads_neighbours
            and not program.names_read & {"vtkValidPointMask", _vtk.GHOST_ARRAY}
            and _vtk.has_blanked_samples(self._dataset, self.association)
        ):
            notes.append(
                "next to blanked samples, derivatives and neighbour reads use whatever is stored "
                "in those; write grad(vtkValidPointMask ? x : nan) to get NaN there instead"
            )
        return notes

    def allocate(self, output: FieldType, gpu: int | None) -> View:
        array, values = _vtk.new_array(output, 1 if output.is_uniform else self.count)
        self._new_arrays.append(array)
        return view_of_array(values)[0]

    def result(self, outputs: Sequence[FieldType], buffers: Sequence[View]) -> Any:
        result = _vtk.shallow_copy(self._data)
        last = next((output for output in reversed(outputs) if not output.is_uniform), None)
        for output, array in zip(outputs, self._new_arrays):
            association = "field" if output.is_uniform else self.association
            _vtk.attach(result, association, array, activate=output is last)
        return result
