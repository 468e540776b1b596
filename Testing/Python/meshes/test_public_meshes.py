"""Public meshes, against their solver's output and the stock filters."""

import numpy as np
import pytest
from fixtures import real_file
from meshes import (
    CELL,
    POINT,
    add,
    arrays_of,
    assert_close,
    first_block,
    norm,
    place,
    positions_of,
    stock_centres,
    stock_gradient,
)
from vtkmodules.vtkCommonCore import vtkIdList
from vtkmodules.vtkCommonDataModel import VTK_POLYHEDRON
from vtkmodules.vtkIOExodus import vtkExodusIIReader
from vtkmodules.vtkIOGeometry import vtkOpenFOAMReader
from vtkmodules.vtkIOParallel import vtkMultiBlockPLOT3DReader
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader


def foam_case(name, time):
    reader = vtkOpenFOAMReader()
    reader.SetFileName(real_file(f"mesh/{name}/{name}.foam"))
    if hasattr(reader, "SetDecomposePolyhedra"):  # later versions never do
        reader.SetDecomposePolyhedra(False)
    reader.SetCreateCellToPoint(False)
    reader.UpdateInformation()
    reader.EnableAllPatchArrays()
    reader.UpdateTimeStep(time)
    return reader.GetOutput()


def opened(name):
    if name == "refined":
        return first_block(foam_case(name, 1))
    reader = vtkExodusIIReader() if name.endswith("ex2") else vtkXMLUnstructuredGridReader()
    reader.SetFileName(real_file(f"mesh/{name}"))
    reader.Update()
    return first_block(reader.GetOutput())


def patch(case, name):
    patches = case.GetBlock(1)
    names = [patches.GetMetaData(i).Get(case.NAME()) for i in range(patches.GetNumberOfBlocks())]
    return patches.GetBlock(names.index(name))


def test_vorticity_is_the_solvers_up_to_the_wall(run):
    out = run(foam_case("step", 200), "W = curl(U)")
    assert norm(out.W - out.vorticity) < 1e-3 * norm(out.vorticity)
    assert out.report["patch_faces"] == 25010


def test_without_patches_the_inner_cells_agree(run):
    case = foam_case("step", 200)
    out = run(case, "W = curl(U)", patches=False)
    assert not out.report.get("patch_faces")
    grid, beyond = first_block(case), vtkIdList()
    # A point inside the one layer of cells has four around it.
    around = [
        grid.GetPointCells(i, beyond) or beyond.GetNumberOfIds()
        for i in range(grid.GetNumberOfPoints())
    ]
    corners = np.array(grid.GetCells().GetConnectivityArray()).reshape(-1, 8)
    inner = (np.array(around)[corners] == 4).all(axis=1)
    assert inner.sum() > 11000
    assert norm((out.W - out.vorticity)[inner]) < 1e-3 * norm(out.vorticity[inner])
    assert norm(out.W - out.vorticity) > 0.1 * norm(out.vorticity)


def test_an_array_that_only_the_volume_has_leaves_the_others_their_walls(attempt):
    case = foam_case("step", 200)
    volume = first_block(case)
    add(volume, CELL, inner=arrays_of(volume)["U"])
    output, report = attempt(case, "W = curl(U); Inner = curl(inner); Mixed = curl(U + 0 * inner)")
    out, without = arrays_of(output), arrays_of(attempt(volume, "W = curl(U)")[0])["W"]
    assert report["patch_faces"] == 25010
    assert norm(out["W"] - out["vorticity"]) < 1e-3 * norm(out["vorticity"])
    assert (out["Inner"] == without).all() and (out["Mixed"] == without).all()
    assert not attempt(case, "curl(U + inner)")[1].get("patch_faces")


def test_integrals_are_the_solvers(run):
    case = foam_case("step", 200)
    out = run(case, "Mean = volume_mean(p); Size = cell_size")
    assert out.Mean == pytest.approx(1.2846124, rel=1e-6)
    np.testing.assert_allclose(out.Size, out.V, rtol=1e-4)
    force = run(patch(case, "lowerWall"), "F = integrate(p * normal)").F
    assert_close(force, (2.904489e-4, -4.598115e-4, 0), 1e-5)


def test_the_solvers_stored_gradient_is_our_transpose(run):
    out = run(foam_case("step", 200), 'G = transpose(grad(U)); W = vorticity(transpose("grad(U)"))')
    stored = getattr(out, "grad(U)")
    assert norm(out.G - stored) < 1e-2 * norm(stored)
    assert_close(out.W, out.vorticity, 1e-5)


def test_polyhedra_have_the_solvers_volumes_and_centres(run):
    grid = opened("refined")
    out = run(grid, "Size = cell_size; Centre = coords", association="cell")
    np.testing.assert_allclose(out.Size, out.V, rtol=1e-5)
    polyhedra = np.array([grid.GetCellType(i) == VTK_POLYHEDRON for i in range(len(out.V))])
    assert polyhedra.sum() == 55
    assert_close(out.Centre[polyhedra], out.C[polyhedra], 1e-5)
    # A hexahedron has the mean of its corners, which is its centroid only if it does not taper.
    assert_close(out.Centre[~polyhedra], stock_centres(grid)[~polyhedra], 1e-6)
    assert_close(out.Centre, out.C, 1e-3)


# The stock filter finds a quadratic cell's nodes by iteration, and stops early.
@pytest.mark.parametrize("name, tolerance", [("disk_out_ref.ex2", 1e-9), ("notch_disp.vtu", 1e-4)])
def test_point_data_is_as_in_the_stock_filter(run, name, tolerance):
    grid = opened(name)
    # In millimetres. In metres VTK 9.7 takes the mid-edge nodes of the smallest cells for corners.
    positions = 1000 * positions_of(grid)
    place(grid, positions)
    wave = 3 / np.ptp(positions)
    add(grid, POINT, u=np.sin(wave * positions))
    ours, stock = run(grid, "G = grad(u)").G, stock_gradient(grid, POINT, "u")
    np.testing.assert_allclose(ours, stock, rtol=0, atol=tolerance * wave)


@pytest.mark.parametrize("name", ["refined", "polyhedron2pieces.vtu"])
def test_a_linear_field_is_exact_on_polyhedra(run, name):
    out = run(opened(name), "G = grad(dot(coords, {1, -2, 3}))", association="point")
    assert_close(out.G, (1, -2, 3), 1e-12)


@pytest.mark.parametrize("name", ["disk_out_ref.ex2", "notch_disp.vtu", "refined"])
def test_smooth_cell_data_is_nearer_the_truth_than_in_the_stock_filter(run, name):
    grid = opened(name)
    centres = run(grid, "Centre = coords", association="cell").Centre
    wave = np.array([3, 2, -2.5]) / np.ptp(centres)
    add(grid, CELL, u=np.sin(centres @ wave))
    truth = np.outer(np.cos(centres @ wave), wave)
    stock_error = norm(stock_gradient(grid, CELL, "u") - truth)
    assert norm(run(grid, "G = grad(u)").G - truth) < 0.6 * stock_error


def test_a_curvilinear_mesh_is_as_in_the_stock_filter_where_its_cells_are_sound(run):
    reader = vtkMultiBlockPLOT3DReader()
    reader.SetXYZFileName(real_file("mesh/bluntfinxyz.bin"))
    reader.SetQFileName(real_file("mesh/bluntfinq.bin"))
    reader.Update()
    grid = first_block(reader.GetOutput())
    add(grid, POINT, rho=arrays_of(grid)["Density"].astype(float))
    ours, stock = run(grid, "G = grad(rho)").G, stock_gradient(grid, POINT, "rho")
    sound = np.isfinite(stock).all(axis=1) & stock.any(axis=1)
    assert sound.mean() > 0.9 and np.isfinite(ours).all()
    assert_close(ours[sound], stock[sound], 1e-9)
