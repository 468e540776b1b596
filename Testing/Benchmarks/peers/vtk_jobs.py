"""VTK's calculator and gradient filter, on its threaded back end."""

import os

from formulas import SPACING
from jobs import BY_NAME
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkSMPTools, vtkVersion
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkFiltersCore import vtkArrayCalculator
from vtkmodules.vtkFiltersGeneral import vtkGradientFilter

VERSION = vtkVersion.GetVTKVersion()
vtkSMPTools.SetBackend("STDThread")
vtkSMPTools.Initialize(int(os.environ["OMP_NUM_THREADS"]))

FORMULAS = {
    "mag": "mag(U)",
    "von_mises": "sqrt(0.5*((S0-S1)^2 + (S1-S2)^2 + (S2-S0)^2) + 3*(S3^2 + S4^2 + S5^2))",
    "entropy": "ln(p0 / rho0^1.4)",
}
GRADIENTS = {"q_criterion": ["Q-criterion"], "flow": ["Q-criterion", "Vorticity", "Divergence"]}
JOBS = {*FORMULAS, *GRADIENTS}


def _calculator(name, arrays):
    calculator = vtkArrayCalculator()
    calculator.SetFunction(FORMULAS[name])
    calculator.SetResultArrayName("Result")
    calculator.SetResultArrayType(arrays[0].GetDataType())
    for array in arrays:
        if array.GetNumberOfComponents() == 3:
            calculator.AddVectorArrayName(array.GetName())
            continue
        for index in range(array.GetNumberOfComponents()):
            calculator.AddScalarVariable(f"{array.GetName()}{index}", array.GetName(), index)
    return calculator


def _gradient(name):
    gradient = vtkGradientFilter()
    gradient.SetInputArrayToProcess(0, 0, 0, 0, "U")
    gradient.SetComputeGradient(False)
    gradient.SetComputeQCriterion(True)
    gradient.SetComputeVorticity(name == "flow")
    gradient.SetComputeDivergence(name == "flow")
    return gradient


def prepare(name, inputs):
    image = vtkImageData()
    image.SetDimensions(inputs[0].shape[2::-1])
    image.SetSpacing(*SPACING)
    arrays = [numpy_to_vtk(values.reshape(image.GetNumberOfPoints(), -1)) for values in inputs]
    for array_name, array in zip(BY_NAME[name].inputs, arrays, strict=True):
        array.SetName(array_name)
        image.GetPointData().AddArray(array)

    def run():
        algorithm = _calculator(name, arrays) if name in FORMULAS else _gradient(name)
        algorithm.SetInputData(image)
        algorithm.Update()
        output = algorithm.GetOutput().GetPointData()
        return [vtk_to_numpy(output.GetArray(n)) for n in GRADIENTS.get(name, ["Result"])]

    return run
