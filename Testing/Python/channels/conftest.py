import pytest


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Each test runs in an empty folder with a space and an accent in its name."""
    folder = tmp_path / "données 1"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def log():
    """What VTK logs during a test. Afterwards the test's pipeline is deleted."""
    from paraview import simple
    from vtkmodules.vtkCommonCore import vtkOutputWindow, vtkStringOutputWindow

    window = vtkStringOutputWindow()
    vtkOutputWindow.SetInstance(window)
    yield window
    for _, proxy in sorted(simple.GetSources().items(), key=lambda item: -int(item[0][1])):
        simple.Delete(proxy)
