"""Running a program on a dataset or a dict of arrays."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, MutableMapping, Sequence
from time import perf_counter
from typing import Any

from numpy.typing import ArrayLike

from . import _native, _vtk
from ._binding import choose_and_compile, complete_fields
from ._dict_samples import DictSamples
from ._errors import (
    ROUNDED_INTEGERS,
    Error,
    ProgramWarning,
    checked_number,
    checked_text,
    choice_index,
)
from ._program import (
    CompileOptions,
    Program,
    RunOptions,
    RunReport,
    Samples,
    checked_threads,
)
from ._view import View, device_name, gpu_named
from ._vtk_samples import VTKSamples

# In the order of the C enumerations.
_BORDERS = ("edge", "periodic", "mirror", "zero")
_ENGINES = ("auto", "interpreter", "compiled")

_REPORT_TEXTS = ("error", "device", "engine", "precision", "instruction_set", "fallback")
_REPORT_COUNTS = ("threads", "stages", "bytes_copied", "bytes_to_device", "bytes_from_device")


def evaluate(
    data: Any,
    program: str,
    *,
    device: str = "auto",
    cpu_engine: str = "auto",
    precision: str = "auto",
    border: str | Sequence[str] = "edge",
    association: str = "auto",
    shape: Sequence[int] | None = None,
    spacing: ArrayLike | None = None,
    origin: ArrayLike | None = None,
    direction: ArrayLike | None = None,
    field_data: Mapping[str, ArrayLike] | None = None,
    component_names: Mapping[str, Sequence[str | None]] | None = None,
    time: float = 0.0,
    result_name: str = "Result",
    replace_invalid: float | None = None,
    threads: int = 0,
    report: MutableMapping[str, Any] | None = None,
) -> Any:
    """Runs `program` on `data`, which is never changed.

    A VTK or PyVista dataset gives a shallow copy with the new arrays. A dict of arrays gives a
    dict of the program's outputs; each array has `shape`, (nz, ny, nx), and then its component
    axis if it has one. `spacing`, `origin` and `border` are in the order x, y, z. `report` is a
    dict to fill with what ran. docs/python.md describes every argument.
    """
    start = perf_counter()
    if report is None:
        report = {}
    if not isinstance(report, MutableMapping):
        raise Error(f"report must be a dict to fill, not {report!r}")
    report.update(dict.fromkeys(_REPORT_TEXTS), **dict.fromkeys(_REPORT_COUNTS, 0))
    report.update(outputs=[], warnings=[])
    try:
        options = _compile_options(result_name, precision, border, replace_invalid)
        run_options = RunOptions(
            checked_text("device", str(device)),
            choice_index("cpu_engine", cpu_engine, _ENGINES),
            checked_threads(threads),
        )
        candidates = _candidates(data, association, shape, spacing, origin, direction)
        for samples in candidates:
            samples.fields = complete_fields(samples.fields, field_data, component_names)
        samples, compiled = choose_and_compile(
            checked_text("program", program), candidates, options
        )
        report.update(precision=compiled.precision, stages=compiled.stages)
        result, notes = _run(compiled, samples, checked_number("time", time), run_options, report)
    except Error as error:
        report["error"] = str(error)
        raise
    finally:
        report["seconds"] = perf_counter() - start
    if isinstance(samples, VTKSamples):
        notes += samples.cautions(compiled)
    report["outputs"] = [
        {
            "name": output.name,
            "association": "field" if output.is_uniform else samples.association,
            "components": output.components,
        }
        for output in compiled.outputs
    ]
    report["warnings"] = [*compiled.warnings, *notes]
    for note in report["warnings"]:
        warnings.warn(note, ProgramWarning, stacklevel=2)
    return result


def _compile_options(
    result_name: str, precision: str, border: str | Sequence[str], replacement: float | None
) -> CompileOptions:
    choice_index("precision", precision, ("auto", "float32", "float64"))
    borders = (border,) * 3 if isinstance(border, str) else border
    if not isinstance(borders, Sequence) or len(borders) != 3:
        raise Error(f"border must be one name, or three for x, y and z, not {border!r}")
    return CompileOptions(
        checked_text("result_name", result_name),
        None if precision == "auto" else precision,
        tuple(choice_index("border", name, _BORDERS) for name in borders),
        None if replacement is None else checked_number("replace_invalid", replacement),
    )


def _candidates(data: Any, association: str, *geometry: Any) -> list[Samples]:
    """The samples that the program may be meant for, in order of preference."""
    choice_index("association", association, ("auto", *_vtk.ASSOCIATIONS))
    if isinstance(data, Mapping) and not _vtk.is_vtk(data):
        return [DictSamples(data, association, *geometry)]
    if not _vtk.is_vtk(data):
        raise Error(f"data must be a dict of arrays or a VTK dataset, not {type(data).__name__}")
    if any(value is not None for value in geometry):
        raise Error("shape, spacing, origin and direction are for a dict: a dataset has its own")
    return [VTKSamples(data, name) for name in _vtk.ASSOCIATIONS if association in ("auto", name)]


def _run(
    program: Program,
    samples: Samples,
    time: float,
    run_options: RunOptions,
    report: MutableMapping[str, Any],
) -> tuple[Any, list[str]]:
    """The result, and what to warn of."""
    loaded = [f.load() if is_read else ((), 0) for f, is_read in zip(samples.fields, program.reads)]
    fields = tuple(views for views, _ in loaded)
    positions: tuple[View, ...] = ()
    copied = 0
    if program.reads_positions and not samples.grid:
        positions, copied = samples.positions()
    report["bytes_copied"] = copied + sum(count for _, count in loaded)
    skip, skip_bits = samples.skip() if program.reductions else (None, 0)

    gpus = {views[0].gpu for views in fields if views} - {None}
    if len(gpus) > 1:
        raise Error(f"the arrays are on several GPUs: {', '.join(sorted(map(device_name, gpus)))}")
    gpu = gpus.pop() if gpus else None
    if gpu is not None:
        if run_options.device not in ("auto", "cuda") and gpu_named(run_options.device) != gpu:
            raise Error(
                f"device is {run_options.device!r}, but the arrays are on {device_name(gpu)}"
            )
        run_options = run_options._replace(device=device_name(gpu))

    buffers = [samples.allocate(output, gpu) for output in program.outputs]
    members = _native.run(
        program.handle,
        samples.grid,
        samples.grid.extent if samples.grid else (0, samples.count - 1, 0, 0, 0, 0),
        fields,
        positions,
        skip.address if skip else 0,
        skip_bits,
        time,
        tuple(buffer.address for buffer in buffers),
        gpu,
        run_options,
    )
    ran = RunReport(*members)
    report.update(
        device=device_name(ran.gpu),
        engine=ran.engine,
        instruction_set=ran.instruction_set,
        threads=ran.threads,
        fallback=ran.fallback or None,
        bytes_to_device=ran.bytes_to_device,
        bytes_from_device=ran.bytes_from_device,
    )
    notes = [ROUNDED_INTEGERS] if ran.rounded_integers else []
    return samples.result(program.outputs, buffers), notes
