"""pip builds the package from a git URL, and it runs in a fresh environment without ParaView."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[3]
SOURCES = ["Kernels", "Plugin/Python", "LICENSE", "pyproject.toml"]
SYSTEM_LIBRARIES = re.compile(r"lib(c|dl|gcc_s|m|pthread|rt)\.so")

SCRIPT = """
import ctypes, importlib.resources, importlib.util, sys
for library in sys.argv[1:]:
    ctypes.CDLL(library)
import fieldtensor as ft, numpy as np, pyvista

assert ft.__file__.startswith(sys.prefix) and not importlib.util.find_spec("paraview")
assert importlib.resources.files(ft).joinpath("py.typed").is_file()
image = pyvista.ImageData(dimensions=(4, 3, 2))
image["U"] = image.points
report = {}
out = ft.evaluate(image, "Q = q_criterion(U); s = sin(U_X)", cpu_engine="compiled", report=report)
assert type(out) is pyvista.ImageData and (out["Q"] == -1.5).all()
assert np.allclose(out["s"], np.sin(image.points[:, 0]))
assert report["engine"] == "compiled", report
assert np.asarray(ft.to_tensor(out, ["Q", "U"]))[0, :, 1, 2, 3].tolist() == [-1.5, 3, 2, 1]
"""


def run(*command, **arguments):
    hidden = ("PYTHONPATH", "LD_LIBRARY_PATH", "PV_PLUGIN_PATH")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    done = subprocess.run(
        command, env=environment, capture_output=True, text=True, timeout=500, **arguments
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """An interpreter with the package installed, whose sources and build tree are gone."""
    root = tmp_path_factory.mktemp("install")
    checkout, interpreter = root / "checkout", root / "environment é/bin/python"
    checkout.mkdir()
    run("cp", "-r", "--parents", *SOURCES, checkout, cwd=PROJECT)
    git = ("git", "-C", checkout, "-c", "user.name=test", "-c", "user.email=test@localhost")
    run(*git, "init")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "-m", "Sources")
    run(sys.executable, "-m", "venv", interpreter.parents[1])
    pip = (interpreter, "-m", "pip")
    quickly = "--config-settings=cmake.define.CMAKE_C_FLAGS_RELEASE=-O0"
    run(*pip, "wheel", quickly, "--no-deps", "--wheel-dir", root, f"git+{checkout.as_uri()}")
    shutil.rmtree(checkout)
    (wheel,) = root.glob("fieldtensor-*-abi3-*.whl")
    run(*pip, "install", "--no-compile", wheel, "pyvista", "pytest", "hypothesis")
    yield interpreter
    shutil.rmtree(root)


def test_it_runs_on_a_pyvista_image(python):
    run(python, "-c", SCRIPT)


def test_it_runs_beside_the_plugins_library_and_another_openmp(python):
    plugin_library = Path(os.environ["FIELDTENSOR_BUILD"]) / "Kernels/libfieldtensor.so"
    run(python, "-c", SCRIPT, plugin_library, "libgomp.so.1")


def test_every_library_but_the_systems_own_is_bundled(python):
    (module,) = python.parents[1].rglob("fieldtensor/_native*.so")
    found = dict(re.findall(r"(\S+) => (.*?)(?: \(0x\w+\))?$", run("ldd", module), re.MULTILINE))
    bundled = {name: Path(path) for name, path in found.items() if not SYSTEM_LIBRARIES.match(name)}
    assert {path.parent for path in bundled.values()} == {module.parent / "libraries"}
    assert "libfieldtensor" in {name.split("-")[0] for name in bundled}


def test_bundled_libraries_carry_their_licences(python):
    (folder,) = python.parents[1].rglob("fieldtensor/libraries")
    others = {path.name.split("-")[0] for path in folder.glob("lib*.so*")} - {"libfieldtensor"}
    assert others
    for name in others:
        assert "License" in (folder / f"LICENSE-{name}.txt").read_text()


def test_the_dataset_tests_pass_with_current_numpy_vtk_and_pyvista(python):
    files = ["test_evaluate_vtk.py", "test_to_tensor.py", "test_dlpack.py"]
    files += ["../hosts/test_python_host.py"]
    run(python, "-m", "pytest", "-q", "-p", "no:cacheprovider", *files, cwd=Path(__file__).parent)
