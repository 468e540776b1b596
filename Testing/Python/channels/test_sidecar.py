"""The JSON file beside a tensor as a stored format."""

import ctypes
import json
import locale
import shutil
from pathlib import Path

import fieldtensor as ft
import numpy as np
import pytest
from helpers import (
    CELL,
    SAMPLES,
    assert_unread,
    names,
    output,
    read,
    report,
    row,
    sidecar,
    split,
    stack,
    values,
    write,
)
from numpy.testing import assert_array_equal
from paraview import simple

pytestmark = pytest.mark.usefixtures("log")

TEXT = (SAMPLES / "sidecar_v1.npy.json").read_text(encoding="utf-8")
TENSOR = np.arange(12, dtype="float32").reshape(2, 2, 1, 3)


def sample(text=TEXT, tensor=TENSOR, **properties):
    np.save("t.npy", tensor)
    Path("t.npy.json").write_bytes(text.encode())
    return read("t.npy", **properties)


@pytest.mark.parametrize(
    "text", [TEXT, "\ufeff" + TEXT.replace("\n", "\r\n")], ids=["as is", "CRLF"]
)
def test_the_sample_of_version_1(text):
    reader = sample(text)
    assert list(reader.TimestepValues) == [0.5, 0.75]
    result = output(split(reader), 0.75)
    assert names(result, CELL) == ["Channels", "label", "T"]
    assert result.GetExtent() == (2, 5, -1, 0, 4, 4)
    assert result.GetPoint(0) == (1.5 + 0.25, 2.5 + 1, 3.5 + 8)
    assert_array_equal(values(result, "T", CELL), [312, 314, 316])
    assert_array_equal(values(result, "label", CELL), np.uint8([9, 10, 11]), strict=True)


def test_the_writer_still_writes_that_sample():
    write(sample(), "again.npy", Arrays=["Channels", "label"], Axes="NCYX", WriteAllTimeSteps=1)
    assert sidecar("again.npy") == json.loads(TEXT)
    assert_array_equal(np.load("again.npy"), TENSOR, strict=True)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2, "axes": 0}, "version 2, but this FieldTensor reads only up to version 1"),
        ({"format": None}, '"format" must be "fieldtensor-npy"'),
        ({"axes": "ZYX"}, "Axes ZYX names 3"),
        ({"axes": " "}, "at least one of Z, Y and X"),
        ({"association": "face"}, '"association" must be'),
        ({"extent": [2, 6, -1, 0, 4, 4]}, "4 samples along x, but the tensor has 3"),
        ({"extent": [2, 5, -1, 0, 4, 2**40]}, '"extent" must be'),
        ({"origin": [0, 0]}, '"origin" must be a list of finite numbers of length 3'),
        ({"spacing": [1, 1, "0,5"]}, '"spacing" must be'),
        ({"spacing": [1, 1, np.inf]}, "not valid JSON"),
        ({"time_values": [0]}, '"time_values" must be'),
        ({"records": []}, '"records" must be'),
        ({"records": json.loads(TEXT)["records"] * 3}, "one for each time step"),
        ({"records": [3]}, "record 0: a JSON object is expected"),
        (
            {"records": [json.loads(TEXT)["records"][0]["arrays"][0]["record"]]},
            "describes 1 channels, but the tensor has 2",
        ),
    ],
)
def test_a_damaged_file_is_refused(log, change, message):
    assert_unread(sample(json.dumps({**json.loads(TEXT), **change})), log, "t.npy.json", message)


@pytest.mark.parametrize("text", ["", TEXT[:200], TEXT + TEXT], ids=["empty", "cut", "twice"])
def test_text_that_is_not_json_is_refused(log, text):
    assert_unread(sample(text), log, "not valid JSON in UTF-8: Line ")


@pytest.mark.parametrize("tensor", [TENSOR.reshape(2, 2, 3, 1), TENSOR.astype("complex64")])
def test_a_file_left_over_from_another_tensor_is_refused(log, tensor):
    assert_unread(sample(tensor=tensor), log, f"of shape {tensor.shape}", "left over")


def test_files_saved_again_are_not_read_with_the_old_record():
    def save(offset):
        np.save("a.npy", np.float64([[0, 2], [0, 4]]) + offset)
        stacked = stack(read("a.npy", Axes="NX"), ["a"], Normalize="standard")
        write(stacked, WriteAllTimeSteps=1)

    save(0)
    reader = read("t.npy")
    back = split(reader)
    assert_array_equal(values(output(back, 0), "a"), [0, 2])
    save(100)
    assert names(output(reader, 1)) == []
    assert "Reload Files" in ft.report(reader)["error"]
    simple.ReloadFiles(reader)
    assert_array_equal(values(output(back, 1), "a"), [100, 104])


def test_values_of_another_type_are_not_rounded():
    reader = sample(tensor=(TENSOR / 8).astype("float16"))
    assert_array_equal(values(reader, "label", CELL), np.float32([3, 4, 5]) / 8, strict=True)
    assert "holds float16" in report(reader)["warnings"][0]


def test_other_axes_are_ignored_with_a_warning():
    assert report(sample(Axes="nchw"))["warnings"] == []
    assert "Axes is ignored" in report(sample(Axes="CZYX"))["warnings"][0]


def test_repeated_times_are_replaced_by_numbers():
    reader = sample(json.dumps({**json.loads(TEXT), "time_values": [1, 1]}))
    assert list(reader.TimestepValues) == [0, 1]
    assert "numbered from 0" in report(reader)["warnings"][0]


@pytest.fixture
def decimal_comma(tmp_path, monkeypatch):
    """Makes a copy of C.utf8 with a decimal comma the locale of both C and C++."""
    if not Path("/usr/lib/locale/C.utf8").exists():
        pytest.skip("needs glibc's C.utf8 locale")
    numeric = Path(shutil.copytree("/usr/lib/locale/C.utf8", tmp_path / "comma")) / "LC_NUMERIC"
    data = numeric.read_bytes()
    numeric.write_bytes(data[:32] + data[32:].replace(b".", b","))
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    cxx = ctypes.CDLL("libstdc++.so.6")
    before = locale.setlocale(locale.LC_ALL)

    def set_global(name):  # std::locale::global(std::locale(name))
        new, old = ctypes.c_void_p(), ctypes.c_void_p()
        cxx._ZNSt6localeC1EPKc(ctypes.byref(new), name)
        cxx._ZNSt6locale6globalERKS_(ctypes.byref(old), ctypes.byref(new))

    set_global(b"comma")
    yield
    set_global(b"C")
    monkeypatch.delenv("LOCPATH")
    locale.setlocale(locale.LC_ALL, before)


def test_a_decimal_comma_changes_nothing(decimal_comma):
    dataset = row(a=[0.5, 2.5, 4.5])
    dataset.SetSpacing(0.125, 1, 1)
    write(stack(dataset, "a", Normalize="minmax"))
    assert sidecar()["spacing"] == [0.125, 1, 1]
    back = output(split(read("t.npy")))
    assert back.GetSpacing() == (0.125, 1, 1)
    assert_array_equal(values(back, "a"), [0.5, 2.5, 4.5])
    assert locale.localeconv()["decimal_point"] == ","


def test_other_properties_are_ignored_with_a_warning():
    same = sample(AttributeType="Cell Data", Origin=[1.5, 2.5, 3.5], Spacing=[0.5, 0.25, 2])
    assert report(same)["warnings"] == []
    write(row(a=[1.0, 2]))
    other = read("t.npy", AttributeType="Cell Data", Origin=[1, 0, 0], Spacing=[2, 2, 2])
    ignored = [text.split(" is ignored")[0] for text in report(other)["warnings"]]
    assert ignored == ["AttributeType", "Origin", "Spacing"]


def test_a_file_that_is_only_touched_is_still_used():
    reader = sample()
    output(reader, 0.5)
    Path("t.npy.json").unlink()
    Path("t.npy.json").write_text(TEXT, encoding="utf-8")
    assert_array_equal(values(output(reader, 0.75), "label", CELL), [9, 10, 11])
