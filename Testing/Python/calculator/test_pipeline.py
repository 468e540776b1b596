"""Time, and what filters downstream may ask for."""

import fieldtensor
import numpy as np
import pytest
from paraview import simple
from support import calculate, calculator, image, noise, output, part_of, points

pytestmark = pytest.mark.usefixtures("log")


def test_time_on_a_static_input():
    first = calculator(image((2, 1, 1), f=np.array([1.0, 2])), "g = f * time")
    second = calculator(first, "h = g + time")
    for time in (0, 2.5, 0, -4):
        second.UpdatePipeline(time)
        out = second.GetClientSideObject().GetOutputDataObject(0)
        assert points(out, "h").tolist() == [2 * time, 3 * time]


def test_time_is_that_of_the_step_and_compiles_nothing_new():
    steps = simple.TimeSource()
    proxy = calculator(steps, "time + 0 * coordsX", CPUEngine="compiled")
    sources = set()
    for time in steps.TimestepValues[1:4]:
        proxy.UpdatePipeline(time + 0.01)
        out = proxy.GetClientSideObject().GetOutputDataObject(0)
        given = steps.GetClientSideObject().GetOutputDataObject(0)
        assert set(points(out, "Result")) == {given.GetInformation().Get(given.DATA_TIME_STEP())}
        proxy.UpdatePropertyInformation()
        sources.add(proxy.GetPropertyValue("GeneratedCode"))
    assert len(sources) == 1 and sources.pop()


def test_a_program_without_time_does_not_run_for_a_new_time():
    proxy = calculator(image((2, 1, 1), f=noise(2)), "-f # no time here")
    result = output(proxy).GetPointData().GetArray("Result")
    proxy.UpdatePipeline(3)
    assert output(proxy).GetPointData().GetArray("Result") is result


def wavelet():
    return simple.Wavelet(WholeExtent=[0, 9, 0, 8, 0, 7])


def test_a_subset_downstream_changes_neither_reductions_nor_borders():
    program = "laplacian(RTData) + at(RTData, 2) - field_mean(RTData)"
    extent = [2, 5, 3, 3, 0, 4]
    subset = simple.ExtractSubset(Input=simple.TensorCalculator(Input=wavelet(), Program=program))
    subset.VOI = extent
    subset.Input.Input.WholeExtent = [0, 9, 0, 8, 0, 8]  # so that the source runs for the subset
    ours = points(output(subset), "Result")
    whole = calculate(simple.Wavelet(WholeExtent=[0, 9, 0, 8, 0, 8]), program)[0]
    assert np.array_equal(ours, points(part_of(whole, extent), "Result"))


def test_pieces_asked_for_one_after_another():
    whole, _ = calculate(wavelet(), "div(grad(RTData))")
    proxy = simple.TensorCalculator(Input=wavelet(), Program="div(grad(RTData))")
    algorithm = proxy.GetClientSideObject()
    for piece in range(3):
        algorithm.UpdatePiece(piece, 3, 0)
        out = algorithm.GetOutputDataObject(0)
        assert 0 < out.GetNumberOfPoints() < whole.GetNumberOfPoints()
        expected = part_of(whole, out.GetExtent())
        assert np.array_equal(points(out, "Result"), points(expected, "Result"))
    proxy.Program = "field_mean(RTData)"
    algorithm.UpdatePiece(0, 3, 0)
    assert "all pieces at once" in fieldtensor.report(proxy)["error"]


def test_the_previous_result_is_released_before_the_next_is_computed():
    proxy = calculator(image((100, 100, 100), f=noise(10**6)), "-f")
    events = []
    result = output(proxy).GetPointData().GetArray("Result")
    result.AddObserver("DeleteEvent", lambda *_: events.append("released"))
    del result
    algorithm = proxy.GetClientSideObject()
    algorithm.AddObserver("ProgressEvent", lambda *_: events.append(algorithm.GetProgress()))
    proxy.Program = "2 * f"
    proxy.UpdatePipeline()
    assert [event for event in events if event != 0][0] == "released"


def test_abort(log):
    proxy = calculator(image((200, 200, 200), f=noise(8 * 10**6, dtype=np.float32)), "")
    algorithm = proxy.GetClientSideObject()
    seen = []

    def abort(*_):
        if 0 < algorithm.GetProgress() < 1:
            seen.append(algorithm.GetProgress())
            algorithm.SetAbortExecute(1)

    algorithm.AddObserver("ProgressEvent", abort)
    proxy.Program = "sin(f) ^ cos(f)"
    assert not output(proxy).GetPointData().HasArray("Result")
    assert "abort" in fieldtensor.report(proxy)["error"] and len(seen) == 1
    assert log.GetOutput() == ""


def test_abort_while_the_compiler_runs(tmp_path, monkeypatch):
    compiler = tmp_path / "cc"
    compiler.write_text("#!/bin/sh\nsleep 20\n")
    compiler.chmod(0o700)
    monkeypatch.setenv("FIELDTENSOR_CC", str(compiler))
    proxy = calculator(image((2, 1, 1), f=noise(2)), "", CPUEngine="compiled")
    algorithm = proxy.GetClientSideObject()
    events = []

    def abort_at_the_third(*_):
        events.append(algorithm.GetProgress())
        algorithm.SetAbortExecute(len(events) >= 3)

    algorithm.AddObserver("ProgressEvent", abort_at_the_third)
    proxy.Program = "-f"
    proxy.UpdatePipeline()
    assert "abort" in fieldtensor.report(proxy)["error"]


def test_an_abort_keeps_the_filters_downstream_from_running():
    proxy = calculator(image((2, 1, 1), f=noise(2)), "g = -f")
    after = calculator(proxy, "h = 2 * g")
    proxy.GetClientSideObject().SetAbortExecute(1)
    after.GetClientSideObject().Update()
    assert "abort" in fieldtensor.report(proxy)["error"]
    assert fieldtensor.report(after)["error"] is None
    told = after.GetClientSideObject().GetOutputInformation(0)
    assert told.Get(after.GetClientSideObject().ABORTED()) == 1
