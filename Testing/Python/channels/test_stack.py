"""Stack Channels against NumPy."""

import numpy as np
import pytest
from fixtures import real_file
from helpers import (
    CELL,
    POINT,
    add,
    array,
    assert_refused,
    blocks,
    component_names,
    flow,
    image,
    names,
    output,
    report,
    row,
    source,
    split,
    stack,
    standardized,
    values,
)
from numpy.testing import assert_allclose, assert_array_equal
from paraview import simple
from vtkmodules.vtkCommonCore import vtkDoubleArray, vtkStringArray
from vtkmodules.vtkCommonDataModel import vtkPartitionedDataSet, vtkPolyData

pytestmark = pytest.mark.usefixtures("log")


@pytest.mark.parametrize("association", [POINT, CELL])
def test_channels_follow_the_order_of_arrays(association):
    dataset, channels = flow(association)
    stacked = stack(dataset, ["p", "U"])
    assert_array_equal(values(stacked, "Channels", association), channels.reshape(-1, 4))
    stacked.Arrays = ["U", "p"]
    result = array(stacked, "Channels", association)
    assert component_names(result) == ["U_X", "U_Y", "U_Z", "p"]
    assert_array_equal(
        values(stacked, "Channels", association), channels.reshape(-1, 4)[:, [1, 2, 3, 0]]
    )
    assert names(dataset, association) == ["p", "U"]
    assert dataset.GetFieldData().GetNumberOfArrays() == 0


def test_attribute_type_chooses_between_arrays_of_one_name():
    dataset = row(a=[1.0, 2, 3])
    add(dataset, "a", [7.0, 8], CELL)
    assert_array_equal(values(stack(dataset, "a"), "Channels"), [1, 2, 3])
    both = stack(stack(dataset, "a", AttributeType="Cell Data", Normalize="minmax"), "a")
    assert_array_equal(values(both, "Channels", CELL), [0, 1])
    back = split(both, AttributeType="Cell Data", Suffix="2")
    assert_array_equal(values(back, "a2", CELL), [7, 8])


@pytest.mark.parametrize(
    ("types", "properties", "expected"),
    [
        (("int16", "int16"), {}, "int16"),
        (("uint8", "float32"), {}, "float32"),
        (("int32", "float32"), {}, "float64"),
        (("uint8", "uint8"), {"Normalize": "minmax"}, "float32"),
        (("float64", "float64"), {"ElementType": "float32"}, "float32"),
        (("uint8", "uint8"), {"ElementType": "float64"}, "float64"),
    ],
)
def test_element_type(types, properties, expected):
    a, b = (np.array([0, 1], dtype) for dtype in types)
    stacked = stack(row(a=a, b=b), ["a", "b"], **properties)
    assert values(stacked, "Channels").dtype == expected == report(stacked)["precision"]
    assert_array_equal(values(stacked, "Channels"), [[0, 0], [1, 1]])


def test_integers_constants_and_nan_standardise_and_come_back():
    given = {"i": np.int32([0, 1, 2]), "c": np.full(3, 0.1), "n": np.array([1, np.nan, 3])}
    stacked = stack(row(**given), list(given), Normalize="standard")
    i, c, n = values(stacked, "Channels").T
    assert_allclose(i, [-1.224745, 0, 1.224745], atol=1e-6)
    assert_array_equal(c, 0)
    assert_array_equal(n, [-1, np.nan, 1])
    back = split(stacked, Suffix="2")
    for name, data in given.items():
        assert_array_equal(values(back, name + "2"), data, strict=True)


def test_each_normalisation():
    dataset, channels = flow()
    x = channels.reshape(-1, 4)
    stacked = stack(dataset, ["p", "U"])
    back = split(stacked, Suffix="2")
    for properties, expected in [
        ({"Normalize": "standard"}, standardized(x)),
        ({"Normalize": "minmax"}, (x - x.min(axis=0)) / np.ptp(x, axis=0)),
        ({"Normalize": "affine"}, x),
        ({"Scale": 2, "Bias": [1, 2, 3, 4]}, 2 * x + [1, 2, 3, 4]),
        ({"Scale": [1, -2, 3, 4], "Bias": []}, x * [1, -2, 3, 4]),
    ]:
        simple.SetProperties(stacked, **properties)
        assert_allclose(values(stacked, "Channels"), expected, rtol=1e-14, atol=1e-10)
        assert_allclose(values(back, "p2"), x[:, 0], rtol=1e-15)
        assert_allclose(values(back, "U2"), x[:, 1:], rtol=2e-7)


def test_statistics_span_blocks_and_skip_those_without_the_array():
    a, b = np.float32([1, 2, 3]), np.float64([10, 20])
    group = blocks(row(a=a), row(other=a), vtkPolyData(), None, row(a=b))
    stacked = stack(group, "a", Normalize="standard")
    result = [values(output(stacked).GetBlock(i), "Channels") for i in (0, 4)]
    assert_allclose(np.concatenate(result), standardized(np.r_[a, b][:, None])[:, 0])
    assert names(output(stacked).GetBlock(1)) == ["other"]
    (warning,) = report(stacked)["warnings"]
    assert warning.startswith("1 of 3 blocks lack an array")
    back = output(split(stacked, Suffix="2"))
    assert_array_equal(values(back.GetBlock(0), "a2"), a, strict=True)


def test_shared_and_hidden_points_count_once_or_not_at_all():
    a = np.array([1.0, 2, 100, 4, 5, 1e9])
    parts = vtkPartitionedDataSet()
    parts.SetPartition(0, image({"a": a[None, None, :3]}))
    hidden = np.uint8([[[0, 0, 0, 2]]])
    parts.SetPartition(1, image({"a": a[None, None, 2:], "vtkGhostType": hidden}, first=(2, 0, 0)))
    result = output(stack(parts, "a", Normalize="standard")).GetPartition(0)
    assert_allclose(values(result, "Channels"), standardized(a[:5, None])[:3, 0])


def test_an_unstructured_grid_with_nan():
    reader = simple.OpenDataFile(real_file("other/notch_stress.vtk"))
    arrays = ["Nodal Stress-normed", "Nodal Stress"]
    stress = np.column_stack([values(reader, name) for name in arrays])
    assert np.isnan(stress).any()
    stacked = stack(reader, arrays, Normalize="standard")
    assert_allclose(values(stacked, "Channels"), standardized(stress), atol=1e-9)


def test_the_report():
    stacked = stack(flow()[0], ["p", "U"], Normalize="standard", Device="cpu")
    found = report(stacked)
    assert (found["error"], found["device"], found["stages"]) == (None, "cpu", 2)
    assert (found["bytes_copied"], found["bytes_to_device"]) == (60 * 4 * 8, 0)
    assert found["outputs"] == [{"name": "Channels", "association": "point", "components": 4}]


def test_rounded_integers_are_reported():
    stacked = stack(row(big=np.int64([2**53 + 1]), x=[0.5]), ["big", "x"])
    assert "beyond 2^53" in report(stacked)["warnings"][0]


def test_arrays_is_empty_by_default_even_for_an_updated_input():
    producer = source(flow()[0])
    producer.UpdatePipeline()
    assert list(simple.StackChannels(Input=producer).Arrays) == []


@pytest.mark.parametrize(
    ("arrays", "properties", "message"),
    [
        ([], {}, "Arrays is empty"),
        (["a", "q"], {}, 'there is no point array "q"; there are "a", "inf"'),
        (["a", "c"], {}, 'there is no point array "c"; it is cell data'),
        (["a", "a"], {}, 'Arrays names "a" twice'),
        (["text"], {}, '"text" does not hold numbers'),
        (["short"], {}, '"short" has 1 tuples for 2 points'),
        (["a", "inf"], {"Normalize": "minmax"}, '"inf", because it holds an infinite value'),
        (["a"], {"Normalize": "affine", "Scale": [1, 2]}, "2 values for 1 channels"),
        (["a"], {"Normalize": "affine", "Bias": np.nan}, "not finite"),
        (["a"], {"ResultArrayName": "vtkGhostType"}, "for its ghost flags"),
        (["a"], {"Device": "cuda:99"}, "no CUDA device"),
        (["a"], {"Device": "tpu"}, "tpu"),
    ],
)
def test_bad_input(log, arrays, properties, message):
    dataset = row(a=[1.0, 2], inf=[0, np.inf])
    add(dataset, "c", [1.0], CELL)
    dataset.GetPointData().AddArray(array(row(short=[1.0]), "short"))
    text = vtkStringArray()
    text.SetName("text")
    text.SetNumberOfValues(2)
    dataset.GetPointData().AddArray(text)
    assert_refused(stack(dataset, arrays, **properties), log, message)


def test_blocks_must_agree_in_components(log):
    group = blocks(row(a=[1.0, 2]), row(a=[[1.0, 2]]))
    assert_refused(stack(group, "a"), log, '"a" has 1 components in one block and 2 in another')


@pytest.mark.parametrize("normalize", ["none", "standard"])
def test_empty_datasets(normalize):
    empty, nothing = vtkPolyData(), vtkDoubleArray()
    nothing.SetName("a")
    nothing.SetNumberOfComponents(2)
    empty.GetPointData().AddArray(nothing)
    back = split(stack(empty, "a", Normalize=normalize), Suffix="2")
    assert names(back) == ["a", "Channels", "a2"]
    assert array(back, "a2").GetNumberOfComponents() == 2
    assert report(split(stack(blocks(), "a", Normalize=normalize)))["error"] is None


def test_amr_statistics_leave_out_refined_cells():
    reader = simple.EnzoReader(FileNames=[real_file("other/enzo/moving7_0010.hierarchy")], Level=10)
    reader.CellArrayStatus = ["Density"]
    stacked = output(stack(reader, "Density", Normalize="standard", ElementType="float64"))
    visible = []
    for level in range(stacked.GetNumberOfLevels()):
        for index in range(stacked.GetNumberOfDataSets(level)):
            block = stacked.GetDataSet(level, index)
            unrefined = [block.IsCellVisible(i) > 0 for i in range(block.GetNumberOfCells())]
            visible.append(values(block, "Channels", CELL)[unrefined])
    everything = np.concatenate(visible)
    assert len(everything) < stacked.GetNumberOfCells()
    assert_allclose([everything.mean(), everything.std()], [0, 1], atol=1e-12)


def test_a_component_is_chosen_by_its_name():
    dataset, channels = flow()
    stacked = stack(dataset, ["U_Z", "p"])
    assert_array_equal(values(stacked, "Channels"), channels.reshape(-1, 4)[:, [3, 0]])
    assert values(split(stacked), "U_Z").dtype == "float32"
