"""The filter and `evaluate` give the same values, warnings and reports."""

import os

import fieldtensor as ft
import numpy as np
import pytest
from cutting import SEEDS, check_cut, outcome
from paraview import simple
from programs import ANYWHERE, MISTAKES, ON_GRIDS, program, settings
from scenes import (
    CELL,
    FIELD,
    GHOSTS,
    POINT,
    amr,
    arrays_of,
    dataset,
    leaves,
    model,
    multiblock,
    partitioned,
    pick,
    vtk_array,
)
from vtkmodules.vtkCommonCore import vtkOutputWindow, vtkSMPTools, vtkStringOutputWindow

pytestmark = pytest.mark.filterwarnings("ignore::fieldtensor.ProgramWarning")
ASSOCIATIONS = {"auto": "Automatic", "point": "Point Data", "cell": "Cell Data"}


@pytest.fixture(scope="module")
def calculator():
    """One for all cases, so that nothing it keeps may show in the next."""
    vtkOutputWindow.SetInstance(vtkStringOutputWindow())
    return simple.TensorCalculator(Input=simple.Wavelet(), CPUEngine="interpreter")


def filtered(calculator, data, text, arguments):
    calculator.Program = text
    calculator.AttributeType = ASSOCIATIONS[arguments.get("association", "auto")]
    calculator.Precision = arguments.get("precision", "auto")
    calculator.DerivativeOrder = arguments.get("derivative_order", 2)
    borders = arguments.get("border", ["edge"] * 3)
    calculator.BorderX, calculator.BorderY, calculator.BorderZ = borders
    algorithm = calculator.GetClientSideObject()
    algorithm.SetInputDataObject(data)
    algorithm.Update()
    return algorithm.GetOutputDataObject(0), ft.report(calculator)


def contents(data):
    """All that a host makes of the runtime's answer."""
    found = [arrays_of(data, FIELD), data.GetClassName()]
    for leaf in leaves(data):
        found += [leaf.GetClassName(), leaf.GetBounds()]
        for on in (POINT, CELL, FIELD):
            arrays = leaf.GetAttributesAsFieldData(on)
            for name, values in arrays_of(leaf, on).items():
                array = arrays.GetArray(name)
                names = [array.GetComponentName(c) for c in range(3)]
                units = array.GetInformation().Get(array.UNITS_LABEL())
                found.append((on, name, values.dtype.name, values, names, units))
            roles = [0] * model.vtkDataSetAttributes.NUM_ATTRIBUTES
            if on != FIELD:
                arrays.GetAttributeIndices(roles)
            found.append(roles)
    return found


def agreed(calculator, data, text, **arguments):
    """The result, or None after an error, and the report."""
    arguments["cpu_engine"] = "interpreter"
    story = f"{data.GetClassName()}, {arguments}:\n{text}"
    ours, report = outcome(data, text, **arguments)
    theirs, filters = filtered(calculator, data, text, arguments)
    assert report["error"] == filters["error"], story
    if ours is not None:
        assert {**report, "seconds": 0} == {**filters, "seconds": 0}, story
    np.testing.assert_equal(contents(theirs), contents(data if ours is None else ours), story)
    return ours, report


def test_random_programs_on_random_datasets(calculator):
    reports = []
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        data, association = dataset(rng), int(rng.integers(2))
        forms = ANYWHERE + pick(rng, [[], [], ON_GRIDS, MISTAKES])
        arguments = settings(rng, rng.random() < 0.3)
        arguments["association"] = pick(rng, ["auto", ("point", "cell")[association]])
        reports.append(agreed(calculator, data, program(rng, association, forms), **arguments)[1])
    assert 0 < sum(bool(report["error"]) for report in reports) < len(reports) / 3
    assert any(report["warnings"] for report in reports)
    assert any("notes" in report for report in reports)


def test_random_pieces_give_the_answer_of_the_whole():
    assert sum(check_cut(seed, partitioned) for seed in SEEDS) > 0.8 * len(SEEDS)


def image(sizes, cells=None, **points):
    data = model.vtkImageData()
    data.SetDimensions(sizes)
    for on, arrays in ((POINT, points), (CELL, cells or {})):
        for name, values in arrays.items():
            data.GetAttributes(on).AddArray(vtk_array(name, values))
    return data


def test_a_ghost_layer_that_is_flagged_on_cells_only(calculator):
    flags = np.zeros((4, 4, 4), np.uint8)
    flags[..., -1] = 1
    data = image((5, 5, 5), {GHOSTS: flags.ravel()}, a=np.ones(125))
    assert arrays_of(agreed(calculator, data, "field_count(a)")[0], FIELD)["Result"] == 100


def test_a_name_that_fits_only_on_cells(calculator):
    z, y, x = np.indices((3, 3, 3), float).reshape(3, -1)
    data = image((4, 4, 4), {"U": np.stack([-y, x, z], axis=1)}, U=np.ones(64))
    result, _ = agreed(calculator, data, "curl(U)")
    assert arrays_of(result, CELL)["Result"].tolist() == [[0, 0, 2]] * 27


def test_an_array_on_points_and_cells_is_noted(calculator):
    data = image((3, 1, 1), {"a": np.zeros(2)}, a=np.ones(3), b=np.ones(3))
    result, report = agreed(calculator, data, "2 * a")
    assert arrays_of(result, POINT)["Result"].tolist() == [2, 2, 2] and not report["warnings"]
    assert report["notes"] == ['"a" is on both points and cells, and the points were taken']
    assert "notes" not in agreed(calculator, data, "a * b")[1]


def test_many_outputs_replace_arrays_of_their_names(calculator):
    data = image((2, 1, 1), f=np.ones(2))
    for run in (1, 2):
        text = "\n".join(f"a{i} = {run} * f; m{i} = {run} * field_sum(f)" for i in range(40 * run))
        data = agreed(calculator, data, text)[0]
    assert data.GetFieldData().GetNumberOfArrays() == 80
    assert data.GetPointData().GetNumberOfArrays() == 81
    assert all(total == 4 for total in arrays_of(data, FIELD).values())


def test_stages_count_passes(calculator):
    assert agreed(calculator, image((5, 5, 5), a=np.ones(125)), "div(grad(a))")[1]["stages"] == 2


def test_normals_keep_their_role_in_another_precision(calculator):
    data = image((2, 1, 1), N=np.ones((2, 3), np.float32))
    data.GetPointData().SetActiveNormals("N")
    normals = agreed(calculator, data, "N = -N", precision="float64")[0].GetPointData().GetNormals()
    assert normals.GetDataTypeAsString() == "double" and normals.GetTuple(1) == (-1, -1, -1)


def test_cropping_keeps_planar_values_and_units(calculator):
    values = 2**60 + np.arange(42).reshape(21, 2)
    array = vtk_array("V", values.view("q"), is_planar=True)
    array.GetInformation().Set(array.UNITS_LABEL(), "m")
    ghosts = np.uint8([1, 1, 0, 0, 0, 0] * 2)
    data = image((7, 3, 1), {GHOSTS: ghosts}, f=np.ones(21))
    data.GetPointData().AddArray(array)
    blocks = multiblock([data, image((2, 1, 1), f=np.ones(2))])
    result = agreed(calculator, blocks, "ddx(f)")[0].GetBlock(0)
    assert result.GetExtent()[:2] == (1, 6)
    kept = values.reshape(3, 7, 2)[:, 1:].reshape(-1, 2)
    assert arrays_of(result, POINT)["V"].tolist() == kept.tolist()
    assert result.GetPointData().GetArray("V").GetInformation().Get(array.UNITS_LABEL()) == "m"


def test_a_planar_array_that_holds_interleaved_data_is_not_copied(calculator):
    array, data = vtk_array("V", np.zeros((1, 2)), is_planar=True), image((3, 1, 1))
    array.DeepCopy(vtk_array("V", np.arange(6.0).reshape(3, 2)))
    data.GetPointData().AddArray(array)
    result, report = agreed(calculator, data, "V[1]")
    assert arrays_of(result, POINT)["Result"].tolist() == [1, 3, 5] and not report["bytes_copied"]


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="there is only one core")
def test_a_limit_on_the_threads_of_vtk_is_ours_too(calculator, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    data, backend = image((64, 64, 64), f=np.ones(64**3, np.float32)), vtkSMPTools.GetBackend()
    vtkSMPTools.SetBackend("STDThread")
    try:
        for limit in (1, 2):
            vtkSMPTools.Initialize(limit)
            assert agreed(calculator, data, f"exp({limit} * f)")[1]["threads"] == limit
    finally:
        vtkSMPTools.Initialize(0)
        vtkSMPTools.SetBackend(backend)


def row_of_pieces(origins):
    pieces = [image((8, 1, 1), f=np.arange(7.0 * i, 7 * i + 8)) for i in range(len(origins))]
    for piece, origin in zip(pieces, origins):
        piece.SetOrigin(origin, 0, 0)
        piece.SetSpacing(0.01, 0.01, 0.01)
    return partitioned(pieces)


def test_pieces_with_rounded_origins_join(calculator):
    data = row_of_pieces([float(np.float32(5000 + 0.07 * i)) for i in range(3)])
    result, report = agreed(calculator, data, "n = field_count(f); L = at(f, 1) - at(f, -1)")
    assert arrays_of(result, FIELD)["n"] == 22 and not report["warnings"]
    assert arrays_of(leaves(result)[1], POINT)["L"].tolist() == [2] * 8


def test_amr_blocks_with_rounded_origins_share_their_faces(calculator):
    data = amr(np.random.default_rng(0))
    for block in leaves(data):
        block.GetCellData().Initialize()
        block.GetPointData().Initialize()
        block.GetPointData().AddArray(vtk_array("f", np.ones(125)))
        block.SetOrigin(np.float32(5000 + 0.01 * np.array(block.GetOrigin())).tolist())
        block.SetSpacing(0.01 * np.array(block.GetSpacing()))
    result, _ = agreed(calculator, data, "field_count(f)")
    assert arrays_of(result, FIELD)["Result"] == 9 * 5 * 5 + (125 - 5 * 3 * 3)


def test_pieces_that_nearly_join_warn(calculator):
    result, report = agreed(calculator, row_of_pieces([0, 0.071]), "field_count(f)")
    assert arrays_of(result, FIELD)["Result"] == 16 and "once per piece" in report["warnings"][0]
    assert not agreed(calculator, row_of_pieces([0, 0.505]), "field_count(f)")[1]["warnings"]
