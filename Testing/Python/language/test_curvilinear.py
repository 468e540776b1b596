"""Derivatives on VTK's structured meshes, against closed forms and the stock Gradient filter.

Arrays are (z, y, x, ...).
"""

import itertools

import fieldtensor as ft
import numpy as np
import pytest
from fixtures import real_file
from harness import assert_close

core = pytest.importorskip("vtkmodules.vtkCommonCore")
model = pytest.importorskip("vtkmodules.vtkCommonDataModel")
general = pytest.importorskip("vtkmodules.vtkFiltersGeneral")
support = pytest.importorskip("vtkmodules.util.numpy_support")

SLOPE = np.array([2, -1, 3.0])
HIDDEN_POINT, HIDDEN_CELL = 2, 32


def attributes(mesh, association):
    return mesh.GetCellData() if association == "cell" else mesh.GetPointData()


def attach(mesh, association="point", **arrays):
    count = mesh.GetNumberOfCells() if association == "cell" else mesh.GetNumberOfPoints()
    for name, values in arrays.items():
        array = support.numpy_to_vtk(np.reshape(values, (count, -1)), deep=True)
        array.SetName(name)
        attributes(mesh, association).AddArray(array)
    return mesh


def curvilinear(points, association="point", **arrays):
    mesh = model.vtkStructuredGrid()
    mesh.SetDimensions(points.shape[2::-1])
    mesh.SetPoints(core.vtkPoints())
    mesh.GetPoints().SetData(support.numpy_to_vtk(points.reshape(-1, 3), deep=True))
    return attach(mesh, association, **arrays)


def values(mesh, name, association="point"):
    array = attributes(mesh, association).GetArray(name) or mesh.GetFieldData().GetArray(name)
    return np.array(support.vtk_to_numpy(array))


def result(mesh, text, association="point", **options):
    output = ft.evaluate(mesh, text, cpu_engine="interpreter", association=association, **options)
    return values(output, "Result", association)


def stock_gradient(mesh, name):
    gradient = general.vtkGradientFilter()
    gradient.SetInputData(mesh)
    gradient.SetInputArrayToProcess(0, 0, 0, 0, name)
    gradient.Update()
    return values(gradient.GetOutput(), "Gradients")


def unit_box(*shape):
    z, y, x = np.meshgrid(*(np.linspace(0, 1, count) for count in shape), indexing="ij")
    return np.stack([x, y, z], -1)


def warped(*shape):
    box = unit_box(*shape)
    return box + 0.1 * np.sin(2 * box[..., [1, 2, 0]] + box)


def centres(points):
    for axis in range(3):
        if points.shape[axis] > 1:
            points = (np.delete(points, 0, axis) + np.delete(points, -1, axis)) / 2
    return points


def cylinder(radii, count, heights=(0,)):
    z, angle, r = np.meshgrid(heights, np.linspace(0, 2 * np.pi, count), radii, indexing="ij")
    return np.stack([r * np.cos(angle), r * np.sin(angle), z], -1)


def everywhere(vector, got):
    return np.broadcast_to(vector, got.shape)


def test_points_as_the_gradient_filter(precision, rng):
    points = warped(5, 6, 7).astype(precision)
    mesh = curvilinear(points, U=rng.normal(size=points.shape).astype(precision))
    expected = stock_gradient(mesh, "U")
    tolerance = 20 * np.finfo(precision).eps
    assert_close(result(mesh, "grad(U)"), expected, tolerance, "grad", np.abs(expected).max())


@pytest.mark.parametrize("association", ["point", "cell"])
@pytest.mark.parametrize("order", [2, 6])
def test_thin_cells_far_from_the_origin(association, order, precision):
    # These numbers have few enough bits for the field to be exact in float32.
    k, j, i = np.indices((5, 8, 9))
    local = np.stack([i + j * j / 8, j + i / 4, (k + k * k / 4 + i * j / 8) / 2**14], -1)
    f = (local if association == "point" else centres(local)) @ (SLOPE * [1, 1, 2**14])
    mesh = curvilinear(local + 6.4e6, association, f=f.astype(precision))
    got = result(mesh, "grad(f) * {1, 1, 2^-14}", association, derivative_order=order)
    assert got.dtype == precision
    assert_close(got, everywhere(SLOPE, got), 1000 * np.finfo(precision).eps, "grad", 3)


@pytest.mark.parametrize("scale", [1e-18, 1e23])
def test_any_scale_in_float32(scale):
    box = unit_box(5, 5, 5)
    size = min(scale, 1e30 / scale) * scale
    mesh = curvilinear(np.float32(box * scale), f=np.float32(size * box[..., 0] ** 2))
    got = result(mesh, "laplacian(f)")
    assert_close(got, everywhere(2 * size / scale**2, got), 1e-4, "laplacian")


@pytest.mark.parametrize("order", [2, 4, 6])
def test_convergence(order):
    def errors(count):
        mesh = curvilinear(warped(count, count, count))
        text = """let a = {1, 2, -1}; let f = sin(a @ coords)
            {mag(grad(f) - a * cos(a @ coords)), abs(laplacian(f) + 6 * f)}"""
        return result(mesh, text, derivative_order=order).max(0)

    rates = np.log2(errors(21) / errors(41))
    assert (rates > (order if order > 2 else 1) - 0.4).all(), rates


@pytest.mark.parametrize("shape", [(1, 5, 6), (5, 1, 6), (6, 5, 1), (1, 1, 6), (6, 1, 1)])
def test_flat_surfaces_and_lines_give_the_tangential_gradient(shape, rng):
    has_extent = np.array(shape[::-1]) > 1
    turn = np.linalg.qr(rng.normal(size=(3, 3)))[0]
    points = warped(*shape) * has_extent @ turn
    got = result(curvilinear(points, f=points @ SLOPE), "{grad(f), laplacian(f)}")
    expected = np.r_[turn @ SLOPE * has_extent @ turn, 0]
    assert_close(got, everywhere(expected, got), 1e-12, "grad", 1)


def test_a_curved_surface_has_its_own_gradient_and_laplacian():
    points = cylinder([2], 65, np.linspace(0, 1, 7))
    x, y, _ = points.reshape(-1, 3).T
    border = ("edge", "periodic_closed", "edge")
    text = "{grad(coordsX), laplacian(coordsX)}"
    got = result(curvilinear(points), text, border=border, derivative_order=6)
    assert_close(got, np.stack([y * y, -x * y, 0 * x, -x], -1) / 4, 1e-6, "cylinder", 1)


@pytest.mark.parametrize("association", ["point", "cell"])
def test_a_periodic_seam_is_like_any_other_place(association, precision, rng):
    points = cylinder([1, 1.5, 2.5, 3], 13, [0, 1])
    f = rng.normal(size=(1 + (association == "point"), 12, 3 + (association == "point")))

    def turned(steps):
        rolled = np.roll(f, steps, 1).astype(precision)
        closed = rolled if association == "cell" else np.concatenate([rolled, rolled[:, :1]], 1)
        text = "{mag(grad(f)), laplacian(f), spacing}"
        mesh = curvilinear(points, association, f=closed)
        got = result(mesh, text, association, border=("edge", "periodic_closed", "edge"))
        return np.roll(got.reshape(*closed.shape, 5)[:, :12], -steps, 1)

    assert_close(turned(5), turned(0), 100 * np.finfo(precision).eps, "turned", 10)


def test_collapsed_cells_keep_the_directions_that_remain(precision):
    points = cylinder([0, 0.5, 1], 9, [0, 1, 2]).astype(precision)
    got = result(curvilinear(points, f=(points @ SLOPE).astype(precision)), "grad(f)")
    got = got.reshape(points.shape)
    outward = points[:, :, 2] * [1, 1, 0]
    on_axis = outward * (outward @ SLOPE)[..., None] + SLOPE * [0, 0, 1]
    assert_close(got[:, :, 0], on_axis, 1e-5, "the axis", 1)
    assert_close(got[:, :, 1:], everywhere(SLOPE, got[:, :, 1:]), 1e-5, "elsewhere", 1)
    nowhere = curvilinear(0 * points, f=points[..., 0])
    assert not result(nowhere, "{grad(f), hessian(f), spacing}").any()


def line_of(kind, count):
    if kind == "curvilinear":
        return curvilinear(unit_box(1, 1, count) * (count - 1))
    if kind == "image":
        mesh = model.vtkImageData()
    else:
        mesh = model.vtkRectilinearGrid()
        mesh.SetXCoordinates(support.numpy_to_vtk(np.arange(count, dtype=float), deep=True))
    mesh.SetDimensions(count, 1, 1)
    return mesh


@pytest.mark.parametrize("kind", ["image", "rectilinear", "curvilinear"])
@pytest.mark.parametrize("marker", ["vtkGhostType", "vtkValidPointMask"])
def test_differences_are_one_sided_beside_invalid_samples(kind, marker):
    is_valid = np.array([1, 1, 1, 1, 0, 1, 0, 1, 1, 0, 1, 1, 1], bool)
    flags = np.uint8(HIDDEN_POINT * ~is_valid) if marker == "vtkGhostType" else np.int8(is_valid)
    f = np.where(is_valid, np.arange(13.0) ** 2, np.nan)
    got = result(attach(line_of(kind, 13), f=f, **{marker: flags}), "{ddx(f), laplacian(f)}")
    assert_close(got[:, 0], [1, 2, 4, 5, 0, 0, 0, 15, 15, 0, 21, 22, 23], 1e-12, "ddx", 1)
    assert_close(got[:, 1], [2, 2, 2, 2, 0, 0, 0, 0, 0, 0, 2, 2, 2], 1e-12, "laplacian", 1)


@pytest.mark.parametrize("kind", ["image", "rectilinear", "curvilinear"])
def test_a_hidden_cell_has_no_share_and_leaves_the_steps(kind):
    mesh = attach(line_of(kind, 4), f=np.ones(4))
    attach(mesh, "cell", c=np.ones(3), vtkGhostType=np.uint8([0, HIDDEN_CELL, 0]))
    assert result(mesh, "integrate(f)") == 2
    assert result(mesh, "integrate(f)", border="periodic_closed") == 2
    if kind != "curvilinear":
        assert result(mesh, "integrate(f)", border="periodic") == 3
    assert (result(mesh, "c * spacing", "cell") == 1).all()


@pytest.mark.parametrize("order", [2, 4])
def test_a_linear_field_stays_exact_around_a_hole(order, precision):
    points = warped(9, 9, 9)
    points[3:5, 4:6, 3:6] = np.nan
    is_valid = np.isfinite(points[..., 0]).ravel()
    flags = np.uint8(HIDDEN_POINT * ~is_valid)
    mesh = curvilinear(points, f=(points @ SLOPE).astype(precision), vtkGhostType=flags)
    got = result(mesh, "{grad(f), hessian(f)}", derivative_order=order)[is_valid]
    expected = everywhere(np.pad(SLOPE, (0, 6)), got)
    assert_close(got, expected, 2e4 * np.finfo(precision).eps, "around the hole", 1)


def test_sample_leaves_out_invalid_samples():
    mesh = attach(
        line_of("image", 4), f=[1, 3, np.nan, np.nan], vtkValidPointMask=np.int8([1, 1, 0, 0])
    )
    assert_close(result(mesh, "sample(f, coords + iHat / 2)"), [2, 3, np.nan, np.nan], 0, "sample")


@pytest.mark.parametrize("association", ["point", "cell"])
def test_integrals_and_reads(association):
    points = unit_box(4, 5, 6) ** 2 @ [[2, 0, 0], [1, 3, 0], [0, 1, 0.5]]
    where = points if association == "point" else centres(points)
    mesh = curvilinear(points, association, f=where[..., 0])
    assert_close(result(mesh, "integrate(1 + 0 * f)", association), 3, 1e-13, "volume")
    assert_close(result(mesh, "integrate(f)", association), 4.5, 1e-13, "first moment")
    got = result(mesh, "at(coords, -1, 0, 2)", association, border="periodic")
    assert_close(got, np.roll(where, (-2, 1), (0, 2)), 1e-15, "at", 3)


def piece_of(kind, points, association, arrays, cuts):
    """The part between `cuts`, which are pairs of point indices along z, y and x."""
    points = points[tuple(slice(first, last + 1) for first, last in cuts)]
    if kind == "curvilinear":
        mesh = curvilinear(points)
    else:
        mesh = model.vtkRectilinearGrid()
        mesh.SetXCoordinates(support.numpy_to_vtk(points[0, 0, :, 0].copy(), deep=True))
        mesh.SetYCoordinates(support.numpy_to_vtk(points[0, :, 0, 1].copy(), deep=True))
        mesh.SetZCoordinates(support.numpy_to_vtk(points[:, 0, 0, 2].copy(), deep=True))
    mesh.SetExtent([index for pair in reversed(cuts) for index in pair])
    samples = tuple(slice(first, last + (association == "point")) for first, last in cuts)
    return attach(mesh, association, **{name: a[samples] for name, a in arrays.items()}), samples


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", ["rectilinear", "curvilinear"])
@pytest.mark.parametrize("association", ["point", "cell"])
@pytest.mark.parametrize(
    ("text", "options", "has_invalid"),
    [
        ("{grad(f), laplacian(f)}", dict(derivative_order=6), False),
        ("hessian(f)", dict(border=("reflect", "periodic_closed", "edge")), True),
        ("f * spacing", {}, False),
        ("f * cell_size", {}, True),
    ],
)
def test_pieces_have_the_bits_of_the_whole(kind, association, text, options, has_invalid, rng):
    points = warped(5, 10, 12) if kind == "curvilinear" else np.sinh(2 * unit_box(5, 10, 12))
    shape = tuple(count - (association == "cell") for count in points.shape[:3])
    arrays = {"f": rng.normal(size=shape).astype(np.float32)}
    if has_invalid:
        hidden = HIDDEN_POINT if association == "point" else HIDDEN_CELL
        arrays["vtkGhostType"] = np.uint8(hidden * (rng.uniform(size=shape) < 0.1))
    whole, _ = piece_of(kind, points, association, arrays, [(0, 4), (0, 9), (0, 11)])
    expected = result(whole, text, association, **options).reshape(*shape, -1)

    boxes = itertools.product([(0, 4)], [(0, 4), (4, 9)], [(0, 1), (1, 6), (6, 7), (7, 11)])
    pieces = [piece_of(kind, points, association, arrays, cuts) for cuts in boxes]
    dataset = model.vtkPartitionedDataSet()
    for number, (mesh, _) in enumerate(pieces):
        dataset.SetPartition(number, mesh)
    output = ft.evaluate(dataset, text, cpu_engine="interpreter", **options)
    for number, (_, samples) in enumerate(pieces):
        got = values(output.GetPartition(number), "Result", association)
        assert_close(got, expected[samples], 0, f"piece {number}")
    text = "{integrate(f), field_mean(f)}"
    totals = ft.evaluate(dataset, text, **options).GetPartition(0)
    assert_close(values(totals, "Result"), result(whole, text, association, **options), 1e-9, text)


def test_a_session_tells_meshes_and_borders_apart(rng):
    session = ft.Session()
    points = cylinder([1, 1.5, 2.5], 9, [0, 1, 3])
    f = {"point": rng.normal(size=(3, 9, 3)), "cell": rng.normal(size=(2, 8, 2))}
    choices = [[1, 2], f, ["edge", "periodic_closed"], ["float32", "float64"]]
    for scale, association, border, precision in 2 * [*itertools.product(*choices)]:
        mesh = curvilinear(scale * points, association, f=f[association])
        options = dict(border=border, precision=precision)
        kept = session.evaluate(mesh, "grad(f)", cpu_engine="interpreter", **options)
        expected = result(mesh, "grad(f)", association, **options)
        assert_close(values(kept, "Result", association), expected, 0, str(options))


def test_a_position_that_is_not_finite_is_refused():
    points = warped(3, 4, 5)
    points[2, 1, 3, 1] = np.inf
    with pytest.raises(ft.Error, match="not a finite number"):
        result(curvilinear(points, f=points[..., 0]), "grad(f)")


def test_the_blunt_fin_as_the_gradient_filter():
    reader = pytest.importorskip("vtkmodules.vtkIOParallel").vtkMultiBlockPLOT3DReader()
    reader.SetXYZFileName(real_file("mesh/bluntfinxyz.bin"))
    reader.SetQFileName(real_file("mesh/bluntfinq.bin"))
    reader.Update()
    mesh = reader.GetOutput().GetBlock(0)
    got, expected = result(mesh, "grad(Momentum)"), stock_gradient(mesh, "Momentum")
    is_sound = result(mesh, "abs(det(grad(coords)) - 1) < 1e-6") == 1
    assert np.isfinite(got).all() and is_sound.mean() > 0.99
    scale = np.abs(expected).max(1, keepdims=True)[is_sound]
    assert_close(got[is_sound], expected[is_sound], 1e-5, "grad", scale)


def test_the_cells_of_a_cgns_mesh():
    reader = pytest.importorskip("vtkmodules.vtkIOCGNSReader").vtkCGNSReader()
    reader.SetFileName(real_file("mesh/sqnz_s.adf.cgns"))
    reader.UpdateInformation()
    reader.EnableAllCellArrays()
    reader.Update()
    zones = reader.GetOutput().GetBlock(0)
    assert zones.GetNumberOfBlocks() == 12
    for zone in map(zones.GetBlock, range(12)):
        shape = np.diff(zone.GetExtent())[::-2]
        points = support.vtk_to_numpy(zone.GetPoints().GetData()).reshape(*(shape + 1), 3)
        by_index = np.stack(np.gradient(centres(points.astype(float)), axis=(0, 1, 2)), -2)
        rises = np.stack(np.gradient(values(zone, "Density", "cell").reshape(shape)), -1)
        expected = np.linalg.solve(by_index, rises[..., None])
        got = result(zone, "grad(Density)", "cell")
        assert_close(got, expected, 1e-5, "grad", np.abs(expected).max())


@pytest.mark.parametrize("association", ["point", "cell"])
def test_a_published_rectilinear_grid_as_numpy(association, rng):
    reader = pytest.importorskip("vtkmodules.vtkIOLegacy").vtkRectilinearGridReader()
    reader.SetFileName(real_file("mesh/RectGrid2.vtk"))
    reader.Update()
    mesh = reader.GetOutput()
    lists = (mesh.GetZCoordinates(), mesh.GetYCoordinates(), mesh.GetXCoordinates())
    nodes = [support.vtk_to_numpy(along).astype(float) for along in lists]
    if association == "cell":
        nodes = [(along[1:] + along[:-1]) / 2 for along in nodes]
        attach(mesh, "cell", vectors=rng.normal(size=(mesh.GetNumberOfCells(), 3)))
    u = values(mesh, "vectors", association).astype(float).reshape(*map(len, nodes), 3)
    expected = np.stack(np.gradient(u, *nodes, axis=(0, 1, 2))[::-1], -1)
    got = result(mesh, "grad(vectors)", association)
    assert_close(got, expected, 1e-6, "grad", np.abs(expected).max())
