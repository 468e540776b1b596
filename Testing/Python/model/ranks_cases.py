"""Run by pvbatch in a folder that test_ranks.py fills. It leaves tensors and reports.json there."""

import json
from pathlib import Path

import fieldtensor as ft
from paraview import simple

reports = {}


def apply(name, source, model, **properties):
    applied = simple.ApplyModel(source, Model=f"{model}.onnx", Arrays="U", **properties)
    simple.CreateWriter(f"{name}.npy", applied, Arrays="U_pred").UpdatePipeline()
    reports[name] = ft.report(applied)


for kind in ("Point", "Cell"):
    reader = simple.NumPyTensorReader(FileName="U.npy", Axes="NCZYX", AttributeType=f"{kind} Data")
    for model in ("same", "fixed", "finer", "coarser"):
        apply(f"{model} {kind}", reader, model, Halo=4)

    # A derivative asks for ghost layers.
    applied = simple.ApplyModel(reader, Model="same.onnx", Arrays="U", TileSize=12, Halo=3)
    slope = simple.TensorCalculator(applied, Program="g = ddz(U_pred)")
    simple.CreateWriter(f"slope {kind}.npy", slope, Arrays="g").UpdatePipeline()

apply("short", reader, "same", Halo=0)

tiny = simple.NumPyTensorReader(FileName="tiny.npy", Axes="NCZYX")
apply("from tiny", simple.TensorCalculator(tiny, Program="U = tiny"), "finer")

# In the package, and with a fault on one rank alone.
SCRIPT = """
import warnings
import fieldtensor as ft
from vtkmodules.vtkParallelCore import vtkMultiProcessController
ranks = vtkMultiProcessController.GetGlobalController()
try:
    path = "absent.onnx" if ranks.GetLocalProcessId() == 2 else "same.onnx"
    ft.apply_model(inputs[0], path, "U", controller=ranks)
except ft.Error as error:
    with open(f"error {ranks.GetLocalProcessId()}.txt", "w") as file:
        file.write(str(error))
with warnings.catch_warnings(record=True) as caught:
    ft.apply_model(inputs[0], "same.onnx", "U")
with open(f"alone {ranks.GetLocalProcessId()}.txt", "w") as file:
    file.write(str(caught[0].message))
output.ShallowCopy(ft.apply_model(inputs[0], "same.onnx", "U", controller=ranks).VTKObject)
"""
scripted = simple.ProgrammableFilter(reader, Script=SCRIPT)
simple.CreateWriter("package.npy", scripted, Arrays="U_pred").UpdatePipeline()

Path("reports.json").write_text(json.dumps(reports))
