"""The time steps that the runtime wants, fetched from the pipeline while a filter executes."""

from __future__ import annotations

from typing import Any

from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkExecutive
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Keys

from .._host import Host
from .._series import nearest_step
from .._vtk_blocks import Blocks
from .._vtk_host import VTKHost
from . import pipeline


def _meets_another_branch(out: Any) -> bool:
    """A filter downstream that has several inputs may read our source within the same update."""
    return any(
        consumer.GetTotalNumberOfInputConnections() > 1
        or any(
            _meets_another_branch(consumer.GetOutputInformation(port))
            for port in range(consumer.GetNumberOfOutputPorts())
        )
        for consumer in pipeline.consumers(out)
        if not consumer.IsA("vtkDataRepresentation")
    )


class Steps:
    """The runtime's timeline. It keeps a step only while the runtime may want it again soon."""

    def __init__(self) -> None:
        self.target = 0  # the step of the output
        self._identity = 0
        self._source: object = None  # what the kept steps came from
        self._kept: dict[int, Any] = {}
        self._lent: set[int] = set()
        self._arrived: int | None = None
        self._restores = False

    def rest(self) -> None:
        self._kept, self._arrived = {}, None

    def request(self, into: Any, out: Any) -> None:
        """After the rest of the request is set."""
        source = (
            vtkExecutive.PRODUCER().GetExecutive(into).GetPipelineMTime(),
            into.__this__,
            into.Get(Keys.UPDATE_NUMBER_OF_GHOST_LEVELS()),
            into.Get(Keys.UPDATE_NUMBER_OF_PIECES()),
            into.Get(Keys.UPDATE_PIECE_NUMBER()),
        )
        if source != self._source:
            self._source, self._identity = source, self._identity + 1
            self.rest()
        times, time = pipeline.step_times(into), pipeline.asked_time(out)
        self.target = 0 if time is None else nearest_step(times, time)
        self._restores = _meets_another_branch(out)
        # Asking again for what came last costs the source nothing.
        rests = self.target in self._kept and not self._restores
        step = self._arrived if rests and self._arrived is not None else self.target
        into.Set(Keys.UPDATE_TIME_STEP(), times[step])

    def _keep(self, into: Any, data: Any) -> None:
        # Another consumer of the source may have asked it for another time since the request.
        times = pipeline.step_times(into)
        self._arrived = step = nearest_step(times, into.Get(Keys.UPDATE_TIME_STEP()))
        if step not in self._kept:
            self._kept[step] = Blocks(data).copy
            self._kept[step].GetInformation().Set(vtkDataObject.DATA_TIME_STEP(), times[step])
            self._lent.add(step)

    def fetch(self, into: Any, step: int) -> bool:
        data = pipeline.fetch(into, pipeline.step_times(into)[step])
        if data is not None:
            self._keep(into, data)
        return data is not None

    def begin(self, into: Any, data: Any) -> Any:
        """Takes the step that has come, and gives the output's, or None."""
        self._keep(into, data)
        if self.target not in self._kept:
            self.fetch(into, self.target)
        return self._kept.get(self.target)

    def describe(self, into: Any, host: Host) -> None:
        times = pipeline.step_times(into)
        host.time, host.timeline = times[self.target], (times, self.target, self._identity, self)

    def end(self, into: Any, has_worked: bool) -> None:
        if has_worked and self._restores and self._arrived != self.target:
            self.fetch(into, self.target)
        self.release()

    def lend(self, step: int) -> Host | None:
        """The ranks must first agree that a step is missing: fetching it may take them all."""
        if step not in self._kept:
            return None
        self._lent.add(step)
        return VTKHost(self._kept[step])

    def release(self) -> None:
        self._kept = {i: data for i, data in self._kept.items() if i in {*self._lent, self.target}}
        self._lent = set()
