"""A suitable program on each public data file, against NumPy."""

import numpy as np
import pytest
from fixtures import real_file
from launch import inlined_copy
from paraview import simple
from support import assert_close, calculate, cells, leaves, output, points, uniform

pytestmark = pytest.mark.usefixtures("log")


def opened(name):
    return simple.OpenDataFile(real_file(name))


def test_carotid_gives_three_arrays_from_one_pass():
    out, report = calculate(
        opened("image/carotid.vtk"),
        "Q = q_criterion(vectors)\nL2 = lambda2(vectors)\n"
        "Features = {scalars, vectors, mag(curl(vectors))}",
    )
    assert report["stages"] == 1 and report["bytes_copied"] == 0
    u = points(out, "vectors").astype(float)
    g = np.stack(np.gradient(u.reshape(45, 49, 76, 3), axis=(2, 1, 0)), -1).reshape(-1, 3, 3)
    square = g @ g
    assert_close(points(out, "Q"), -np.trace(square, axis1=1, axis2=2) / 2, 1e-6)
    middle = np.linalg.eigvalsh((square + square.swapaxes(1, 2)) / 2)[:, 1]
    assert_close(points(out, "L2"), middle, 1e-5)
    spin = np.linalg.norm(g - g.swapaxes(1, 2), axis=(1, 2)) / np.sqrt(2)
    assert_close(points(out, "Features"), np.column_stack([points(out, "scalars"), u, spin]), 1e-6)


def test_tensors_with_a_hyphen_and_a_flat_axis(tmp_path):
    program = 'T = trace("grad-ue"); D = ddz(T); I = {indexX, indexY, indexZ}'
    reader = simple.OpenDataFile(inlined_copy("image/tensors/tensors.pvti", tmp_path))
    out, _ = calculate(reader, program)
    trace = points(out, "grad-ue").astype(float)[:, ::4].sum(axis=1)
    assert_close(points(out, "T"), trace, 1e-6)
    slope = np.gradient(trace.reshape(64, 64), out.GetSpacing()[2], axis=0)
    assert_close(points(out, "D"), slope.ravel(), 1e-5)
    assert points(out, "I")[0].tolist() == [256, 0, 81]


def test_cell_data_only(tmp_path):
    reader = simple.OpenDataFile(inlined_copy("image/chombo3d_2.vti", tmp_path))
    out, _ = calculate(reader, "G = grad(phi); Total = integrate(phi)")
    phi, spacing = cells(out, "phi").reshape(16, 16, 12), out.GetSpacing()
    expected = np.stack(np.gradient(phi, *spacing, axis=(2, 1, 0)), -1)
    assert_close(cells(out, "G"), expected.reshape(-1, 3), 1e-13)
    assert uniform(out, "Total") == pytest.approx(phi.sum() * np.prod(spacing), rel=1e-12)


def test_bytes_do_not_wrap():
    out, _ = calculate(opened("image/HeadMRVolume.mhd"), "MetaImage + MetaImage - 300")
    assert np.array_equal(points(out, "Result"), 2.0 * points(out, "MetaImage") - 300)


def test_picture():
    out, _ = calculate(opened("image/beach.nrrd"), "dot(ImageFile, {0.299, 0.587, 0.114})")
    assert_close(points(out, "Result"), points(out, "ImageFile") @ [0.299, 0.587, 0.114], 1e-6)


def test_stress_with_nans():
    program = 'let S = "Nodal Stress"; M = von_mises(S); P = eigenvalues(S); Top = field_max(M)'
    out, _ = calculate(opened("other/notch_stress.vtk"), program)
    matrices = points(out, "Nodal Stress").astype(float)[:, [[0, 3, 5], [3, 1, 4], [5, 4, 2]]]
    finite = np.isfinite(matrices).all(axis=(1, 2))
    principal = np.full((len(matrices), 3), np.nan)
    principal[finite] = np.linalg.eigvalsh(matrices[finite])[:, ::-1]
    mises = np.sqrt(((principal - np.roll(principal, 1, axis=1)) ** 2).sum(axis=1) / 2)
    assert_close(points(out, "P"), principal, 2e-6)
    assert_close(points(out, "M"), mises, 2e-6)
    assert uniform(out, "Top") == pytest.approx(np.nanmax(mises), rel=1e-6)


def test_bit_arrays():
    out, report = calculate(opened("other/kitchen.vtk"), "hpor ? mag(velocity) : -1")
    bits = out.GetPointData().GetArray("hpor")
    is_open = np.array([bits.GetValue(i) for i in range(bits.GetNumberOfValues())])
    assert 0 < is_open.sum() < is_open.size == report["bytes_copied"]
    speed = np.linalg.norm(points(out, "velocity"), axis=1)
    assert_close(points(out, "Result"), np.where(is_open, speed, -1), 1e-6)


def test_multiblock():
    out, _ = calculate(
        opened("other/cylinder_crossflow/cylinder_Re35.case"),
        "pressure - field_mean(pressure) + mag(velocity)^2 / 2",
    )
    blocks = leaves(out)
    assert len(blocks) == 6
    mean = np.concatenate([points(block, "pressure") for block in blocks]).mean(dtype=float)
    for block in blocks:
        kinetic = (points(block, "velocity").astype(float) ** 2).sum(axis=1) / 2
        assert_close(points(block, "Result"), points(block, "pressure") - mean + kinetic, 1e-5)


@pytest.mark.parametrize("level", [0, 2, 10])
def test_amr_counts_each_place_once(level):
    reader = simple.EnzoReader(
        FileNames=[real_file("other/enzo/moving7_0010.hierarchy")], Level=level
    )
    reader.CellArrayStatus = reader.CellArrayStatus.Available
    out, report = calculate(reader, "Volume = integrate(1); Mass = integrate(Density); 2 * Density")
    assert report["warnings"] == []
    assert uniform(out, "Volume") == pytest.approx(1, rel=1e-12)
    assert len(leaves(out)) == len(leaves(output(reader)))
    mass = 0
    for block in leaves(out):
        density = cells(block, "Density")
        assert np.array_equal(cells(block, "Result"), 2 * density)
        visible = [block.IsCellVisible(i) != 0 for i in range(density.size)]
        mass += density[visible].sum(dtype=float) * np.prod(block.GetSpacing())
    assert uniform(out, "Mass") == pytest.approx(mass, rel=1e-12)
