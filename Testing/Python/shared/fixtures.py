import os
from pathlib import Path

import pytest

REAL_DATA = Path(os.environ.get("FIELDTENSOR_REAL_DATA", Path(__file__).parents[4] / "shared/data"))


def real_file(name):
    if not (REAL_DATA / name).exists():
        pytest.skip(f"{name} is not in FIELDTENSOR_REAL_DATA")
    return str(REAL_DATA / name)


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
