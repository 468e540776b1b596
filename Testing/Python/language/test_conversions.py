"""`to_points` and `to_cells` against VTK's filters, and across the seams between pieces."""

import os

import fieldtensor as ft
import numpy as np
import pytest

model = pytest.importorskip("vtkmodules.vtkCommonDataModel")
filters = pytest.importorskip("vtkmodules.vtkFiltersCore")
general = pytest.importorskip("vtkmodules.vtkFiltersGeneral")
support = pytest.importorskip("vtkmodules.util.numpy_support")

# CTest runs this file again on the stand-in for a GPU.
DEVICE = "cuda" if "FTEN_STANDIN_DEVICES" in os.environ else "cpu"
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


def in_pieces(kind):
    pieces = model.vtkPartitionedDataSet()
    for index, cut in enumerate(CUTS):
        pieces.SetPartition(index, slab(kind, *cut))
    return pieces


def evaluate(data, text, **options):
    report = {}
    output = ft.evaluate(data, text, device=DEVICE, report=report, **options)
    assert not report["fallback"]
    return output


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
        np.testing.assert_allclose(values(evaluate(mesh, text)), expected, rtol=1e-14)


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
    whole = values(ft.evaluate(slab(kind), text))
    result = ft.evaluate(in_pieces(kind), text)
    for index, (first, last) in enumerate(CUTS):
        expected = whole[..., first : last + (whole.shape == P.shape)]
        np.testing.assert_allclose(values(result.GetPartition(index)), expected, 1e-13, 1e-13)


def around_points(cells, modes):
    """The mean of the cells that are not NaN. `modes` is numpy.pad's for z, y and x."""
    for axis, mode in enumerate(modes):
        cells = np.pad(cells, [(1, 1) if a == axis else (0, 0) for a in range(3)], mode)
    corners = np.lib.stride_tricks.sliding_window_view(cells, (2, 2, 2))
    return np.nansum(corners, axis=(3, 4, 5)) / np.isfinite(corners).sum(axis=(3, 4, 5))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", KINDS[:3])
@pytest.mark.parametrize(
    "border", [("periodic", "zero", "periodic_closed"), ("mirror", "periodic", "edge")]
)
def test_points_on_a_periodic_seam_have_cells_on_both_sides(kind, border):
    expected = around_points(C, ["wrap" if "periodic" in name else "edge" for name in border[::-1]])
    result = evaluate(in_pieces(kind), "to_points(c)", border=border)
    for index, (first, last) in enumerate(CUTS):
        got = values(result.GetPartition(index))
        np.testing.assert_allclose(got, expected[..., first : last + 1], rtol=1e-14)


def test_converted_cells_repeat_their_first_plane():
    points = around_points(C, ["edge", "edge", "wrap"])[..., :-1]
    slopes = (np.roll(points, -1, 2) - np.roll(points, 1, 2)) / 2
    text, others = "ddx(to_points(c))", ("edge", "edge")
    with pytest.warns(match="along x the last plane .* use periodic_closed"):
        evaluate(slab("image"), text, border=("periodic", *others))
    got = values(evaluate(slab("image"), text, border=("periodic_closed", *others)))
    np.testing.assert_allclose(got[..., :-1], slopes, atol=1e-15)


@pytest.mark.parametrize("kind", KINDS)
def test_a_point_without_valid_cells_has_no_value_to_count(kind):
    is_hidden = RANDOM.random(C.shape) < 0.3
    is_hidden[:2, 1:4, 3:7] = True
    mesh = slab(kind)
    mesh.GetCellData().AddArray(array_of(np.uint8(32 * is_hidden), "vtkGhostType"))
    expected = around_points(np.where(is_hidden, np.nan, C), ["edge"] * 3)
    assert np.isnan(expected).any()
    output = evaluate(mesh, "Result = to_points(c); Mean = field_mean(Result)")
    np.testing.assert_allclose(values(output), expected, rtol=1e-14)
    mean = output.GetFieldData().GetArray("Mean").GetValue(0)
    assert mean == pytest.approx(np.nanmean(expected), rel=1e-14)


def test_pieces_reach_past_hidden_cells_for_a_result_on_points():
    def hidden(mesh):
        first, last = mesh.GetExtent()[:2]
        flags = np.uint8(32 * (np.indices(C.shape)[2] == 3))[..., first:last]
        mesh.GetCellData().AddArray(array_of(flags, "vtkGhostType"))
        return mesh

    text, pieces = "to_points(laplacian(c))", in_pieces("image")
    for index in range(len(CUTS)):
        hidden(pieces.GetPartition(index))
    whole, result = values(ft.evaluate(hidden(slab("image")), text)), ft.evaluate(pieces, text)
    for index, (first, last) in enumerate(CUTS):
        got = values(result.GetPartition(index))
        np.testing.assert_array_equal(got, whole[..., first : last + 1])
