"""The reader on files that NumPy wrote, with no JSON file."""

import os
from pathlib import Path

import numpy as np
import pytest
from fixtures import real_file
from helpers import (
    CELL,
    TYPES,
    array,
    assert_same_bits,
    assert_unread,
    component_names,
    names,
    output,
    random_bits,
    read,
    report,
    values,
)
from numpy.testing import assert_array_equal
from paraview import simple

pytestmark = pytest.mark.usefixtures("log")


def counting(*shape):
    return np.arange(np.prod(shape), dtype="float32").reshape(shape)


def saved(tensor, path="t.npy"):
    np.save(path, tensor)
    return path


def as_tuples(tensor, axes):
    """What VTK holds of a tensor without N: (samples, channels), or samples alone."""
    ordered = tensor.transpose([axes.index(letter) for letter in "ZYXC" if letter in axes])
    return ordered.reshape(-1, ordered.shape[-1]) if "C" in axes else ordered.ravel()


def test_file_open_finds_it():
    z, y, x = np.indices((10, 11, 12))
    reader = simple.OpenDataFile(os.path.abspath(saved(x + 100 * y + 10000 * z, "é f.v2.npy")))
    assert reader.GetXMLName() == "NumPyTensorReader"
    reader.Origin, reader.Spacing = [1, 2, 3], [0.5, 0.25, 2]
    point = output(reader).FindPoint((1 + 3 * 0.5, 2 + 2 * 0.25, 3 + 1 * 2))
    assert values(reader, "é f.v2")[point] == 10203
    assert output(reader).GetPointData().GetScalars().GetName() == "é f.v2"
    assert list(reader.TimestepValues) == []


@pytest.mark.parametrize("seed", range(len(TYPES)))
def test_types_orders_and_format_versions(seed):
    rng = np.random.default_rng(seed)
    axes = "".join(rng.permutation(list("ZYXC")))
    tensor = random_bits(rng, (2, 3, 4, 5), TYPES[seed])
    stored = tensor.byteswap().view(tensor.dtype.newbyteorder()) if seed % 2 else tensor
    with open("t.npy", "wb") as file:
        ordered = np.asfortranarray(stored) if seed % 4 > 1 else stored
        np.lib.format.write_array(file, ordered, version=(1 + seed % 3, 0))
    assert_same_bits(values(read("t.npy", Axes=axes), "t"), as_tuples(tensor, axes))


def test_bool_float16_and_complex_lose_nothing():
    halves = np.arange(2**16, dtype="uint16").view("float16")
    assert_array_equal(values(read(saved(halves)), "t"), halves.astype("float32"), strict=True)
    assert_same_bits(values(read(saved(np.array([True, False]))), "t"), np.uint8([1, 0]))
    reader = read(saved(np.complex64([[1 + 2j, 3 + 4j]])), Axes="XC")
    assert_same_bits(values(reader, "t"), np.float32([1, 2, 3, 4]))
    assert component_names(array(reader, "t")) == ["real_0", "imag_0", "real_1", "imag_1"]


@pytest.mark.parametrize(
    ("shape", "axes", "dimensions"),
    [
        ((7,), "X", (7, 1, 1)),
        ((3, 20), "YX", (20, 3, 1)),
        ((1, 1, 3, 4), "YX", (4, 3, 1)),
        ((3, 10, 11), "CYX", (11, 10, 1)),
        ((10, 11, 9), "YXC", (11, 10, 1)),
        ((1, 2, 10, 11, 12), "CZYX", (12, 11, 10)),
        ((10, 11, 12, 2), "ZYXC", (12, 11, 10)),
    ],
)
def test_clear_shapes(log, shape, axes, dimensions):
    reader = read(saved(counting(*shape)))
    assert output(reader).GetDimensions() == dimensions
    assert_array_equal(values(reader, "t"), as_tuples(counting(*shape[-len(axes) :]), axes))
    assert (f"taken as channels, as with Axes {axes}" in log.GetOutput()) == ("C" in axes)


@pytest.mark.parametrize(
    ("shape", "axes"),
    [((2, 3, 10), "ZYX"), ((10, 3, 10), "CYX"), ((10,) * 4, "ZYXC"), ((2, 3, 10, 10, 10), "NCZYX")],
)
def test_unclear_shapes_need_axes(log, shape, axes):
    reader = read(saved(counting(*shape)))
    assert log.GetOutput() == ""  # not before the user could set Axes
    assert_unread(reader, log, str(shape), axes)
    reader.Axes = axes
    assert report(reader)["error"] is None
    assert names(reader) == ["t"]


@pytest.mark.parametrize(
    ("tensor", "axes", "message"),
    [
        (np.array([{}, 1], dtype=object), "", "object"),
        (np.zeros(2, "i4,f4"), "", "structured"),
        (np.zeros((4, 0)), "", "empty"),
        (np.zeros((2, 3)), "ZYX", "(2, 3)"),
        (np.zeros((2, 3)), "YQ", "Q"),
    ],
)
def test_refusals(log, tensor, axes, message):
    assert_unread(read(saved(tensor), Axes=axes), log, message, "t.npy")


def test_a_truncated_or_missing_file_leaves_no_old_data(log):
    reader = read(saved(counting(4, 5)))
    assert names(reader) == ["t"]
    Path("cut.npy").write_bytes(Path("t.npy").read_bytes()[:-1])
    reader.FileName = os.path.abspath("cut.npy")
    assert_unread(reader, log, "truncated")
    assert_unread(read("absent.npy"), log, "absent.npy")


def test_cell_data():
    reader = read(saved(counting(3, 4)), AttributeType="Cell Data")
    assert output(reader).GetExtent() == (0, 4, 0, 3, 0, 0)
    assert_array_equal(values(reader, "t", CELL), np.arange(12))


def test_n_and_files_are_time_steps():
    tensor = counting(4, 2, 3)
    paths = [os.path.abspath(saved(tensor[2 * i : 2 * i + 2], f"u_{i:02}.npy")) for i in (0, 1)]
    reader = simple.OpenDataFile(paths, Axes="NYX")
    reader.UpdatePipelineInformation()
    assert list(reader.TimestepValues) == [0, 1, 2, 3]
    for time, step in [(3, 3), (0, 0), (2, 2), (1.5, 1), (-4, 0), (9, 3)]:
        assert_array_equal(values(output(reader, time), "u"), tensor[step].ravel())


def test_a_series_must_keep_its_shape(log):
    reader = read(saved(counting(2, 3), "u0.npy"), saved(counting(3, 2), "u1.npy"))
    assert_unread(reader, log, 'u1.npy" differs from')


@pytest.mark.parametrize(
    ("association", "extent", "part"),
    [
        ("Point Data", (1, 3, 2, 2, 0, 1), np.s_[0:2, 2:3, 1:4]),
        ("Cell Data", (1, 3, 2, 4, 0, 1), np.s_[0:1, 2:4, 1:3]),
        ("Cell Data", (0, 5, 4, 4, 1, 1), np.s_[1:2, 3:4, 0:5]),
    ],
)
def test_a_sub_extent_reads_only_its_part(association, extent, part):
    tensor = counting(3, 4, 5, 2)
    algorithm = read(saved(tensor), Axes="ZYXC", AttributeType=association).GetClientSideObject()
    algorithm.UpdateExtent(extent)
    result = algorithm.GetOutputDataObject(0)
    assert result.GetExtent() == extent
    assert_array_equal(values(result, "t", association == "Cell Data"), tensor[part].reshape(-1, 2))


@pytest.mark.parametrize(
    ("name", "axes", "reading"),
    [
        ("input_sample", "", "YX"),
        ("zero_amplitudes_rho1", "", "YX"),
        ("example_f64_big_endian_fortran", "ZYX", "ZYX"),
        ("chessboard_RGB_U8", "", "YXC"),
    ],
)
def test_published_files(name, axes, reading):
    path = real_file(f"npy/{name}.npy")
    expected = as_tuples(np.load(path), reading)
    if np.iscomplexobj(expected):
        expected = np.stack([expected.real, expected.imag], axis=-1)
    assert_array_equal(values(read(path, Axes=axes), name), expected)


@pytest.mark.parametrize(
    ("name", "message"),
    [("input_sample_predict_exact", "empty"), ("example_f64_big_endian_fortran", "(2, 3, 4)")],
)
def test_published_files_that_are_refused(log, name, message):
    assert_unread(read(real_file(f"npy/{name}.npy")), log, message)


def test_bytes_after_the_array_are_not_silent():
    with open("t.npy", "wb") as file:
        np.save(file, counting(2, 3))
        np.save(file, counting(2, 3) + 9)
    reader = read("t.npy")
    assert_array_equal(values(reader, "t"), np.arange(6))
    assert "152 bytes longer than its header says" in report(reader)["warnings"][0]


@pytest.mark.parametrize("order", ["C", "F"])
def test_a_batch_of_runs(log, order):
    tensor = counting(3, 2, 5, 4, 2)
    reader = read(saved(np.asarray(tensor, order=order)), Axes="BTXYC", Sample=2)
    assert list(reader.TimestepValues) == [0, 1]
    assert output(reader).GetDimensions() == (5, 4, 1)
    assert_array_equal(values(output(reader, 1), "t"), as_tuples(tensor[2, 1], "XYC"))
    assert report(reader)["warnings"] == []
    reader.Sample = 3
    assert_unread(reader, log, "Sample is 3, but the B axis has 3 entries")
    reader.Axes = "NTXYC"
    assert_unread(reader, log, "a batch is B")
    reader.Axes = "TZXYC"
    assert "Sample is ignored" in report(reader)["warnings"][0]


@pytest.mark.parametrize("order", ["C", "F"])
def test_two_last_axes_of_three_are_a_matrix(log, order):
    tensor = counting(4, 5, 3, 3)
    reader = read(saved(np.asarray(tensor, order=order)))
    assert_unread(reader, log, "YX for a 3x3 matrix")
    reader.Axes = "YX"
    assert_array_equal(values(reader, "t"), tensor.reshape(20, 9))
