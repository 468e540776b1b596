import os
import sys
from pathlib import Path

import pytest
from fixtures import log  # noqa: F401

# The reference is the Python package of the runtime that the library loads.
if "FIELDTENSOR_ONNXRUNTIME" in os.environ:
    sys.path.append(str(Path(os.environ["FIELDTENSOR_ONNXRUNTIME"]).parent))
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Each test runs in an empty folder with a space and an accent in its name."""
    folder = tmp_path / "modèles 1"
    folder.mkdir()
    monkeypatch.chdir(folder)
