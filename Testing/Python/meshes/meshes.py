"""Making meshes, and running VTK's own filters on them."""

import itertools

import numpy as np
from vtkmodules import vtkCommonDataModel as model
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkFiltersCore import vtkCellCenters
from vtkmodules.vtkFiltersGeneral import vtkGradientFilter

POINT, CELL = 0, 1
ON = {POINT: "point", CELL: "cell"}
TURN = np.array([[2, 2, 1], [-2, 1, 2], [1, -2, 2]]) / 3


def add(data, on, **arrays):
    for name, values in arrays.items():
        array = numpy_to_vtk(np.ascontiguousarray(values), deep=True)
        array.SetName(name)
        data.GetAttributes(on).AddArray(array)
    return data


def first_block(data):
    return data.NewIterator().GetCurrentDataObject() if data.IsA("vtkCompositeDataSet") else data


def arrays_of(data):
    """The arrays of the first block, and the single values of the whole."""
    block = first_block(data)
    found = {}
    for owner in (block.GetPointData(), block.GetCellData(), data.GetFieldData()):
        for array in filter(None, map(owner.GetArray, range(owner.GetNumberOfArrays()))):
            values = vtk_to_numpy(array)
            found[array.GetName()] = values if owner.IsA("vtkDataSetAttributes") else values[0]
    return found


def place(data, positions):
    points = vtkPoints()
    points.SetData(numpy_to_vtk(np.array(positions, float), deep=True))
    data.SetPoints(points)
    return data


def cell_array(cells):
    offsets = np.cumsum([0, *map(len, cells)])
    array = model.vtkCellArray()
    lists = (offsets, np.concatenate(cells).astype(np.int64))
    array.SetData(*(numpy_to_vtkIdTypeArray(values, deep=True) for values in lists))
    return array


def unstructured(positions, cell_type, cells):
    grid = place(model.vtkUnstructuredGrid(), positions)
    grid.SetCells(cell_type, cell_array(cells))
    return grid


def polydata(positions, **cells):
    """`cells` has Verts, Lines, Polys or Strips."""
    data = place(model.vtkPolyData(), positions)
    for family, listed in cells.items():
        getattr(data, f"Set{family}")(cell_array(listed))
    return data


def lattice(*sizes):
    """Whole positions, x fastest."""
    return np.array(list(itertools.product(*map(range, sizes[::-1]))), float)[:, ::-1]


def structured(kind, *sizes):
    """Unit cells, as an image or a rectilinear or curvilinear mesh."""
    data = getattr(model, kind)()
    data.SetDimensions(sizes)
    if kind == "vtkRectilinearGrid":
        for axis, size in zip("XYZ", sizes):
            getattr(data, f"Set{axis}Coordinates")(numpy_to_vtk(np.arange(float(size)), deep=True))
    return place(data, lattice(*sizes)) if kind == "vtkStructuredGrid" else data


def filtered(algorithm, data, **settings):
    algorithm.SetInputData(data)
    for name, value in settings.items():
        getattr(algorithm, f"Set{name}")(value)
    algorithm.Update()
    return algorithm.GetOutput()


def positions_of(data):
    return np.array([data.GetPoint(i) for i in range(data.GetNumberOfPoints())])


def stock_centres(data):
    return positions_of(filtered(vtkCellCenters(), data))


def stock_gradient(data, on, name, **settings):
    algorithm = vtkGradientFilter()
    algorithm.SetInputScalars(on, name)
    return arrays_of(filtered(algorithm, data, **settings))["Gradients"]


def assert_close(actual, expected, tolerance):
    """Within `tolerance` times the largest expected magnitude."""
    expected = np.broadcast_to(expected, np.shape(actual))
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance * np.abs(expected).max())


def norm(values):
    return np.linalg.norm(np.asarray(values, float))
