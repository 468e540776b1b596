"""`q_criterion(U)` on unstructured meshes, in float32."""

import ctypes
import gc
import os
import statistics

import fieldtensor as ft
import numpy as np
from suite import Figure, peer
from timing import peak_growth, time_turn

OURS = dict(device="cpu", cpu_engine="compiled", precision="float32")
POINTS, CELLS = 0, 1
WARM_BYTES = 500 << 20


def block(cubes, in_tetrahedra):
    """The positions, type and points of bent cells, `cubes` along each side."""
    side = cubes + 1
    z, y, x = np.meshgrid(*[np.linspace(0, 1, side, dtype=np.float32)] * 3, indexing="ij")
    positions = np.stack([x, y, z], -1).reshape(-1, 3)
    positions += 0.1 * np.sin(2 * positions[:, [1, 2, 0]])
    square = np.array([0, 1, side + 1, side])
    corners = np.concatenate([square, square + side**2])
    if in_tetrahedra:
        ring = [1, 2, 3, 7, 4, 5, 1]
        corners = corners[[[0, ring[i], ring[i + 1], 6] for i in range(6)]]
    firsts = np.arange(side**3).reshape(side, side, side)[:-1, :-1, :-1]
    cells = (firsts.reshape(-1, 1) + corners.ravel()).reshape(-1, corners.shape[-1])
    return positions, 10 if in_tetrahedra else 12, cells


def grid_of(positions, cell_type, cells, on):
    """The mesh with a velocity, and that velocity's exact Q."""
    support = peer("vtkmodules.util.numpy_support")
    model = peer("vtkmodules.vtkCommonDataModel")
    grid, lists = model.vtkUnstructuredGrid(), model.vtkCellArray()
    grid.SetPoints(peer("vtkmodules.vtkCommonCore").vtkPoints())
    grid.GetPoints().SetData(support.numpy_to_vtk(positions, deep=True))
    offsets = np.arange(0, cells.size + 1, cells.shape[1])
    lists.SetData(*(support.numpy_to_vtkIdTypeArray(a, True) for a in (offsets, cells.ravel())))
    grid.SetCells(support.numpy_to_vtk(np.full(len(cells), cell_type, np.uint8), True), lists)
    places = positions if on == POINTS else sum(positions[c] for c in cells.T) / cells.shape[1]
    velocity = support.numpy_to_vtk(np.sin(2 * places[:, [1, 0, 2]]), deep=True)
    velocity.SetName("U")
    grid.GetAttributes(on).AddArray(velocity)
    slopes = 2 * np.cos(2 * places)
    return grid, -slopes[:, 0] * slopes[:, 1] - slopes[:, 2] ** 2 / 2


def ours(session, grid):
    return session.evaluate(grid, "q_criterion(U)", **OURS)


def stock(grid, on):
    gradient = peer("vtkmodules.vtkFiltersGeneral").vtkGradientFilter()
    gradient.SetInputData(grid)
    gradient.SetInputScalars(on, "U")
    gradient.ComputeGradientOff()
    gradient.ComputeQCriterionOn()
    gradient.Update()
    return gradient


def median_seconds(call, rounds, warm_bytes):
    return statistics.median(time_turn(call, warm_bytes) for _ in range(rounds))


def first_run_seconds(grid):
    def first_run():
        session = ft.Session()
        return session, ours(session, grid)

    return median_seconds(first_run, 3, WARM_BYTES)


def race(name, mesh, on, targets):
    grid, expected = grid_of(*mesh, on)
    session = ft.Session()
    result = np.asarray(ours(session, grid).GetAttributes(on).GetArray("Result"))
    assert np.abs(result - expected).mean() < 0.02

    # Every run reads the whole mesh to see that it is equal, so new arrays would cost the same.
    later = median_seconds(lambda: ours(session, grid), 9, 32 << 20)
    first = first_run_seconds(grid)
    theirs = time_turn(lambda: stock(grid, on), WARM_BYTES)
    what = f"{name}, {'points' if on == POINTS else 'cells'}"
    yield Figure(f"{what}, first run: times faster than VTK", theirs / first, at_least=targets[0])
    yield Figure(f"{what}, next step: times faster than VTK", theirs / later, at_least=targets[1])


def growth(large):
    grids = [grid_of(*mesh, POINTS)[0] for mesh in (block(58, False), large)]
    small_cost, large_cost = (first_run_seconds(grid) / grid.GetNumberOfCells() for grid in grids)
    what = "First run's time per hexahedron at 2M, over that at 0.2M"
    yield Figure(what, large_cost / small_cost, at_most=1.5)

    before, session = resident_bytes(), ft.Session()
    ours(session, grids[1])
    held = (resident_bytes() - before) / grids[1].GetNumberOfPoints()
    yield Figure("Bytes that a session keeps for a hexahedron's point", held, at_most=150)
    peak = peak_growth(lambda: ours(ft.Session(), grids[1])) / grids[1].GetNumberOfPoints()
    yield Figure("Bytes for a point while its weights are made", peak)


def partitions(positions, cell_type, cells):
    whole = grid_of(positions, cell_type, cells, POINTS)[0]
    parts = peer("vtkmodules.vtkCommonDataModel").vtkPartitionedDataSet()
    for number, slab in enumerate(np.array_split(cells.reshape(126, -1, 8), 4)):
        first, last = slab.min(), slab.max()
        part = grid_of(positions[first : last + 1], cell_type, slab.reshape(-1, 8) - first, POINTS)
        parts.SetPartition(number, part[0])
    session = ft.Session()
    calls = {"whole": lambda: ours(session, whole), "parts": lambda: ours(session, parts)}
    times = {}
    for name, call in calls.items():
        call()
        times[name] = median_seconds(call, 5, 128 << 20)
    what = "Next step on 2M hexahedra in four partitions without ghosts, over that in one"
    yield Figure(what, times["parts"] / times["whole"])


def resident_bytes():
    """Without the freed memory that the C library holds, which a run would fill unnoticed."""
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    with open("/proc/self/statm") as sizes:
        return int(sizes.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def measure():
    if not peer("vtkmodules.vtkFiltersGeneral"):
        return
    hexahedra, tetrahedra = block(126, False), block(67, True)
    for name, mesh in (("2M hexahedra", hexahedra), ("1.8M tetrahedra", tetrahedra)):
        yield from race(name, mesh, POINTS, (10, 150))
        yield from race(name, mesh, CELLS, (1.5, 25))
    yield from partitions(*hexahedra)
    yield from growth(hexahedra)
