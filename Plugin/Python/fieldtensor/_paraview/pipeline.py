"""What VTK's pipeline knows and can be asked. `into` and `out` are its information on a port."""

from __future__ import annotations

import re
from typing import Any

from vtkmodules.vtkCommonCore import vtkInformation
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkAlgorithm, vtkExecutive
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Keys
from vtkmodules.vtkParallelCore import vtkMultiProcessController

from .._controller import Communicator
from .._host import Demand


def value_of(information: Any, key: Any) -> Any:
    """The key is asked, since choosing among the information's many overloads is slow."""
    if information is None or not key.Has(information):
        return None
    return information.Get(key) if hasattr(key, "Length") else key.Get(information)


def step_times(into: Any) -> tuple[float, ...]:
    return value_of(into, Keys.TIME_STEPS()) or ()


def asked_time(information: Any) -> float | None:
    time: float | None = value_of(information, Keys.UPDATE_TIME_STEP())
    return time


def is_temporal(information: Any) -> bool:
    keys = (Keys.TIME_STEPS(), Keys.TIME_RANGE())
    return information is not None and any(key.Has(information) for key in keys)


def time_of(data: Any, into: Any, out: Any) -> float:
    """The time of the input's step if it has steps, or else the time that is asked for."""
    own, asked = value_of(data.GetInformation(), vtkDataObject.DATA_TIME_STEP()), asked_time(out)
    return float(own if own is not None and (asked is None or is_temporal(into)) else asked or 0)


def demand_of(into: Any, out: Any) -> Demand:
    whole = value_of(into, Keys.WHOLE_EXTENT())
    return Demand(
        value_of(out, Keys.UPDATE_NUMBER_OF_PIECES()) or 0,
        value_of(out, Keys.UPDATE_NUMBER_OF_GHOST_LEVELS()) or 0,
        whole,
        whole and value_of(into, vtkDataObject.SPACING()),
    )


def ask_for_whole_extent(into: Any) -> None:
    """With several pieces, the source still makes only this rank's share of it."""
    if whole := value_of(into, Keys.WHOLE_EXTENT()):
        Keys.UPDATE_EXTENT().Set(into, whole, 6)


def ask_for_own_piece(into: Any) -> None:
    rank, rank_count = ranks()
    into.Set(Keys.UPDATE_PIECE_NUMBER(), rank)
    into.Set(Keys.UPDATE_NUMBER_OF_PIECES(), rank_count)
    into.Set(Keys.UPDATE_NUMBER_OF_GHOST_LEVELS(), 0)
    ask_for_whole_extent(into)


def fetch(into: Any, time: float | None) -> Any:
    """Updates the input there and then. It gives None if that fails."""
    if time is not None:
        into.Set(Keys.UPDATE_TIME_STEP(), time)
    producer = vtkExecutive.PRODUCER()
    is_updated = producer.GetExecutive(into).Update(producer.GetPort(into))
    is_whole = is_updated and not into.Get(vtkAlgorithm.ABORTED())
    return vtkDataObject.GetData(into) if is_whole else None


def consumers(out: Any) -> list[Any]:
    """VTK's wrappers tell them only as addresses, in print."""
    alone = vtkInformation()
    vtkExecutive.CONSUMERS().ShallowCopy(out, alone)
    addresses = re.findall(r"\((\w+)\) port", str(alone))
    if len(addresses) != vtkExecutive.CONSUMERS().Length(out):
        raise RuntimeError("this VTK does not tell which filters are downstream")
    executives = (vtkExecutive(f"_{int(each, 16):016x}_p_vtkExecutive") for each in addresses)
    return [algorithm for each in executives if (algorithm := each.GetAlgorithm()) is not None]


def ranks() -> tuple[int, int]:
    """This one, and how many there are."""
    controller = vtkMultiProcessController.GetGlobalController()
    if controller is None:
        return 0, 1
    return controller.GetLocalProcessId(), controller.GetNumberOfProcesses()


def communicator() -> Communicator | None:
    is_alone = ranks()[1] == 1
    return None if is_alone else Communicator(vtkMultiProcessController.GetGlobalController())
