"""Composite data and sessions in Python, against NumPy."""

from concurrent.futures import ThreadPoolExecutor

import fieldtensor as ft
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scenes import (
    CELL,
    FIELD,
    GHOSTS,
    POINT,
    Scene,
    amr,
    arrays_of,
    collection,
    leaves,
    multiblock,
    partitioned,
    vtk_array,
)


def valid_scene(kind, seed=0):
    scene = Scene(np.random.default_rng(seed), kind)
    scene.direction, scene.is_planar = np.eye(3), False
    for arrays in scene.arrays.values():
        arrays.pop(GHOSTS, None)
        arrays.pop("vtkValidPointMask", None)
    return scene


@pytest.mark.parametrize("join", [partitioned, lambda pieces: collection([pieces])])
def test_halos_and_reductions_span_partitions(join):
    scene = valid_scene("image")
    data, p = join(scene.pieces()), scene.arrays[POINT]["p"].astype(float)
    result = ft.evaluate(data, "d = ddx(p); m = field_mean(p)", precision="float64")
    assert result.GetClassName() == data.GetClassName() and len(leaves(result)) > 1
    assert_allclose(arrays_of(result, FIELD)["m"], p.mean())
    for given, piece in zip(leaves(data), leaves(result), strict=True):
        arrays = arrays_of(piece, POINT)
        assert_allclose(arrays["d"], np.gradient(p, scene.spacing[0], axis=2).flat[arrays["id"]])
        assert "d" not in arrays_of(given, POINT)


def test_a_multiblock_keeps_its_tree_and_names():
    scenes = [valid_scene("image"), valid_scene("unstructured", 1)]
    data = multiblock([scenes[0].whole(), None, multiblock([scenes[1].whole()])])
    result = ft.evaluate(data, "field_max(c)")
    assert arrays_of(result, FIELD)["Result"] == max(s.arrays[CELL]["c"].max() for s in scenes)
    assert result.GetBlock(1) is None and result.GetBlock(2).GetNumberOfBlocks() == 1
    assert result.GetMetaData(2).Get(result.NAME()) == "block 2"


def test_amr_counts_only_the_finest_cells():
    data = amr(np.random.default_rng(0))
    for block in leaves(data):
        block.GetCellData().RemoveArray(GHOSTS)
        block.GetPointData().Initialize()
    result = ft.evaluate(data, "n = field_count(c); volume = integrate(0 * c + 1)")
    assert result.GetClassName() == "vtkOverlappingAMR" and result.GetNumberOfLevels() == 2
    totals = arrays_of(result, FIELD)
    assert totals["n"] == 64 - 16 + 128 and totals["volume"] == 64


def test_a_session_follows_its_data():
    session, mesh = ft.Session(), valid_scene("unstructured").whole()
    positions = mesh.GetPoints().GetData()
    x = np.array([positions.GetTuple(i)[0] for i in range(mesh.GetNumberOfPoints())])

    def slope():
        return arrays_of(session.evaluate(mesh, "grad(f)[0]"), POINT)["Result"]

    mesh.GetPointData().AddArray(vtk_array("f", 3 * x))
    assert_allclose(slope(), 3)
    np.asarray(positions)[:, 0] *= 2
    positions.Modified()
    assert_allclose(slope(), 1.5)
    mesh.GetPointData().AddArray(vtk_array("f", np.float32(x)))
    assert_allclose(slope(), 0.5, 1e-5)
    with pytest.raises(ft.Error, match="no array"):
        session.evaluate(mesh, "absent")
    assert slope().dtype == np.float32


def test_threads_may_share_a_session():
    session, a = ft.Session(), np.arange(1000.0)

    def run(gain):
        return session.evaluate({"a": a}, f"{gain} * a - field_max(a)")["Result"]

    with ThreadPoolExecutor(3) as pool:
        for gain, result in enumerate(pool.map(run, range(24))):
            assert_array_equal(result, gain * a - 999)
