import pytest


@pytest.fixture
def log():
    """What VTK logs during a test. Afterwards, the test's pipeline is deleted."""
    from paraview import simple
    from vtkmodules.vtkCommonCore import vtkOutputWindow, vtkStringOutputWindow

    window = vtkStringOutputWindow()
    vtkOutputWindow.SetInstance(window)
    yield window
    for _, proxy in sorted(simple.GetSources().items(), key=lambda item: -int(item[0][1])):
        simple.Delete(proxy)
