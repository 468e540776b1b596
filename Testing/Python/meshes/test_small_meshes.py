"""Meshes small enough to work out by hand, or to hand to a stock filter."""

import numpy as np
import pytest
from meshes import (
    CELL,
    ON,
    POINT,
    add,
    arrays_of,
    assert_close,
    filtered,
    lattice,
    norm,
    place,
    polydata,
    positions_of,
    stock_centres,
    stock_gradient,
    structured,
    unstructured,
)
from vtkmodules import vtkCommonDataModel as model
from vtkmodules import vtkFiltersCore as core
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkFiltersGeneral import vtkDataSetTriangleFilter
from vtkmodules.vtkFiltersSources import vtkSphereSource

STRUCTURED = ["vtkImageData", "vtkRectilinearGrid", "vtkStructuredGrid"]
KINDS = [*STRUCTURED, "vtkUnstructuredGrid"]
HIDDEN = {POINT: 2, CELL: 32}


def mesh_of(kind, *sizes):
    if kind in STRUCTURED:
        return structured(kind, *sizes)
    return filtered(core.vtkAppendFilter(), structured("vtkStructuredGrid", *sizes))


def rough_block(size=9, kind="vtkUnstructuredGrid"):
    jitter = np.random.default_rng(0).uniform(-0.2, 0.2, (size**3, 3))
    return place(mesh_of(kind, size, size, size), (lattice(size, size, size) + jitter) / size)


def rough_tetrahedra():
    return filtered(vtkDataSetTriangleFilter(), rough_block())


def delaunay():
    cloud = place(model.vtkPolyData(), np.random.default_rng(0).random((300, 3)))
    return filtered(core.vtkDelaunay3D(), cloud)


def sphere():
    source = vtkSphereSource()
    source.SetRadius(1)
    source.SetThetaResolution(48)
    source.SetPhiResolution(32)
    source.SetOutputPointsPrecision(1)
    source.Update()
    source.GetOutput().GetPointData().Initialize()
    return source.GetOutput()


def test_uneven_rectilinear_steps(run):
    grid = structured("vtkRectilinearGrid", 4, 5, 3)
    grid.SetYCoordinates(numpy_to_vtk(np.array([0, 0.1, 0.3, 0.7, 1.5]), deep=True))
    x, y, z = positions_of(grid).T
    add(grid, POINT, U=np.column_stack([-y, x, 0 * z]))
    assert_close(run(grid, "W = curl(U)").W, (0, 0, 2), 1e-14)


def test_a_tilted_surface_has_the_tangential_gradient(run):
    corners = np.array([(0, 0, 0), (1, 0, 1), (1, 1, 1), (0, 1, 0)], float)
    surface = add(polydata(corners, Polys=[[0, 1, 2], [0, 2, 3]]), POINT, z=corners[:, 2])
    out = run(surface, "G = grad(z); N = normal")
    assert_close(out.G, (0.5, 0, 0.5), 1e-15)
    assert_close(out.N, np.array([-1, 0, 1]) / np.sqrt(2), 1e-15)


def test_the_volume_mean_weighs_cells_by_size(run):
    corners = [(0, 0, 0), (1, 0, 0), (10, 0, 0), (0, 1, 0), (1, 1, 0), (10, 1, 0)]
    surface = add(polydata(corners, Polys=[[0, 1, 4, 3], [1, 2, 5, 4]]), CELL, T=[100.0, 0])
    out = run(surface, "Mean = volume_mean(T); A = cell_size")
    assert out.Mean == pytest.approx(10, rel=1e-14)
    assert_close(out.A, [1, 9], 1e-15)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("mark", ["vtkGhostType", "vtkValidPointMask"])
def test_samples_outside_the_data_are_left_out(run, kind, mark):
    grid = mesh_of(kind, 5, 3, 3)
    x = positions_of(grid)[:, 0]
    inside = x <= 2
    marks = inside.astype(np.int8) if mark == "vtkValidPointMask" else ~inside * np.uint8(2)
    add(grid, POINT, p=(300 + x) * inside, **{mark: marks})
    out = run(grid, "D = ddx(p); Mean = field_mean(p); Weighed = volume_mean(p)")
    assert_close(out.D[inside], 1, 1e-12)
    assert (out.Mean, out.Weighed) == pytest.approx((301, 301), rel=1e-14)


@pytest.mark.parametrize("kind", KINDS)
def test_a_hidden_cell_has_a_centre_but_adds_nothing(run, kind):
    grid = add(mesh_of(kind, 4, 2, 2), CELL, vtkGhostType=np.uint8([0, HIDDEN[CELL], 0]))
    for on in ON.values():
        assert run(grid, "Size = integrate(1)", association=on).Size == pytest.approx(2, rel=1e-14)
    for flag in (HIDDEN[CELL], 8):  # the second marks a refined cell
        add(grid, CELL, vtkGhostType=np.uint8([0, flag, 0]))
        assert_close(run(grid, "C = coords", association="cell").C, lattice(3, 1, 1) + 0.5, 1e-15)


@pytest.mark.parametrize(
    "make", [rough_block, rough_tetrahedra, lambda: rough_block(kind="vtkStructuredGrid"), sphere]
)
def test_point_data_is_as_in_the_stock_filter(run, make):
    grid = make()
    add(grid, POINT, U=np.sin(3 * positions_of(grid)[:, ::-1]))
    assert_close(run(grid, "G = grad(U)").G, stock_gradient(grid, POINT, "U"), 1e-9)


@pytest.mark.parametrize("make", [rough_block, rough_tetrahedra, delaunay])
def test_smooth_cell_data_is_nearer_the_truth_than_in_the_stock_filter(run, make):
    grid, wave = make(), np.array([3, 2, -2.5])
    phase = stock_centres(grid) @ wave
    add(grid, CELL, u=np.sin(phase))
    truth = np.outer(np.cos(phase), wave)
    stock_error = norm(stock_gradient(grid, CELL, "u") - truth)
    assert norm(run(grid, "G = grad(u)").G - truth) < 0.6 * stock_error


def test_second_derivatives_are_nested_gradients(run):
    grid = rough_block(6)
    add(grid, POINT, u=np.sin(positions_of(grid) @ (3, 2, 1)))
    add(grid, POINT, first=stock_gradient(grid, POINT, "u"))
    second = stock_gradient(grid, POINT, "first").reshape(-1, 3, 3)
    out = run(grid, "L = laplacian(u); H = hessian(u)[0, 1]")
    assert_close(out.L, np.trace(second, axis1=1, axis2=2), 1e-9)
    assert_close(out.H, (second[:, 0, 1] + second[:, 1, 0]) / 2, 1e-9)


@pytest.mark.parametrize("on", ON)
def test_a_sphere(run, on):
    surface = sphere()
    program = "N = normal; Area = integrate(1); Volume = integrate(dot(coords, normal)) / 3"
    out = run(surface, f"{program}; G = grad(coordsZ); C = coords", association=ON[on])
    stock = filtered(core.vtkPolyDataNormals(), surface, Splitting=False, ComputeCellNormals=True)
    normals = np.array(stock.GetAttributes(on).GetNormals())
    assert_close(out.N, normals, 1e-6)
    mass = core.vtkMassProperties()
    mass.SetInputData(surface)
    assert out.Area == pytest.approx(mass.GetSurfaceArea(), rel=1e-12)
    assert out.Volume == pytest.approx(mass.GetVolume(), rel=1e-12 if on == CELL else 1e-2)
    assert_close(out.G, (0, 0, 1) - out.N * out.N[:, 2:], 0.06)


def test_polydata_of_every_family(run):
    positions = lattice(5, 4, 1) + 0.1 * np.sin(np.arange(60).reshape(20, 3)) * (1, 1, 0)
    data = polydata(
        positions,
        Verts=[[19], [15, 16, 17]],
        Lines=[[15, 16], [15, 16, 17, 18, 19]],
        Polys=[[5, 6, 11], [6, 7, 12, 11]],
        Strips=[[5, 0, 6, 1, 7, 2, 8]],
    )
    out = run(data, "C = coords; S = cell_size; Area = integrate(1)", association="cell")
    assert_close(out.C, stock_centres(data), 1e-6)  # VTK rounds a third to six digits
    mass = core.vtkMassProperties()
    mass.SetInputData(filtered(core.vtkTriangleFilter(), data, PassVerts=False, PassLines=False))
    assert out.Area == pytest.approx(mass.GetSurfaceArea(), rel=1e-12)
    steps = np.linalg.norm(np.diff(positions[15:], axis=0), axis=1)
    assert_close(out.S[:4], [0, 0, steps[0], steps.sum()], 1e-15)


@pytest.mark.parametrize("kind", [*KINDS, "tetrahedra"])
def test_conversions_are_those_of_the_stock_filters(run, kind):
    grid = rough_tetrahedra() if kind == "tetrahedra" else mesh_of(kind, 5, 4, 3)
    rng = np.random.default_rng(0)
    add(grid, POINT, a=rng.random((grid.GetNumberOfPoints(), 3)))
    add(grid, CELL, b=rng.random((grid.GetNumberOfCells(), 3)))
    on_cells = arrays_of(filtered(core.vtkPointDataToCellData(), grid))["a"]
    assert_close(run(grid, "A = to_cells(a)").A, on_cells, 1e-14)
    add(grid, CELL, length=np.linalg.norm(arrays_of(grid)["b"], axis=1))
    stock = arrays_of(filtered(core.vtkCellDataToPointData(), grid))
    out = run(grid, "Inner = to_points(mag(b)); Outer = mag(to_points(b)) + a[0]")
    assert_close(out.Inner, stock["length"], 1e-14)
    assert_close(out.Outer, np.linalg.norm(stock["b"], axis=1) + stock["a"][:, 0], 1e-14)


def test_mixing_points_and_cells_offers_the_conversions(attempt):
    grid = add(add(mesh_of("vtkUnstructuredGrid", 2, 2, 2), POINT, a=np.ones(8)), CELL, b=[1.0])
    error = attempt(grid, "a + b")[1]["error"]
    assert "to_points" in error and "to_cells" in error


def test_a_solid_has_no_normal(attempt):
    assert "normal" in attempt(mesh_of("vtkUnstructuredGrid", 2, 2, 2), "normal")[1]["error"]


def test_repeated_points_get_a_warning(attempt):
    positions = np.concatenate([lattice(2, 2, 2), lattice(2, 2, 2) + (1, 0, 0)])
    grid = unstructured(positions, model.VTK_VOXEL, np.arange(16).reshape(2, 8))
    add(grid, POINT, u=positions[:, 0] ** 2)
    (warning,) = attempt(grid, "grad(u)")[1]["warnings"]
    assert "Clean to Grid" in warning
    assert attempt(grid, "2 * u")[1]["warnings"] == []


@pytest.mark.parametrize(
    "fault, words",
    [("index", "out of range"), ("type", "unknown cell type 99"), ("position", "NaN")],
)
def test_a_bad_mesh_is_refused(attempt, fault, words):
    positions = lattice(2, 2, 2)
    positions[3, 1] = np.nan if fault == "position" else 1
    grid = unstructured(positions, model.VTK_VOXEL, [[*range(7), 8 if fault == "index" else 7]])
    if fault == "type":
        grid.SetCells(numpy_to_vtk(np.uint8([99]), deep=True), grid.GetCells())
    assert words in attempt(add(grid, POINT, u=np.ones(8)), "grad(u)")[1]["error"]
