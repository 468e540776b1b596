"""The writer, with NumPy and the reader reading what it writes."""

import os
import resource
from pathlib import Path

import numpy as np
import pytest
from helpers import (
    CELL,
    POINT,
    TYPES,
    add,
    assert_same_bits,
    blocks,
    flow,
    image,
    names,
    output,
    random_bits,
    read,
    row,
    sidecar,
    source,
    split,
    stack,
    standardized,
    values,
    write,
)
from numpy.testing import assert_allclose, assert_array_equal
from paraview import simple
from vtkmodules.vtkCommonCore import vtkBitArray
from vtkmodules.vtkCommonDataModel import vtkPartitionedDataSet

pytestmark = pytest.mark.usefixtures("log")


def test_save_data_finds_it():
    z, y, x = np.indices((2, 3, 4))
    simple.SaveData(os.path.abspath("é f.npy"), source(image({"f": x + 10 * y + 100 * z})))
    assert np.load("é f.npy").shape == (1, 1, 2, 3, 4)
    assert np.load("é f.npy")[0, 0, 1, 2, 3] == 123
    assert sorted(os.listdir()) == ["é f.npy", "é f.npy.json"]


@pytest.mark.parametrize("seed", range(len(TYPES)))
def test_every_type_and_any_axes_are_exact(seed):
    rng = np.random.default_rng(seed)
    axes = "".join(rng.permutation(list("NCZYX")))
    data = random_bits(rng, (2, 3, 4, 5), TYPES[seed])
    write(image({"a": data[..., :2], "b": data[..., 2:]}, seed % 2), Axes=axes)
    expected = data[None].transpose(["NZYXC".index(letter) for letter in axes])
    assert np.load("t.npy").shape == expected.shape
    assert_same_bits(np.load("t.npy"), expected)
    assert_same_bits(values(read("t.npy"), "b", seed % 2), data[..., 2:])


@pytest.mark.parametrize("association", [POINT, CELL])
def test_arrays_and_geometry_come_back(association):
    dataset, channels = flow(association)
    dataset.SetExtent([bound + 7 - 5 * (i // 2) for i, bound in enumerate(dataset.GetExtent())])
    dataset.SetOrigin(0.1 + 0.2, -1e-300, 1 / 3)
    dataset.SetSpacing(1e-7, -2, np.pi)
    dataset.SetDirectionMatrix(0.6, -0.8, 0, 0.8, 0.6, 0, 0, 0, 1)
    write(dataset, Arrays=["U", "p"], Axes="ZYXC")
    assert_array_equal(np.load("t.npy"), channels[..., [1, 2, 3, 0]])
    back = output(read("t.npy", Origin=[9, 9, 9]))
    assert names(back, association) == ["U", "p"]
    for name in ("U", "p"):
        assert_same_bits(values(back, name, association), values(dataset, name, association))
    assert back.GetExtent() == dataset.GetExtent()
    assert (back.GetOrigin(), back.GetSpacing()) == (dataset.GetOrigin(), dataset.GetSpacing())
    assert back.GetPoint(7) == dataset.GetPoint(7)


def test_bits_are_written_as_bool():
    dataset, mask = row(x=np.zeros(3)), vtkBitArray()
    mask.SetName("mask")
    for bit in (1, 0, 1):
        mask.InsertNextValue(bit)
    dataset.GetPointData().AddArray(mask)
    write(dataset, Arrays="mask", Axes="X")
    assert_same_bits(np.load("t.npy"), np.array([True, False, True]))
    back = output(read("t.npy")).GetPointData().GetArray("mask")
    assert [back.GetClassName(), *map(back.GetValue, range(3))] == ["vtkBitArray", 1, 0, 1]


def test_rounded_integers_are_reported():
    assert write(row(big=np.int64([2**53]), x=[0.5]))["warnings"] == []
    assert "beyond 2^53" in write(row(big=np.int64([2**53 + 1]), x=[0.5]))["warnings"][0]


def test_empty_arrays_means_the_stacked_array_or_else_all():
    dataset, channels = flow()
    add(dataset, "vtkValidPointMask", np.ones(60, "int8"))
    assert [entry["name"] for entry in write(dataset)["outputs"]] == ["p", "U"]
    write(stack(dataset, ["p", "U"], Normalize="standard"), Axes="ZYXC")
    assert_allclose(np.load("t.npy").reshape(-1, 4), standardized(channels), atol=1e-10)

    np.save("t.npy", np.zeros_like(np.load("t.npy")))  # a model that predicts the mean
    assert_allclose(values(split(read("t.npy")), "p"), channels[..., 0].mean())


@pytest.fixture
def unsteady():
    """Three steps whose statistics differ."""
    tensor = np.random.default_rng(2).normal(size=(3, 4, 5)) * [[[1]], [[10]], [[100]]]
    np.save("u.npy", tensor)
    return simple.TemporalShiftScale(
        Input=read("u.npy", Axes="NYX"), Scale=0.1, PostShift=2
    ), tensor


def test_all_time_steps_keep_their_times_and_statistics(unsteady):
    steps, tensor = unsteady
    write(stack(steps, "u", Normalize="standard"), Axes="YXN", WriteAllTimeSteps=1)
    assert_allclose(np.load("t.npy").reshape(-1, 3), standardized(tensor.transpose(1, 2, 0)))
    reader = read("t.npy")
    assert list(reader.TimestepValues) == list(steps.TimestepValues) == [2, 2.1, 2.2]
    back = split(reader)
    for time, expected in zip(reader.TimestepValues, tensor):
        assert_allclose(values(output(back, time), "u"), expected.ravel())
    write(steps, WriteAllTimeSteps=1)
    assert len(sidecar()["records"]) == 1


def test_writing_all_steps_leaves_the_current_one(unsteady):
    steps, tensor = unsteady
    steps.UpdatePipeline(2.1)
    write(steps, WriteAllTimeSteps=1)
    assert_array_equal(values(steps, "u"), tensor[1].ravel())


def test_single_steps_make_a_series_with_their_times(unsteady):
    steps, tensor = unsteady
    write(steps, "s0.npy", time=2.2, Axes="YX")
    write(steps, "s1.npy", time=2, Axes="YX")
    assert_array_equal(np.load("s0.npy"), tensor[2])
    reader = read("s0.npy", "s1.npy")
    assert list(reader.TimestepValues) == [2, 2.2]
    assert_array_equal(values(output(reader, 2.2), "u"), tensor[2].ravel())


def partitions(data, *boxes):
    parts = vtkPartitionedDataSet()
    for index, (y, x) in enumerate(boxes):
        parts.SetPartition(index, image({"a": data[:, y, x]}, first=(x.start, y.start, 0)))
    return parts


def test_partitions_make_one_tensor():
    data = np.arange(40.0).reshape(2, 4, 5)
    write(partitions(data, np.s_[2:, 1:], np.s_[0:2, 0:], np.s_[1:, 0:2]), Axes="ZYX")
    assert_array_equal(np.load("t.npy"), data)


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def assert_unwritten(log, message, data, **properties):
    before = files()
    assert message in write(data, **properties)["error"]
    assert message in log.GetOutput()
    assert files() == before


def test_a_refusal_leaves_both_files(log, unsteady):
    dataset, _ = flow()
    write(row(old=[1.0]))
    assert_unwritten(log, 'no point array "q"', dataset, Arrays="q")
    assert_unwritten(log, "no arrays of numbers", dataset, AttributeType="Cell Data")
    assert_unwritten(log, "lacks C, but there are 4 channels", dataset, Axes="ZYX")
    assert_unwritten(log, "names the X axis twice", dataset, Axes="CZYXX")
    assert_unwritten(log, "lacks N", unsteady[0], Axes="YX", WriteAllTimeSteps=1)
    assert_unwritten(log, "2 separate images", blocks(dataset, flow()[0]))
    holed = partitions(np.zeros((1, 4, 5)), np.s_[0:2, 0:], np.s_[1:, 0:3])
    assert_unwritten(log, "values for the samples (3..4, 2..3, 0..0)", holed)
    assert_unwritten(log, "absent/t.npy", dataset, path="absent/t.npy")
    dataset.SetOrigin(np.nan, 0, 0)
    assert_unwritten(log, "origin is not finite", dataset)


def test_a_mesh_is_refused(log):
    writer = simple.NumPyTensorWriter(Input=simple.Sphere(), FileName=os.path.abspath("t.npy"))
    writer.UpdatePipeline()
    assert "apply Resample To Image" in log.GetOutput()
    assert files() == {}


def test_a_later_step_that_differs_leaves_both_files(log):
    write(row(old=[1.0]))
    np.save("u0.npy", np.float32([1, 2]))
    np.save("u1.npy", np.float64([0.1, 2]))
    assert_unwritten(log, "time step 1 differs", read("u0.npy", "u1.npy"), WriteAllTimeSteps=1)


@pytest.mark.parametrize(("samples", "culprit"), [(1, 't.npy.json"'), (100, 't.npy"')])
def test_a_full_disk_leaves_both_files(log, samples, culprit):
    write(row(old=[1.0]))
    before = files()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200, limits[1]))
    try:
        error = write(row(a=np.zeros(samples)))["error"]
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert culprit in error
    assert files() == before


def test_a_folder_in_place_of_the_json_file_leaves_the_tensor(log):
    np.save("t.npy", np.ones(3))
    os.mkdir("t.npy.json")
    assert_unwritten(log, "not a regular file", row(a=[1.0]))


def test_replacing_keeps_links_and_permissions():
    write(row(old=[1.0]))
    os.rename("t.npy.json", "kept.json")
    os.symlink("kept.json", "t.npy.json")
    os.chmod("kept.json", 0o640)
    write(row(new=[1.0, 2]))
    assert names(read("t.npy")) == ["new"]
    assert os.path.islink("t.npy.json")
    assert os.stat("kept.json").st_mode & 0o777 == 0o640
    assert sorted(os.listdir()) == ["kept.json", "t.npy", "t.npy.json"]


def test_the_json_file_is_put_back_if_the_tensor_cannot_follow(unsteady):
    write(row(old=[1.0]))
    os.remove("t.npy")
    before = files()

    def take_the_name(*_):
        if len(files()) > len(before):  # the writer has begun
            os.makedirs("t.npy", exist_ok=True)

    unsteady[0].GetClientSideObject().AddObserver("EndEvent", take_the_name)
    assert "Is a directory" in write(unsteady[0], WriteAllTimeSteps=1)["error"]
    assert files() == before


def test_ghost_flags_are_refused_as_the_reader_would(log):
    dataset = row(a=[1.0, 2], vtkGhostType=np.uint8([0, 0]))
    assert_unwritten(log, "for its ghost flags", dataset, Arrays=["a", "vtkGhostType"])
