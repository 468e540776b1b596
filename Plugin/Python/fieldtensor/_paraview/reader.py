"""NumPy Tensor Reader."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from vtkmodules.vtkCommonDataModel import vtkDataObject, vtkImageData
from vtkmodules.vtkCommonExecutionModel import vtkAlgorithm
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Keys

from .. import _native
from .._vtk_host import VTKHost
from . import pipeline
from .algorithm import Algorithm
from .execution import Execution


class NumPyTensorReader(Algorithm):
    """The pipeline is never told of a failure: it would stop on this rank alone."""

    def __init__(self) -> None:
        super().__init__(0, "vtkImageData")
        self._series: object = None
        self._times: Sequence[float] = ()
        self._opening_report: dict[str, Any] = {}
        self._warnings_logged = 0

    def RequestInformation(self, request: Any, inputs: Any, outputs: Any) -> int:
        # Nothing is logged yet: ParaView gets here before the user can set Axes.
        out = outputs.GetInformationObject(0)
        execution = Execution(self, None, out)
        names = ("FileName", "Axes", "Sample", "AttributeType", "Origin", "Spacing")
        opening = tuple(self.properties[name] for name in names)
        opened = execution.call(_native.open_series, opening, execution.options())
        self._series, self._times = opened or (None, ())
        self._opening_report, self._warnings_logged = execution.report, 0
        execution.publish()

        out.Set(Keys.WHOLE_EXTENT(), (0, -1) * 3, 6)
        out.Set(vtkAlgorithm.CAN_PRODUCE_SUB_EXTENT(), 1)
        out.Remove(Keys.TIME_STEPS())
        out.Remove(Keys.TIME_RANGE())
        if self._series:
            geometry = (vtkDataObject.ORIGIN(), vtkDataObject.SPACING(), vtkDataObject.DIRECTION())
            image = _native.series_image(self._series, 0, None)
            for key, value in zip((Keys.WHOLE_EXTENT(), *geometry), image):
                out.Set(key, value, len(value))
        if self._times:
            out.Set(Keys.TIME_STEPS(), self._times, len(self._times))
            out.Set(Keys.TIME_RANGE(), (self._times[0], self._times[-1]), 2)
        return 1

    def _blank_image(self, step: int, wanted: Sequence[int]) -> Any:
        extent, origin, spacing, direction = _native.series_image(self._series, step, wanted)
        image = vtkImageData()
        image.SetExtent(extent)
        image.SetOrigin(origin)
        image.SetSpacing(spacing)
        image.SetDirectionMatrix(direction)
        return image

    def RequestData(self, request: Any, inputs: Any, outputs: Any) -> int:
        out = outputs.GetInformationObject(0)
        output, execution = vtkDataObject.GetData(out), Execution(self, None, out)
        output.Initialize()
        if not self._series:
            execution.report = self._opening_report
            execution.log()
            return 1
        time = pipeline.asked_time(out)
        step = 0 if time is None else _native.series_step_at(self._series, time)
        host = VTKHost(self._blank_image(step, out.Get(Keys.UPDATE_EXTENT())))
        if execution.call(_native.read_series, self._series, step, host, execution.options()):
            output.ShallowCopy(host.result())
            if self._times:
                output.GetInformation().Set(vtkDataObject.DATA_TIME_STEP(), self._times[step])
        execution.publish()
        # Warnings are mostly the same for every rank and time step; an error may not be.
        warnings = len(execution.report["warnings"])
        execution.log(with_warnings=warnings > self._warnings_logged and pipeline.ranks()[0] == 0)
        self._warnings_logged = max(self._warnings_logged, warnings)
        return 1
