"""Between NumPy arrays of shape (C, z, y, x) and images."""

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkImageData


def noise(*shape, dtype=np.float32):
    return np.random.default_rng(sum(shape)).normal(size=shape).astype(dtype)


def image_of(cells=False, first=(0, 0, 0), **arrays):
    sizes = next(iter(arrays.values())).shape[:0:-1]
    image = vtkImageData()
    lasts = [start + n - 1 + (cells and n > 1) for start, n in zip(first, sizes)]
    image.SetExtent([bound for pair in zip(first, lasts) for bound in pair])
    for name, values in arrays.items():
        array = numpy_to_vtk(np.moveaxis(values, 0, -1).reshape(-1, len(values)), deep=True)
        array.SetName(name)
        (image.GetCellData() if cells else image.GetPointData()).AddArray(array)
    return image


def field(image, name, cells=False):
    array = (image.GetCellData() if cells else image.GetPointData()).GetArray(name)
    sizes = [max(n - cells, 1) for n in image.GetDimensions()[::-1]]
    return np.moveaxis(vtk_to_numpy(array).reshape(*sizes, -1), -1, 0)


def names(image):
    data = image.GetPointData()
    return [data.GetArrayName(i) for i in range(data.GetNumberOfArrays())]


def outer_bounds(image, cells=False):
    """Of the cells, or of the voxels around the points."""
    half = 0 if cells else np.repeat(image.GetSpacing(), 2) * ([-0.5, 0.5] * 3)
    return np.array(image.GetBounds()) + half
