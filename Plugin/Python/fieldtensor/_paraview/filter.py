"""Base of the filters that pass their input through and add arrays to it."""

from __future__ import annotations

from typing import Any

from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkAlgorithm
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Keys

from .._host import Host
from .._vtk_blocks import Blocks
from . import pipeline
from .algorithm import Algorithm
from .execution import Execution


class Filter(Algorithm, is_proxy=False):
    """After an error on any rank, the error is logged and the output is the input."""

    def __init__(self, output_type: str = "vtkDataObject") -> None:
        super().__init__(1, output_type)

    def request(self, into: Any, out: Any) -> None:
        """Adds to what is asked of the input."""

    def execute(self, execution: Execution, data: Any) -> None:
        """Calls the runtime, on every rank, and then `deliver`."""
        raise NotImplementedError

    def deliver(self, execution: Execution, data: Any, host: Host | None) -> None:
        output = vtkDataObject.GetData(execution.out)
        if host and not execution.error:
            output.ShallowCopy(host.result())
        elif data is not None:
            output.ShallowCopy(Blocks(data).copy)

    def FillInputPortInformation(self, port: int, information: Any) -> int:
        information.Set(vtkAlgorithm.INPUT_REQUIRED_DATA_TYPE(), "vtkDataSet")
        information.Append(vtkAlgorithm.INPUT_REQUIRED_DATA_TYPE(), "vtkCompositeDataSet")
        return 1

    def RequestDataObject(self, request: Any, inputs: Any, outputs: Any) -> int:
        data, output = vtkDataObject.GetData(inputs[0]), vtkDataObject.GetData(outputs)
        if data is None:
            return 0
        if output is None or not output.IsA(data.GetClassName()):
            outputs.GetInformationObject(0).Set(vtkDataObject.DATA_OBJECT(), data.NewInstance())
        return 1

    def RequestUpdateExtent(self, request: Any, inputs: Any, outputs: Any) -> int:
        # Borders and reductions belong to the whole dataset, however little of it is wanted.
        into = inputs[0].GetInformationObject(0)
        pipeline.ask_for_whole_extent(into)
        Keys.EXACT_EXTENT().Set(into, 0)
        self.request(into, outputs.GetInformationObject(0))
        return 1

    def RequestData(self, request: Any, inputs: Any, outputs: Any) -> int:
        into, out = inputs[0].GetInformationObject(0), outputs.GetInformationObject(0)
        # ParaView's pass-through filter would keep the previous results beside the new ones.
        for consumer in pipeline.consumers(out):
            if consumer.IsA("vtkPVPostFilter"):
                if (held := vtkDataObject.GetData(consumer.GetOutputInformation(0))) is not None:
                    held.ReleaseData()
        execution = Execution(self, into, out)
        self.execute(execution, vtkDataObject.GetData(into))
        if execution.is_aborted:
            self.SetAbortOutput(True)  # on the ranks that were only told of it, too
        execution.publish()
        if pipeline.ranks()[0] == 0:
            execution.log()
        return 1
