"""A VTK or PyVista data object as the runtime's dataset. VTK is imported only once one arrives."""

from __future__ import annotations

from typing import Any

from . import _host, _vtk_arrays, _vtk_meshes
from ._errors import Error, is_c_text
from ._host import FIELD, WHOLE_DATASET, Array, Cells, Host, Lattice, Loan, Piece
from ._pyvista import marked_names
from ._vtk_blocks import Blocks, Leaf, is_amr


def is_vtk(data: object) -> bool:
    return hasattr(data, "IsA") or hasattr(data, "VTKObject")


def _describe_arrays(holder: Any, association: int) -> list[Array]:
    collection = holder.GetAttributesAsFieldData(association)
    count = 0 if collection is None else collection.GetNumberOfArrays()
    if not count:
        return []
    roles = [0] * count
    if association != FIELD:
        holders = [0] * collection.NUM_ATTRIBUTES
        collection.GetAttributeIndices(holders)
        for role, index in enumerate(holders):
            if 0 <= index < count:
                roles[index] |= 1 << role
    complex_names = marked_names(holder, "complex", association)
    modified = holder.GetMTime()  # which asks every array
    arrays = []
    for index in range(count):
        array = _vtk_arrays.describe(collection.GetAbstractArray(index), modified, roles[index])
        if array.name in complex_names:
            array = array._replace(
                why_unusable="is complex: pass its .real and .imag as two arrays"
            )
        arrays.append(array)
    return arrays


def _describe_piece(leaf: Leaf) -> Piece:
    point, cell, field = (_describe_arrays(leaf.source, each) for each in range(3))
    name = leaf.name if is_c_text(leaf.name) else None
    mesh = _vtk_meshes.describe(leaf.source)
    # Integers hash alike in every process.
    return Piece(mesh, (point, cell, field), hash(leaf.path), leaf.block, name, leaf.level)


def _thread_limit() -> int:
    from vtkmodules.vtkCommonCore import vtkSMPTools

    # The sequential back end always says 1, which is nobody's wish.
    is_sequential = vtkSMPTools.GetBackend() == "Sequential"
    return 0 if is_sequential else int(vtkSMPTools.GetEstimatedNumberOfThreads())


class VTKHost(Host):
    def __init__(self, data: Any, is_fleeting: bool = False) -> None:
        """Fleeting data, such as a reader's output, may be filled with another step meanwhile."""
        super().__init__()
        if hasattr(data, "SMProxy"):
            raise Error(
                "a pipeline object holds no data: Fetch it, or use the TensorCalculator filter"
            )
        self._data = data
        self._source = source = getattr(data, "VTKObject", data)
        if not hasattr(source, "IsA"):
            raise Error(f"expected a VTK or PyVista dataset, not {type(data).__name__}")
        if not (source.IsA("vtkDataSet") or source.IsA("vtkCompositeDataSet")):
            raise Error(f"expected a dataset with points and cells, not {source.GetClassName()}")
        if is_fleeting:
            source = Blocks(source).copy
        self._blocks = Blocks(source)
        self._new_arrays: list[tuple[Any, Any, int]] = []
        self.pieces = [_describe_piece(leaf) for leaf in self._blocks.leaves]
        self.other_block_type = self._blocks.other_type
        self.thread_limit = _thread_limit()
        if not source.IsA("vtkDataSet"):
            self.kind = _host.AMR if is_amr(source) else _host.COMPOSITE
            self.field_data = _describe_arrays(source, FIELD)

    def lend_positions(self, piece: int) -> Loan:
        return _vtk_meshes.lend_positions(self._blocks.leaves[piece].source)

    def lend_cells(self, piece: int) -> Cells:
        return _vtk_meshes.lend_cells(self._blocks.leaves[piece].source)

    def crop(self, piece: int, extent: tuple[int, ...]) -> None:
        _vtk_meshes.crop(self._blocks.leaves[piece].copy, extent)

    def replace_image(self, piece: int, lattice: Lattice) -> None:
        image = self._output(piece)
        image.GetPointData().Initialize()
        image.GetCellData().Initialize()
        if image.IsA("vtkImageData"):
            image.SetExtent(lattice[0])
            image.SetOrigin(lattice[1])
            image.SetSpacing(lattice[2])

    def _output(self, piece: int) -> Any:
        return self._blocks.copy if piece == WHOLE_DATASET else self._blocks.leaves[piece].copy

    def add_array(self, piece: int, association: int, array: Array, gpu: int | None) -> int:
        made, values = _vtk_arrays.new_array(array)
        # PyVista would go on reading the name's bytes as bool or complex.
        for kind in ("bitarray", "complex"):
            marked_names(self._output(piece), kind, association).discard(str(array.name))
        collection = self._output(piece).GetAttributesAsFieldData(association)
        index = collection.AddArray(made)
        for role in range(0 if association == FIELD else collection.NUM_ATTRIBUTES):
            has_role = bool(array.roles >> role & 1)
            if has_role != (collection.GetAbstractAttribute(role) is made):
                collection.SetActiveAttribute(index if has_role else -1, role)
        self._new_arrays.append((collection, made, array.vtk_type))
        return values.ctypes.data

    def set_text(self, piece: int, name: str, text: str | None) -> None:
        from vtkmodules.vtkCommonCore import vtkStringArray

        collection = self._output(piece).GetFieldData()
        collection.RemoveArray(name)
        if text is not None:
            array = vtkStringArray()
            array.SetName(name)
            array.InsertNextValue(text)
            collection.AddArray(array)

    def result(self) -> Any:
        """Of the same Python class as the data, and wrapped if that is."""
        for collection, array, type_number in self._new_arrays:
            if type_number == _vtk_arrays.BIT:
                collection.AddArray(_vtk_arrays.packed_bits(array))
        copy = self._blocks.copy
        return copy if self._source is self._data else type(self._data)(copy)
