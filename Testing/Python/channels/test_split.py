"""Split Channels, mostly as the inverse of Stack Channels."""

import numpy as np
import pytest
from helpers import (
    CELL,
    POINT,
    TYPES,
    array,
    assert_refused,
    assert_same_bits,
    component_names,
    flow,
    image,
    names,
    output,
    random_bits,
    record_field,
    report,
    row,
    split,
    stack,
    standardized,
    values,
)
from numpy.testing import assert_allclose, assert_array_equal
from paraview import simple
from vtkmodules import vtkCommonCore as core

pytestmark = pytest.mark.usefixtures("log")


@pytest.mark.parametrize("seed", range(len(TYPES)))
def test_a_shared_type_comes_back_bit_for_bit(seed):
    rng = np.random.default_rng(seed)
    association = seed % 2
    shape = (1, 1, *rng.integers(2, 9, 1 + seed % 3))[-3:]
    given = {
        f"a{i}": random_bits(rng, (*shape, rng.integers(1, 11)), TYPES[seed]) for i in range(3)
    }
    stacked = stack(image(given, association), list(given))
    joined = np.concatenate(list(given.values()), axis=-1)
    assert_same_bits(values(stacked, "Channels", association), joined)
    back = split(stacked, Suffix="_back")
    for name, data in given.items():
        assert_same_bits(values(back, name + "_back", association), data)
        assert array(back, name + "_back", association).GetNumberOfComponents() == data.shape[-1]


@pytest.mark.parametrize("normalize", ["none", "standard", "minmax"])
def test_mixed_integers_come_back(normalize):
    rng = np.random.default_rng(1)
    given = {dtype: random_bits(rng, (2, 3, 4, 2), dtype) for dtype in TYPES[:6]}
    back = split(stack(image(given), list(given), Normalize=normalize), Suffix="2")
    for name, data in given.items():
        assert_same_bits(values(back, name + "2"), data)


@pytest.mark.parametrize("normalize", ["none", "standard"])
def test_types_that_only_vtk_tells_apart(normalize):
    dataset = row(x=np.zeros(11))
    kinds = [core.vtkBitArray, core.vtkIdTypeArray, core.vtkCharArray, core.vtkLongArray]
    pattern = [1, 0, 0, 1, 1, 1, 0, 1, 0, 0, 1]
    for kind in kinds:
        given = kind()
        given.SetName(kind.__name__)
        for value in pattern:
            given.InsertNextTuple1(value)
        dataset.GetPointData().AddArray(given)
    back = split(stack(dataset, names(dataset), Normalize=normalize), Suffix="2")
    for kind in kinds:
        restored = array(back, kind.__name__ + "2")
        assert restored.GetDataType() == kind().GetDataType()
        assert [restored.GetTuple1(i) for i in range(restored.GetNumberOfTuples())] == pattern


def test_without_a_record_each_channel_is_a_scalar():
    data = np.arange(12, dtype="int16").reshape(3, 4)
    result = split(row(T=data), Array="T")
    assert names(result) == ["T", "T_0", "T_1", "T_2", "T_3"]
    assert_array_equal(values(result, "T_2"), data[:, 2], strict=True)


def test_a_planar_array():
    planar = core.vtkSOADataArrayTemplate["float32"]()
    planar.SetName("V")
    planar.SetNumberOfComponents(3)
    planar.SetNumberOfTuples(2)
    for i in range(6):
        planar.SetComponent(i // 3, i % 3, i)
    dataset = row(x=[0.0, 0])
    dataset.GetPointData().AddArray(planar)
    assert_array_equal(values(split(dataset, Array="V", Channels="w=2,0"), "w"), [[2, 0], [5, 3]])
    assert_array_equal(values(stack(dataset, "V"), "Channels"), [[0, 1, 2], [3, 4, 5]])


@pytest.mark.parametrize("association", [POINT, CELL])
def test_channels_picks_columns_and_undoes_their_normalisation(association):
    dataset, channels = flow(association)
    x = channels.reshape(-1, 4)
    stacked = stack(dataset, ["p", "U"], Normalize="standard", ElementType="float32")
    picked = split(stacked, Channels="q=0; V=1:4", Suffix="!")
    assert names(picked, association) == ["p", "U", "Channels", "q!", "V!"]
    assert_allclose(values(picked, "q!", association), x[:, 0], rtol=0, atol=1e-5)
    assert_allclose(values(picked, "V!", association), x[:, 1:], atol=1e-6)
    picked.Denormalize = 0
    assert_allclose(values(picked, "V!", association), standardized(x)[:, 1:], atol=1e-6)


def test_integers_that_stay_normalised_are_not_rounded():
    stacked = stack(row(i=np.uint8([0, 1, 4])), "i", Normalize="minmax")
    assert_array_equal(values(split(stacked, Denormalize=0), "i"), [0, 0.25, 1])


def test_the_record_outlives_the_values():
    dataset, channels = flow()
    array(dataset, "U").SetComponentName(1, "θ")
    stacked = stack(dataset, ["U"], Normalize="standard")
    model = simple.Calculator(Input=stacked, ResultArrayName="Channels", Function="-Channels")
    back = split(model, Suffix="_pred")
    u = channels.reshape(-1, 4)[:, 1:]
    assert_allclose(values(back, "U_pred"), 2 * u.mean(axis=0) - u, atol=1e-5)
    assert values(back, "U_pred").dtype == "float32"
    assert component_names(array(back, "U_pred")) == [None, "θ", None]


def test_a_slice_keeps_every_channel():
    dataset, channels = flow()
    dataset.GetPointData().SetActiveScalars("p")
    cut = simple.Slice(Input=stack(dataset, ["p", "U"], Normalize="standard"))
    cut.SliceType.Origin = [1.5, 0, 0]
    back = split(cut, Suffix="2")
    expected = channels[:, :, 1:3, 1:].mean(axis=2).reshape(-1, 3)
    assert_allclose(values(back, "U2"), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("normalize", "denormalize", "warnings"), [("minmax", 1, 1), ("minmax", 0, 0), ("none", 1, 0)]
)
def test_a_lost_normalisation_is_not_silent(normalize, denormalize, warnings):
    line = simple.PlotOverLine(Input=stack(flow()[0], ["p", "U"], Normalize=normalize))
    found = report(split(line, Channels="q=0", Denormalize=denormalize))["warnings"]
    assert ["stay normalised" in text for text in found] == [True] * warnings


def test_the_record_follows_an_array_from_points_to_cells():
    stacked = stack(row(a=[1.0, 3, 9]), "a", Normalize="standard")
    back = split(simple.PointDatatoCellData(Input=stacked), Suffix="2")
    assert_allclose(values(back, "a2", CELL), [2, 6])


def test_a_record_left_on_points_does_not_outlive_a_new_one_on_cells():
    cells = simple.PointDatatoCellData(Input=stack(row(a=[0.0, 2, 4]), "a", Normalize="minmax"))
    assert record_field(cells) is not None
    again = stack(cells, "a", Normalize="standard")
    assert record_field(again) is None
    assert_allclose(values(split(again, Suffix="2"), "a2", CELL), [1, 3])


def test_a_stack_of_a_stack_under_one_name_unwinds():
    inner = stack(row(a=[1.0, 5], b=[2.0, 0]), "a", Normalize="minmax")
    outer = stack(inner, ["b", "Channels"], Normalize="standard")
    assert_array_equal(values(split(split(outer), Suffix="2"), "a2"), [1, 5])


def test_replacing_a_stacked_array_drops_its_record():
    stacked = stack(row(a=[1.0, 5]), "a", Normalize="minmax")
    replaced = split(stacked, Channels="Channels=0")
    again = output(split(replaced, Channels="b=0"))
    assert_array_equal(values(again, "b"), [1, 5])


@pytest.mark.parametrize(
    ("properties", "message"),
    [
        ({"Array": "absent"}, 'there is no point array "absent"'),
        ({"Channels": "a=0; b=2"}, "2"),
        ({"Channels": "a=0; a=1"}, '"a"'),
        ({"Channels": "a"}, "="),
        ({"Device": "cuda:99", "Denormalize": 0}, "no CUDA device"),
        ({}, "the scale of channel 1 is zero"),
    ],
)
def test_bad_input(log, properties, message):
    stacked = stack(row(x=[[1.0, 2]]), "x", Normalize="affine", Scale=[1, 0])
    assert_refused(split(stacked, **properties), log, message)


def test_components_of_one_name_are_refused(log):
    dataset = row(V=[[1.0, 2]])
    for component in (0, 1):
        array(dataset, "V").SetComponentName(component, "r")
    assert_refused(split(dataset, Array="V"), log, 'both be named "V_r"')
