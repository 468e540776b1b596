"""One execution of an algorithm: what its calls of the runtime take and give."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

from vtkmodules.vtkCommonCore import vtkOutputWindow

from .._errors import Error
from .._host import Host
from .._program import RunOptions
from .._vtk_host import VTKHost
from . import pipeline
from .algorithm import EMPTY_REPORT, Algorithm


class Execution:
    """It is the observer of its calls. After a failure, `error` says why."""

    def __init__(self, algorithm: Algorithm, into: Any, out: Any) -> None:
        self.algorithm, self.into, self.out = algorithm, into, out
        self.report = dict(EMPTY_REPORT)
        self.values = "{}"
        self.is_aborted = False
        self.wanted_step = -1
        self.sources: dict[str, None] = {}  # of the compiled kernels that ran, each once
        self._progress = 0.0

    @property
    def error(self) -> str | None:
        message: str | None = self.report["error"]
        return message

    def options(self, cpu_engine: int = 0, keeps_on_device: bool = False) -> RunOptions:
        device = self.algorithm.properties.get("Device", "auto")
        return RunOptions(device, cpu_engine, 0, self, keeps_on_device)

    def describe(self, data: Any, make_host: Callable[[Any], Host] = VTKHost) -> Host:
        """A rank that has no data must make the call too, so that the others learn of it."""
        try:
            if data is None:
                raise Error("the input could not be updated")
            host = make_host(data)
            host.time = pipeline.time_of(data, self.into, self.out)
        except Exception as error:
            host = Host()
            host.failure = str(error) or type(error).__name__
        host.demand = pipeline.demand_of(self.into, self.out)
        host.communicator = pipeline.communicator()
        return host

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """What a function of the extension gives, or None if it fails."""
        self.report["error"], self.wanted_step = None, -1
        try:
            return function(*arguments)
        except Exception as error:
            self.report["error"] = str(error) or type(error).__name__
            return None

    def progress(self, fraction: float) -> bool:
        if fraction < 1:  # the executive sends the last event itself
            self._progress = max(self._progress, fraction)
            self.algorithm.UpdateProgress(self._progress)
        return not self.algorithm.CheckAbort()

    def show_source(self, source: str) -> None:
        self.sources[source] = None

    def finish(self, report: str, values: str, is_aborted: bool, wanted_step: int) -> None:
        self.report, self.values = json.loads(report), values
        self.is_aborted, self.wanted_step = is_aborted, wanted_step

    def publish(self) -> None:
        self.algorithm.report, self.algorithm.values = self.report, self.values

    def log(self, with_warnings: bool = True) -> None:
        """The warnings, and the error unless the user has aborted."""
        window, speaker = vtkOutputWindow.GetInstance(), type(self.algorithm).__name__
        for warning in self.report["warnings"] if with_warnings else ():
            window.DisplayWarningText(f"Warning: In {speaker}: {warning}\n")
        if self.error and not self.is_aborted:
            window.DisplayErrorText(f"ERROR: In {speaker}: {self.error}\n")
