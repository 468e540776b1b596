"""`q_criterion(U)` on the points of 128^3 stretched and curved grids, in float32."""

import functools

import fieldtensor as ft
import numpy as np
from suite import Figure, peer, seconds

SIDE = 128
OURS = dict(device="cpu", cpu_engine="compiled", precision="float32")


def vtk_array(values):
    return peer("vtkmodules.util.numpy_support").numpy_to_vtk(values, deep=True)


def lattice(along):
    z, y, x = np.meshgrid(along, along, along, indexing="ij")
    return np.stack([x, y, z], -1).reshape(-1, 3)


def grid_of(kind):
    """The grid, and the positions of its points."""
    model = peer("vtkmodules.vtkCommonDataModel")
    along = np.linspace(0, 1, SIDE, dtype=np.float32)
    if kind == "image":
        grid, positions = model.vtkImageData(), lattice(along)
        grid.SetSpacing([1 / (SIDE - 1)] * 3)
    elif kind == "rectilinear":
        along = np.sinh(2 * along) / 4
        grid, positions = model.vtkRectilinearGrid(), lattice(along)
        for axis in "XYZ":
            getattr(grid, f"Set{axis}Coordinates")(vtk_array(along))
    else:
        grid, positions = model.vtkStructuredGrid(), lattice(along)
        positions += 0.1 * np.sin(2 * positions[:, [1, 2, 0]])
        grid.SetPoints(peer("vtkmodules.vtkCommonCore").vtkPoints())
        grid.GetPoints().SetData(vtk_array(positions))
    grid.SetDimensions(SIDE, SIDE, SIDE)
    return grid, positions


def checked_flow(kind):
    grid, positions = grid_of(kind)
    velocity = vtk_array(np.sin(2 * positions[:, [1, 0, 2]]))
    velocity.SetName("U")
    grid.GetPointData().AddArray(velocity)
    slopes = 2 * np.cos(2 * positions)
    exact = -slopes[:, 0] * slopes[:, 1] - slopes[:, 2] ** 2 / 2
    assert np.abs(np.asarray(ours(grid).GetPointData().GetArray("Result")) - exact).mean() < 2e-3
    return grid


def ours(grid):
    """Without a session, so that every run is a first one."""
    return ft.evaluate(grid, "q_criterion(U)", **OURS)


def stock(grid):
    gradient = peer("vtkmodules.vtkFiltersGeneral").vtkGradientFilter()
    gradient.SetInputData(grid)
    gradient.SetInputScalars(0, "U")
    gradient.ComputeGradientOff()
    gradient.ComputeQCriterionOn()
    gradient.Update()
    return gradient


def measure():
    if not peer("vtkmodules.vtkFiltersGeneral"):
        return
    grids = {kind: checked_flow(kind) for kind in ("image", "rectilinear", "curvilinear")}
    calls = {kind: functools.partial(ours, grid) for kind, grid in grids.items()}
    for kind in ("rectilinear", "curvilinear"):
        calls["VTK", kind] = functools.partial(stock, grids[kind])
    times = seconds(calls, rounds=15, warm_bytes=8 * SIDE**3)
    for kind in grids:
        yield Figure(f"{kind.title()}, ms", 1000 * times[kind])
    ratio = times["rectilinear"] / times["image"]
    yield Figure("Rectilinear: times as long as an image", ratio, at_most=1.2)
    for kind, target in (("rectilinear", None), ("curvilinear", 8)):
        ratio = times["VTK", kind] / times[kind]
        yield Figure(f"{kind.title()}: times faster than VTK", ratio, at_least=target)
