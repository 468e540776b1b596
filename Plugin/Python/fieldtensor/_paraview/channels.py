"""Stack Channels and Split Channels."""

from __future__ import annotations

from typing import Any

from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Keys

from .. import _native
from .._host import Host
from . import pipeline
from .execution import Execution
from .filter import Filter


class StackChannels(Filter):
    def __init__(self) -> None:
        super().__init__()
        self._all_steps: object = None

    def _forget_statistics(self) -> None:
        self._all_steps = _native.start_fit() if self.properties["Statistics"] else None

    def _stacking(self) -> tuple[Any, ...]:
        given = self.properties
        return (
            *(given["Arrays"], self.association, given["ResultArrayName"]),
            (None, "float32", "float64")[given["ElementType"]],
            *(given[name] for name in "Normalize Scale Bias Mask Unscaled Scaling".split()),
        )

    def _time_to_measure(self, into: Any) -> float | None:
        times = pipeline.step_times(into)
        step = _native.step_to_measure(self._stacking(), self._all_steps, len(times))
        return times[step] if step >= 0 else None

    def RequestInformation(self, request: Any, inputs: Any, outputs: Any) -> int:
        # The pipeline asks this after any change here or upstream, but not for another time.
        self._forget_statistics()
        return 1

    def request(self, into: Any, out: Any) -> None:
        if (time := self._time_to_measure(into)) is not None:
            into.Set(Keys.UPDATE_TIME_STEP(), time)

    def _stack(self, execution: Execution, data: Any) -> Host:
        host = execution.describe(data)
        host.timeline = (pipeline.step_times(execution.into), 0, 0, None)
        arguments = (host, self._stacking(), self._all_steps, execution.options())
        execution.call(_native.stack_dataset, *arguments)
        return host

    def execute(self, execution: Execution, data: Any) -> None:
        into, asked = execution.into, pipeline.asked_time(execution.out)
        has_measured = False
        while not execution.error and (time := self._time_to_measure(into)) is not None:
            self._stack(execution, pipeline.fetch(into, time))
            has_measured = True
        if has_measured:
            data = pipeline.fetch(into, pipeline.step_times(into)[0] if asked is None else asked)
        self.deliver(execution, data, None if execution.error else self._stack(execution, data))
        if execution.error:
            self._forget_statistics()


class SplitChannels(Filter):
    def execute(self, execution: Execution, data: Any) -> None:
        given, host = self.properties, execution.describe(data)
        splitting = (given["Array"], self.association, given["Channels"], given["Suffix"])
        keeps_scaling = not given["Denormalize"]
        execution.call(
            _native.split_dataset, host, (*splitting, keeps_scaling), execution.options()
        )
        self.deliver(execution, data, host)
