"""Conversions, sizes and normals on a bent strip of two quads, against NumPy."""

import fieldtensor as ft
import numpy as np
import pytest
from harness import assert_close

core = pytest.importorskip("vtkmodules.vtkCommonCore")
model = pytest.importorskip("vtkmodules.vtkCommonDataModel")
support = pytest.importorskip("vtkmodules.util.numpy_support")

POINTS = np.array([[0, 0, 0], [0, 1, 0], [2, 0, 0], [2, 1, 0], [2, 0, 3], [2, 1, 3]], float)
QUADS = np.array([[0, 2, 3, 1], [2, 4, 5, 3]])
P = np.array([1.0, 2, 4, 8, 16, 32])
V = np.array([[3.0, 4, 0], [-3, 0, 0]])
SHARES = np.array([[1, 0], [1, 0], [0.5, 0.5], [0.5, 0.5], [0, 1], [0, 1]])


def strip():
    mesh = model.vtkUnstructuredGrid()
    points = core.vtkPoints()
    points.SetData(support.numpy_to_vtk(POINTS, deep=True))
    mesh.SetPoints(points)
    for quad in QUADS:
        mesh.InsertNextCell(model.VTK_QUAD, 4, quad.tolist())
    for data, name, values in [(mesh.GetPointData(), "p", P), (mesh.GetCellData(), "V", V)]:
        array = support.numpy_to_vtk(values, deep=True)
        array.SetName(name)
        data.AddArray(array)
    return mesh


@pytest.mark.parametrize(
    ("text", "association", "expected"),
    [
        ("to_points(mag(V))", "auto", SHARES @ np.linalg.norm(V, axis=1)),
        ("mag(to_points(V))", "auto", np.linalg.norm(SHARES @ V, axis=1)),
        ("let speed = mag(V); p * to_points(speed)", "auto", P * (SHARES @ [5, 3])),
        ("to_cells(p) * V_X", "auto", P[QUADS].mean(axis=1) * V[:, 0]),
        ("to_points(cell_size)", "point", SHARES @ [2, 3]),
        ("cell_size", "point", np.array([2, 2, 5, 5, 3, 3]) / 4),
        ("cell_size * normal", "cell", [[0, 0, 2], [-3, 0, 0]]),
    ],
)
def test_values(text, association, expected):
    result = ft.evaluate(strip(), text, association=association)
    data = result.GetPointData() if len(expected) == len(POINTS) else result.GetCellData()
    assert_close(support.vtk_to_numpy(data.GetArray("Result")), expected, 1e-14, text, 32)


def test_a_mix_is_offered_both_conversions():
    with pytest.raises(ft.Error, match=r"to_points.*to_cells|to_cells.*to_points"):
        ft.evaluate(strip(), "p * V")
