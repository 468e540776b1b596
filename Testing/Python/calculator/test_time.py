"""Time functions in a pipeline: their values, and which steps they make the reader read."""

import fieldtensor
import numpy as np
import pytest
from launch import ROOT
from numpy.testing import assert_allclose
from paraview import simple
from support import error_of, image, noise, output, points
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline
from vtkmodules.vtkIOXML import vtkXMLImageDataWriter

pytestmark = pytest.mark.usefixtures("log")

STEPS = 16
U = noise(STEPS, 24, 3)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("steps")
    writer = vtkXMLImageDataWriter()
    writer.SetDataModeToBinary()
    for step in range(STEPS):
        writer.SetInputData(image((4, 3, 2), U=U[step]))
        writer.SetFileName(str(folder / f"flow_{step:02}.vti"))
        writer.Write()
    return sorted(map(str, folder.iterdir()))


@pytest.fixture
def reads():
    return []


@pytest.fixture
def reader(files, reads):
    proxy = simple.XMLImageDataReader(FileName=files, TimeArray="None")
    algorithm = proxy.GetClientSideObject()
    asked = algorithm.GetOutputInformation(0)
    tag = algorithm.AddObserver(
        "StartEvent", lambda *_: reads.append(asked.Get(Pipeline.UPDATE_TIME_STEP()))
    )
    yield proxy
    algorithm.RemoveObserver(tag)


def test_the_turbulent_energy_recipe(reader):
    program = (ROOT / "Data/programs/turbulent_energy.ften").read_text()
    out = output(simple.TensorCalculator(Input=reader, Program=program), 3)
    assert np.array_equal(points(out, "U"), U[3])
    assert out.GetInformation().Get(out.DATA_TIME_STEP()) == 3
    assert_allclose(points(out, "Mean"), U[11:].mean(0))
    assert_allclose(points(out, "TKE"), U[11:].var(0).sum(1) / 2)


def test_an_average_is_kept_until_something_upstream_changes(reader, reads):
    scaled = simple.TensorCalculator(Input=reader, Program="V = 2 * U")
    proxy = simple.TensorCalculator(Input=scaled, Program="w = V - time_mean(V)")
    proxy.UpdatePipeline(0)
    assert sorted(set(reads)) == list(range(STEPS)) and len(reads) == STEPS
    reads.clear()
    proxy.Program = "Speed = mag(U); w = V - time_mean(V)"
    for step in (5, 6):
        assert_allclose(points(output(proxy, step), "w"), 2 * (U[step] - U.mean(0)))
    assert reads == [5, 6]
    scaled.Program = "V = 3 * U"
    assert_allclose(points(output(proxy, 6), "w"), 3 * (U[6] - U.mean(0)))


def test_a_sliding_rate_reads_each_step_once(reader, reads):
    proxy = simple.TensorCalculator(Input=reader, Program="ddt(U)")
    for step in range(STEPS):
        out = output(proxy, step)
        assert_allclose(points(out, "Result"), np.gradient(U, axis=0)[step])
        assert np.array_equal(points(out, "U"), U[step])
    assert reads == list(range(STEPS))


def test_one_reader_feeds_several_filters_that_join_again(reader):
    programs = ["Rate = ddt(U)", "Now = 1 * U", "Mean = time_mean(U)", "Next = at_step(U, 2)"]
    branches = [simple.TensorCalculator(Input=reader, Program=text) for text in programs]
    joined = simple.AppendAttributes(Input=[reader, *branches])
    for step in (4, 5, 9, 4):
        out = output(joined, step)
        assert np.array_equal(points(out, "U"), U[step])
        assert np.array_equal(points(out, "Now"), U[step])
        assert np.array_equal(points(out, "Next"), U[step + 2])
        assert_allclose(points(out, "Rate"), np.gradient(U, axis=0)[step])
        assert_allclose(points(out, "Mean"), U.mean(0))


def test_time_functions_in_a_chain_of_filters(reader):
    rate = simple.TensorCalculator(Input=reader, Program="Rate = ddt(U)")
    peak = simple.TensorCalculator(Input=rate, Program="time_max(Rate)")
    assert_allclose(points(output(peak, 2), "Result"), np.gradient(U, axis=0).max(0))


def test_an_average_shows_progress_can_be_aborted_and_goes_on_later(reader, reads):
    proxy = simple.TensorCalculator(Input=reader, Program="time_mean(U)")
    algorithm = proxy.GetClientSideObject()

    def abort_past_half(*_):
        if 0.5 < algorithm.GetProgress() < 0.9:
            algorithm.SetAbortExecute(1)

    tag = algorithm.AddObserver("ProgressEvent", abort_past_half)
    assert not output(proxy, 0).GetPointData().HasArray("Result")
    assert "abort" in fieldtensor.report(proxy)["error"] and 5 < len(reads) < STEPS
    algorithm.RemoveObserver(tag)
    algorithm.SetAbortExecute(0)
    assert_allclose(points(output(proxy, 1), "Result"), U.mean(0))


def test_data_without_steps_is_an_error():
    assert "need data with time steps" in error_of(image((2, 1, 1), f=noise(2)), "ddt(f)")


def test_time_on_a_static_input_widens_no_time_range():
    proxy = simple.TensorCalculator(Input=simple.Wavelet(), Program="RTData * time")
    proxy.UpdatePipelineInformation()
    told = proxy.GetClientSideObject().GetOutputInformation(0)
    assert told.Get(Pipeline.TIME_RANGE()) == (0, 0)
