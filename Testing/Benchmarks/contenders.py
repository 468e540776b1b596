"""Our side, and the peers' processes."""

import pickle
import subprocess
from pathlib import Path

import fieldtensor as ft
import numpy as np
from formulas import SPACING
from paraview import simple
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkImageData


def make_image(names, arrays):
    image = vtkImageData()
    depth, height, width = arrays[0].shape[:3]
    image.SetDimensions(width, height, depth)
    image.SetSpacing(*SPACING)
    for name, values in zip(names, arrays, strict=True):
        array = numpy_to_vtk(values.reshape(depth * height * width, -1))
        array.SetName(name)
        image.GetPointData().AddArray(array)
    return image


class Calculator:
    """The ParaView filter, with default settings unless some are given."""

    def __init__(self, data, program, **settings):
        self.data = data
        self.source = simple.TrivialProducer()
        self.source.GetClientSideObject().SetOutput(data)
        self.proxy = simple.TensorCalculator(Input=self.source, Program=program, **settings)
        self.filter = self.proxy.GetClientSideObject()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.release()
        self.source.GetClientSideObject().SetOutput(vtkImageData())
        simple.Delete(self.proxy)
        simple.Delete(self.source)

    def run(self):
        self.filter.Modified()
        self.filter.Update()

    def release(self):
        self.filter.GetOutputDataObject(0).ReleaseData()

    def report(self):
        report = ft.report(self.proxy)
        if report["error"]:
            raise SystemExit(report["error"])
        return report

    def results(self):
        self.report()
        arrays = self.filter.GetOutputDataObject(0).GetPointData()
        new = range(self.data.GetPointData().GetNumberOfArrays(), arrays.GetNumberOfArrays())
        shape = self.data.GetDimensions()[::-1]
        return [vtk_to_numpy(arrays.GetArray(index)).reshape(*shape, -1) for index in new]


class Standardiser:
    """`to_tensor`, with the calculator's interface."""

    def __init__(self, image, names, dtype):
        self.arguments = image, list(names)
        self.dtype = dtype
        self.tensor = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.release()

    def run(self):
        self.tensor = ft.to_tensor(*self.arguments, dtype=self.dtype, normalize="standard")

    def release(self):
        self.tensor = None

    def results(self):
        return list(np.asarray(self.tensor)[0])


class Peer:
    """A process that runs peers/<name>_jobs.py. `version` is None if it cannot."""

    def __init__(self, name, python, environment):
        self.name = name
        worker = Path(__file__).with_name("peer_process.py")
        self.process = subprocess.Popen(
            [python, worker, name], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
        )
        self.version = pickle.load(self.process.stdout)

    def call(self, method, *arguments):
        pickle.dump((method, arguments), self.process.stdin)
        self.process.stdin.flush()
        return pickle.load(self.process.stdout)

    def close(self):
        self.process.communicate()
