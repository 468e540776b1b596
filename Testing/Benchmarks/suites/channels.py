"""Channels and .npy files: time for each array or step, against a tenth as many."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from paraview import simple
from suite import Figure, seconds
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkImageData

IN_PARAVIEW = True


def algorithm(proxy):
    """Its VTK object, since the proxy layer's bookkeeping would hide the filter's own time."""
    proxy.UpdateVTKObjects()
    return proxy.GetClientSideObject()


def run(filter_object):
    filter_object.Modified()
    filter_object.Update()


def write(writer):
    writer.UpdatePipeline()
    assert algorithm(writer).GetErrorCode() == 0


def array_jobs(count, path):
    image = vtkImageData()
    image.SetDimensions(10, 10, 10)
    fields = np.random.default_rng(count).random((count, 1000))
    names = [f"a{index}" for index in range(count)]
    for name, values in zip(names, fields):
        array = numpy_to_vtk(values)
        array.SetName(name)
        image.GetPointData().AddArray(array)
    source = simple.TrivialProducer()
    source.GetClientSideObject().SetOutput(image)
    stacked = simple.StackChannels(Input=source, Arrays=names, Normalize="standard")
    split = algorithm(simple.SplitChannels(Input=stacked, Array="Channels", Suffix="_back"))
    writer = simple.NumPyTensorWriter(Input=source, FileName=path)
    write(writer)
    reader = algorithm(simple.NumPyTensorReader(FileName=[path]))
    for each, name in ((split, f"{names[-1]}_back"), (reader, names[-1])):
        each.Update()
        found = each.GetOutputDataObject(0).GetPointData().GetArray(name)
        np.testing.assert_allclose(vtk_to_numpy(found), fields[-1], atol=1e-12)
    return {
        "a standardising stack": partial(run, algorithm(stacked)),
        "a split": partial(run, split),
        "writing": partial(write, writer),
        "reading": partial(run, reader),
    }


def step_jobs(count, path):
    """Each step has its own scaling, which gives the longest JSON file."""
    steps = np.random.default_rng(count).random((count, 8, 8))
    np.save(f"{path}.steps.npy", steps)
    source = simple.NumPyTensorReader(FileName=[f"{path}.steps.npy"], Axes="NYX")
    stacked = simple.StackChannels(Input=source, Arrays=[f"{Path(path).name}.steps"])
    stacked.Normalize = "standard"
    writer = simple.NumPyTensorWriter(Input=stacked, FileName=path, WriteAllTimeSteps=1)
    algorithm(writer).AddObserver("WarningEvent", lambda *_: None)
    write(writer)
    reader = algorithm(simple.NumPyTensorReader(FileName=[path]))

    def read_all():
        reader.Modified()
        for step in range(count):
            reader.UpdateTimeStep(step)

    read_all()
    found = vtk_to_numpy(reader.GetOutput().GetPointData().GetArray("Channels"))
    np.testing.assert_allclose(found, (steps[-1] - steps[-1].mean()).ravel() / steps[-1].std())
    return {"writing": partial(write, writer), "reading": read_all}


def measure():
    for noun, make_jobs, few, rounds in (
        ("arrays", array_jobs, 300, 5),
        ("steps", step_jobs, 500, 1),
    ):
        with tempfile.TemporaryDirectory() as folder:
            jobs = {n: make_jobs(n, f"{folder}/{n}.npy") for n in (few, 10 * few)}
            for name in jobs[few]:
                taken = seconds({n: each[name] for n, each in jobs.items()}, rounds)
                ratio = taken[10 * few] / (10 * taken[few])
                yield Figure(f"{10 * few:,} {noun} against {few}: {name}", ratio, at_most=1.5)
