"""Our side, the floor, and the peers' processes."""

import ctypes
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


class Stream(ctypes.Structure):
    _fields_ = (("data", ctypes.c_void_p), ("components", ctypes.c_int64))


class Floor:
    """floor.c, on outputs from the library's own allocator."""

    def __init__(self, build, job, inputs, threads):
        self.library = ctypes.CDLL(str(build / "benchmark/libstreaming_floor.so"))
        self.allocator = ctypes.CDLL("libfieldtensor.so.2")
        self.job = job
        self.threads = threads
        samples = int(np.prod(inputs[0].shape[:3]))
        self.bytes = ctypes.c_int64(samples * inputs[0].itemsize)
        self.inputs = (Stream * len(inputs))(*[(a.ctypes.data, a.size // samples) for a in inputs])
        self.outputs = (Stream * len(job.outputs))(*[(None, count) for count in job.outputs])

    def run(self):
        for output in self.outputs:
            data = ctypes.c_void_p()
            size = ctypes.c_size_t(output.components)
            if self.allocator.ften_host_allocate(self.bytes, size, ctypes.byref(data), None):
                raise MemoryError
            output.data = data
        for written in [0] * (self.job.floor_reads - 1) + [len(self.outputs)]:
            self.library.stream_through(
                self.inputs, len(self.inputs), self.outputs, written, self.bytes, self.threads
            )

    def release(self):
        for output in self.outputs:
            self.allocator.ften_host_free(ctypes.c_void_p(output.data))
            output.data = None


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
