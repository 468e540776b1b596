"""Apply Model."""

from __future__ import annotations

from typing import Any

from vtkmodules.vtkCommonDataModel import vtkDataObject, vtkImageData
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Keys

from .. import _native, _vtk_meshes
from .._host import Host
from .._model import Application, runtime_folder
from . import pipeline
from .execution import Execution
from .filter import Filter


class ApplyModel(Filter):
    def _application(self) -> Application:
        given = self.properties
        return Application(
            model=given["Model"].encode(),
            arrays=given["Arrays"],
            association=self.association,
            scaling=given["Scaling"].encode(),
            axes=given["Axes"],
            outputs=given["Outputs"],
            suffix=given["Suffix"],
            tile_sizes=given["TileSize"],
            halos=given["Halo"],
            runtime_folder=runtime_folder(),
        )

    def RequestInformation(self, request: Any, inputs: Any, outputs: Any) -> int:
        # A fault here leaves the input's grid, and the execution tells of it.
        into, out = inputs[0].GetInformationObject(0), outputs.GetInformationObject(0)
        if not into.Has(Keys.WHOLE_EXTENT()) or vtkImageData.GetData(into) is None:
            return 1
        trial, application, ranks = Execution(self, None, None), self._application(), Host()
        ranks.communicator = pipeline.communicator()
        if trial.call(_native.model_keeps_grid, ranks, application) is not False:
            return 1

        # The new extent depends on whether the arrays are on points or cells: only data tells.
        pipeline.ask_for_own_piece(into)
        host = trial.describe(pipeline.fetch(into, None))
        whole = _vtk_meshes.describe(vtkImageData.GetData(into))
        whole = whole._replace(extent=into.Get(Keys.WHOLE_EXTENT()))
        lattice = trial.call(_native.answer_image, host, application, whole)
        keys = (Keys.WHOLE_EXTENT(), vtkDataObject.ORIGIN(), vtkDataObject.SPACING())
        for key, value in zip(keys, lattice or ()):
            out.Set(key, value, len(value))
        return 1

    def execute(self, execution: Execution, data: Any) -> None:
        host = execution.describe(data)
        execution.call(_native.apply_model, host, self._application(), execution.options())
        self.deliver(execution, data, host)
