"""The Python plugin as a user gets it, beside the C++ plugin."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

HERE = Path(__file__).parent
BUILD = Path(os.environ["FIELDTENSOR_BUILD"])
COMPILED = BUILD / "lib/plugins/FieldTensor/FieldTensor.so"
U = np.random.default_rng(1).random((3, 2, 3, 5))


def run(folder, *command, **variables):
    environment = {**os.environ, "PV_PLUGIN_PATH": "", "PYTHONPATH": HERE / "startup", **variables}
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    """Beside the package lies a NumPy that must not be found, as another Python's would be."""
    folder = tmp_path_factory.mktemp("wheel") / "dépôt 1"
    shutil.copytree(BUILD / "python/fieldtensor", folder / "fieldtensor")
    (folder / "numpy.py").write_text("raise SystemExit('the wrong NumPy')")
    return folder / "fieldtensor"


@pytest.fixture(scope="module")
def visits(unpacked, tmp_path_factory):
    folder, plugin = tmp_path_factory.mktemp("states"), unpacked / "plugin/FieldTensor.py"
    np.save(folder / "u.npy", U)
    for arguments in (
        ("first", COMPILED),
        ("python", plugin, "first", COMPILED),
        ("compiled", COMPILED, "python", plugin),
    ):
        run(folder, "pvpython", "--disable-registry", HERE / "visit.py", *arguments)
    return {path.stem: json.loads(path.read_text()) for path in folder.glob("*.json")}


def test_it_finds_its_own_package_and_says_nothing(visits, unpacked):
    assert visits["python"]["package"] == str(unpacked / "__init__.py")
    assert visits["python"]["alone"] == ["vtkPythonAlgorithm", ""]
    assert visits["compiled"]["alone"] == ["vtkTensorCalculator", ""]


def test_it_has_every_proxy_and_property(visits):
    assert "BorderX" in visits["python"]["proxies"]["TensorTable"][1]
    assert visits["python"]["proxies"] == visits["compiled"]["proxies"]


@pytest.mark.parametrize("name", ["python", "compiled"])
def test_states_and_scripts_pass_both_ways(visits, name):
    slope = np.roll(U[1], -1, 2) - np.roll(U[1], 1, 2)
    expected = [2 * slope.max((0, 1)), 3 * U.mean(0).max((0, 1))]
    np.testing.assert_allclose(visits[name]["tables"], [expected] * 3, 1e-14)


@pytest.mark.parametrize("first", ["python", "compiled"])
def test_with_both_loaded_the_log_says_which_is_used(visits, first):
    host, log = visits[first]["with both"]
    assert host == "vtkTensorCalculator"
    assert log.count(f"Two FieldTensor plugins are loaded. {COMPILED.resolve()} is used") == 1


@pytest.mark.parametrize("has_compiler", [True, False])
def test_the_package_describes_the_machine(tmp_path, has_compiler):
    variables = {
        "PYTHONPATH": BUILD / "python",
        "FIELDTENSOR_INSTRUCTION_SET": "SSE2",
        "FIELDTENSOR_CC": "cc" if has_compiler else "absent-cc",
        "CUDA_VISIBLE_DEVICES": "",
        "FIELDTENSOR_ONNXRUNTIME": tmp_path / "absent-runtime",
    }
    lines = run(tmp_path, sys.executable, "-m", "fieldtensor", **variables).splitlines()
    facts = {name: fact.strip() for name, _, fact in (line.partition(":") for line in lines)}
    assert Path(facts["ParaView plugin"]).samefile(
        BUILD / "python/fieldtensor/plugin/FieldTensor.py"
    )
    assert facts["Instruction set"] in ("SSE2", "portable")
    assert facts["C compiler"] == "works" if has_compiler else "absent-cc" in facts["C compiler"]
    assert facts["GPU"].startswith("none: ")
    assert facts["ONNX Runtime"].startswith("none: ") and "absent-runtime" in facts["ONNX Runtime"]
