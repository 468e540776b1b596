"""Many pieces, arrays and time steps: the time for each, against that of fewer."""

import itertools
import json
import tempfile
from functools import partial
from pathlib import Path

import fieldtensor as ft
import numpy as np
from paraview import simple
from suite import Figure, seconds
from vtkmodules import vtkCommonDataModel as model
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy

IN_PARAVIEW = True
SIDES = (10, 32)  # pieces along each axis


def with_array(attributes, name, count):
    array = numpy_to_vtk(np.linspace(0, 1, count), deep=True)
    array.SetName(name)
    attributes.AddArray(array)


def corners(side):
    return itertools.product(range(0, 4 * side, 4), repeat=3)


def partitioned(side):
    data = model.vtkPartitionedDataSet()
    data.SetNumberOfPartitions(side**3)
    for index, (i, j, k) in enumerate(corners(side)):
        piece = model.vtkImageData()
        piece.SetExtent(i, i + 4, j, j + 4, k, k + 4)
        with_array(piece.GetPointData(), "f", 125)
        data.SetPartition(index, piece)
    return data


def amr(side):
    """One coarse block, all of which the fine ones cover."""
    data = model.vtkOverlappingAMR()
    data.Initialize(2, [1, side**3])
    data.SetOrigin([0, 0, 0])
    data.SetGridDescription(model.VTK_XYZ_GRID)
    for level, (step, cells, firsts) in enumerate(
        [(2, 2 * side, [(0, 0, 0)]), (1, 4, corners(side))]
    ):
        data.SetSpacing(level, [step] * 3)
        for index, first in enumerate(firsts):
            block = model.vtkUniformGrid()
            block.SetDimensions([cells + 1] * 3)
            block.SetSpacing([step] * 3)
            block.SetOrigin(first)
            with_array(block.GetCellData(), "f", cells**3)
            data.SetAMRBox(level, index, model.vtkAMRBox(first, [at + cells - 1 for at in first]))
            data.SetDataSet(level, index, block)
    return data


def job(proxy, data):
    """Fed directly, since ParaView's own bookkeeping of pieces would hide the filter's time."""
    proxy.UpdateVTKObjects()
    algorithm = proxy.GetClientSideObject()
    algorithm.SetInputDataObject(data)
    return proxy, algorithm


def run(proxy, algorithm):
    algorithm.Modified()
    algorithm.Update()
    assert ft.report(proxy)["error"] is None


def counted(algorithm):
    return vtk_to_numpy(algorithm.GetOutputDataObject(0).GetFieldData().GetArray("Result"))[0]


def piece_jobs(side, nothing):
    calculator = partial(simple.TensorCalculator, Input=nothing)
    pieces = partitioned(side)
    jobs = {
        "`grad` on partitions": job(calculator(Program="grad(f)"), pieces),
        "`field_count` on partitions": job(calculator(Program="field_count(f)"), pieces),
        "`field_count` on AMR": job(calculator(Program="field_count(f)"), amr(side)),
        "A standardising stack": job(
            simple.StackChannels(Input=nothing, Arrays=["f"], Normalize="standard"), pieces
        ),
    }
    for name, count in (("partitions", (4 * side + 1) ** 3), ("AMR", (4 * side) ** 3)):
        run(*jobs[f"`field_count` on {name}"])
        assert counted(jobs[f"`field_count` on {name}"][1]) == count
    return jobs


def array_job(count, formula, nothing):
    image = model.vtkImageData()
    image.SetDimensions(10, 10, 10)
    for index in range(count):
        with_array(image.GetPointData(), f"a{index}", 1000)
    program = "\n".join(
        f"b{index} = " + formula.replace("x", f"a{index}") for index in range(count)
    )
    return job(simple.TensorCalculator(Input=nothing, Program=program), image)


def stored_steps(count, folder, nothing):
    """One .npy file, whose JSON file has a time and a record for each step."""
    path = folder / f"{count}.npy"
    simple.SaveData(str(path), nothing)
    description = json.loads(Path(f"{path}.json").read_text())
    tensor = np.repeat(np.load(path), count, axis=0)
    description.update(
        shape=tensor.shape, time_values=list(range(count)), records=description["records"] * count
    )
    np.save(path, tensor)
    Path(f"{path}.json").write_text(json.dumps(description))
    return simple.OpenDataFile(str(path))


def play(reader):
    algorithm = reader.GetClientSideObject()
    algorithm.Modified()
    for time in reader.TimestepValues[:]:
        algorithm.UpdateTimeStep(time)
    assert ft.report(reader)["error"] is None


def per_item(call, few, many, counts):
    times = seconds({"few": partial(call, *few), "many": partial(call, *many)}, rounds=3)
    return times["few"] / counts[0], times["many"] / counts[1]


def measure_pieces(nothing):
    few, many = (piece_jobs(side, nothing) for side in SIDES)
    for name in few:
        at_few, at_many = per_item(run, few[name], many[name], [side**3 for side in SIDES])
        yield Figure(f"{name}: microseconds a piece, of 32,768", 1e6 * at_many)
        yield Figure(f"{name}: times that of 1,000", at_many / at_few, at_most=1.5)


def measure_arrays_and_steps(nothing):
    for formula in ("2 * x", "field_mean(x)"):
        few, many = (array_job(count, formula, nothing) for count in (300, 3000))
        at_few, at_many = per_item(run, few, many, (300, 3000))
        yield Figure(
            f"`{formula}` for each of 3,000 arrays: times that of 300", at_many / at_few, 1.5
        )
    with tempfile.TemporaryDirectory() as folder:
        few, many = ([stored_steps(count, Path(folder), nothing)] for count in (500, 5000))
        at_few, at_many = per_item(play, few, many, (500, 5000))
    yield Figure("Each of 5,000 steps of one .npy: times that of 500", at_many / at_few, 1.5)


def measure():
    nothing = simple.Wavelet(WholeExtent=[0, 1] * 3)
    yield from measure_pieces(nothing)
    yield from measure_arrays_and_steps(nothing)
