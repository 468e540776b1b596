"""Statistics of composite data and of meshes, through the filters and through ft.table."""

import fieldtensor as ft
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from paraview import simple
from pipelines import output, source
from support import add, calculate, error_of, image, leaves, noise, points, to_point_set, uniform
from tables import blocks, columns_of, tabulate
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkRectilinearGrid

pytestmark = pytest.mark.usefixtures("log")

F = noise(4, 5, 6)
to_curvilinear = (
    getattr(simple, "RectilinearDataToPointSet", None) or simple.RectilinearDatatoPointSet
)
Y = np.array([0, 0.1, 0.3, 0.7, 1.5])


def rectilinear(x, y, f):
    grid = vtkRectilinearGrid()
    grid.SetDimensions(f.shape[::-1])
    for axis, line in zip("XYZ", (x, y, range(len(f)))):
        getattr(grid, f"Set{axis}Coordinates")(numpy_to_vtk(np.array(line, float), deep=True))
    add(grid.GetPointData(), f=f.ravel())
    return grid


def unstructured(data):
    return output(simple.MergeBlocks(Input=source(blocks(only=data))))


@pytest.mark.parametrize("kind", ["rectilinear", "curvilinear"])
def test_profiles_of_points_and_cells(kind):
    grid = rectilinear(range(6), Y, F)
    add(grid.GetCellData(), c=F[1:, 1:, 1:].ravel())
    if kind == "curvilinear":
        grid = to_curvilinear(Input=source(grid))
    on_points = tabulate(grid, "m = field_mean(f, over: xz)")
    assert_allclose(on_points["coordsY"], Y, rtol=1e-6)
    assert_allclose(on_points["m"], F.mean((0, 2)))
    across = tabulate(grid, "integrate(f, over: y)")["Result"].reshape(6, 4)
    assert_allclose(across.T, np.diff(Y) @ (F[:, 1:] + F[:, :-1]) / 2, atol=1e-6)
    on_cells = tabulate(grid, "m = field_max(c, over: xz)")
    assert_allclose(on_cells["coordsY"], (Y[1:] + Y[:-1]) / 2, rtol=1e-6)
    assert_array_equal(on_cells["m"], F[1:, 1:, 1:].max((0, 2)))


def test_a_curved_grid_has_indices():
    grid = to_point_set(Input=source(image((6, 5, 4), f=F.ravel())))
    bent = simple.Calculator(Input=grid, Function="coords + jHat*coordsX^2", CoordinateResults=1)
    assert tabulate(bent, "field_sum(f, over: xz)")["indexY"].tolist() == [0, 1, 2, 3, 4]
    two = blocks(a=output(bent), b=output(bent))
    assert "curved or turned; group by position" in error_of(two, "field_sum(f, over: xz)")


def test_blocks_share_the_planes_that_line_up():
    left = rectilinear(range(3), Y, F[..., :3])
    upper_right = rectilinear(range(3, 6), Y[:1:-1], F[:, :1:-1, 3:])
    data = blocks(left=left, right=upper_right)
    f = F.copy()
    f[:, :2, 3:] = np.nan
    mean = np.nanmean(f, (0, 2))
    columns = tabulate(data, "field_mean(f, over: xz)")
    assert_array_equal(columns["coordsY"], Y)
    assert_allclose(columns["Result"], mean)
    out, _ = calculate(data, "m = field_mean(f, over: xz)")
    assert_allclose(points(leaves(out)[1], "m").reshape(4, 3, 3)[2, :, 1], mean[:1:-1])
    staggered = blocks(left=left, right=rectilinear(range(3, 6), Y + 0.05, F[..., 3:]))
    assert "line up, and these do not" in error_of(staggered, "field_mean(f, over: xz)")


def test_ghosts_and_invalid_samples_are_left_out():
    ghosts = np.zeros(F.shape, np.uint8)
    ghosts[1, 2, 3], ghosts[2, 2, 2] = 1, 2
    valid = np.ones(F.shape, np.int8)
    valid[3, 1:3] = 0
    counts = (ghosts == 0) & (valid == 1)
    label = np.where(counts, np.indices(F.shape)[1], 0.5)
    arrays = dict(f=np.where(counts, F, 1e9), label=label, vtkGhostType=ghosts)
    arrays["vtkValidPointMask"] = valid
    data = image((6, 5, 4), **{name: array.ravel() for name, array in arrays.items()})
    f = np.where(counts, F, np.nan)
    for option in "over: xz", "by: label", "by: label, bins: 5":
        assert_allclose(tabulate(data, f"field_std(f, {option})")["Result"], np.nanstd(f, (0, 2)))
    out, _ = calculate(data, "top = field_percentile(f, 100)")
    assert uniform(out, "top") == np.nanmax(f)


@pytest.mark.parametrize("convert", [lambda data: data, unstructured], ids=["images", "cells"])
def test_only_the_highest_dimension_of_a_group_counts(convert):
    solid = image(
        (3, 2, 2), spacing=(2, 1, 1), cells=dict(p=np.array([1.0, 3]), k=np.int32([0, 0]))
    )
    wall = image((3, 2, 1), spacing=(2, 5, 1), cells=dict(p=np.array([7.0, 9]), k=np.int32([0, 1])))
    data = blocks(solid=convert(solid), bare=image((2, 2, 2)), wall=convert(wall))
    with pytest.warns(ft.ProgramWarning, match="1 of 3 blocks lack .* and are left out"):
        columns = tabulate(data, "I = integrate(p, by: block); b = field_max(p * block, by: block)")
    assert columns.pop("name").tolist() == ["solid", "wall"]
    assert_allclose(list(columns.values()), [[0, 2], [8, 160], [0, 18]])
    data.SetBlock(1, None)
    for mixed in data, simple.MergeBlocks(Input=source(data)):
        columns = tabulate(mixed, "I = integrate(p, by: k); m = volume_mean(p, by: k)")
        assert_allclose(list(columns.values()), [[0, 1], [8, 90], [2, 9]])


def test_a_statistic_of_cells_in_a_program_on_points():
    data = image((4, 2, 1), cells=dict(c=np.array([1.0, 3, 8]), k=np.int32([0, 0, 1])), f=noise(8))
    for mesh in data, unstructured(data):
        out, _ = calculate(mesh, "m = 0 * f + to_points(field_mean(c, by: k) + field_median(c))")
        x = np.array([leaves(out)[0].GetPoint(i)[0] for i in range(8)], int)
        assert_allclose(points(leaves(out)[0], "m"), np.array([5, 5, 8, 11])[x])


def test_over_needs_a_structured_mesh():
    mesh = unstructured(image((6, 5, 4), f=F.ravel()))
    assert "by: coordsY, bins: " in error_of(mesh, "field_mean(f, over: xz)")
    assert_allclose(tabulate(mesh, "field_mean(f, by: coordsY, bins: 5)")["Result"], F.mean((0, 2)))


def test_field_data_that_differs_between_blocks():
    data = blocks(
        a=image((2, 1, 1), f=np.array([1.0, 3])), b=image((2, 1, 1), f=np.array([5.0, 7]))
    )
    for block, gain in zip(leaves(data), (10.0, 20.0)):
        add(block.GetFieldData(), gain=np.array([gain]))
    with pytest.raises(ft.Error, match="differs from block to block"):
        ft.table(data, "gain * field_sum(f, by: block)")
    advised = tabulate(data, "field_mean(gain, by: block) * field_sum(f, by: block)")
    assert advised["Result"].tolist() == [40, 240]
    assert "is 10 in one and 20 in another" in error_of(data, "field_percentile(f, gain)")


def test_the_table_has_the_calculators_properties_and_recovers_from_an_error(log):
    data = source(image((6, 5, 4), f=F.ravel()))
    proxy = simple.TensorTable(Input=data)
    assert set(simple.TensorCalculator(Input=data).ListProperties()) <= set(proxy.ListProperties())
    assert columns_of(output(proxy)) == {}
    proxy.Program, proxy.ResultArrayName = "field_sum({f, 1, time}, over: yz)", "Sums"
    sums = output(proxy, 2.0).GetColumnByName("Sums")
    assert sums.GetTuple3(1) == pytest.approx((F[..., 1].sum(), 20, 40))
    assert output(proxy, 3.0).GetColumnByName("Sums").GetComponent(0, 2) == 60
    proxy.Program = "f"
    assert columns_of(output(proxy)) == {}
    assert "differs from sample to sample" in ft.report(proxy)["error"] in log.GetOutput()
    proxy.Program = "field_count(f)"
    np.testing.assert_equal(columns_of(output(proxy)), {"Sums": [120]})
