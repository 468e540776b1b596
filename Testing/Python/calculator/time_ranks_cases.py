"""Run by test_time_ranks.py on every rank of `pvbatch --symmetric`: saves what this rank computes.

usage: time_ranks_cases.py FOLDER
"""

import pickle
import sys
from pathlib import Path

import fieldtensor
from fixtures import REAL_DATA
from paraview import servermanager, simple
from spreading import redistributed
from support import leaves, names
from vtkmodules.util.numpy_support import vtk_to_numpy

FOLDER = Path(sys.argv[1])
RANK = servermanager.vtkProcessModule.GetProcessModule().GetPartitionId()
RANKS = servermanager.vtkProcessModule.GetProcessModule().GetNumberOfLocalPartitions()
results = {}


def arrays(attributes):
    return {name: vtk_to_numpy(attributes.GetArray(name)).copy() for name in names(attributes)}


def save(case, proxy, time):
    algorithm = proxy.GetClientSideObject()
    algorithm.UpdateTimeStep(time, RANK, RANKS, 0)
    out = algorithm.GetOutputDataObject(0)
    leaf = next(iter(leaves(out)))
    results[case] = arrays(leaf.GetPointData()) | arrays(leaf.GetCellData())
    results[case] |= arrays(out.GetFieldData())
    results[case]["error"] = fieldtensor.report(proxy)["error"]


reader = simple.NumPyTensorReader(FileName=str(FOLDER / "f.npy"), Axes="TZYX")
proxy = simple.TensorCalculator(Input=reader, CPUEngine="interpreter")
proxy.Program = """
At = {indexZ, indexY, indexX}
Slope = time_mean(ddz(f)); Bend = ddx(time_std(f)); Rate = ddt(ddy(f)); Late = at_step(f, 2)
Profile = field_mean(time_mean((f - time_mean(f))^2), over: xz); Peak = time_max(field_sum(f))
"""
for step in (3, 4):
    save(f"image at {step}", proxy, step)

proxy.Program = "At = {indexZ, indexY, indexX}; Least = time_min(f)"
algorithm = proxy.GetClientSideObject()
if RANK == RANKS - 1:
    algorithm.AddObserver(
        "ProgressEvent",
        lambda *_: 0.4 < algorithm.GetProgress() < 1 and algorithm.SetAbortExecute(1),
    )
save("aborted", proxy, 0)
algorithm.RemoveObservers("ProgressEvent")
algorithm.SetAbortExecute(0)
save("resumed", proxy, 1)

if (CASE := REAL_DATA / "mesh/step/step.foam").exists():
    reader = simple.OpenFOAMReader(FileName=str(CASE))
    reader.CellArrays, reader.Createcelltopointfiltereddata = ["U", "p"], 0
    proxy = simple.TensorCalculator(Input=redistributed(reader), AttributeType="Cell Data")
    proxy.Program = "Mean = time_mean(U); Rate = ddt(p); Slope = ddt(grad(p)); Now = grad(p)"
    for time in (50, 100, 150, 200):
        save(f"foam at {time}", proxy, time)

(FOLDER / f"{RANKS}-{RANK}.pickle").write_bytes(pickle.dumps(results))
