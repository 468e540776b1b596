import pytest
from fixtures import log  # noqa: F401


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Each test runs in an empty folder with a space and an accent in its name."""
    folder = tmp_path / "données 1"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder
