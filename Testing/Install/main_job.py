"""Runs the main job with an installed plugin, and prints what happened as JSON.

usage: pvpython main_job.py DATASET [PLUGIN]
"""

import json
import sys
from pathlib import Path

import fieldtensor
import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy

if len(sys.argv) > 2:
    simple.LoadPlugin(sys.argv[2], ns=vars(simple))

fields = simple.TensorCalculator(
    Input=simple.OpenDataFile(sys.argv[1]),
    Program="Q = q_criterion(U)\nL2 = lambda2(U)\nFeatures = {U, mag(curl(U))}",
    Device="cpu",
    CPUEngine="compiled",
)
fields.UpdatePipeline()
image = fields.GetClientSideObject().GetOutputDataObject(0)
u = vtk_to_numpy(image.GetPointData().GetArray("U")).reshape(*image.GetDimensions()[::-1], 3)
g = np.stack(np.gradient(u.astype(float), *image.GetSpacing()[::-1], axis=(0, 1, 2))[::-1], -1)
expected = -np.einsum("...ij,...ji", g, g).ravel() / 2
q = vtk_to_numpy(image.GetPointData().GetArray("Q"))

mapped = {line.split(maxsplit=5)[-1] for line in Path("/proc/self/maps").read_text().splitlines()}
outcome = {
    "report": fieldtensor.report(fields),
    "deviation": float(np.abs(q - expected).max() / np.abs(expected).max()),
    "files": [fieldtensor.__file__, *mapped],
}
print(json.dumps(outcome))
