"""The package's main jobs against NumPy, on whichever system runs this.

usage: check_wheel.py FOLDER..., with the unpacked wheel first and then the folders of NumPy
"""

import os
import platform
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

sys.path[:0] = sys.argv[1:]

import fieldtensor as ft  # noqa: E402
import numpy as np  # noqa: E402

SHAPE = (37, 45, 71)
SPACING = (0.5, 0.25, 2.0)
PROGRAM = """
Q = q_criterion(U)
wave = sin(U_X) * exp(U_Y) + log(1 + mag(U))
smooth = dilate(U_X, 1)
mean = field_mean(U_Z)
"""


def check_fields(dtype: type, engine: str) -> dict:
    velocity = np.random.default_rng(1).normal(size=(*SHAPE, 3)).astype(dtype)
    report: dict = {}
    out = ft.evaluate(
        {"U": velocity}, PROGRAM, shape=SHAPE, spacing=SPACING, cpu_engine=engine, report=report
    )
    u = velocity.astype(np.float64)
    gradient = np.stack(np.gradient(u, *SPACING[::-1], axis=(0, 1, 2))[::-1], axis=-1)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(u[..., 0], 1, "edge"), (3, 3, 3))
    expected = {
        "Q": -np.einsum("...ij,...ji", gradient, gradient) / 2,
        "wave": np.sin(u[..., 0]) * np.exp(u[..., 1]) + np.log(1 + np.linalg.norm(u, axis=-1)),
        "smooth": windows.max(axis=(3, 4, 5)),
        "mean": u[..., 2].mean(),
    }
    for name, values in expected.items():
        tolerance = 20 * np.finfo(dtype).eps * max(1, np.abs(values).max())
        np.testing.assert_allclose(out[name], values, rtol=0, atol=tolerance, err_msg=name)
    assert report["engine"] == ("interpreter" if os.name == "nt" else engine), report
    return report


def check_tensors_and_files(folder: Path) -> None:
    path = folder / "échelle 流 🌀.json"
    for gain in (1.0, 5.0):
        data = {"ρ": gain * np.arange(24.0).reshape(2, 3, 4)}
        ft.Scaling.fit(data, ["ρ"], "minmax", shape=(2, 3, 4)).save(path)
        tensor = ft.to_tensor(data, ["ρ"], shape=(2, 3, 4), normalize=ft.Scaling.load(path))
        np.testing.assert_allclose(np.asarray(tensor).ravel(), np.linspace(0, 1, 24), atol=1e-15)
        assert list(folder.iterdir()) == [path]


def check_cuda_engine() -> None:
    try:
        out = ft.evaluate({"a": np.arange(3.0)}, "2 * a", device="cuda")
    except ft.Error as error:
        driver = "nvcuda.dll" if os.name == "nt" else "libcuda.so.1"
        assert driver in str(error) or "cuInit" in str(error), error
    else:
        assert out["Result"].tolist() == [0, 2, 4]


def check_command(package: Path) -> None:
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.argv[1:])}
    printed = subprocess.check_output([sys.executable, "-m", "fieldtensor"], env=environment)
    assert str((package / "plugin/FieldTensor.py").resolve()) in printed.decode(), printed


def main() -> None:
    warnings.simplefilter("error", ft.ProgramWarning)
    package = Path(ft.__file__).parent
    assert package.parent.samefile(sys.argv[1]), package
    for name in ("py.typed", "plugin/FieldTensor.py", "_paraview/XML/TensorCalculator.xml"):
        assert (package / name).is_file(), name
    for dtype in (np.float32, np.float64):
        for engine in ("interpreter", "compiled"):
            report = check_fields(dtype, engine)
    with tempfile.TemporaryDirectory(suffix=" é 流") as folder:
        check_tensors_and_files(Path(folder))
    check_cuda_engine()
    check_command(package)
    system = os.confstr("CS_GNU_LIBC_VERSION") if sys.platform == "linux" else sys.platform
    print(
        f"Passed: Python {platform.python_version()}, {system}, NumPy {np.__version__},",
        f"{report['instruction_set']}, {report['threads']} threads",
    )


if __name__ == "__main__":
    main()
