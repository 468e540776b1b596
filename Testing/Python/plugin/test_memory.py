"""Results lie in the library's memory, which it uses again only when VTK has let go of it."""

import numpy as np
import pytest
from support import calculator, image, noise, output, points
from vtkmodules.util.numpy_support import vtk_to_numpy

pytestmark = pytest.mark.usefixtures("log")

F = noise(10**6)


def test_a_buffer_that_another_array_shares_outlives_the_result():
    proxy = calculator(image((100, 100, 100), f=F), "2 * f")
    assert proxy.GetClientSideObject().IsA("vtkPythonAlgorithm")
    result = output(proxy).GetPointData().GetArray("Result")
    sharer = result.NewInstance()
    sharer.ShallowCopy(result)
    del result
    for factor in (3, 4):
        proxy.Program = f"{factor} * f"
        assert np.array_equal(points(output(proxy), "Result"), factor * F)
    assert np.array_equal(vtk_to_numpy(sharer), 2 * F)


@pytest.mark.parametrize("dtype", ["float32", "float64", "uint8", "int32"])
def test_vtk_takes_the_librarys_memory_and_may_resize_it(dtype):
    program = f"{dtype}(9 + 0 * f)" if "int" in dtype else "9 + 0 * f"
    data = image((170, 170, 170), f=np.zeros(170**3, "float64" if "int" in dtype else dtype))
    result = output(calculator(data, program)).GetPointData().GetArray("Result")
    assert vtk_to_numpy(result).dtype == dtype
    assert vtk_to_numpy(result).ctypes.data % 2**21 == 0  # as malloc's never is
    result.InsertNextTuple1(1)
    assert vtk_to_numpy(result)[[0, -2, -1]].tolist() == [9, 9, 1]
