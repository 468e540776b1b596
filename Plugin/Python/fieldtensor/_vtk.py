"""Reading and extending VTK datasets. VTK is imported only once one of its objects has arrived."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import Error, is_c_text
from ._program import FieldType
from ._view import View, view_of_array

ASSOCIATIONS = ("point", "cell")
GHOST_ARRAY = "vtkGhostType"
_BIT = 1
# VTK's type numbers. Of two for one element type, new arrays take the later.
_DTYPES = {
    _BIT: "bool",
    2: "int8",
    15: "int8",
    3: "uint8",
    4: "int16",
    5: "uint16",
    6: "int32",
    7: "uint32",
    8: np.dtype("long").name,
    9: np.dtype("ulong").name,
    12: "int64",
    16: "int64",
    17: "uint64",
    10: "float32",
    11: "float64",
}
_TYPE_NUMBERS = {dtype: number for number, dtype in _DTYPES.items()}
_DUPLICATE, _HIDDEN_POINT, _REFINED_CELL, _HIDDEN_CELL = 1, 2, 8, 32
_SKIP_BITS = {
    "point": _DUPLICATE | _HIDDEN_POINT,
    "cell": _DUPLICATE | _REFINED_CELL | _HIDDEN_CELL,
}


def is_vtk(data: object) -> bool:
    return hasattr(data, "IsA") or hasattr(data, "VTKObject")


def unwrap(data: Any) -> Any:
    """The vtkDataSet in `data`, which may be a dataset_adapter wrapper."""
    if hasattr(data, "SMProxy"):
        raise Error("a pipeline object holds no data: Fetch it, or use the TensorCalculator filter")
    dataset = getattr(data, "VTKObject", data)
    if not hasattr(dataset, "IsA"):
        raise Error(f"expected a VTK or PyVista dataset, not {type(data).__name__}")
    if dataset.IsA("vtkCompositeDataSet"):
        raise Error(
            f"{dataset.GetClassName()} is composite data: pass one of its blocks, or use the "
            "Tensor Calculator and Stack Channels filters, whose reductions span all blocks"
        )
    if not dataset.IsA("vtkDataSet"):
        raise Error(f"expected a dataset with points and cells, not {dataset.GetClassName()}")
    return dataset


def shallow_copy(data: Any) -> Any:
    """A dataset of the same Python class, wrapped if `data` is, that shares its arrays."""
    dataset = unwrap(data)
    is_pyvista = hasattr(dataset, "copy_meta_from")
    copy = type(dataset)() if is_pyvista else dataset.NewInstance()
    copy.ShallowCopy(dataset)
    if is_pyvista:
        copy.copy_meta_from(dataset, deep=True)  # PyVista's notes on the arrays
    return copy if dataset is data else type(data)(copy)


def attach(data: Any, association: str, array: Any, activate: bool = False) -> None:
    """Adds an array, or replaces the one of its name. The association may be "field"."""
    dataset, name = unwrap(data), array.GetName()
    if name == GHOST_ARRAY:
        raise Error(f'VTK keeps the name "{name}" for its ghost flags')
    # PyVista would go on reading the name's bytes as bool or complex.
    for kind in ("bitarray", "complex"):
        notes = getattr(dataset, f"_association_{kind}_names", {})
        notes.get("NONE" if association == "field" else association.upper(), set()).discard(name)
    collection = attributes(dataset, association)
    old = collection.GetAbstractArray(name)
    if old is not None and (old.GetNumberOfComponents(), old.GetDataType()) != (
        array.GetNumberOfComponents(),
        array.GetDataType(),
    ):
        collection.RemoveArray(name)  # and with it a role, such as normals, that may not fit
    collection.AddArray(array)
    if activate and array.GetNumberOfComponents() == 3:
        collection.SetActiveVectors(name)
    elif activate and array.GetNumberOfComponents() == 1:
        # A plane cutter keeps only the first component of an image's active scalars.
        collection.SetActiveScalars(name)


def is_one_of_several_ranks() -> bool:
    parallel = sys.modules.get("vtkmodules.vtkParallelCore")
    controller = parallel and parallel.vtkMultiProcessController.GetGlobalController()
    return bool(controller and controller.GetNumberOfProcesses() > 1)


def attributes(dataset: Any, association: str) -> Any:
    return getattr(dataset, f"Get{association.title()}Data")()


def sample_count(dataset: Any, association: str) -> int:
    return int(
        dataset.GetNumberOfPoints() if association == "point" else dataset.GetNumberOfCells()
    )


def other_association(association: str) -> str:
    return "cell" if association == "point" else "point"


def _is_structured(dataset: Any) -> bool:
    return any(map(dataset.IsA, ("vtkImageData", "vtkRectilinearGrid", "vtkStructuredGrid")))


def sample_shape(dataset: Any, association: str) -> tuple[int, ...]:
    """Samples along z, y and x, or just their number if the dataset is not structured."""
    count = sample_count(dataset, association)
    if not _is_structured(dataset):
        return (count,)
    extent = _sample_extent(dataset, association)
    shape = tuple(max(extent[i + 1] - extent[i] + 1, 0) for i in (4, 2, 0))
    if math.prod(shape) != count:
        raise Error(f"the grid has {count} {association}s, but its extent has room for {shape}")
    return shape


def _sample_extent(dataset: Any, association: str) -> tuple[int, ...]:
    extent = list(dataset.GetExtent())
    if association == "cell":
        for last in (1, 3, 5):
            extent[last] -= extent[last] > extent[last - 1]
    return tuple(extent)


def named_arrays(collection: Any) -> Iterator[tuple[str, Any]]:
    for index in range(collection.GetNumberOfArrays()):
        array = collection.GetAbstractArray(index)
        if array is not None and array.GetName() and is_c_text(array.GetName()):
            yield array.GetName(), array


def dtype_of(array: Any) -> str | None:
    """None for an array of strings or variants."""
    return _DTYPES.get(array.GetDataType())


def why_unusable(array: Any, count: int) -> str | None:
    if dtype_of(array) is None:
        return "does not hold numbers"
    if array.GetNumberOfTuples() != count:
        return f"has {array.GetNumberOfTuples()} tuples, not {count}"
    return None


def field_type(name: str, array: Any) -> FieldType:
    components = array.GetNumberOfComponents()
    names = None
    if array.HasAComponentName():
        texts = map(array.GetComponentName, range(components))
        names = tuple(text if text and is_c_text(text) else None for text in texts)
    return FieldType(name, dtype_of(array), components, names)


def _create(dtype: str) -> Any:
    from vtkmodules.vtkCommonCore import vtkDataArray

    return vtkDataArray.CreateDataArray(_TYPE_NUMBERS["uint8" if dtype == "bool" else dtype])


def _interleaved_values(array: Any, dtype: str) -> NDArray[Any]:
    shape = (array.GetNumberOfTuples(), array.GetNumberOfComponents())
    if shape[0] == 0:
        return np.empty(shape, dtype)
    return np.frombuffer(array, dtype).reshape(shape)


def read(array: Any) -> tuple[NDArray[Any], int]:
    """The values as (tuples, components), and the bytes copied to get them."""
    type_number = array.GetDataType()
    dtype = _DTYPES[type_number]
    if type_number != _BIT and array.HasStandardMemoryLayout():
        return _interleaved_values(array, dtype), 0
    # Asking any other array for its buffer would convert it in place.
    copy = _create(dtype)
    copy.DeepCopy(array)
    values = _interleaved_values(copy, dtype)
    if dtype in ("int64", "uint64"):
        # DeepCopy may go through doubles.
        flat = values.reshape(-1)
        for index in np.flatnonzero((flat >= 2**53) | (flat <= -(2**53))).tolist():
            flat[index] = int(array.GetVariantValue(index).ToString())
    return values, values.nbytes


def _ghost_flags(dataset: Any, association: str) -> NDArray[Any] | None:
    ghosts = attributes(dataset, association).GetAbstractArray(GHOST_ARRAY)
    if ghosts is None:
        return None
    why = why_unusable(ghosts, sample_count(dataset, association))
    if why or dtype_of(ghosts) != "uint8" or ghosts.GetNumberOfComponents() != 1:
        raise Error(f'"{GHOST_ARRAY}" {why or "is not one unsigned byte per sample"}')
    return read(ghosts)[0].reshape(-1)


def _cells_hidden_by_points(dataset: Any) -> NDArray[Any] | None:
    """In a grid, a cell with a blanked corner is blanked."""
    flags = _ghost_flags(dataset, "point") if _is_structured(dataset) else None
    if flags is None:
        return None
    hidden = (flags & _HIDDEN_POINT).astype(bool).reshape(sample_shape(dataset, "point"))
    for _ in range(3):
        hidden = np.moveaxis(hidden[1:] | hidden[:-1] if len(hidden) > 1 else hidden, 0, -1)
    return np.where(hidden.ravel(), np.uint8(_HIDDEN_CELL), np.uint8(0))


def skip_mask(dataset: Any, association: str) -> tuple[View | None, int]:
    """A byte per sample, and the bits of it that keep a sample out of reductions."""
    flags = _ghost_flags(dataset, association)
    hidden = _cells_hidden_by_points(dataset) if association == "cell" else None
    if hidden is not None:
        flags = hidden if flags is None else flags | hidden
    return (None, 0) if flags is None else (view_of_array(flags)[0], _SKIP_BITS[association])


def new_array(field: FieldType, count: int) -> tuple[Any, NDArray[Any]]:
    """An unfilled array and its values. VTK owns them, so they outlive every Python object."""
    dtype = "float32" if field.dtype == "float16" else str(field.dtype)
    array = _create(dtype)
    array.SetName(field.name)
    array.SetNumberOfComponents(field.components)
    for index, name in enumerate(field.component_names or ()):
        if name is not None:
            array.SetComponentName(index, name)
    # Try the size first: where VTK runs out of memory, it ends the process.
    _native.allocate((count, field.components), dtype, None)
    array.SetNumberOfTuples(count)
    values = _interleaved_values(array, dtype)
    _native.advise_huge_pages(values.ctypes.data, values.nbytes)
    return array, values
