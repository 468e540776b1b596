"""Runs inside ParaView, to write down what its pipeline and its view hold."""

import json
import runpy
from pathlib import Path

from paraview import simple, smstate, smtrace


def note(name):
    facts = {}
    view = max(simple.GetRenderViews(), key=lambda view: len(view.Representations))
    for source in simple.GetSources().values():
        source.UpdatePipeline()
        kind = source.GetXMLName()
        if kind == "TensorCalculator":
            display = simple.GetDisplayProperties(source, view)
            facts["program"] = source.Program
            facts["colour"] = display.ColorArrayName[1]
            facts["style"] = display.Representation.GetData()
        elif kind == "StackChannels":
            channels = source.PointData["Channels"]
            count = channels.GetNumberOfComponents()
            facts["channels"] = [channels.GetComponentName(i) for i in range(count)]
    Path(f"{name}.json").write_text(json.dumps(facts))


def save_scripts():
    Path("traced.py").write_text(smtrace.stop_trace(), encoding="utf-8")
    simple.Show(simple.FindSource("TensorCalculator1"))  # a Python state skips what is hidden
    Path("state.py").write_text(smstate.get_state(), encoding="utf-8")


def replay(script):
    simple.ResetSession()
    runpy.run_path(f"{script}.py")
    note(script)


def picture(path):
    """The colouring and its range stay as the plugin set them; what varies by version is fixed."""
    view = simple.GetActiveView()
    display = simple.GetDisplayProperties()
    display.LookupTable.ApplyPreset("Cool to Warm", True)
    display.SetScalarBarVisibility(view, False)
    view.OrientationAxesVisibility = view.UseColorPaletteForBackground = 0
    view.Background = [0.2, 0.2, 0.2]
    view.CameraParallelProjection, view.CameraParallelScale = 1, 4
    view.CameraPosition, view.CameraFocalPoint = [0, 0, 20], [0, 0, 0]
    view.CameraViewUp = [0, 1, 0]
    view.ViewSize = [200, 200]
    simple.SaveScreenshot("screenshot.png", view, ImageResolution=[200, 200])
    Path("screenshot.png").rename(path)  # replaying the trace would overwrite it
