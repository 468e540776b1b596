"""A state that version 1.0 saved must always load and mean the same. Never save it anew."""

from pathlib import Path

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy


def test_the_state_of_version_1_0():
    simple.servermanager.LoadState(str(Path(__file__).with_name("version-1.0.pvsm")))
    split, calculator = simple.FindSource("Split"), simple.FindSource("Calculator")
    split.UpdatePipeline()
    points = split.GetClientSideObject().GetOutputDataObject(0).GetPointData()
    f, log, stacked, last, pair = (
        vtk_to_numpy(points.GetArray(name))
        for name in ("RTData", "Log", "X", "last_raw", "pair_raw")
    )

    assert (log.dtype, stacked.dtype) == (np.float64, np.float32)
    assert (calculator.Device, calculator.CPUEngine) == ("cpu", "interpreter")
    assert calculator.KeepOnDevice == 0
    f = f.astype(float)
    assert (f < 230).any() and (f > 230).any()
    with np.errstate(invalid="ignore"):
        np.testing.assert_allclose(last, 4 * np.nan_to_num(np.log(f - 230), nan=-7) + 0.5, 1e-6)

    f = f.reshape(4, 5, 6)
    padded = np.pad(f, [(1, 1), (0, 0), (0, 0)])
    periodic_x = (np.roll(f, -1, 2) - np.roll(f, 1, 2)) / 2
    zero_z = (padded[2:] - padded[:-2]) / 2
    np.testing.assert_allclose(pair[:, 0], periodic_x.ravel() + 0.5, 1e-6)
    np.testing.assert_allclose(stacked[:, 2], 3 * zero_z.ravel() + 0.5, 1e-6)
    assert calculator.BorderY == "mirror"
