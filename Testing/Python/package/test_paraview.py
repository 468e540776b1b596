"""The package inside ParaView: report, and the Programmable Filter."""

from unittest.mock import Mock

import fieldtensor as ft
import numpy as np
import pytest
from datasets import numbered_image, values
from doc_examples import examples
from numpy.testing import assert_allclose

simple = pytest.importorskip("paraview.simple")


@pytest.fixture
def flow():
    wavelet = simple.Wavelet(WholeExtent=[0, 5, 0, 4, 0, 3])
    return simple.TensorCalculator(Input=wavelet, Program="p = RTData; U = grad(p)")


def run_script(source, script):
    scripted = simple.ProgrammableFilter(Input=source, Script=script)
    scripted.UpdatePipeline()
    return simple.servermanager.Fetch(scripted)


def test_report_follows_each_run(flow):
    for precision in ("float32", "float64"):
        flow.Precision = precision
        flow.UpdatePipeline()
        assert ft.report(flow)["precision"] == precision
    own = {}
    ft.evaluate({"a": [1]}, "a", report=own)
    assert ft.report(flow).keys() == own.keys()


def test_other_objects_are_refused(flow):
    for thing in (flow.Input, "flow"):
        with pytest.raises(ft.Error, match="has no Report"):
            ft.report(thing)
    with pytest.raises(ft.Error, match="TensorCalculator filter"):
        ft.evaluate(flow, "p")


def test_the_programmable_filter(flow):
    script = """
import fieldtensor as ft
image = ft.evaluate(inputs[0], "W = 2 * U")
x = ft.to_tensor(image, ["p", "W"], normalize="standard")
output.ShallowCopy(ft.from_tensor(image, x, suffix="_back").VTKObject)
"""
    out = run_script(flow, script)
    assert_allclose(values(out, "W_back"), 2 * values(out, "U"), atol=1e-4)


def test_the_documented_model_in_the_programmable_filter(flow):
    pytest.importorskip("torch")
    out = run_script(flow, examples("pytorch.md", "Programmable Filter")[0])
    for name in ("p", "U"):
        field, smooth = (np.reshape(values(out, n), (4, 5, 6, -1)) for n in (name, name + "_pred"))
        assert_allclose(smooth[1, 2, 3], field[0:3, 1:4, 2:5].mean(axis=(0, 1, 2)), atol=1e-3)


def test_reducing_over_one_of_several_ranks_warns(monkeypatch):
    from vtkmodules import vtkParallelCore

    controller = Mock()
    controller.GetGlobalController().GetNumberOfProcesses.return_value = 2
    monkeypatch.setattr(vtkParallelCore, "vtkMultiProcessController", controller)
    with pytest.warns(ft.ProgramWarning, match="this rank only"):
        ft.evaluate(numbered_image(), "field_max(f)")
    with pytest.warns(ft.ProgramWarning, match="this rank only"):
        ft.to_tensor(numbered_image(), "f", normalize="minmax")
