"""A vtkMultiProcessController as the C runtime's communicator."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np

from ._errors import Error

_MESSAGE_TAG = 0x4654  # apart from ParaView's own


def is_one_of_several_ranks() -> bool:
    parallel = sys.modules.get("vtkmodules.vtkParallelCore")
    controller = parallel and parallel.vtkMultiProcessController.GetGlobalController()
    return bool(controller and controller.GetNumberOfProcesses() > 1)


def _bytes_array(memory: memoryview | None = None) -> Any:
    """A VTK array that borrows the memory."""
    from vtkmodules.vtkCommonCore import vtkUnsignedCharArray

    array = vtkUnsignedCharArray()
    if memory:
        array.SetVoidArray(memory, len(memory), 1)
    return array


class Communicator:
    def __init__(self, controller: Any) -> None:
        if not (hasattr(controller, "IsA") and controller.IsA("vtkMultiProcessController")):
            raise Error(
                f"controller must be a vtkMultiProcessController, not {type(controller).__name__}"
            )
        self._controller = controller
        self.rank: int = controller.GetLocalProcessId()
        self.size: int = controller.GetNumberOfProcesses()

    def _check(self, succeeded: int) -> None:
        if not succeeded:
            raise Error("the ranks could not communicate")

    def maximum(self, value: int) -> int:
        from vtkmodules.vtkCommonCore import vtkLongLongArray
        from vtkmodules.vtkParallelCore import vtkCommunicator

        mine, greatest = vtkLongLongArray(), vtkLongLongArray()
        mine.InsertNextValue(value)
        self._check(self._controller.AllReduce(mine, greatest, vtkCommunicator.MAX_OP))
        return int(greatest.GetValue(0))

    def all_gather(self, mine: memoryview, everyones: memoryview) -> None:
        joined = _bytes_array()
        self._check(self._controller.AllGatherV(_bytes_array(mine), joined))
        everyones[:] = np.frombuffer(joined, np.uint8).data

    def send(self, data: memoryview, receiver: int) -> None:
        self._check(self._controller.Send(_bytes_array(data), receiver, _MESSAGE_TAG))

    def receive(self, data: memoryview, sender: int) -> None:
        received = _bytes_array()
        self._check(self._controller.Receive(received, sender, _MESSAGE_TAG))
        data[:] = np.frombuffer(received, np.uint8).data
