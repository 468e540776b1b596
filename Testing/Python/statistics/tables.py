"""Running Tensor Table, and making composite inputs."""

import fieldtensor as ft
import numpy as np
from paraview import simple
from pipelines import output, source
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkMultiBlockDataSet


def columns_of(table):
    return {
        column.GetName(): vtk_to_numpy(column)
        if column.IsNumeric()
        else np.array([column.GetValue(row) for row in range(table.GetNumberOfRows())])
        for column in map(table.GetColumn, range(table.GetNumberOfColumns()))
    }


def tabulate(data, program, time=None, **properties):
    """The filter's columns, which must be those of ft.table too."""
    upstream = source(data)
    proxy = simple.TensorTable(Input=upstream, Program=program, **properties)
    columns = columns_of(output(proxy, time))
    assert ft.report(proxy)["error"] is None, ft.report(proxy)["error"]
    if not properties:
        np.testing.assert_equal(ft.table(output(upstream, time), program), columns)
    return columns


def blocks(**named):
    data = vtkMultiBlockDataSet()
    for index, (name, block) in enumerate(named.items()):
        data.SetBlock(index, block)
        data.GetMetaData(index).Set(data.NAME(), name)
    return data
