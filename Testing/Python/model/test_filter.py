"""The ApplyModel proxy in a pipeline."""

import os

import fieldtensor as ft
import numpy as np
import pytest
from images import field, image_of, names, noise, outer_bounds
from networks import Network, free, own_answer
from numpy.testing import assert_allclose, assert_array_equal
from paraview import simple
from pipelines import output, source
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline

U = noise(3, 6, 12, 42)


def test_every_step_comes_back_in_its_units(log):
    steps = 300 + noise(3, 1, 20, 40) * np.float32([4, 2, 1]).reshape(3, 1, 1, 1)
    np.save("T.npy", steps)
    run = simple.NumPyTensorReader(FileName="T.npy", Axes="TCYX")
    stacked = simple.StackChannels(run, Arrays="T", Normalize="standard", Statistics="all steps")
    simple.SaveData("training.npy", stacked, WriteAllTimeSteps=1)
    path = free(1, 2).conv(1, 1).save()
    applied = simple.ApplyModel(run, Model=path, Arrays="T", Scaling="training.npy", TileSize=16)
    # A stacked array keeps its record, so that its answer can be split.
    again = simple.ApplyModel(stacked, Model=path, Arrays="Channels")
    split = simple.SplitChannels(again, Array="Channels_pred", Suffix="_pred")
    mean, deviation = steps.mean(dtype="f8"), steps.std(dtype="f8")
    expected = own_answer(path, np.float32((steps - mean) / deviation)) * deviation + mean
    for step in (2, 0, 1):
        for proxy in (applied, split):
            assert_allclose(field(output(proxy, step), "T_pred")[:, 0], expected[step], atol=1e-4)
    assert ft.report(applied)["outputs"] == [
        {"name": "T_pred", "association": "point", "components": 1}
    ]
    assert log.GetOutput() == ""


def test_the_seam_warning_reaches_the_log_and_its_advice_ends_it(log):
    path = free(3).conv(3, 2, reach=4).save()
    applied = simple.ApplyModel(source(image_of(U=U)), Model=path, Arrays="U", Outputs="a=1; b=0")
    applied.TileSize, applied.Halo = [24, 0, 0], 2
    applied.UpdatePipeline()
    assert "reaches at least 4 samples" in log.GetOutput()
    applied.Halo = 4
    assert_allclose(field(output(applied), "a_pred"), own_answer(path, U[None])[:, 1], atol=1e-6)
    assert ft.report(applied)["warnings"] == []


@pytest.mark.parametrize("cells", [False, True])
@pytest.mark.parametrize(
    "network",
    [free(3).enlarge(2), free(3).pool(3), Network(None, 3, 6, 12, 42).pool(2)],
    ids=["finer", "coarser", "fixed"],
)
def test_the_pipeline_is_told_of_a_new_image(log, cells, network):
    np.save("U.npy", U)
    kind = "Cell Data" if cells else "Point Data"
    reader = simple.NumPyTensorReader(FileName="U.npy", Axes="CZYX", AttributeType=kind)
    reader.Origin, reader.Spacing = [1, 2, 3], [2, 0.5, 1]
    applied = simple.ApplyModel(reader, Model=network.save(), Arrays="U")
    applied.UpdatePipelineInformation()
    told = applied.GetClientSideObject().GetOutputInformation(0)
    announced = told.Get(Pipeline.WHOLE_EXTENT()), told.Get(output(reader).SPACING())
    simple.SaveData("answer.npy", applied)
    assert_array_equal(np.load("answer.npy"), own_answer("model.onnx", U[None]))
    image = output(applied)
    assert (image.GetExtent(), image.GetSpacing()) == announced
    assert_allclose(outer_bounds(image, cells), outer_bounds(output(reader), cells))
    applied.Model = free(3).add("Neg").save("same.onnx")
    assert_array_equal(field(output(applied), "U_pred", cells), -U)
    assert log.GetOutput() == ""


def test_patches_of_14_are_not_announced_as_patches_of_16(log):
    values, path = noise(1, 1, 112, 224), free(1, 2).pool(14).save()
    np.save("a.npy", values)
    reader = simple.NumPyTensorReader(FileName="a.npy", Axes="CZYX")
    applied = simple.ApplyModel(reader, Model=path, Arrays="a")
    applied.UpdatePipelineInformation()
    told = applied.GetClientSideObject().GetOutputInformation(0)
    assert told.Get(Pipeline.WHOLE_EXTENT()) == (0, 15, 0, 7, 0, 0)
    assert_array_equal(field(output(applied), "a_pred"), own_answer(path, values))
    assert log.GetOutput() == ""


def test_a_new_image_at_every_step(log):
    np.save("U.npy", np.stack([U, 2 * U, 3 * U]))
    reader = simple.NumPyTensorReader(FileName="U.npy", Axes="TCZYX")
    applied = simple.ApplyModel(reader, Model=free(3).enlarge(2).save(), Arrays="U")
    part = simple.ExtractSubset(applied, VOI=[80, 83, 0, 23, 0, 11])
    for step in (2, 1):
        expected = own_answer("model.onnx", (step + 1) * U[None])[0, ..., 80:]
        assert_array_equal(field(output(part, step), "U_pred"), expected)
    assert log.GetOutput() == ""


@pytest.mark.parametrize(
    ("properties", "words"),
    [
        ({"Model": ""}, "choose an .onnx file"),
        ({"Arrays": []}, "Arrays is empty"),
        ({"Arrays": "U_X"}, "takes (?, 3, ?, ?, ?) as NCZYX"),
        ({"Axes": "NCYX"}, "Axes NCYX names 4 axes"),
        ({"Outputs": "a=5"}, "Outputs: "),
        ({"Scaling": "absent.json"}, "as a scaling"),
        ({"TileSize": [8, 8]}, "TileSize has 2 values"),
        ({"TileSize": -8}, "TileSize is -8"),
        ({"Device": "tpu"}, "tpu"),
        ({"Outputs": "vtkGhostType=0", "Suffix": ""}, "ghost flags"),
    ],
)
def test_after_a_fault_the_input_passes_through(log, properties, words):
    given = {"Model": free(3).enlarge(2).save(), "Arrays": "U", **properties}
    applied = simple.ApplyModel(source(image_of(U=U)), **given)
    assert names(output(applied)) == ["U"]
    assert_array_equal(field(output(applied), "U"), U)
    assert words in ft.report(applied)["error"] and words in log.GetOutput()


def test_without_the_runtime_it_says_what_to_install(log, monkeypatch):
    monkeypatch.setenv("FIELDTENSOR_ONNXRUNTIME", os.getcwd())
    applied = simple.ApplyModel(source(image_of(U=U)), Model="model.onnx", Arrays="U")
    assert names(output(applied)) == ["U"]
    assert "pip install -U onnxruntime" in log.GetOutput()


def test_progress_and_abort(log):
    path = free(3).conv(3, 3).save()
    applied = simple.ApplyModel(source(image_of(U=U)), Model=path, Arrays="U", TileSize=10, Halo=1)
    algorithm, shown = applied.GetClientSideObject(), []
    algorithm.AddObserver("ProgressEvent", lambda *_: shown.append(algorithm.GetProgress()))
    applied.UpdatePipeline()
    assert len(set(shown)) > 8 and shown == sorted(shown)

    def abort(*_):
        if algorithm.GetProgress() > 0.3:
            algorithm.SetAbortExecuteAndUpdateTime()

    shown.clear()
    algorithm.AddObserver("ProgressEvent", abort)
    applied.Suffix = "_next"
    assert "U_next" not in names(output(applied))
    assert "aborted" in ft.report(applied)["error"]
    assert max(each for each in shown if each < 1) < 0.5


def test_a_state_file_keeps_every_property(log):
    np.save("U.npy", U)
    reader = simple.NumPyTensorReader(FileName=os.path.abspath("U.npy"), Axes="CZYX")
    path = free(3, 2).conv(3, 2).save()
    properties = {"Axes": "NCZX", "Outputs": "v=0:2", "Suffix": "'", "TileSize": [8, 0, 0]}
    applied = simple.ApplyModel(reader, Model=path, Arrays="U", Halo=1, **properties)
    simple.RenameSource("applied", applied)
    simple.SaveState("state.pvsm")
    simple.Delete(applied)
    simple.Delete(reader)
    simple.servermanager.LoadState("state.pvsm")
    expected = own_answer(path, np.moveaxis(U, 2, 0).copy())
    found = field(output(simple.FindSource("applied")), "v'")
    assert_allclose(found, np.moveaxis(expected, 0, 2), atol=1e-6)
