"""Every kind of array and dataset, and odd ones."""

import fieldtensor
import numpy as np
import pytest
from paraview import simple
from support import (
    add,
    assert_close,
    calculate,
    calculator,
    cells,
    error_of,
    image,
    names,
    noise,
    output,
    points,
    source,
    to_point_set,
    uniform,
)
from vtkmodules import vtkCommonCore as core
from vtkmodules import vtkCommonDataModel as model
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy

pytestmark = pytest.mark.usefixtures("log")

TYPES = (
    "CHAR SIGNED_CHAR UNSIGNED_CHAR SHORT UNSIGNED_SHORT INT UNSIGNED_INT LONG UNSIGNED_LONG "
    "LONG_LONG UNSIGNED_LONG_LONG ID_TYPE FLOAT DOUBLE"
).split()


def filled(array, values):
    array.SetNumberOfComponents(values.shape[1])
    array.SetNumberOfTuples(len(values))
    for i, row in enumerate(values):
        array.SetTuple(i, row.tolist())
    return array


def test_every_type_is_read_in_place():
    arrays, expected = {}, {}
    for name in TYPES:
        array = core.vtkDataArray.CreateDataArray(getattr(core, "VTK_" + name))
        low, high = (max(array.GetDataTypeMin(), -(2.0**52)), min(array.GetDataTypeMax(), 2.0**52))
        expected[name] = np.array([[low, 1], [high, 0], [2, high]])
        arrays[name] = filled(array, expected[name])
    program = "\n".join(f"Twice{name} = {name} + {name}" for name in TYPES)
    out, report = calculate(image((3, 1, 1), **arrays), program)
    assert report["bytes_copied"] == 0 and report["warnings"] == []
    for name in TYPES:
        assert np.array_equal(points(out, "Twice" + name), 2 * expected[name]), name


@pytest.mark.parametrize("dtype", ["float32", "float64", "int16"])
def test_planar_arrays_are_read_in_place_and_stay_planar(dtype, log):
    planes = [(100 * noise(60, seed=seed)).astype(dtype) for seed in range(3)]
    array = core.vtkSOADataArrayTemplate[dtype]()
    array.SetNumberOfComponents(3)
    for c, plane in enumerate(planes):
        array.SetArray(c, plane, 60, True, True)
    out, report = calculate(image((5, 4, 3), U=array), "V = U; D = ddx(U_Z)")
    assert report["bytes_copied"] == 0 and log.GetOutput() == ""
    assert np.array_equal(points(out, "V"), np.column_stack(planes))
    slope = np.gradient(planes[2].reshape(12, 5).astype(float), axis=1).ravel()
    assert_close(points(out, "D"), slope, 1e-6)
    planes[1][7] = 42
    assert array.GetComponent(7, 1) == 42


def test_a_planar_array_that_holds_interleaved_data(log):
    array = filled(core.vtkSOADataArrayTemplate["float64"](), noise(6, 3))
    out, _ = calculate(image((6, 1, 1), U=array), "-U")
    assert np.array_equal(points(out, "Result"), -noise(6, 3)) and log.GetOutput() == ""


def test_bits_are_copied_only_when_read():
    values = (noise(11, 3) > 0).astype(float)
    data = image((11, 1, 1), b=filled(core.vtkBitArray(), values), f=noise(11))
    out, report = calculate(data, "b * 2")
    assert np.array_equal(points(out, "Result"), 2 * values) and report["bytes_copied"] == 33
    assert calculate(data, "f")[1]["bytes_copied"] == 0


def test_the_input_passes_through_and_is_never_written():
    data = image((4, 3, 2), U=noise(24, 3), f=noise(24), cells={"c": noise(6)})
    out, _ = calculate(data, "f = ddx(f); V = U * 2")
    assert names(data.GetPointData()) == ["U", "f"] and np.array_equal(points(data, "f"), noise(24))
    assert out.GetPointData().GetArray("U") is data.GetPointData().GetArray("U")
    assert out.GetCellData().GetArray("c") is data.GetCellData().GetArray("c")
    assert names(out.GetPointData()) == ["U", "f", "V"]


def test_the_last_output_becomes_active_and_a_replaced_array_gives_up_roles_it_does_not_fit():
    data = image((4, 1, 1), U=noise(4, 3), f=noise(4))
    data.GetPointData().SetActiveVectors("U")
    data.GetPointData().SetActiveScalars("f")
    arrays = calculate(data, "s = f; V = U; m = field_mean(f)")[0].GetPointData()
    assert (arrays.GetScalars().GetName(), arrays.GetVectors().GetName()) == ("f", "V")
    assert [arrays.GetVectors().GetComponentName(c) for c in range(3)] == ["X", "Y", "Z"]
    arrays = calculate(data, "U = mag(U); s = f")[0].GetPointData()
    assert arrays.GetScalars().GetName() == "s" and arrays.GetVectors() is None
    assert arrays.GetArray("f") is not None
    assert calculate(data, "G = grad(U)")[0].GetPointData().GetScalars().GetName() == "f"


def test_component_names_and_field_data():
    data = image((2, 1, 1), V=np.array([[1.0, 2], [3, 4]]))
    data.GetPointData().GetArray("V").SetComponentName(1, "r")
    add(data.GetFieldData(), gain=np.array([10], np.int32), table=np.arange(3.0))
    assert points(calculate(data, "V_r * gain")[0], "Result").tolist() == [20, 40]
    assert points(calculate(data, "V_r * table[2]")[0], "Result").tolist() == [4, 8]
    assert "a vector of 2 and a vector of 3" in error_of(data, "V * table")


@pytest.mark.parametrize(
    ("order", "mend"),
    [
        ("S11 S22 S33 S12 S13 S23", "symmetric({S[0], S[1], S[2], S[3], S[5], S[4]})"),
        ("xx xy xz yy yz zz", "symmetric({S[0], S[3], S[5], S[1], S[4], S[2]})"),
        ("XX YY ZZ XY YZ ZX", None),
        ("Fx Fy Fz Mx My Mz", None),
    ],
)
def test_a_tensor_whose_names_give_another_order_warns(order, mend):
    data = image((1, 1, 1), S=noise(1, 6))
    for i, name in enumerate(order.split()):
        data.GetPointData().GetArray("S").SetComponentName(i, name)
    for program in ("von_mises(2 * S)", "S @ iHat", "S[0, 2]"):
        warnings = calculate(data, program)[1]["warnings"]
        assert [mend in text for text in warnings] == ([True] if mend else [])
    harmless = f"a = abs(S) + S[4]; b = det(from_upper(S)); c = det({mend or 'S'})"
    assert calculate(data, harmless)[1]["warnings"] == []


def test_odd_arrays_are_named_when_used_and_ignored_otherwise():
    words = core.vtkStringArray()
    words.SetNumberOfValues(4)
    data = image((4, 1, 1), f=noise(4), short=noise(3), words=words)
    data.GetPointData().AddArray(numpy_to_vtk(noise(4), deep=True))
    assert np.array_equal(points(calculate(data, "f")[0], "Result"), noise(4))
    assert "has 3 tuples for 4 points" in error_of(data, "f + short")
    assert "does not hold numbers" in error_of(data, "words")
    assert "ghost flags" in error_of(data, "vtkGhostType = f")


def test_500_components():
    out, _ = calculate(image((9, 1, 1), T=noise(9, 500)), "Twice = 2 * T; Total = sum(T)")
    assert np.array_equal(points(out, "Twice"), 2 * noise(9, 500))
    assert_close(points(out, "Total"), noise(9, 500).sum(axis=1), 1e-13)


def test_rounded_integers_warn():
    _, report = calculate(image((2, 1, 1), n=np.array([1, 2**53 + 1])), "n + 0")
    assert len(report["warnings"]) == 1 and "2^53" in report["warnings"][0]


@pytest.mark.parametrize(
    "geometry, cause",
    [
        (dict(spacing=(1, 0, 1)), "spacing"),
        (dict(direction=[[1, 1, 0], [1, 1, 0], [0, 0, 1]]), "singular"),
    ],
)
def test_a_degenerate_grid_refuses_only_derivatives(geometry, cause):
    data = image((3, 3, 3), f=noise(27), **geometry)
    assert cause in error_of(data, "grad(f)")
    assert np.array_equal(points(calculate(data, "-f")[0], "Result"), -noise(27))


def test_an_array_that_changes_type():
    data = image((3, 1, 1), f=np.float32([1, 2, 3]))
    proxy = calculator(data, "2 * f")
    for values in (np.float64([[1, 2]] * 3), np.uint8([200, 1, 2]), np.float32([4, 5, 6])):
        add(data.GetPointData(), f=values)
        proxy.GetClientSideObject().Update()
        assert np.array_equal(points(output(proxy), "Result"), 2.0 * values)
        assert fieldtensor.report(proxy)["error"] is None


@pytest.mark.parametrize("kind", ["ImageData", "PolyData", "UnstructuredGrid", "RectilinearGrid"])
def test_empty_datasets(kind):
    data = getattr(model, "vtk" + kind)()
    add(data.GetPointData(), f=np.zeros(0))
    out, _ = calculate(data, "g = f + coordsX; n = field_count(f); m = field_mean(f)")
    assert out.GetPointData().GetArray("g").GetNumberOfTuples() == 0
    assert uniform(out, "n") == 0 and np.isnan(uniform(out, "m"))


def test_an_input_that_has_lost_its_arrays_with_its_samples_is_no_error(log):
    clip = simple.Clip(Input=simple.Wavelet())
    clip.ClipType.Origin = [-100, 0, 0]
    out, report = calculate(clip, "2 * RTData")
    assert out.GetNumberOfPoints() == 0 and report["outputs"] == [] and log.GetOutput() == ""
    assert "missing" in error_of(clip, "2 RTData")


def rectilinear():
    grid = model.vtkRectilinearGrid()
    grid.SetDimensions(3, 2, 2)
    grid.SetXCoordinates(numpy_to_vtk(np.array([0.0, 1, 5]), deep=True))
    grid.SetYCoordinates(numpy_to_vtk(np.array([2.0, 4]), deep=True))
    grid.SetZCoordinates(numpy_to_vtk(np.array([-1.0, 1]), deep=True))
    return source(grid)


DATASETS = {
    "rectilinear": rectilinear,
    "curvilinear": lambda: to_point_set(Input=source(image((3, 2, 2)))),
    "unstructured": lambda: simple.Tetrahedralize(Input=rectilinear()),
    "surface": simple.Sphere,
}


@pytest.mark.parametrize("kind", DATASETS)
def test_other_datasets_have_coords_reductions_and_derivatives(kind):
    data = DATASETS[kind]()
    out, _ = calculate(data, "X = coords; Mean = field_mean(X)")
    expected = np.array([out.GetPoint(i) for i in range(out.GetNumberOfPoints())])
    assert np.array_equal(points(out, "X"), expected)
    np.testing.assert_allclose(uniform(out, "Mean"), expected.mean(axis=0), atol=1e-14)
    centres = vtk_to_numpy(output(simple.CellCenters(Input=data)).GetPoints().GetData())
    out, _ = calculate(data, "coords", AttributeType="Cell Data")
    assert_close(cells(out, "Result"), centres, 1e-6)
    # The divergence of the position is the dimension of the mesh.
    spread = points(calculate(data, "div(coords)")[0], "Result")
    np.testing.assert_allclose(spread, 2 if kind == "surface" else 3, 1e-12)
