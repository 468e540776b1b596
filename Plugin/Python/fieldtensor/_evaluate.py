"""Running a program on a dataset or a dict of arrays."""

from __future__ import annotations

import inspect
import json
import threading
import warnings
from collections.abc import Callable, MutableMapping
from time import perf_counter
from typing import Any, TypeVar

from . import _native
from ._batch import calculate_each
from ._controller import Communicator, is_one_of_several_ranks
from ._errors import Error, ProgramWarning
from ._host import Host
from ._program import RunOptions
from ._request import Calculation, Request
from ._table import Columns, tabulate
from ._vtk_host import VTKHost

Function = TypeVar("Function", bound=Callable[..., Any])
Result = TypeVar("Result")

# Calls the runtime. It gives the result, the report's JSON text, and whether the program reduces.
Call = Callable[[object, Host, Calculation, RunOptions], tuple[Result, str, bool]]

_REPORT_TEXTS = ("error", "device", "engine", "precision", "instruction_set", "fallback")
_REPORT_COUNTS = ("threads", "stages", "bytes_copied", "bytes_to_device", "bytes_from_device")
_REPORT_EXTRAS = ("notes", "patch_faces")


def _calculate(
    session: object, host: Host, calculation: Calculation, options: RunOptions
) -> tuple[Any, str, bool]:
    text, reduces = calculate_each(session, host, calculation, options)
    return host.result(), text, reduces


def _tell_other_ranks(communicator: Communicator, error: Exception) -> None:
    """They are waiting in the runtime. It raises the error that all agree on."""
    host = Host()
    host.communicator, host.failure = communicator, str(error) or type(error).__name__
    _native.calculate(None, host, Request().calculation(host, ""), RunOptions())


def takes_request(function: Function) -> Function:
    """Shows the members of Request in place of `**arguments`, for help() and completion."""
    signature = inspect.signature(function)
    keywords = inspect.signature(Request).parameters.values()
    parameters = [*signature.parameters.values()][:-1]
    parameters += [each.replace(kind=each.KEYWORD_ONLY) for each in keywords]
    vars(function)["__signature__"] = signature.replace(parameters=parameters)
    return function


def run(call: Call[Result], session: object, data: Any, program: str, request: Request) -> Result:
    """What every public call does around the runtime's. Warnings point at that call's caller."""
    start = perf_counter()
    report = {} if request.report is None else request.report
    if not isinstance(report, MutableMapping):
        raise Error(f"report must be a dict to fill, not {report!r}")
    for key in _REPORT_EXTRAS:
        report.pop(key, None)
    report.update(dict.fromkeys(_REPORT_TEXTS), **dict.fromkeys(_REPORT_COUNTS, 0))
    report.update(outputs=[], warnings=[])
    try:
        communicator = None if request.controller is None else Communicator(request.controller)
        try:
            host = request.host(data, communicator, program)
            calculation, options = request.calculation(host, program), request.run_options()
        except Exception as error:
            if communicator:
                _tell_other_ranks(communicator, error)
            raise
        result, text, reduces = call(session, host, calculation, options)
        report.update(json.loads(text))
        report["warnings"] += host.warnings
    except Error as error:
        report["error"] = str(error)
        raise
    finally:
        report["seconds"] = perf_counter() - start
    if reduces and not communicator and isinstance(host, VTKHost) and is_one_of_several_ranks():
        report["warnings"].append(
            "field reductions cover this rank only; pass controller= to span all ranks"
        )
    for warning in report["warnings"]:
        warnings.warn(warning, ProgramWarning, stacklevel=3)
    return result


@takes_request
def evaluate(data: Any, program: str, **arguments: Any) -> Any:
    """Runs `program` on `data`, which is never changed.

    A VTK or PyVista dataset, composite ones too, gives a shallow copy with the new arrays. A dict
    of arrays gives a dict of the program's outputs; each array has `shape`, (nz, ny, nx), and then
    its component axis if it has one. `spacing`, `origin` and `border` are in the order x, y, z.
    `axes`, as in "BCXY", names another order. An xarray Dataset gives a Dataset of the outputs.
    A Series gives its step nearest to `time`.
    `controller` makes the call span ranks, and `report` is a dict to fill with what ran.
    docs/python.md describes every argument.
    """
    return run(_calculate, None, data, program, Request(**arguments))


@takes_request
def table(data: Any, program: str, **arguments: Any) -> Columns:
    """The statistics of `program` as a dict of columns, with a row for each group.

    The first columns say which group a row is. The arguments are those of `evaluate`, and
    docs/statistics.md describes the groups.
    """
    return run(tabulate, None, data, program, Request(**arguments))


class Session:
    """Keeps compiled programs, mesh weights, time averages and copies on a GPU between calls.

    Calls from several threads take turns.
    """

    __module__ = "fieldtensor"

    def __init__(self) -> None:
        self._handle = _native.create_session()
        self._lock = threading.Lock()

    @takes_request
    def evaluate(self, data: Any, program: str, **arguments: Any) -> Any:
        """As `fieldtensor.evaluate`."""
        with self._lock:
            return run(_calculate, self._handle, data, program, Request(**arguments))

    @takes_request
    def table(self, data: Any, program: str, **arguments: Any) -> Columns:
        """As `fieldtensor.table`."""
        with self._lock:
            return run(tabulate, self._handle, data, program, Request(**arguments))
