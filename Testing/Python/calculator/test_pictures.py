"""Rendered results against Testing/Baselines. To renew one, run pictures.py into that folder."""

import pytest
from launch import ROOT, on_ranks, run
from vtkmodules.vtkImagingCore import vtkImageDifference
from vtkmodules.vtkIOImage import vtkPNGReader

# VTK's usual threshold of 10 lets a field that is 5% wrong pass.
THRESHOLD = 0.5

SCRIPT = ROOT / "Testing/Python/calculator/pictures.py"


def difference(picture, baseline):
    readers = vtkPNGReader(), vtkPNGReader()
    readers[0].SetFileName(str(picture))
    readers[1].SetFileName(str(ROOT / "Testing/Baselines" / f"{baseline}.png"))
    comparison = vtkImageDifference()
    comparison.SetInputConnection(readers[0].GetOutputPort())
    comparison.SetImageConnection(readers[1].GetOutputPort())
    comparison.SetThreshold(6)
    comparison.Update()
    assert comparison.GetOutput().GetDimensions() == (300, 300, 1)
    return comparison.GetThresholdedError()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pictures")
    run("pvpython", SCRIPT, folder, "vortex", "vortex_off_by_5_percent", "waves")
    return folder


@pytest.mark.parametrize("scene", ["vortex", "waves"])
def test_pvpython(folder, scene):
    assert difference(folder / f"{scene}.png", scene) < THRESHOLD


def test_a_wrong_field_fails(folder):
    assert difference(folder / "vortex_off_by_5_percent.png", "vortex") > 4 * THRESHOLD


def test_two_ranks(tmp_path):
    run(*on_ranks(2), "pvbatch", SCRIPT, tmp_path, "waves")
    assert difference(tmp_path / "waves.png", "waves") < THRESHOLD


def test_demo(tmp_path):
    printed = run("pvpython", ROOT / "Data/demo.py", tmp_path)
    assert "q_criterion(U)" in printed and "passes: 1" in printed
    assert b'Name="Lambda2"' in (tmp_path / "demo.vti").read_bytes()
    assert (tmp_path / "demo.png").stat().st_size > 100_000
