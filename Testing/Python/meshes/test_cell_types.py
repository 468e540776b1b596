"""Every type of cell, with the nodes that VTK gives it."""

import math

import numpy as np
import pytest
from meshes import (
    CELL,
    POINT,
    TURN,
    add,
    assert_close,
    lattice,
    stock_centres,
    stock_gradient,
    unstructured,
)
from vtkmodules import vtkCommonDataModel as model

SLOPE = np.array([1.0, -2.0, 3.0])

# For each type: the degree of the polynomials that it holds, and its size in its own coordinates.
TYPES = {
    "LINE": (1, 1),
    "TRIANGLE": (1, 1 / 2),
    "QUAD": (1, 1),
    "TETRA": (1, 1 / 6),
    "HEXAHEDRON": (1, 1),
    "WEDGE": (1, 1 / 2),
    "PYRAMID": (1, 1 / 3),
    "PENTAGONAL_PRISM": (1, 5 / 8 * math.sin(2 * math.pi / 5)),
    "HEXAGONAL_PRISM": (1, 3 / 4 * math.sin(math.pi / 3)),
    "QUADRATIC_EDGE": (2, 1),
    "QUADRATIC_TRIANGLE": (2, 1 / 2),
    "QUADRATIC_QUAD": (2, 1),
    "QUADRATIC_TETRA": (2, 1 / 6),
    "QUADRATIC_HEXAHEDRON": (2, 1),
    "QUADRATIC_WEDGE": (2, 1 / 2),
    "QUADRATIC_PYRAMID": (2, 1 / 3),
    "BIQUADRATIC_QUAD": (2, 1),
    "TRIQUADRATIC_HEXAHEDRON": (2, 1),
    "QUADRATIC_LINEAR_QUAD": (1, 1),
    "QUADRATIC_LINEAR_WEDGE": (1, 1 / 2),
    "BIQUADRATIC_QUADRATIC_WEDGE": (2, 1 / 2),
    "BIQUADRATIC_QUADRATIC_HEXAHEDRON": (2, 1),
    "BIQUADRATIC_TRIANGLE": (2, 1 / 2),
    "CUBIC_LINE": (3, 2),
    "TRIQUADRATIC_PYRAMID": (2, 1 / 6),
    "LAGRANGE_CURVE 6": (5, 1),
    "LAGRANGE_TRIANGLE 7": (2, 1 / 2),
    "LAGRANGE_TRIANGLE 28": (6, 1 / 2),
    "LAGRANGE_QUADRILATERAL 25": (4, 1),
    "LAGRANGE_TETRAHEDRON 15": (2, 1 / 6),
    "LAGRANGE_TETRAHEDRON 84": (6, 1 / 6),
    "LAGRANGE_HEXAHEDRON 64": (3, 1),
    "LAGRANGE_WEDGE 21": (2, 1 / 2),
    "LAGRANGE_WEDGE 75": (4, 1 / 2),
}
# VTK has no derivatives for the other types, or wrong ones, or finds the nodes too roughly.
AS_STOCK = ["TRIANGLE", "TETRA", "HEXAHEDRON", "WEDGE", "PYRAMID", "QUADRATIC_TRIANGLE"]
AS_STOCK += ["BIQUADRATIC_TRIANGLE", "LAGRANGE_TETRAHEDRON 84", "LAGRANGE_HEXAHEDRON 64"]


def nodes_of(name, degrees=None):
    """The type's number, its dimension, and its nodes in its own coordinates."""
    kind, *count = name.split()
    generic = model.vtkGenericCell()
    generic.SetCellType(getattr(model, f"VTK_{kind}"))
    cell = generic.GetRepresentativeCell()
    if count:
        cell.GetPointIds().SetNumberOfIds(int(count[0]))
        cell.GetPoints().SetNumberOfPoints(int(count[0]))
        if degrees:
            cell.SetOrder(*degrees, *([int(count[0])] if "WEDGE" in kind else []))
        elif hasattr(cell, "SetUniformOrderFromNumPoints"):
            cell.SetUniformOrderFromNumPoints(int(count[0]))
        cell.Initialize()
    nodes = np.reshape(cell.GetParametricCoords()[: 3 * cell.GetNumberOfPoints()], (-1, 3))
    if kind in ("PYRAMID", "QUADRATIC_PYRAMID"):
        nodes[:, :2] *= 1 - nodes[:, 2:]
    return cell.GetCellType(), cell.GetCellDimension(), nodes


def one_cell(number, positions):
    return unstructured(positions, number, [range(len(positions))])


def bent(nodes, dimension):
    wave = np.sin(2 * nodes[:, [0, 0, 1]] + 1.5 * nodes[:, [1, 1, 2]])
    return nodes + 0.1 * wave * (np.arange(3) < dimension)


def tangential(vectors, dimension):
    return vectors @ TURN[:dimension].T @ TURN[:dimension]


@pytest.mark.parametrize("name", TYPES)
def test_a_linear_field_is_exact_on_bent_thin_and_distant_cells(run, name):
    number, dimension, nodes = nodes_of(name)
    near = bent(nodes, dimension) @ TURN
    thin = bent(nodes, dimension) * (1e4, 1, 1e4) @ TURN
    # Along the axes, since rounding at that distance would tilt a surface.
    distant = bent(nodes, dimension) + 6.4e6
    positions = np.concatenate([near, thin + 2, distant])
    grid = unstructured(positions, number, np.arange(len(positions)).reshape(3, -1))
    add(
        grid,
        POINT,
        u=np.concatenate([near, positions[len(near) :][: len(near)], distant - 6.4e6]) @ SLOPE,
    )
    slopes = run(grid, "G = grad(u)").G.reshape(3, -1, 3)
    assert_close(slopes[0], tangential(SLOPE, dimension), 1e-12)
    assert_close(slopes[1], tangential(SLOPE, dimension), 1e-8)
    assert_close(slopes[2], SLOPE * (np.arange(3) < dimension), 1e-12)


@pytest.mark.parametrize("name", TYPES)
def test_a_cell_keeps_its_order_and_has_its_size(run, name):
    number, dimension, nodes = nodes_of(name)
    degree, size = TYPES[name]
    positions = 2 * nodes @ TURN
    along = 1 + positions @ SLOPE / 4
    grid = add(one_cell(number, positions), POINT, u=along**degree)
    out = run(grid, "G = grad(u); Share = cell_size; Size = integrate(1)")
    assert_close(
        out.G, tangential(np.outer(degree * along ** (degree - 1), SLOPE / 4), dimension), 1e-11
    )
    assert out.Size == pytest.approx(2**dimension * size, rel=1e-5 if "PRISM" in name else 1e-12)
    assert out.Share.min() > 0


@pytest.mark.parametrize("name", [*TYPES, "PIXEL", "VOXEL", "BEZIER_TRIANGLE 10"])
def test_centres_are_those_of_the_stock_filter(run, name):
    number, dimension, nodes = nodes_of(name.replace("BEZIER", "LAGRANGE"))
    number = model.VTK_BEZIER_TRIANGLE if "BEZIER" in name else number
    grid = one_cell(number, nodes if name in ("PIXEL", "VOXEL") else bent(nodes, dimension))
    centres = run(grid, "C = coords", association="cell").C
    assert_close(centres, stock_centres(grid), 1e-5 if name == "PENTAGONAL_PRISM" else 1e-7)


@pytest.mark.parametrize("name", AS_STOCK)
def test_a_smooth_field_on_a_bent_cell_is_as_in_the_stock_filter(run, name):
    number, dimension, nodes = nodes_of(name)
    positions = bent(nodes, dimension)
    grid = add(one_cell(number, positions), POINT, u=np.sin(positions @ SLOPE / 3))
    assert_close(run(grid, "G = grad(u)").G, stock_gradient(grid, POINT, "u"), 1e-8)


@pytest.mark.parametrize(
    "name, degrees",
    [("LAGRANGE_QUADRILATERAL 8", (3, 1)), ("LAGRANGE_HEXAHEDRON 24", (3, 1, 2))],
)
def test_degrees_may_differ_between_axes(run, name, degrees):
    number, dimension, nodes = nodes_of(name, degrees)
    x, y, z = nodes.T
    grid = add(one_cell(number, nodes), POINT, u=x**3 * y + z**2)
    add(grid, CELL, HigherOrderDegrees=np.array([(*degrees, 0)[:3]], float))
    grid.GetCellData().SetHigherOrderDegrees(grid.GetCellData().GetArray(0))
    assert_close(run(grid, "G = grad(u)").G, np.column_stack([3 * x**2 * y, x**3, 2 * z]), 1e-13)


def test_a_nine_node_lagrange_quad(run):
    number, _, nodes = nodes_of("LAGRANGE_QUADRILATERAL 9")
    grid = add(one_cell(number, nodes), POINT, u=nodes[:, 1] ** 2)
    assert_close(run(grid, "D = ddy(u)").D, 2 * nodes[:, 1], 1e-14)


@pytest.mark.parametrize("name", [*TYPES, "PIXEL", "VOXEL"])
def test_a_linear_field_is_exact_on_cell_data(run, name):
    """Copies of the cell side by side. Most types then meet only at points."""
    number, dimension, nodes = nodes_of(name)
    if "PRISM" in name:
        steps = np.array([nodes[2] - nodes[0], nodes[4] - nodes[0], (0, 0, 1)])
    else:
        steps = np.diag(np.ptp(nodes, axis=0) + (np.arange(3) >= dimension))
        steps[2] = nodes[4] - nodes[0] if "PYRAMID" in name else steps[2]
    shifts = lattice(*[3 if axis < dimension else 1 for axis in range(3)]) @ steps
    copies = (shifts[:, None] + nodes).reshape(-1, 3)
    _, first, cells = np.unique(copies.round(4) + 0, axis=0, return_index=True, return_inverse=True)
    grid = unstructured(copies[first] * (1e4, 1, 1) + 6.4e6, number, cells.reshape(len(shifts), -1))
    program = "G = grad(dot(coords - 6.4e6, {1, -2, 3}))"
    assert_close(run(grid, program, association="cell").G, SLOPE * (np.arange(3) < dimension), 1e-7)


def test_a_type_without_shape_functions_is_named(attempt):
    _, _, nodes = nodes_of("LAGRANGE_TRIANGLE 10")
    grid = add(one_cell(model.VTK_BEZIER_TRIANGLE, nodes), POINT, u=nodes[:, 0])
    for program in ("grad(u)", "integrate(u)"):
        assert "Bezier triangle" in attempt(grid, program)[1]["error"]
