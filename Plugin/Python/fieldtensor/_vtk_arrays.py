"""VTK's arrays as the runtime's descriptions and views, and the way back."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import is_c_text
from ._host import Array, Loan
from ._view import View, view_of_array
from ._vtk_memory import address_of, give_memory

BIT, _CHAR, _STRING = 1, 2, 13
# VTK's type numbers. Of two for one element type, new arrays take the later.
_DTYPES = {
    BIT: "bool",
    15: "int8",
    3: "uint8",
    4: "int16",
    5: "uint16",
    6: "int32",
    7: "uint32",
    8: np.dtype("l").name,
    9: np.dtype("L").name,
    12: "int64",
    16: "int64",
    17: "uint64",
    10: "float32",
    11: "float64",
}
_TYPE_NUMBERS = {dtype: number for number, dtype in _DTYPES.items()}


def dtype_of(array: Any) -> str | None:
    """None for an array of strings or variants."""
    if array.GetDataType() == _CHAR:
        return "int8" if array.GetDataTypeMin() < 0 else "uint8"
    return _DTYPES.get(array.GetDataType())


def _text(value: object) -> str | None:
    return str(value) if value and is_c_text(value) else None


def describe(array: Any, owner: Any, roles: int = 0) -> Array:
    components, tuples = array.GetNumberOfComponents(), array.GetNumberOfTuples()
    names = units = text = None
    if array.HasAComponentName():
        names = tuple(_text(array.GetComponentName(c)) for c in range(components))
    if array.HasInformation() and hasattr(array, "UNITS_LABEL"):
        units = _text(array.GetInformation().Get(array.UNITS_LABEL()))
    if array.GetDataType() == _STRING and array.GetNumberOfValues() == 1:
        text = _text(array.GetValue(0))
    return Array(
        name=_text(array.GetName()),
        dtype=dtype_of(array),
        components=components,
        component_names=names,
        tuples=tuples,
        roles=roles,
        vtk_type=array.GetDataType(),
        units=units,
        text=text,
        lend=partial(lend, array, owner),
    )


def _create(dtype: str, type_number: int = 0) -> Any:
    from vtkmodules.vtkCommonCore import vtkDataArray

    if type_number in (0, BIT):
        type_number = _TYPE_NUMBERS["uint8" if dtype == "bool" else dtype]
    return vtkDataArray.CreateDataArray(type_number)


def _interleaved_values(array: Any, dtype: str) -> NDArray[Any]:
    shape = (array.GetNumberOfTuples(), array.GetNumberOfComponents())
    if shape[0] == 0:
        return np.empty(shape, dtype)
    return np.frombuffer(array, dtype).reshape(shape)


def read(array: Any) -> tuple[NDArray[Any], int]:
    """The values as (tuples, components), and the bytes copied to get them."""
    dtype = str(dtype_of(array))
    if array.GetDataType() != BIT and array.HasStandardMemoryLayout():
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


def _planes(array: Any) -> tuple[View, ...]:
    """A view of each plane of a planar array; none for any other."""
    if "vtkSOADataArrayTemplate" not in array.GetClassName():
        return ()
    # It may hold interleaved data for a while, and tells so only by an error.
    silencer = array.AddObserver("ErrorEvent", lambda *_: None)
    pointers = [array.GetComponentArrayPointer(c) for c in range(array.GetNumberOfComponents())]
    array.RemoveObserver(silencer)
    shape, dtype = (array.GetNumberOfTuples(),), str(dtype_of(array))
    return tuple(View(address_of(p), dtype, None, shape, (1,), True, array) for p in pointers if p)


def identity_of(array: Any, owner: Any) -> tuple[int, tuple[int, int]]:
    """A device may keep what is lent until the array or its owner is modified."""
    return address_of(array.__this__), (array.GetMTime(), owner.GetMTime())


def lend(array: Any, owner: Any) -> Loan:
    components, copied = _planes(array), 0
    if len(components) != array.GetNumberOfComponents():
        values, copied = read(array)
        components = view_of_array(values)[0].columns()
    return Loan(components, copied, *identity_of(array, owner))


def new_array(description: Array) -> tuple[Any, NDArray[Any]]:
    """An unfilled array and its values. VTK owns them, so they outlive every Python object."""
    dtype = "float32" if description.dtype == "float16" else str(description.dtype)
    array = _create(dtype, description.vtk_type)
    array.SetName(description.name)
    array.SetNumberOfComponents(description.components)
    for index, name in enumerate(description.component_names or ()):
        if name is not None:
            array.SetComponentName(index, name)
    if description.units:
        array.GetInformation().Set(array.UNITS_LABEL(), description.units)
    give_memory(array, description.tuples, dtype)
    return array, _interleaved_values(array, dtype)


def packed_bits(array: Any) -> Any:
    from vtkmodules.vtkCommonCore import vtkBitArray

    bits = vtkBitArray()
    bits.DeepCopy(array)
    bits.SetName(array.GetName())
    bits.CopyComponentNames(array)
    return bits
