"""Run by pvbatch in a folder that test_ranks.py fills. It leaves tensors and reports.json there."""

import json
from pathlib import Path

import fieldtensor as ft
from paraview import simple

reports = {}


def write(name, proxy, **properties):
    writer = simple.CreateWriter(f"{name}.npy", proxy, Axes="NZYXC", **properties)
    writer.UpdatePipeline()
    reports[name] = ft.report(writer)


def standardize(proxy, name):
    return simple.StackChannels(Input=proxy, Arrays=name, Normalize="standard")


def run_filter(name, proxy):
    proxy.UpdatePipeline()
    reports[name] = ft.report(proxy)


def edited(proxy, script):
    rank = "from paraview.vtk import vtkMultiProcessController as C\n"
    rank += "last = C.GetGlobalController().GetNumberOfProcesses() - 1\n"
    rank += "is_last = C.GetGlobalController().GetLocalProcessId() == last\n"
    copy = "self.GetOutput().ShallowCopy(self.GetInput())\n"
    return simple.ProgrammableFilter(Input=proxy, Script=rank + copy + script)


for kind in ("Point", "Cell"):
    reader = simple.NumPyTensorReader(
        FileName="../u.npy", Axes="NCZYX", AttributeType=f"{kind} Data"
    )
    run_filter(f"read {kind}", reader)
    stacked = standardize(reader, "u")
    write(f"standard {kind}", stacked, WriteAllTimeSteps=1)
    again = simple.NumPyTensorReader(FileName=f"standard {kind}.npy")
    back = simple.SplitChannels(Input=again, Array="Channels")
    write(f"back {kind}", back, Arrays="u", WriteAllTimeSteps=1)

    # A derivative asks the reader for ghost layers.
    slope = simple.TensorCalculator(Input=stacked, Program="g = ddz(u)")
    write(f"slope {kind}", slope, Arrays=["Channels", "g"])

    run = standardize(reader, "u")
    run.Statistics, run.Mask = "all steps", "ddz(u_X) > 0"
    ghosted = simple.TensorCalculator(Input=run, Program="g = ddz(u)")
    write(f"one scaling {kind}", ghosted, WriteAllTimeSteps=1)

# One cell leaves all ranks but one with nothing.
tiny = simple.NumPyTensorReader(FileName="../tiny.npy")
write(
    "tiny", simple.SplitChannels(Input=standardize(tiny, "tiny"), Array="Channels", Denormalize=0)
)

points = simple.NumPyTensorReader(FileName="../u.npy", Axes="NCZYX")
simple.SaveData("saved.pvti", standardize(points, "u"), DataMode="Binary")
loaded = simple.SplitChannels(Input=simple.OpenDataFile("saved.pvti"), Array="Channels", Suffix="2")
write("pvti", loaded, Arrays="u2")

lost = edited(standardize(points, "u"), "if is_last and last: output.GetFieldData().Initialize()")
write("lost record", simple.SplitChannels(Input=lost, Array="Channels", Suffix="2"), Arrays="u2")

damaged = edited(points, "if is_last: output.GetPointData().VTKObject.GetArray(0).Resize(1)")
run_filter("stack fails", standardize(damaged, "u"))
run_filter("split fails", simple.SplitChannels(Input=damaged, Array="u"))
write("piece fails", damaged)
write("absent/root fails", standardize(tiny, "tiny"))
write("after failures", tiny)

Path("reports.json").write_text(json.dumps(reports))
