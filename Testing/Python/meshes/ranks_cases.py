"""Run by test_ranks.py on every rank of `pvbatch --symmetric`: saves what this rank computes.

usage: ranks_cases.py FOLDER
"""

import pickle
import sys
from pathlib import Path

import fieldtensor
import numpy as np
from fixtures import REAL_DATA
from meshes import CELL, POINT, arrays_of, first_block
from paraview import servermanager, simple
from spreading import redistributed

RANK = servermanager.vtkProcessModule.GetProcessModule().GetPartitionId()
RANKS = servermanager.vtkProcessModule.GetProcessModule().GetNumberOfLocalPartitions()
MESHES = REAL_DATA / "mesh"
ghost_cells = getattr(simple, "GhostCells", None) or simple.GhostCellsGenerator
results = {}


def save(case, source, on, samples, totals, time=0):
    """`samples` and `totals` list the parts of a result for each sample, and of a single one."""
    program = f"Place = coords; Samples = {{{samples}}}; Totals = {{{totals}}}"
    proxy = simple.TensorCalculator(Input=source, Program=program, Precision="float64")
    proxy.CPUEngine = "interpreter"
    proxy.AttributeType = "Point Data" if on == POINT else "Cell Data"
    algorithm = proxy.GetClientSideObject()
    algorithm.UpdateTimeStep(time, RANK, RANKS, 0)
    output = algorithm.GetOutputDataObject(0)
    block, report = first_block(output), fieldtensor.report(proxy)
    found = dict(report=report, Totals=None, Place=[], Samples=[])
    if report["error"] is None and block and block.GetNumberOfCells():
        found.update(arrays_of(output))
        flags = block.GetAttributes(on).GetArray("vtkGhostType")
        kept = np.array(flags) == 0 if flags else ...
        found.update(Place=found["Place"][kept], Samples=found["Samples"][kept])
    results[case] = {name: found[name] for name in ("report", "Place", "Samples", "Totals")}


def step(case_type):
    reader = simple.OpenFOAMReader(FileName=str(MESHES / "step/step.foam"), CaseType=case_type)
    reader.UpdatePipelineInformation()
    regions = reader.MeshRegions.Available
    reader.MeshRegions = [name for name in regions if name.startswith(("internal", "patch/"))]
    reader.CellArrays = ["U", "p"]
    reader.Createcelltopointfiltereddata = False
    return reader


flow = (CELL, "curl(U), laplacian(p), cell_size", "volume_mean(p), integrate(1)", 200)
decomposed = step("Decomposed Case")
save("step", decomposed, *flow)
if RANKS == 1:
    results["appended step"] = results["step"]
    save("step", step("Reconstructed Case"), *flow)
    save("cleaned step", simple.CleantoGrid(Input=decomposed), *flow)

fin = simple.PLOT3DReader(
    FileName=str(MESHES / "bluntfinxyz.bin"), QFileName=str(MESHES / "bluntfinq.bin")
)
save("fin", fin, POINT, "curl(Momentum), cell_size", "field_count(Density), integrate(Density)")

disk = simple.MergeBlocks(Input=simple.OpenDataFile(str(MESHES / "disk_out_ref.ex2")))
if RANKS > 1:
    disk = redistributed(disk)
for case, source in (("disk", disk), ("ghosted disk", ghost_cells(Input=disk))):
    totals = "field_count(Temp), field_mean(Temp), integrate(Temp)"
    save(f"{case} points", source, POINT, "curl(V), laplacian(Temp), cell_size", totals)
    save(f"{case} cells", source, CELL, "grad(to_cells(Temp))", "volume_mean(to_cells(Temp))")

(Path(sys.argv[1]) / f"{RANKS}-{RANK}.pickle").write_bytes(pickle.dumps(results))
