import gc

import fieldtensor as ft
import numpy as np
import pytest
from datasets import (
    DTYPES,
    adapter,
    attributes,
    bit_array,
    core,
    make_image,
    model,
    names,
    numbered_image,
    planar_array,
    values,
    vtk_array,
)
from numpy.testing import assert_allclose, assert_array_equal


def test_the_result_is_a_shallow_copy_and_the_input_is_untouched():
    image = numbered_image()
    before = values(image, "f").copy(), image.GetMTime()
    out = ft.evaluate(image, "G = grad(f); f = -f; top = field_max(U)")
    assert names(image) == ["f", "U"] and names(image, "field") == []
    assert_array_equal(values(image, "f"), before[0])
    assert image.GetMTime() == before[1]
    assert np.shares_memory(values(out, "U"), values(image, "U"))
    assert_array_equal(values(out, "f"), -before[0])
    assert_array_equal(values(out, "G"), [[1, 10, 100]] * 24)
    assert_array_equal(values(out, "top", "field"), [[1123, 2123, 3123]])
    assert out.GetPointData().GetArray("G").GetComponentName(2) == "Z"
    assert out.GetPointData().GetScalars().GetName() == "f"
    assert ft.evaluate(out, "H = grad(U)").GetPointData().GetScalars().GetName() == "f"


def test_vtk_owns_the_new_arrays():
    out = ft.evaluate(make_image((1, 1, 100_000)), "a = indexX")
    sharer = core.vtkDoubleArray()
    sharer.ShallowCopy(out.GetPointData().GetArray("a"))
    del out
    gc.collect()
    ft.evaluate(make_image((1, 1, 100_000)), "a = -1")
    assert sharer.GetValue(99_999) == 99_999


@pytest.mark.parametrize("association", ["point", "cell"])
@pytest.mark.parametrize("extent", [(2, 5, -1, 1, 3, 4), (2, 5, 7, 7, 0, 2)])
def test_coords_are_where_vtk_puts_the_samples(association, extent):
    image = model.vtkImageData()
    image.SetExtent(extent)
    image.SetOrigin(1, 2, 3)
    image.SetSpacing(0.5, -2, 3)
    image.SetDirectionMatrix(0, -1, 0, 1, 0, 0, 0, 0, 1)
    expected = np.array([image.GetPoint(i) for i in range(image.GetNumberOfPoints())])
    if association == "cell":
        ids, centres = core.vtkIdList(), []
        for cell in range(image.GetNumberOfCells()):
            image.GetCellPoints(cell, ids)
            centres.append(expected[[ids.GetId(i) for i in range(ids.GetNumberOfIds())]].mean(0))
        expected = centres
    out = ft.evaluate(image, "c = coords", association=association)
    assert_allclose(values(out, "c", association), expected)


def rectilinear_grid():
    grid = model.vtkRectilinearGrid()
    grid.SetDimensions(3, 1, 1)
    grid.SetXCoordinates(vtk_array("x", [0.0, 1, 5]))
    return grid


def polyline():
    points, lines = core.vtkPoints(), model.vtkCellArray()
    points.SetData(vtk_array("", np.float32([[0, 0, 0], [1, 0, 0], [5, 0, 0]])))
    lines.InsertNextCell(2, [0, 1])
    lines.InsertNextCell(2, [1, 2])
    data = model.vtkPolyData()
    data.SetPoints(points)
    data.SetLines(lines)
    return data


@pytest.mark.parametrize("make", [rectilinear_grid, polyline])
def test_other_datasets_have_coords_and_derivatives(make):
    assert_array_equal(values(ft.evaluate(make(), "x = coordsX"), "x"), [0, 1, 5])
    out = ft.evaluate(make(), "x = coordsX", association="cell")
    assert_array_equal(values(out, "x", "cell"), [0.5, 3])
    assert_allclose(values(ft.evaluate(make(), "ddx(3 * coordsX)"), "Result"), [3, 3, 3])


@pytest.mark.parametrize("empty", [model.vtkImageData, model.vtkPolyData, model.vtkRectilinearGrid])
def test_empty_datasets(empty):
    assert values(ft.evaluate(empty(), "c = coords"), "c").size == 0


def test_the_association_follows_the_arrays():
    image = make_image((1, 1, 2), "cell", c=[1.0, 2], both=[3.0, 4], time=[5.0, 6])
    for name in ("p", "both"):
        image.GetPointData().AddArray(vtk_array(name, np.zeros(12)))
    assert_array_equal(values(ft.evaluate(image, "both + c"), "Result", "cell"), [4, 6])
    assert_array_equal(values(ft.evaluate(image, "time"), "Result", "cell"), [5, 6])
    assert "Result" in names(ft.evaluate(image, "both"))
    assert "Result" in names(ft.evaluate(image, "c", field_data={"c": 0}), "cell")
    with pytest.raises(ft.Error, match="is (cell|point) data"):
        ft.evaluate(image, "p + c")
    for program in ("max(p)", "max(c)"):
        with pytest.raises(ft.Error, match="field_max"):
            ft.evaluate(image, program)
    with pytest.raises(ft.Error, match="nowhere"):
        ft.evaluate(image, "c + nowhere")


def test_field_data_and_component_names():
    image = numbered_image()
    image.GetFieldData().AddArray(vtk_array("k", np.int32([2])))
    image.GetPointData().GetArray("U").SetComponentName(1, "phi")
    assert values(ft.evaluate(image, "k * U_phi"), "Result")[0] == 4000
    assert values(ft.evaluate(image, "k * U_phi", field_data={"k": 3}), "Result")[0] == 6000


@pytest.mark.parametrize("dtype", DTYPES)
def test_planar_arrays_stay_planar(dtype):
    image, report = make_image((1, 1, 3)), {}
    array = planar_array("V", np.arange(6, dtype=dtype).reshape(3, 2))
    image.GetPointData().AddArray(array)
    assert_array_equal(values(ft.evaluate(image, "V[1]", report=report), "Result"), [1, 3, 5])
    assert report["bytes_copied"] == 0
    # A converted array would no longer see its columns.
    array.columns[1][2] = 9
    assert array.GetComponent(2, 1) == 9


def test_bit_arrays():
    image, bits = make_image((1, 1, 11)), [1, 0, 0, 1, 1, 0, 1, 0, 1, 1, 0]
    image.GetPointData().AddArray(bit_array("m", bits))
    assert_array_equal(values(ft.evaluate(image, "m"), "Result"), bits)


@pytest.mark.skipif(not hasattr(core, "vtkAffineArray"), reason="this VTK has no implicit arrays")
def test_implicit_arrays_are_not_expanded():
    array = core.vtkAffineArray["float64"]()
    array.SetName("a")
    array.ConstructBackend(2, 1)
    array.SetNumberOfTuples(5000)
    size = array.GetActualMemorySize()
    image = make_image((1, 1, 5000))
    image.GetPointData().AddArray(array)
    assert_array_equal(values(ft.evaluate(image, "a"), "Result"), 2 * np.arange(5000) + 1)
    assert array.GetActualMemorySize() == size


@pytest.mark.skipif(not hasattr(core, "vtkAffineArray"), reason="this VTK has no implicit arrays")
@pytest.mark.parametrize(("dtype", "value"), [("float32", 2.5), ("int8", -3), ("int64", 2**40)])
def test_of_a_constant_array_one_tuple_is_copied(dtype, value):
    array = core.vtkConstantArray[dtype]()
    array.SetName("a")
    array.ConstructBackend(value)
    array.SetNumberOfComponents(3)
    array.SetNumberOfTuples(60)
    image, report = make_image((3, 4, 5)), {}
    image.GetPointData().AddArray(array)
    result = ft.evaluate(image, "field_sum(a_Y) + div(a) + a_Z", report=report)
    assert_array_equal(values(result, "Result"), [61 * value] * 60)
    assert report["bytes_copied"] == 3 * np.dtype(dtype).itemsize


@pytest.mark.parametrize(
    ("association", "ghosts", "total"),
    [("point", [0, 1, 2, 0, 0], 1 + 8 + 16), ("cell", [1, 8, 32, 2, 0], 8 + 16)],
)
def test_ghost_and_blanked_samples_stay_out_of_reductions(association, ghosts, total):
    image = make_image((1, 1, 5), association, a=[1.0, 2, 4, 8, 16], vtkGhostType=np.uint8(ghosts))
    assert values(ft.evaluate(image, "s = field_sum(a)"), "s", "field") == total


@pytest.mark.filterwarnings("error")
def test_derivatives_leave_out_blanked_neighbours():
    image = make_image((1, 1, 3), "point", a=[1.0, 2, 0], vtkGhostType=np.uint8([0, 0, 2]))
    assert_array_equal(values(ft.evaluate(image, "d = ddx(a)"), "d")[:2], [1, 1])


def test_a_blanked_point_blanks_its_cells():
    image = make_image((1, 2, 3), "cell", a=2.0 ** np.arange(6))
    ghosts = np.zeros((2, 3, 4), np.uint8)
    ghosts[1, 0, 2] = 2
    ghosts[0, 2, 0] = 1
    image.GetPointData().AddArray(vtk_array("vtkGhostType", ghosts.ravel()))
    assert values(ft.evaluate(image, "s = field_sum(a)"), "s", "field") == 63 - 2 - 4


def test_a_replaced_array_loses_a_role_that_no_longer_fits():
    image = numbered_image()
    image.GetPointData().SetActiveNormals("U")
    assert ft.evaluate(image, "U = mag(U)").GetPointData().GetNormals() is None
    assert ft.evaluate(image, "U = norm(U)").GetPointData().GetNormals().GetName() == "U"
    assert image.GetPointData().GetNormals().GetNumberOfComponents() == 3


def test_odd_arrays_matter_only_when_read():
    image = numbered_image()
    labels = core.vtkStringArray()
    labels.SetName("labels")
    for array in (labels, vtk_array("short", [1.0]), vtk_array(None, np.zeros(24))):
        attributes(image, "point").AddArray(array)
    assert values(ft.evaluate(image, "f"), "Result")[-1] == 123
    with pytest.raises(ft.Error, match="does not hold numbers"):
        ft.evaluate(image, "labels")
    with pytest.raises(ft.Error, match="has 1 tuples for 24 points"):
        ft.evaluate(image, "short")


def test_a_wrapper_comes_back_wrapped():
    wrapper = adapter.WrapDataObject(numbered_image())
    out = ft.evaluate(wrapper, "g = 2 * f")
    assert type(out) is type(wrapper)
    assert_array_equal(out.PointData["g"], 2 * wrapper.PointData["f"])
    assert ft.evaluate({"f": wrapper.PointData["f"]}, "f")["Result"][-1] == 123


def test_pyvista_keeps_its_class():
    pyvista = pytest.importorskip("pyvista")
    for mesh in (pyvista.ImageData(dimensions=(4, 3, 2)), pyvista.Sphere()):
        mesh["mask"] = mesh.points[:, 0] > 0
        mesh["wave"] = 1j * mesh.points[:, 0]
        with pytest.raises(ft.Error, match='"wave" is complex'):
            ft.evaluate(mesh, "wave * wave")
        out = ft.evaluate(mesh, "wave = coordsX; x = coordsX * mask")
        assert type(out) is type(mesh) and "x" not in mesh.point_data
        assert_array_equal(out["x"], mesh.points[:, 0] * mesh["mask"])
        assert_array_equal(out["wave"], mesh.points[:, 0])
        assert out["mask"].dtype == bool and mesh["wave"].dtype.kind == "c"
        assert set(ft.evaluate(mesh, "mask = 2 + 0 * mask")["mask"]) == {2}
        assert (mesh.active_scalars_name, out.active_scalars_name) == ("mask", "x")


def test_a_pyvista_multiblock_keeps_its_classes_and_names():
    pyvista = pytest.importorskip("pyvista")
    image, sphere = pyvista.ImageData(dimensions=(2, 1, 1)), pyvista.Sphere()
    image["f"], sphere["f"] = [1.0, 2], np.zeros(sphere.n_points)
    blocks = pyvista.MultiBlock({"image": image, "more": pyvista.MultiBlock([sphere])})
    out = ft.evaluate(blocks, "g = f - field_max(f); top = field_max(f)")
    assert type(out) is type(blocks) and out.keys() == ["image", "more"]
    assert out["image"]["g"].tolist() == [-1, 0] and set(out["more"][0]["g"]) == {-2}
    assert type(out["more"][0]) is type(sphere) and out.field_data["top"] == 2
    assert "g" not in image.point_data and "top" not in blocks.field_data


@pytest.mark.parametrize(
    ("data", "arguments", "message"),
    [
        (model.vtkTable(), {}, "vtkTable"),
        (numbered_image(), {"spacing": 2}, "a dataset has its own"),
    ],
)
def test_refusals(data, arguments, message):
    with pytest.raises(ft.Error, match=message):
        ft.evaluate(data, "1", **arguments)


def test_a_series_may_give_a_readers_own_output():
    from vtkmodules.vtkFiltersSources import vtkSphereSource

    source = vtkSphereSource()

    def load(step):
        source.SetRadius(1 + step**2)
        source.Update()
        return source.GetOutput()

    program = "Radius = mag(coords); Growth = ddt(mag(coords))"
    made = ft.evaluate(ft.Series(range(3), load), program, time=1).GetPointData()
    for name in ("Radius", "Growth"):
        np.testing.assert_allclose(made.GetArray(name).GetRange(), 2, rtol=1e-6)
