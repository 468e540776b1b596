"""Installs the build and moves it, as a user who has neither checkout nor build tree gets it."""

import os
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[1]
BUILD = Path(os.environ["FIELDTENSOR_BUILD"]).resolve()


def run(*command, cwd=None, **variables):
    """Runs a command with nothing of the build in its environment, and returns its output."""
    hidden = ("PV_PLUGIN_PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "DISPLAY")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    environment.update({name: str(value) for name, value in variables.items()})
    done = subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(build, folder):
    run("cmake", "--install", build, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


def unpack_archive(folder):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder / "archive")
    (archive,) = (folder / "archive").glob("FieldTensor-*.tar.gz")
    run("tar", "-xf", archive, cwd=folder)
    (prefix,) = folder.glob("FieldTensor-*")
    return prefix


def assert_stands_alone(prefix):
    """No search path and no CMake file leads back to the checkout or the build tree."""
    texts = {path: path.read_text() for path in prefix.rglob("*.cmake")}
    texts.update({path: run("readelf", "--dynamic", path) for path in prefix.rglob("*.so*")})
    assert len(texts) > 2
    assert [
        path for path, text in texts.items() if f"{SOURCE}/" in text or str(BUILD) in text
    ] == []
