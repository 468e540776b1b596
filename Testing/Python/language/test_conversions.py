"""`to_points` and `to_cells` against VTK's filters, and across the seams between pieces."""

import fieldtensor as ft
import numpy as np
import pytest

model = pytest.importorskip("vtkmodules.vtkCommonDataModel")
filters = pytest.importorskip("vtkmodules.vtkFiltersCore")
general = pytest.importorskip("vtkmodules.vtkFiltersGeneral")
support = pytest.importorskip("vtkmodules.util.numpy_support")

RANDOM = np.random.default_rng(0)
P = RANDOM.random((5, 6, 13))
C = RANDOM.random((4, 5, 12))
CUTS = [(0, 4), (4, 5), (5, 12)]
KINDS = ["image", "rectilinear", "curvilinear", "unstructured"]


def filtered(algorithm, dataset):
    algorithm.SetInputData(dataset)
    algorithm.Update()
    return algorithm.GetOutput()


def array_of(values, name=""):
    array = support.numpy_to_vtk(np.ravel(values), deep=True)
    array.SetName(name)
    return array


def slab(kind, first=0, last=12):
    """The points from `first` to `last` along x."""
    grid = model.vtkRectilinearGrid() if kind == "rectilinear" else model.vtkImageData()
    grid.SetExtent(first, last, 0, 5, 0, 4)
    grid.GetPointData().AddArray(array_of(P[..., first : last + 1], "p"))
    grid.GetCellData().AddArray(array_of(C[..., first:last], "c"))
    if kind == "rectilinear":
        grid.SetXCoordinates(array_of(np.arange(first, last + 1) ** 1.5))
        grid.SetYCoordinates(array_of(np.arange(6.0)))
        grid.SetZCoordinates(array_of(np.arange(5.0)))
    elif kind == "curvilinear":
        return filtered(general.vtkImageDataToPointSet(), grid)
    elif kind == "unstructured":
        return filtered(filters.vtkAppendFilter(), grid)
    return grid


def values(dataset, name="Result"):
    on_points = dataset.GetPointData().GetArray(name)
    if on_points:
        return support.vtk_to_numpy(on_points).reshape(5, 6, -1)
    return support.vtk_to_numpy(dataset.GetCellData().GetArray(name)).reshape(4, 5, -1)


@pytest.mark.parametrize("kind", KINDS)
def test_conversions_equal_the_stock_filters(kind):
    mesh = slab(kind)
    for text, algorithm in [
        ("to_points(c)", filters.vtkCellDataToPointData()),
        ("to_cells(p)", filters.vtkPointDataToCellData()),
    ]:
        expected = values(filtered(algorithm, mesh), text[-2])
        np.testing.assert_allclose(values(ft.evaluate(mesh, text)), expected, rtol=1e-14)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "text",
    [
        "p * ddx(to_points(c * c))",
        "to_cells(laplacian(p))",
        "to_points(ddx(c) - field_mean(c))",
        "to_cells(to_points(to_cells(p) - field_std(c)) + field_sum(p))",
        "to_points(cell_size * c) * cell_size + integrate(p)",
        "to_points(laplacian(c)) + to_points(field_mean(to_cells(p)))",
    ],
)
def test_pieces_give_the_values_of_the_whole(kind, text):
    pieces = model.vtkPartitionedDataSet()
    for index, cut in enumerate(CUTS):
        pieces.SetPartition(index, slab(kind, *cut))
    whole = values(ft.evaluate(slab(kind), text))
    result = ft.evaluate(pieces, text)
    for index, (first, last) in enumerate(CUTS):
        expected = whole[..., first : last + (whole.shape == P.shape)]
        np.testing.assert_allclose(values(result.GetPartition(index)), expected, 1e-13, 1e-13)
