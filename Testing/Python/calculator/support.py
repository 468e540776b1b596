"""Making inputs for the Tensor Calculator, running it, and reading its output."""

import fieldtensor
import numpy as np
from paraview import simple
from pipelines import output, source
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkImageData

to_point_set = getattr(simple, "ImageDataToPointSet", None) or simple.ImageDatatoPointSet
ghost_cells = getattr(simple, "GhostCells", None) or simple.GhostCellsGenerator


def noise(*shape, dtype=np.float64, seed=0):
    return np.random.default_rng(seed).uniform(-1, 1, shape).astype(dtype)


def add(attributes, **arrays):
    for name, array in arrays.items():
        if isinstance(array, np.ndarray):
            array = numpy_to_vtk(np.ascontiguousarray(array), deep=True)
        array.SetName(name)
        attributes.AddArray(array)


def image(extent, cells=None, spacing=(1, 1, 1), origin=(0, 0, 0), direction=None, **points):
    """`extent` is six bounds or three sizes. Arrays are given one row per sample."""
    data = vtkImageData()
    (data.SetExtent if len(extent) == 6 else data.SetDimensions)(extent)
    data.SetSpacing(spacing)
    data.SetOrigin(origin)
    if direction is not None:
        data.SetDirectionMatrix(np.ravel(direction).tolist())
    add(data.GetPointData(), **points)
    add(data.GetCellData(), **(cells or {}))
    return data


def part_of(whole, extent):
    part = vtkImageData()
    part.DeepCopy(whole)
    part.Crop(extent)
    return part


def calculator(data, program, **properties):
    proxy = simple.TensorCalculator(Input=source(data), Program=program, **properties)
    proxy.UpdatePipeline()
    return proxy


def calculate(data, program, **properties):
    """The output and the report of a program that must work."""
    proxy = calculator(data, program, **properties)
    report = fieldtensor.report(proxy)
    assert report["error"] is None, report["error"]
    return output(proxy), report


def error_of(data, program, **properties):
    return fieldtensor.report(calculator(data, program, **properties))["error"] or ""


def names(attributes):
    return [attributes.GetArrayName(i) for i in range(attributes.GetNumberOfArrays())]


def points(data, name):
    return vtk_to_numpy(data.GetPointData().GetArray(name))


def cells(data, name):
    return vtk_to_numpy(data.GetCellData().GetArray(name))


def uniform(data, name):
    return vtk_to_numpy(data.GetFieldData().GetArray(name))[0]


def leaves(data):
    if not data.IsA("vtkCompositeDataSet"):
        return [data]
    found = []
    iterator = data.NewIterator()
    iterator.InitTraversal()
    while not iterator.IsDoneWithTraversal():
        found.append(iterator.GetCurrentDataObject())
        iterator.GoToNextItem()
    return found


def assert_close(actual, expected, tolerance):
    """Within `tolerance` times the largest expected magnitude."""
    assert np.shape(actual) == np.shape(expected)
    scale = np.nanmax(np.abs(expected))
    assert scale > 0
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance * scale)
