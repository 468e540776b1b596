"""The walk over composite data."""

from __future__ import annotations

from typing import Any, NamedTuple

# How each kind of tree counts, gets and sets its children.
_TREES = {
    "vtkMultiBlockDataSet": ("GetNumberOfBlocks", "GetBlock", "SetBlock"),
    "vtkPartitionedDataSetCollection": (
        "GetNumberOfPartitionedDataSets",
        "GetPartitionedDataSet",
        "SetPartitionedDataSet",
    ),
}


def is_amr(data: Any) -> bool:
    """From VTK 9.6 on, AMR data is a collection of partitioned datasets too."""
    return bool(data.IsA("vtkUniformGridAMR") or data.IsA("vtkAMRDataObject"))


class Leaf(NamedTuple):
    source: Any
    copy: Any
    path: tuple[int, ...]  # the same on every rank for the partitions of one block
    block: int
    name: str | None
    level: int


class Blocks:
    """A shallow copy of a data object that shares no dataset object with it, and its datasets."""

    def __init__(self, data: Any) -> None:
        self.leaves: list[Leaf] = []
        self.other_type: str | None = None  # of a leaf that is no dataset
        self._block = 0
        self.copy = self._clone(data, (), None)

    def _clone(self, node: Any, path: tuple[int, ...], name: str | None, level: int = 0) -> Any:
        if node is None:
            return None
        is_pyvista = hasattr(node, "copy_meta_from")
        copy = type(node)() if is_pyvista else node.NewInstance()
        if is_amr(node):
            self._copy_amr(node, copy)
            return copy
        copy.ShallowCopy(node)
        if node.IsA("vtkDataSet"):
            if is_pyvista:
                copy.copy_meta_from(node, deep=True)  # PyVista's notes on the arrays
            self.leaves.append(Leaf(node, copy, path, self._block, name, level))
        elif node.IsA("vtkPartitionedDataSet"):
            for i in range(node.GetNumberOfPartitions()):
                copy.SetPartition(i, self._clone(node.GetPartitionAsDataObject(i), path, name))
        elif methods := next((each for tree, each in _TREES.items() if node.IsA(tree)), None):
            self._copy_children(node, copy, path, *methods)
        else:
            self.other_type = node.GetClassName()
        return copy

    def _copy_children(
        self, node: Any, copy: Any, path: tuple[int, ...], count: str, get: str, put: str
    ) -> None:
        for i in range(getattr(node, count)()):
            name = node.GetMetaData(i).Get(node.NAME()) if node.HasMetaData(i) else None
            child = getattr(node, get)(i)
            getattr(copy, put)(i, self._clone(child, (*path, i), name))
            self._block += child is None or not any(map(child.IsA, _TREES))

    def _copy_amr(self, node: Any, copy: Any) -> None:
        copy.CopyStructure(node)
        copy.GetFieldData().ShallowCopy(node.GetFieldData())
        count = getattr(node, "GetNumberOfBlocks", None) or node.GetNumberOfDataSets
        get = getattr(node, "GetDataSetAsCartesianGrid", None) or node.GetDataSet
        for level in range(node.GetNumberOfLevels()):
            for i in range(count(level)):
                if (block := self._clone(get(level, i), (level, i), None, level)) is not None:
                    copy.SetDataSet(level, i, block)
                self._block += 1
