"""The programs of docs/recipes.md, which are files in Data/programs."""

import re

import numpy as np
import pytest
from fixtures import real_file
from launch import ROOT
from numpy.testing import assert_allclose
from paraview import simple
from pipelines import output, source
from support import calculate, calculator, image, leaves, noise, points, uniform
from tables import columns_of, tabulate

pytestmark = pytest.mark.usefixtures("log")

RECIPES = {path.stem: path.read_text() for path in (ROOT / "Data/programs").glob("*.ften")}


def step_case(*regions):
    reader = simple.OpenFOAMReader(FileName=real_file("mesh/step/step.foam"))
    reader.MeshRegions = [r for r in reader.MeshRegions.Available if r.split("/")[-1] in regions]
    reader.Createcelltopointfiltereddata = 0
    return reader


def test_the_page_shows_the_files():
    shown = re.findall(r"```fieldtensor.*?\n(.*?)```", (ROOT / "docs/recipes.md").read_text(), re.S)
    assert len(shown) >= 5
    assert [program for program in shown if program not in RECIPES.values()] == []


def test_channel_profile():
    u = noise(4, 5, 6, 3)
    columns = tabulate(image((6, 5, 4), U=u.reshape(-1, 3)), RECIPES["channel_profile"])
    stresses = np.array([np.cov(u[:, j].reshape(-1, 3).T, bias=True) for j in range(5)])
    assert_allclose(columns["Mean"], u.mean((0, 2)))
    assert_allclose(columns["Stresses"], stresses[:, [0, 1, 2, 0, 1, 0], [0, 1, 2, 1, 2, 2]])
    assert_allclose(columns["TKE"], np.trace(stresses, axis1=1, axis2=2) / 2)


def test_patch_forces_are_the_solvers():
    case = step_case("internalMesh", "inlet", "lowerWall")
    with pytest.warns(UserWarning, match="only a surface has a normal"):
        columns = tabulate(case, RECIPES["patch_forces"], time=200)
    assert columns["name"].tolist() == ["inlet", "lowerWall"]
    assert_allclose(columns["Force"][1], [2.904489e-4, -4.598115e-4, 0], rtol=1e-5, atol=1e-12)
    assert_allclose(columns["Area"][0], 0.0254 * 0.001, rtol=1e-6)
    inlet = leaves(output(case, 200))[1]
    p = np.array(memoryview(inlet.GetCellData().GetArray("p")))
    y = np.array([inlet.GetCell(i).GetBounds()[2:4] for i in range(len(p))])
    assert_allclose(columns["Moment"][0, 2], 0.001 * p @ (y[:, 1] ** 2 - y[:, 0] ** 2) / 2, 1e-5)


def test_schlieren():
    rho = noise(4, 5, 6)
    out, _ = calculate(image((6, 5, 4), rho=rho.ravel()), RECIPES["schlieren"])
    slope = np.linalg.norm(np.gradient(rho), axis=0).ravel()
    assert_allclose(points(out, "Schlieren"), np.exp(-5 * slope / np.percentile(slope, 99)))


def test_energy_history():
    case = step_case("internalMesh")
    plot = simple.PlotGlobalVariablesOverTime(Input=calculator(case, RECIPES["energy_history"]))
    columns = columns_of(output(plot))
    assert columns["Time"].tolist() == [50, 100, 150, 200]
    sized = simple.CellSize(Input=case)
    for row, time in enumerate(columns["Time"]):
        arrays = leaves(output(sized, time))[0].GetCellData()
        u, volume = (np.array(memoryview(arrays.GetArray(name)), float) for name in ("U", "Volume"))
        squares = (u**2).sum(axis=1)
        assert_allclose(columns["Energy"][row], np.average(squares, weights=volume) / 2, 1e-5)
        assert_allclose(columns["PeakSpeed"][row], np.sqrt(squares.max()), 1e-6)


def test_run_difference():
    first, second = noise(2, 9)
    both = simple.AppendAttributes(Input=[source(image((9, 1, 1), p=p)) for p in (first, second)])
    out, _ = calculate(both, RECIPES["run_difference"])
    gap = second - first
    widths = [0.5, *[1] * 7, 0.5]
    assert_allclose(points(out, "Difference"), gap)
    assert_allclose(uniform(out, "Largest"), abs(gap).max())
    assert_allclose(uniform(out, "RelativeL2"), np.sqrt(gap**2 @ widths / (first**2 @ widths)))
