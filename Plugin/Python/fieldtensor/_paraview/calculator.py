"""Tensor Calculator and Tensor Table."""

from __future__ import annotations

from typing import Any, NamedTuple

from vtkmodules.vtkCommonCore import vtkStringArray
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Keys

from .. import _native, _vtk_arrays
from .._host import FIELD, SINGLE, Array, Demand, Host, Loan
from .._program import RunOptions
from .._request import Calculation
from .._view import View, view_of_array
from .._vtk_host import VTKHost
from . import pipeline
from .execution import Execution
from .filter import Filter
from .steps import Steps


class _Needs(NamedTuple):
    is_empty: int
    reads_time: int
    reads_other_steps: int
    ghost_layers: int


class _ResidentHost(VTKHost):
    """Lets the next filter find the new arrays on the GPU that computes them."""

    def __init__(self, data: Any, original: Any) -> None:
        """`original` is None, or the output of such a filter, of which the data is a copy."""
        super().__init__(data)
        self._original = original
        self._results: list[tuple[int, str, int]] = []

    def lend_array(self, piece: int, association: int, index: int) -> Loan:
        loan = super().lend_array(piece, association, index)
        if self._original is None or self.kind != SINGLE:
            return loan
        return loan._replace(version=(loan.version[0], self._original.GetMTime()))

    def add_array(self, piece: int, association: int, array: Array, gpu: int | None) -> int:
        address = super().add_array(piece, association, array, gpu)
        # Among several pieces, ghost samples get their results on the host afterwards.
        if association != FIELD and self.kind == SINGLE and not self.communicator:
            self._results.append((association, str(array.name), address))
            _native.expect_result(address)
        return address

    def keep_results(self, output: Any) -> None:
        for association, name, address in self._results:
            array = output.GetAttributes(association).GetAbstractArray(name)
            _native.keep_result(address, *_vtk_arrays.identity_of(array, output.GetMTime()))


class TensorCalculator(Filter):
    def __init__(self, output_type: str = "vtkDataObject") -> None:
        super().__init__(output_type)
        self._session = _native.create_session()
        self._steps = Steps()
        self._code = ""

    def GetGeneratedCode(self) -> str:
        return self._code

    def _calculation(self) -> Calculation:
        given = self.properties
        return Calculation(
            program=given["Program"],
            result_name=given["ResultArrayName"] or "Result",
            precision=(None, "float32", "float64")[given["Precision"]],
            borders=(given["BorderX"], given["BorderY"], given["BorderZ"]),
            replace_invalid=bool(given["ReplaceInvalidResults"]),
            replacement=given["ReplacementValue"],
            derivative_order=given["DerivativeOrder"],
            association=self.association,
            ignore_patches=not given["UseBoundaryPatches"],
        )

    def _needs(self, demand: Demand | None = None) -> _Needs:
        ranks = pipeline.ranks()[1]
        return _Needs(*_native.calculation_needs(self._calculation(), demand or Demand(), ranks))

    def RequestInformation(self, request: Any, inputs: Any, outputs: Any) -> int:
        # The pipeline executes again for a new time only where there is a time range. One without
        # length will do, and widens nobody's animation.
        if not pipeline.is_temporal(inputs[0].GetInformationObject(0)) and self._needs().reads_time:
            outputs.GetInformationObject(0).Set(Keys.TIME_RANGE(), (0.0, 0.0), 2)
        return 1

    def request(self, into: Any, out: Any) -> None:
        data, demand = vtkDataObject.GetData(into), pipeline.demand_of(into, out)
        needs = self._needs(demand)
        # The runtime makes the ghost cells of an unstructured mesh itself.
        is_grid = data is not None and data.GetExtentType() == 1  # VTK_3D_EXTENT
        has_layers = is_grid or (data is not None and data.IsA("vtkCompositeDataSet"))
        layers = needs.ghost_layers if has_layers else demand.ghost_layers
        Keys.UPDATE_NUMBER_OF_GHOST_LEVELS().Set(into, layers)
        if needs.reads_other_steps and pipeline.step_times(into):
            self._steps.request(into, out)
        else:
            self._steps.rest()

    def _original_of_input(self) -> Any:
        producer = self.GetInputAlgorithm()
        is_ours = producer.IsA("vtkPVPostFilter") and isinstance(
            producer.GetInputAlgorithm(), TensorCalculator
        )
        return producer.GetInputDataObject(0, 0) if is_ours else None

    def _describe(self, execution: Execution, data: Any, has_steps: bool) -> Host:
        if not self.properties["KeepOnDevice"]:
            return execution.describe(data)
        original = None if has_steps else self._original_of_input()
        return execution.describe(data, lambda data: _ResidentHost(data, original))

    def calculate(self, execution: Execution, host: Host, options: RunOptions) -> None:
        execution.call(_native.calculate, self._session, host, self._calculation(), options)

    def execute(self, execution: Execution, data: Any) -> None:
        into, steps, needs = execution.into, self._steps, self._needs()
        self._code = ""
        if needs.is_empty:
            self.deliver(execution, data, None)
            return
        has_steps = bool(needs.reads_other_steps and pipeline.step_times(into))
        data = steps.begin(into, data) if has_steps else data
        given = self.properties
        options = execution.options(given["CPUEngine"], bool(given["KeepOnDevice"]))
        is_fetched = True
        while True:
            host = self._describe(execution, data if is_fetched else None, has_steps)
            if has_steps:
                steps.describe(into, host)
            self.calculate(execution, host, options)
            if execution.wanted_step < 0:
                break
            is_fetched = steps.fetch(into, execution.wanted_step)
        if has_steps:
            steps.end(into, not execution.error)
        self._code = "\n".join(execution.sources)
        self.deliver(execution, data, host)
        output = vtkDataObject.GetData(execution.out)
        # The input's own time may be another step's, or be static and pass for the one asked next.
        if pipeline.is_temporal(execution.out) and (has_steps or not pipeline.is_temporal(into)):
            output.GetInformation().Set(vtkDataObject.DATA_TIME_STEP(), host.time)
        if isinstance(host, _ResidentHost) and not execution.error:
            host.keep_results(output)


def _column(rows: int, described: tuple[str, str | None, int, Any, int, Any]) -> Any:
    name, dtype, components, component_names, address, owner = described
    if dtype is None:
        texts = vtkStringArray()
        texts.SetName(name)
        for text in owner[:rows]:
            texts.InsertNextValue(text)
        return texts
    array, values = _vtk_arrays.new_array(Array(name, dtype, components, component_names, rows))
    if rows:
        source = View(address, dtype, None, (rows, components), (components, 1), True, owner)
        _native.copy(source, view_of_array(values)[0])
    return array


class TensorTable(TensorCalculator):
    """Rank 0 has the rows. After an error the table is empty."""

    def __init__(self) -> None:
        super().__init__("vtkTable")
        self._table: Any = None
        self._view, self._key = "SpreadSheetView", ""

    def GetPreferredView(self) -> str:
        return self._view

    def GetKeyColumn(self) -> str:
        return self._key

    def RequestDataObject(self, request: Any, inputs: Any, outputs: Any) -> int:
        return 1

    def RequestInformation(self, request: Any, inputs: Any, outputs: Any) -> int:
        outputs.GetInformationObject(0).Remove(Keys.WHOLE_EXTENT())
        return super().RequestInformation(request, inputs, outputs)

    def calculate(self, execution: Execution, host: Host, options: RunOptions) -> None:
        arguments = (self._session, host, self._calculation(), options)
        self._table = execution.call(_native.tabulate, *arguments)

    def deliver(self, execution: Execution, data: Any, host: Host | None) -> None:
        table: Any = self._table or (0, (), 0, False, None)
        self._table = None
        rows, columns, keys, is_histogram, _ = table
        # Blocks have a number and a name, and lines of a grid two coordinates.
        chart = "XYBarChartView" if is_histogram else "XYChartView"
        self._view = chart if keys == 1 else "SpreadSheetView"
        self._key = columns[0][0] if keys else ""
        for column in columns:
            array = _column(rows if pipeline.ranks()[0] == 0 else 0, column)
            vtkDataObject.GetData(execution.out).AddColumn(array)
