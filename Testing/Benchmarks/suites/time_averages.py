"""Time averages of a float32 vector."""

import subprocess
import sys

import fieldtensor as ft
import numpy as np
from suite import Figure, peer, seconds

SIDE = 64
PEAK_MEMORY = f"""
import sys
import fieldtensor as ft
import numpy as np
steps = ft.Series(range(int(sys.argv[1])), lambda i: dict(U=np.full({(SIDE,) * 3 + (3,)}, i, "f")))
ft.evaluate(steps, "time_mean(U)", shape={(SIDE,) * 3})
print(next(line.split()[1] for line in open("/proc/self/status") if "VmHWM" in line))
"""


def peak_memory(step_count):
    return int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, str(step_count)]))


def images(count, side):
    from vtkmodules.util.numpy_support import numpy_to_vtk
    from vtkmodules.vtkCommonDataModel import vtkImageData

    for step in range(count):
        image = vtkImageData()
        image.SetDimensions([side] * 3)
        array = numpy_to_vtk(np.random.default_rng(step).random((side**3, 3), np.float32))
        array.SetName("U")
        image.GetPointData().AddArray(array)
        yield image


def source_of(steps):
    from vtkmodules.util.vtkAlgorithm import VTKPythonAlgorithmBase
    from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline

    class Source(VTKPythonAlgorithmBase):
        def RequestInformation(self, request, inputs, outputs):
            told = outputs.GetInformationObject(0)
            told.Set(Pipeline.WHOLE_EXTENT(), steps[0].GetExtent(), 6)
            told.Set(Pipeline.TIME_STEPS(), range(len(steps)), len(steps))
            told.Set(Pipeline.TIME_RANGE(), (0, len(steps) - 1), 2)
            return 1

        def RequestData(self, request, inputs, outputs):
            time = outputs.GetInformationObject(0).Get(Pipeline.UPDATE_TIME_STEP())
            self.GetOutputData(outputs, 0).ShallowCopy(steps[int(time)])
            return 1

    return Source(nInputPorts=0, outputType="vtkImageData")


def race(general, side, steps):
    source, stock = source_of(steps), general.vtkTemporalStatistics()
    stock.SetInputConnection(source.GetOutputPort())
    for statistic in ("Minimum", "Maximum", "StandardDeviation"):
        getattr(stock, f"Compute{statistic}Off")()

    def theirs():
        stock.Modified()
        stock.Update()
        return stock.GetOutput().GetPointData().GetArray("U_average")

    def ours():
        series = ft.Series(range(len(steps)), steps.__getitem__)
        return ft.evaluate(series, "time_mean(U)").GetPointData().GetArray("Result")

    np.testing.assert_allclose(np.asarray(ours()), np.asarray(theirs()), atol=1e-5)
    times = seconds({"ours": ours, "theirs": theirs}, rounds=5)
    what = f"`time_mean(U)`, {len(steps)} steps of {side}^3"
    yield Figure(f"{what}: milliseconds a step", 1e3 * times["ours"] / len(steps))
    yield Figure(
        f"{what}: times faster than Temporal Statistics with only its mean on",
        times["theirs"] / times["ours"],
        at_least=1,
    )


def measure():
    yield Figure("Peak memory of 200 steps, against 20", peak_memory(200) / peak_memory(20), 1.05)
    if general := peer("vtkmodules.vtkFiltersGeneral"):
        yield from race(general, 64, list(images(100, 64)))
        yield from race(general, 128, list(images(10, 128)) * 5)
