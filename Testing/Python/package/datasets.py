"""VTK objects for the tests, made and read without the package."""

import numpy as np
import pytest

core = pytest.importorskip("vtkmodules.vtkCommonCore")
model = pytest.importorskip("vtkmodules.vtkCommonDataModel")
support = pytest.importorskip("vtkmodules.util.numpy_support")
adapter = pytest.importorskip("vtkmodules.numpy_interface.dataset_adapter")

INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
DTYPES = [*INTEGERS, "float32", "float64"]


def vtk_array(name, values):
    array = support.numpy_to_vtk(np.ascontiguousarray(values), deep=True)
    array.SetName(name)
    return array


def planar_array(name, values):
    """One allocation per component, which the array borrows from `array.columns`."""
    array = core.vtkSOADataArrayTemplate[values.dtype.name]()
    array.SetName(name)
    array.SetNumberOfComponents(values.shape[1])
    code = {core.VTK_LONG_LONG: "q", core.VTK_UNSIGNED_LONG_LONG: "Q"}.get(array.GetDataType())
    array.columns = [column.copy().view(code or values.dtype) for column in values.T]
    for index, column in enumerate(array.columns):
        array.SetArray(index, column, len(column), True, True)
    return array


def bit_array(name, bits):
    array = core.vtkBitArray()
    array.SetName(name)
    for bit in bits:
        array.InsertNextValue(int(bit))
    return array


def attributes(dataset, association):
    return getattr(dataset, f"Get{association.title()}Data")()


def make_image(shape, association="point", **arrays):
    """An image with (nz, ny, nx) samples; each array has that shape, then perhaps components."""
    image = model.vtkImageData()
    image.SetDimensions([size + (association == "cell") for size in reversed(shape)])
    for name, values in arrays.items():
        tuples = np.reshape(values, (np.prod(shape), -1))
        attributes(image, association).AddArray(vtk_array(name, tuples))
    return image


def numbered_image():
    """4 x 3 x 2 points with f = i + 10 j + 100 k and U = (f + 1000, f + 2000, f + 3000)."""
    k, j, i = np.indices((2, 3, 4), dtype=np.float32)
    f = i + 10 * j + 100 * k
    return make_image(f.shape, f=f, U=f[..., None] + np.float32([1000, 2000, 3000]))


def values(dataset, name, association="point"):
    return np.asarray(support.vtk_to_numpy(attributes(dataset, association).GetArray(name)))


def names(dataset, association="point"):
    data = attributes(dataset, association)
    return [data.GetArrayName(index) for index in range(data.GetNumberOfArrays())]
