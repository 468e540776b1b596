"""The channel record as a stored format."""

import json
import os

import numpy as np
import pytest
from helpers import (
    SAMPLES,
    array,
    assert_refused,
    assert_same_bits,
    blocks,
    component_names,
    flow,
    names,
    output,
    record_field,
    report,
    row,
    split,
    stack,
    values,
    write,
)
from numpy.testing import assert_array_equal
from paraview import simple

pytestmark = pytest.mark.usefixtures("log")

ODD_NAMES = ['say "hi" \\', "<b>&amp;</b>", "Δp é", "%s $(x) */", "two\nlines", " "]


def saved_and_loaded(proxy, path, **properties):
    # With Debian 12's current libexpat, ParaView 5.11 cannot read the default, appended data.
    simple.SaveData(os.path.abspath(path), proxy, **{"DataMode": "Binary", **properties})
    return simple.OpenDataFile(os.path.abspath(path))


@pytest.mark.parametrize(
    ("path", "properties"),
    [("a.vti", {}), ("a.vti", {"DataMode": "Ascii"}), ("a.pvti", {}), ("a.vtm", {})],
)
def test_it_survives_saving(path, properties):
    dataset, _ = flow()
    array(dataset, "U").SetComponentName(0, "r")
    stacked = stack(
        blocks(dataset) if path == "a.vtm" else dataset, ["p", "U"], Normalize="standard"
    )
    loaded = saved_and_loaded(stacked, path, ChooseArraysToWrite=0, **properties)
    direct, back = (output(split(proxy, Suffix="2")) for proxy in (stacked, loaded))
    if path == "a.vtm":
        direct, back = direct.GetBlock(0), back.GetBlock(0)
    assert record_field(back).GetValue(0) == record_field(direct).GetValue(0)
    assert_same_bits(values(back, "p2"), values(direct, "p2"))
    assert_same_bits(values(back, "U2"), values(dataset, "U"))
    assert component_names(array(back, "U2")) == ["r", None, None]


def test_it_keeps_any_name():
    given = {name: np.float32([i, 2 * i]) for i, name in enumerate(ODD_NAMES)}
    stacked = output(stack(row(**given), ODD_NAMES))
    # VTK's own writer cannot save such names, so only the record holds them.
    alone = row(Channels=values(stacked, "Channels"))
    alone.GetFieldData().AddArray(record_field(stacked))
    back = split(saved_and_loaded(stack(alone, "Channels", ResultArrayName="x"), "a.vti"))
    for name, data in given.items():
        assert_same_bits(values(back, name), data)


def test_the_affine_is_exact():
    scale = [0.1 + 0.2, 1 / 3, 5e-324, -1.7976931348623157e308]
    stacked = stack(row(a=np.zeros((1, 4))), "a", Normalize="affine", Scale=scale, Bias=np.pi)
    again = stack(stacked, "Channels", ResultArrayName="outer")  # reads it and writes it again
    (outer,) = json.loads(record_field(again, "outer").GetValue(0))["arrays"]
    (entry,) = outer["record"]["arrays"]
    assert (entry["scale"], entry["bias"]) == (scale, [np.pi] * 4)


def test_the_sample_of_version_1():
    reader = simple.OpenDataFile(str(SAMPLES / "record_v1.vti"))
    back = split(reader)
    assert names(back) == ["Channels", "p", "V"]
    assert_array_equal(values(back, "p"), np.float64([100, 102, 104]), strict=True)
    assert_array_equal(values(back, "V"), np.int16([[0, 7], [4, 7], [8, 7]]), strict=True)
    assert component_names(array(back, "V")) == ["r", "θ"]
    today = stack(back, ["p", "V"], Normalize="minmax")
    assert json.loads(record_field(today).GetValue(0)) == json.loads(
        record_field(reader).GetValue(0)
    )


def with_record(change, channels=2):
    dataset = row(Channels=np.zeros((1, channels)))
    field = record_field(stack(row(a=[1.0], b=[2.0]), ["a", "b"]))
    field.SetValue(0, change(field.GetValue(0)))
    dataset.GetFieldData().AddArray(field)
    return dataset


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            '"version":1',
            '"version":2',
            "version 2, but this FieldTensor reads only up to version 1",
        ),
        ('"version":1}', '"version":1', "not valid JSON"),
        ("fieldtensor-channels", "other", '"format" must be "fieldtensor-channels"'),
        ('"scale":[1.0]', '"scale":[NaN]', "not valid JSON"),
        ('"scale":[1.0]', '"scale":["1"]', '"scale" must be a list of finite numbers of length 1'),
        ('"components":1', '"components":2000000000', "of length 2000000000"),
        ('"components":1', '"components":-1', '"components" must be a whole number above 0'),
        ('"center"', '"centre"', 'array 0 of the record: "center" is missing'),
        ('"float64"', '"complex64"', '"dtype" must be the name of a real type'),
        ('"name":"b"', '"name":"a"', 'lists "a" twice'),
        ('"name":"a"', '"name":"a\\u0000b"', '"name" must be a text'),
        pytest.param("[1.0]", "[" * 5000 + "]" * 5000, "nested too deeply", id="deep"),
    ],
)
def test_a_damaged_record_is_refused(log, old, new, message):
    assert_refused(split(with_record(lambda text: text.replace(old, new))), log, message)


def test_a_record_of_another_channel_count(log):
    dataset = with_record(str, channels=3)
    message = "it describes 2 channels, but the array has 3"
    assert_refused(split(dataset), log, message)
    assert report(split(dataset, Channels="c=2", Denormalize=0))["error"] is None
    assert message in write(dataset)["warnings"][0]
    assert np.load("t.npy").shape == (1, 3, 1, 1, 1)
