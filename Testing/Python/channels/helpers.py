"""Datasets from NumPy arrays and back, and short ways to run the four proxies."""

import json
import os
from pathlib import Path

import fieldtensor as ft
import numpy as np
from paraview import simple
from pipelines import output, source
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkMultiBlockDataSet

POINT, CELL = 0, 1
INTEGERS = ["int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"]
TYPES = [*INTEGERS, "float32", "float64"]
SAMPLES = Path(__file__).parent / "samples"


def random_bits(rng, shape, dtype):
    """Any values of the type: extremes, subnormals and NaNs too."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    return np.frombuffer(rng.bytes(size), dtype).reshape(shape).copy()


def add(dataset, name, data, association=POINT):
    array = numpy_to_vtk(np.reshape(data, (dataset.GetNumberOfElements(association), -1)), deep=1)
    array.SetName(name)
    dataset.GetAttributes(association).AddArray(array)
    return array


def image(arrays, association=POINT, first=(0, 0, 0)):
    """From arrays of shape (z, y, x) or (z, y, x, components)."""
    dataset = vtkImageData()
    sizes = np.shape(next(iter(arrays.values())))[2::-1]
    dataset.SetExtent([i for f, n in zip(first, sizes) for i in (f, f + n - 1 + association)])
    for name, data in arrays.items():
        add(dataset, name, data, association)
    return dataset


def row(**arrays):
    return image({name: np.asarray(data)[None, None] for name, data in arrays.items()})


def flow(association=POINT):
    """A 5 x 4 x 3 image with p and U, and those two as one array of channels."""
    rng = np.random.default_rng(5)
    p, u = rng.normal(1e5, 3, (3, 4, 5)), rng.normal(0, 2, (3, 4, 5, 3)).astype("float32")
    return image({"p": p, "U": u}, association), np.concatenate([p[..., None], u], axis=-1)


def blocks(*datasets):
    group = vtkMultiBlockDataSet()
    for index, dataset in enumerate(datasets):
        group.SetBlock(index, dataset)
    return group


def array(data, name, association=POINT):
    dataset = output(data) if hasattr(data, "SMProxy") else data
    return dataset.GetAttributes(association).GetAbstractArray(name)


def values(data, name, association=POINT):
    return vtk_to_numpy(array(data, name, association)).copy()


def names(data, association=POINT):
    attributes = (output(data) if hasattr(data, "SMProxy") else data).GetAttributes(association)
    return [attributes.GetArrayName(i) for i in range(attributes.GetNumberOfArrays())]


def component_names(vtk_array):
    return [vtk_array.GetComponentName(c) for c in range(vtk_array.GetNumberOfComponents())]


def assert_same_bits(actual, expected):
    assert actual.dtype == expected.dtype
    assert actual.tobytes() == expected.tobytes()


def stack(data, arrays, **properties):
    return simple.StackChannels(Input=source(data), Arrays=arrays, **properties)


def split(data, **properties):
    return simple.SplitChannels(Input=source(data), **{"Array": "Channels", **properties})


def read(*paths, **properties):
    return simple.NumPyTensorReader(FileName=[os.path.abspath(p) for p in paths], **properties)


def write(data, path="t.npy", time=None, **properties):
    """Saves as Save Data does, and returns the writer's report."""
    writer = simple.CreateWriter(os.path.abspath(path), source(data), **properties)
    writer.UpdatePipeline(time)
    return ft.report(writer)


def report(proxy):
    proxy.UpdatePipeline()
    return ft.report(proxy)


def sidecar(path="t.npy"):
    return json.loads(Path(f"{path}.json").read_text(encoding="utf-8"))


def record_field(data, name="Channels"):
    dataset = output(data) if hasattr(data, "SMProxy") else data
    return dataset.GetFieldData().GetAbstractArray(f"channel_record:point:{name}")


def standardized(channels):
    channels = channels.reshape(-1, channels.shape[-1]).astype("float64")
    return (channels - np.nanmean(channels, axis=0)) / np.nanstd(channels, axis=0)


def assert_refused(proxy, log, message):
    """The filter logs the error and reports it, and its output is its input."""
    assert message in report(proxy)["error"]
    assert message in log.GetOutput()
    before, after = output(proxy.Input), output(proxy)
    if before.IsA("vtkMultiBlockDataSet"):
        before, after = before.GetBlock(0), after.GetBlock(0)
    for association in (POINT, CELL):
        assert names(after, association) == names(before, association)
    assert after.GetFieldData().GetNumberOfArrays() == before.GetFieldData().GetNumberOfArrays()


def assert_unread(reader, log, *messages):
    for message in messages:
        assert message in report(reader)["error"]
        assert message in log.GetOutput()
    assert output(reader).GetNumberOfPoints() == 0
    assert names(reader) == []
