"""One scaling for a whole run: Statistics, Mask, Unscaled and Scaling."""

import json
import os
from pathlib import Path

import fieldtensor as ft
import numpy as np
import pytest
from helpers import (
    CELL,
    assert_refused,
    blocks,
    flow,
    image,
    output,
    read,
    record_field,
    report,
    row,
    sidecar,
    split,
    stack,
    standardized,
    values,
    write,
)
from numpy.testing import assert_allclose, assert_array_equal
from paraview import simple

pytestmark = pytest.mark.usefixtures("log")

DECAY = np.random.default_rng(4).normal(2, 1, (4, 5)) * 0.5 ** np.arange(3)[:, None, None]
ALL_STEPS = {"Normalize": "standard", "Statistics": "all steps"}


@pytest.fixture
def decay():
    np.save("u.npy", DECAY)
    return read("u.npy", Axes="TYX")


def scaled_like(data, measured):
    return (data - measured.mean()) / measured.std()


def test_all_steps_keep_a_decay(decay):
    stacked = stack(decay, "u", **ALL_STEPS)
    expected = scaled_like(DECAY, DECAY)
    assert_allclose(values(stacked, "Channels"), expected[0].ravel())
    assert write(stacked, Axes="NYX", WriteAllTimeSteps=1)["warnings"] == []
    assert_allclose(np.load("t.npy"), expected)
    assert len(sidecar()["records"]) == 1
    assert_allclose(values(output(split(read("t.npy")), 2), "u"), DECAY[2].ravel())


def test_the_steps_are_measured_once_until_something_changes(decay):
    shifted = simple.Calculator(Input=decay, ResultArrayName="v", Function="u")
    stacked = stack(shifted, "v", **ALL_STEPS)
    reads = []
    decay.GetClientSideObject().AddObserver("EndEvent", lambda *_: reads.append(1))
    for step in (1, 2, 0):
        found = values(output(stacked, step), "Channels")
        assert_allclose(found, scaled_like(DECAY[step], DECAY).ravel())
    assert len(reads) == 3 + 3
    shifted.Function = "u * u"
    assert_allclose(
        values(output(stacked, 1), "Channels"), scaled_like(DECAY[1] ** 2, DECAY**2).ravel()
    )
    stacked.Mask = "time > 0.5"
    assert_allclose(
        values(output(stacked, 0), "Channels"), scaled_like(DECAY[0] ** 2, DECAY[1:] ** 2).ravel()
    )


def test_all_steps_of_data_without_steps():
    dataset, channels = flow()
    stacked = stack(dataset, ["p", "U"], **ALL_STEPS)
    assert_allclose(values(stacked, "Channels"), standardized(channels), atol=1e-10)


def test_a_step_that_cannot_be_measured_ends_the_run(decay):
    stacked = stack(decay, "u", Mask="absent > 0", **ALL_STEPS)
    assert "absent" in report(stacked)["error"]
    stacked.Mask = ""
    assert_allclose(values(output(stacked, 2), "Channels"), scaled_like(DECAY[2], DECAY).ravel())


def test_the_writer_warns_of_a_scaling_for_each_step(log, decay):
    found = write(stack(decay, "u", Normalize="standard"), WriteAllTimeSteps=1)
    assert ["Statistics to all steps" in text for text in found["warnings"]] == [True]
    assert found["bytes_copied"] == DECAY.nbytes
    assert_refused(stack(decay, "u", Scaling="t.npy.json"), log, "has its own scaling")


def solid_flow(association=0):
    rng = np.random.default_rng(8)
    solid = (rng.random((3, 4, 5)) < 0.3).astype("uint8")
    p = np.where(solid, 3e4, rng.normal(1, 2.2, solid.shape))
    return image({"p": p, "solid": solid}, association), p.ravel(), solid.ravel()


@pytest.mark.parametrize("association", [0, CELL])
def test_a_filler_is_not_measured_and_a_mask_is_not_scaled(association):
    dataset, p, solid = solid_flow(association)
    stacked = stack(
        dataset, ["p", "solid"], Normalize="standard", Mask="solid == 0", Unscaled=["solid"]
    )
    found = values(stacked, "Channels", association)
    assert_allclose(found[:, 0], scaled_like(p, p[solid == 0]))
    assert_array_equal(found[:, 1], solid)
    back = split(stacked, Suffix="2")
    assert_array_equal(values(back, "solid2", association), solid, strict=True)
    assert report(stacked)["warnings"] == report(back)["warnings"] == []


def test_a_mask_may_take_derivatives_and_span_blocks():
    a, b = np.float64([0, 0, 1, 3, 6]), np.float64([5, 5, 5, 9])
    stacked = stack(blocks(row(a=a), row(a=b)), "a", Normalize="standard", Mask="ddx(a) > 0")
    kept = np.r_[a[np.gradient(a) > 0], b[np.gradient(b) > 0]]
    assert_allclose(values(output(stacked).GetBlock(1), "Channels"), scaled_like(b, kept))


def test_unscaled_arrays_escape_an_affine():
    stacked = stack(row(a=[1.0], m=[1.0]), ["a", "m"], Normalize="affine", Scale=3, Unscaled="m")
    assert_array_equal(values(stacked, "Channels"), [[3, 1]])


@pytest.mark.parametrize("path", ["s.json", "t.npy.json", "t.npy"])
def test_a_saved_scaling_is_matched_by_name(path):
    dataset, channels = flow()
    ft.Scaling.fit(dataset, ["p", "U"]).save("s.json")
    write(stack(dataset, ["p", "U"], Normalize="standard"))
    later = image({"U": 2 * channels[..., 1:], "p": channels[..., 0], "m": channels[..., 0]})
    stacked = stack(later, ["U_Y", "m", "p"], Scaling=os.path.abspath(path), Unscaled="m")
    p, v = channels[..., 0].ravel(), channels[..., 2].ravel()
    expected = np.column_stack([scaled_like(2 * v, v), p, scaled_like(p, p)])
    assert_allclose(values(stacked, "Channels"), expected, atol=1e-10)
    assert ft.Scaling.load(path) == ft.Scaling.load("s.json")


@pytest.mark.parametrize(
    ("properties", "message"),
    [
        ({"Unscaled": "q"}, 'Unscaled names "q", which is not in Arrays'),
        ({"Mask": "p >"}, "Mask: "),
        ({"Mask": "p > time_mean(p)"}, "Mask sees one step at a time"),
        ({"Mask": "{p, p}"}, "Mask must give one scalar"),
        ({"Mask": "solid > 1"}, 'Mask leaves no sample of "p"'),
        ({"Scaling": "absent.json"}, '"absent.json" as a scaling: No such file'),
        ({"Scaling": "other.json"}, 'the scaling has no channel "p", only "a"'),
        ({"Scaling": "list.json"}, "a JSON object is expected"),
    ],
)
def test_bad_input(log, properties, message):
    ft.Scaling.fit(row(a=[1.0, 2]), "a").save("other.json")
    Path("list.json").write_text("[[1, 0, 0]]")
    assert_refused(stack(solid_flow()[0], "p", Normalize="standard", **properties), log, message)


def plane_flow(w):
    return row(U=np.column_stack([[1.0, 2, 4], [5.0, 6, 5], np.broadcast_to(w, 3)]))


def modelled(stacked, formula):
    return simple.TensorCalculator(Input=stacked, Program=f"Channels = {formula}")


@pytest.mark.parametrize("w", [0.0, 7.0])
@pytest.mark.parametrize("normalize", ["standard", "minmax"])
def test_noise_in_a_constant_channel_is_not_silent(normalize, w):
    stacked = stack(plane_flow(w), "U", Normalize=normalize)
    assert report(split(modelled(stacked, "2 * Channels")))["warnings"] == []
    write(modelled(stacked, "Channels + 0.01"))
    (warning,) = report(split(read("t.npy")))["warnings"]
    assert warning.startswith('"U_Z" was constant')
    assert report(split(read("t.npy"), Channels="V=0:2"))["warnings"] == []
    again = stack(plane_flow([0, 1, 2]), "U", Scaling="t.npy")
    assert report(again)["warnings"] == [warning]


def test_a_range_of_one_is_not_taken_for_a_constant():
    stacked = stack(plane_flow(1.0), "U_Y", Normalize="minmax")
    assert json.loads(record_field(stacked).GetValue(0))["arrays"][0]["constant"] == [False]
    assert report(split(stacked))["warnings"] == []


def test_a_filler_in_a_channel_that_is_otherwise_constant_is_no_noise():
    stacked = stack(row(w=[0.0, 0, 9]), "w", Normalize="standard", Mask="w < 5")
    assert report(split(stacked))["warnings"] == []


def test_probabilities_in_place_of_labels_are_not_rounded_silently():
    stacked = stack(row(label=np.uint8([0, 1, 1, 0])), "label", ElementType="float32")
    assert report(split(stacked))["warnings"] == []
    probable = modelled(stacked, "0.1 + 0.7 * Channels")
    assert "pick its columns in Channels" in report(split(probable))["warnings"][0]
    picked = split(probable, Channels="P=0")
    assert report(picked)["warnings"] == []
    assert_allclose(values(picked, "P"), [0.1, 0.8, 0.8, 0.1], rtol=1e-6)
