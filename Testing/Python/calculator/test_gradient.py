"""Derivatives against the stock Gradient filter."""

import numpy as np
import pytest
from fixtures import real_file
from paraview import simple
from support import assert_close, calculate, cells, image, noise, output, points, source

pytestmark = pytest.mark.usefixtures("log")

TURNED = np.linalg.qr(noise(3, 3, seed=5))[0]
SHEARED = [[1, 0.4, 0.1], [0, 1, -0.3], [0.2, 0, 1]]
GRIDS = {
    "uneven spacing": dict(extent=(7, 6, 5), spacing=(0.5, 2, 0.125)),
    "negative spacing": dict(extent=(7, 6, 5), spacing=(-0.5, 2, -3)),
    "rotated": dict(extent=(7, 6, 5), spacing=(0.5, 2, 3), direction=TURNED),
    "sheared": dict(extent=(7, 6, 5), spacing=(0.5, 2, 3), direction=SHEARED),
    "extent start": dict(extent=(-3, 4, 10, 14, 5, 8), origin=(1, 2, 3)),
    "flat in x": dict(extent=(1, 6, 5), spacing=(0.5, 2, 3)),
    "flat in y": dict(extent=(0, 6, 3, 3, 0, 4), spacing=(0.5, 2, 3)),
    "flat in z": dict(extent=(7, 6, 1), spacing=(0.5, 2, 3)),
}


def compare(data, name, read, tolerance):
    data = source(data)
    stock = simple.Gradient(Input=data, ComputeVorticity=1, ComputeDivergence=1)
    stock.ScalarArray = ["POINTS" if read is points else "CELLS", name]
    stock.ComputeQCriterion = 1
    stock.BoundaryMethod = "Non-Smoothed"
    ours, report = calculate(
        data,
        f"Gradient = grad({name}); Vorticity = curl({name}); Divergence = div({name})\n"
        f'"Q Criterion" = q_criterion({name})',
    )
    assert report["stages"] == 1
    for array in ("Gradient", "Vorticity", "Divergence", "Q Criterion"):
        assert read(ours, array).dtype == read(output(stock), array).dtype
        assert_close(read(ours, array), read(output(stock), array), tolerance)


@pytest.mark.parametrize("grid", GRIDS)
def test_point_data(grid):
    count = image(**GRIDS[grid]).GetNumberOfPoints()
    compare(image(**GRIDS[grid], U=noise(count, 3)), "U", points, 1e-12)


@pytest.mark.parametrize("grid", GRIDS)
def test_cell_data(grid):
    count = image(**GRIDS[grid]).GetNumberOfCells()
    compare(image(**GRIDS[grid], cells={"U": noise(count, 3)}), "U", cells, 1e-12)


def test_carotid():
    compare(simple.OpenDataFile(real_file("image/carotid.vtk")), "vectors", points, 1e-6)


@pytest.mark.parametrize("grid", GRIDS)
def test_coords_are_points_and_cell_centres(grid):
    data = image(**GRIDS[grid])
    at_points = [data.GetPoint(i) for i in range(data.GetNumberOfPoints())]
    assert_close(points(calculate(data, "coords")[0], "Result"), at_points, 1e-14)
    centres = output(simple.CellCenters(Input=source(data)))
    at_cells = [centres.GetPoint(i) for i in range(data.GetNumberOfCells())]
    result = calculate(data, "coords", AttributeType="Cell Data")[0]
    assert_close(cells(result, "Result"), at_cells, 1e-6)
