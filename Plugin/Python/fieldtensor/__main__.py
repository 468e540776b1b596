"""`python -m fieldtensor` says where the ParaView plugin is, and what this machine offers."""

from __future__ import annotations

import io
import sys
from pathlib import Path
from typing import Any

from . import Error, __version__, _native, evaluate
from ._model import runtime_folder


def _trial(**arguments: Any) -> dict[str, Any]:
    """The report of a small program: only running one proves that a compiler or a GPU works."""
    report: dict[str, Any] = {}
    try:
        evaluate({"x": [1.0, 2.0]}, "2 * x", report=report, **arguments)
    except Error:
        pass
    return report


def _gpus() -> str:
    found: list[str] = []
    while not (error := _trial(device=f"cuda:{len(found)}")["error"]):
        found.append(f"cuda:{len(found)}")
    return ", ".join(found) or f"none: {error}"


def _onnx_runtime() -> str:
    try:
        return _native.find_onnx_runtime(runtime_folder())
    except Error as error:
        return f"none: {error}"


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Into a pipe Windows writes its code page, which may lack a letter of the path.
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    cpu = _trial(device="cpu", cpu_engine="compiled")
    without = f"none, so the interpreter runs: {cpu['error'] or cpu['fallback']}"
    facts = {
        "FieldTensor": __version__,
        "ParaView plugin": Path(__file__).resolve().parent / "plugin" / "FieldTensor.py",
        "Instruction set": cpu["instruction_set"],
        "C compiler": "works" if cpu["engine"] == "compiled" else without,
        "GPU": _gpus(),
        "ONNX Runtime": _onnx_runtime(),
    }
    for name, fact in facts.items():
        print(f"{name + ':':17}{fact}")


if __name__ == "__main__":
    main()
