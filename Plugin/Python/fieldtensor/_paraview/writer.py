"""NumPy Tensor Writer."""

from __future__ import annotations

from collections.abc import Sequence
from time import perf_counter
from typing import Any

from vtkmodules.vtkCommonCore import vtkDoubleArray
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Keys
from vtkmodules.vtkParallelCore import vtkMultiProcessController

from .. import _native
from . import pipeline
from .algorithm import Algorithm
from .execution import Execution


def _from_first_rank(times: Sequence[float]) -> list[float]:
    shared = vtkDoubleArray()
    for time in times:
        shared.InsertNextValue(time)
    if pipeline.ranks()[1] > 1:
        vtkMultiProcessController.GetGlobalController().Broadcast(shared, 0)
    return [shared.GetValue(i) for i in range(shared.GetNumberOfValues())]


class NumPyTensorWriter(Algorithm):
    """The vtkFileSeriesWriter around it passes on one request for each Write, and no more."""

    def __init__(self) -> None:
        super().__init__(1, None)

    def _save(self, execution: Execution, times: Sequence[float]) -> None:
        """No times stand for the current step."""
        given, into, saving = self.properties, execution.into, _native.start_saving()
        saved = (given["FileName"], given["Axes"], given["Arrays"], self.association, len(times))
        steps: Sequence[float | None] = times or [None]
        for time in steps:
            data = pipeline.fetch(into, time)
            host = execution.describe(data)
            host.time = host.time if time is None else time
            keeps_times = bool(times) or (
                data is not None
                and pipeline.is_temporal(into)
                and data.GetInformation().Has(vtkDataObject.DATA_TIME_STEP())
            )
            arguments = (saving, host, (*saved, keeps_times), execution.options())
            if not execution.call(_native.save_step, *arguments):
                return

    # Every rank gets here, even if the input then fails on one.
    def RequestUpdateExtent(self, request: Any, inputs: Any, outputs: Any) -> int:
        start, into = perf_counter(), inputs[0].GetInformationObject(0)
        pipeline.ask_for_own_piece(into)
        current, takes_all = pipeline.asked_time(into), self.properties["WriteAllTimeSteps"]
        times = _from_first_rank(pipeline.step_times(into) if takes_all else ())
        execution = Execution(self, into, None)
        self.SetAbortExecute(False)
        self._save(execution, times)
        # Going through the steps must not change which one is current.
        if times:
            into.Set(Keys.UPDATE_TIME_STEP(), times[0] if current is None else current)
        execution.report["seconds"] = perf_counter() - start
        execution.publish()
        if pipeline.ranks()[0] == 0:
            execution.log()
        # After a failure the input is not updated once more, which some ranks might do alone.
        return int(not execution.error)
