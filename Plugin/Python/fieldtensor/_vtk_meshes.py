"""The geometry and cells of VTK's datasets, as the runtime takes them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from . import _host
from ._host import CellList, Cells, Loan, Mesh
from ._view import View
from ._vtk_arrays import interleaved, lend, views

_GRIDS = (
    ("vtkImageData", _host.IMAGE),
    ("vtkRectilinearGrid", _host.RECTILINEAR),
    ("vtkStructuredGrid", _host.CURVILINEAR),
)
_POLYDATA_LISTS = ("Verts", "Lines", "Polys", "Strips")  # the families from 1 on


def describe(dataset: Any) -> Mesh:
    kind = next((kind for name, kind in _GRIDS if dataset.IsA(name)), _host.UNSTRUCTURED)
    mesh = Mesh(kind, (0, -1) * 3, dataset.GetNumberOfPoints(), dataset.GetNumberOfCells())
    if kind != _host.UNSTRUCTURED and mesh.point_count:
        mesh = mesh._replace(extent=dataset.GetExtent())
    if kind != _host.IMAGE:
        return mesh
    direction = dataset.GetDirectionMatrix().GetData()
    # To the runtime, a direction of all zeros would stand for the identity.
    spacing = dataset.GetSpacing() if any(direction) else (0, 0, 0)
    return mesh._replace(origin=dataset.GetOrigin(), spacing=spacing, direction=direction)


def _view(array: Any) -> View | None:
    return None if array is None else views(array)[0][0]


def _lists(cells: Any) -> tuple[View | None, View | None]:
    if cells is None:
        return None, None
    return _view(cells.GetOffsetsArray()), _view(cells.GetConnectivityArray())


def _as_unstructured(dataset: Any) -> Any:
    """For the rare kinds of dataset whose cells or points are not in plain arrays."""
    if dataset.IsA("vtkUnstructuredGrid"):
        return dataset
    from vtkmodules.vtkFiltersCore import vtkAppendFilter

    structure, converter = dataset.NewInstance(), vtkAppendFilter()
    structure.CopyStructure(dataset)
    converter.SetInputData(structure)
    converter.Update()
    return converter.GetOutput()


def lend_positions(dataset: Any) -> Loan:
    if dataset.IsA("vtkRectilinearGrid"):
        axes = (getattr(dataset, f"Get{axis}Coordinates")() for axis in "XYZ")
        return Loan(tuple(views(axis)[0][0] for axis in axes))
    holder = dataset if dataset.IsA("vtkPointSet") else _as_unstructured(dataset)
    return lend(holder.GetPoints().GetData(), dataset.GetMTime())


def lend_cells(dataset: Any) -> Cells:
    if dataset.IsA("vtkPolyData"):
        lists = enumerate((getattr(dataset, f"Get{name}")() for name in _POLYDATA_LISTS), 1)
        return Cells(tuple(CellList(i, c.GetNumberOfCells(), None, _lists(c)) for i, c in lists))
    if not dataset.GetNumberOfCells():
        return Cells()
    from vtkmodules.vtkCommonCore import vtkVersion

    version = (vtkVersion.GetVTKMajorVersion(), vtkVersion.GetVTKMinorVersion())
    grid = _as_unstructured(dataset)
    types = grid.GetCellTypes() if version >= (9, 6) else grid.GetCellTypesArray()
    cells = Cells((CellList(0, grid.GetNumberOfCells(), _view(types), _lists(grid.GetCells())),))
    if not hasattr(grid, "GetPolyhedronFaces"):
        return cells._replace(face_stream=(_view(grid.GetFaces()), _view(grid.GetFaceLocations())))
    return cells._replace(
        face_points=_lists(grid.GetPolyhedronFaces()),
        cell_faces=_lists(grid.GetPolyhedronFaceLocations()),
    )


def _cut(array: Any, whole: Sequence[int], first: Sequence[int], size: Sequence[int]) -> Any:
    """A box of the array's samples. The sizes are along x, y and z."""
    if array.GetNumberOfTuples() != math.prod(whole):
        return array
    # Between planar arrays, VTK's InsertTuples may write to the wrong place.
    source = interleaved(array)
    part = source.NewInstance()
    part.SetName(array.GetName())
    part.SetNumberOfComponents(array.GetNumberOfComponents())
    part.CopyComponentNames(array)
    if array.HasInformation():
        part.CopyInformation(array.GetInformation(), 1)
    part.SetNumberOfTuples(math.prod(size))
    for row in range(size[1] * size[2] if size[0] else 0):
        j, k = first[1] + row % size[1], first[2] + row // size[1]
        part.InsertTuples(row * size[0], size[0], (k * whole[1] + j) * whole[0] + first[0], source)
    return part


def _cut_all(attributes: Any, *box: Sequence[int]) -> None:
    holders = [0] * attributes.NUM_ATTRIBUTES
    attributes.GetAttributeIndices(holders)
    count = attributes.GetNumberOfArrays()
    parts = [_cut(attributes.GetAbstractArray(i), *box) for i in range(count)]
    attributes.Initialize()
    for part in parts:
        attributes.AddArray(part)
    for role, holder in enumerate(holders):
        attributes.SetActiveAttribute(holder, role)


def crop(dataset: Any, extent: Sequence[int]) -> None:
    """Gives a structured dataset a smaller extent, and new arrays to match."""
    old = dataset.GetExtent()
    whole = [old[i + 1] - old[i] + 1 for i in (0, 2, 4)]
    first = [extent[i] - old[i] for i in (0, 2, 4)]
    size = [extent[i + 1] - extent[i] + 1 for i in (0, 2, 4)]
    cell_size = [max(part - (length > 1), 0) for part, length in zip(size, whole)]
    _cut_all(dataset.GetPointData(), whole, first, size)
    _cut_all(dataset.GetCellData(), [max(length - 1, 1) for length in whole], first, cell_size)
    dataset.SetExtent(extent)
    if dataset.IsA("vtkStructuredGrid"):
        points = dataset.GetPoints().NewInstance()
        points.SetData(_cut(dataset.GetPoints().GetData(), whole, first, size))
        dataset.SetPoints(points)
    for i, axis in enumerate("XYZ" if dataset.IsA("vtkRectilinearGrid") else ""):
        values = getattr(dataset, f"Get{axis}Coordinates")()
        part = _cut(values, (whole[i], 1, 1), (first[i], 0, 0), (size[i], 1, 1))
        getattr(dataset, f"Set{axis}Coordinates")(part)
